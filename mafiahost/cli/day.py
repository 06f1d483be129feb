"""Commands of the day."""

import re
from pathlib import Path
from typing import Annotated

import typer

from engine import values
from engine.results import Outcome
from mafiahost.cases import day, rulings
from mafiahost.cli.common import (
    HERE,
    AsJson,
    At,
    Colour,
    Folder,
    Force,
    Player,
    Yes,
    app,
    opened,
    run,
    run_confirmed,
    show,
    table,
    tell,
)
from mafiahost.game import narration
from mafiahost.game.folder import Game

Early = Annotated[bool, typer.Option("--early", help="With «досрочно».")]
Final = Annotated[bool, typer.Option("--final", help="With «окончательно».")]


@app.command()
def open_day(
    number: Annotated[
        int | None, typer.Option(min=1, max=999, help="The day's number, to adopt a game under way.")
    ] = None,
    at: At = None,
    yes: Yes = False,
    folder: Folder = HERE,
    as_json: AsJson = False,
) -> None:
    """End the night with no resolving, and open the day."""
    run_confirmed(folder, as_json, yes, lambda game, sure: day.open_day(game, number=number, at=at, confirmed=sure))


@app.command()
def count(
    offline: Annotated[bool, typer.Option("--offline", help="Count from the archive, with no request.")] = False,
    private: Annotated[
        bool, typer.Option("--private", help="Also show every post's reading and the secret scores.")
    ] = False,
    folder: Folder = HERE,
    as_json: AsJson = False,
) -> None:
    """Read the vote thread and print the running count."""
    with opened(folder) as game:
        result, today = day.count(game, offline=offline)
        show(result, as_json)
        if private:
            _private_view(game, today)
        if today.messages and today.tally.questions:
            tell(game.say("note.questions", count=len(today.tally.questions)))
            for question in today.tally.questions[: None if private else 10]:
                _question(game, today, question, folder)


@app.command()
def close_day(
    early: Annotated[
        bool, typer.Option("--early", help="Close before the deadline, by the players' agreement.")
    ] = False,
    yes: Yes = False,
    force: Force = False,
    folder: Folder = HERE,
    as_json: AsJson = False,
) -> None:
    """Read again, freeze the verdict and begin the night."""
    run_confirmed(
        folder, as_json, yes, lambda game, sure: day.close_day(game, early=early, force=force, confirmed=sure)
    )


@app.command()
def vote(
    voter: Player,
    target: Player,
    colour: Annotated[Colour, typer.Option("--colour", "--color", case_sensitive=False)],
    early: Early = False,
    final: Final = False,
    at: At = None,
    folder: Folder = HERE,
    as_json: AsJson = False,
) -> None:
    """Enter a vote that came by SMS or phone."""
    run(folder, as_json, lambda game: rulings.vote(game, voter, target, colour.value, early=early, final=final, at=at))


@app.command()
def rule(
    post_id: str,
    target: Annotated[
        str | None, typer.Option(metavar="NAME", help="Count the post as a vote for this player.")
    ] = None,
    colour: Annotated[Colour | None, typer.Option("--colour", "--color", case_sensitive=False)] = None,
    early: Early = False,
    final: Final = False,
    ignore: Annotated[bool, typer.Option("--ignore", help="The post is no vote.")] = False,
    voter: Annotated[str | None, typer.Option(metavar="NAME", help="Whose vote it is, if not its author's.")] = None,
    remember: Annotated[bool, typer.Option("--remember", help="Keep the post's coloured words as an alias.")] = False,
    alias: Annotated[str | None, typer.Option(metavar="TEXT", help="Keep this text as an alias.")] = None,
    folder: Folder = HERE,
    as_json: AsJson = False,
) -> None:
    """Decide what a post means: a particular vote, or nothing."""
    shade: values.Colour | None = colour.value if colour else None
    kept = alias or ("" if remember else None)
    run(
        folder,
        as_json,
        lambda game: rulings.rule(
            game, post_id, target=target, colour=shade, early=early, final=final, ignore=ignore, voter=voter, alias=kept
        ),
    )


@app.command()
def veto(player: Player, folder: Folder = HERE, as_json: AsJson = False) -> None:
    """Record a private objection to closing early."""
    run(folder, as_json, lambda game: rulings.veto(game, player))


@app.command()
def pardon(player: Player, folder: Folder = HERE, as_json: AsJson = False) -> None:
    """Forgive today's missed vote."""
    run(folder, as_json, lambda game: rulings.pardon(game, player))


@app.command()
def extend(time: str, folder: Folder = HERE, as_json: AsJson = False) -> None:
    """Move this phase's deadline."""
    run(folder, as_json, lambda game: rulings.extend(game, time))


@app.command()
def undo(folder: Folder = HERE, as_json: AsJson = False) -> None:
    """Take back the last decision."""
    run(folder, as_json, rulings.undo)


def _private_view(game: Game, today: day.Day) -> None:
    state, tally = today.state, today.tally
    tell(f"--- {game.say('heading.private')} ---")
    outcomes = sorted([*tally.posts.values(), *tally.sms], key=lambda outcome: outcome.time)
    table(
        "posts",
        (
            (
                *(each.id, f"{each.time.astimezone(game.zone):%d.%m %H:%M:%S}", each.author),
                *(narration.reading_words(state, each.read), narration.outcome_words(each), narration.clause(each)),
            )
            for each in outcomes
        ),
    )
    ranked = sorted(tally.living, key=lambda seat: -tally.scores[seat])
    scored = [seat for seat in ranked if tally.scores[seat] or tally.totals[seat]]
    table("scores", ((state.name(seat), str(tally.totals[seat]), str(tally.scores[seat])) for seat in scored))


def _question(game: Game, today: day.Day, question: Outcome, folder: Path) -> None:
    names = [today.state.name(seat) for seat in narration.suggestions(today.state, question)]
    text = narration.excerpt(today.text_of(question.id))
    tell(
        game.say(
            "note.question", post=question.id, name=question.author, text=text, why=question.note, link=question.link
        )
    )
    command = f"    mafiahost rule {_quoted(question.id)}" + (
        "" if folder == HERE else f" --game {_quoted(str(folder))}"
    )
    read, unknown = question.read, game.say("heading.name")
    flags = " --early" * read.early + " --final" * read.final + f" --voter {unknown}" * (question.voter is None)
    for name in names[:4] or [unknown]:
        for colour in [read.colour] if read.colour else ["red", "blue"]:
            tell(f"{command} --target {_quoted(name)} --colour {colour}{flags}")
    tell(f"{command} --ignore")


def _quoted(word: str) -> str:
    """Safe to paste into any shell. A name is still recognised without its signs."""
    return word if re.fullmatch(r"[\w/.-]+", word) else '"' + re.sub(r'["$`!%]', " ", word).rstrip("\\") + '"'

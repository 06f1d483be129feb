"""Commands of the night, and of the game's beginning and end."""

import re
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from mafiahost.cases import ending, night, recount
from mafiahost.cli.common import (
    HERE,
    AsJson,
    At,
    DryRun,
    Folder,
    Force,
    Player,
    Yes,
    app,
    opened,
    run,
    run_confirmed,
    show,
)


class Answer(StrEnum):
    yes = "yes"
    no = "no"


@app.command()
def deal(
    roles: Annotated[str, typer.Option(help="Your own list, one a player: mafia,mafia,doctor,civilian,...")] = "",
    force: Force = False,
    folder: Folder = HERE,
    as_json: AsJson = False,
) -> None:
    """Deal the roles at random; print the opening post and write the role letters."""
    run(folder, as_json, lambda game: night.deal(game, re.findall(r"[^\s,;]+", roles), force=force))


@app.command()
def opening(folder: Folder = HERE, as_json: AsJson = False) -> None:
    """Print the opening post, with the seed's hash, and the role letters."""
    with opened(folder) as game:
        result = night.opening(game)
        game.write_out(result.texts[0])  # not the letters: a later deal would leave them behind, and wrong
        show(result, as_json, game)


@app.command()
def act(
    player: Player,
    action: Annotated[list[str], typer.Argument(help="A verb and its targets, or the player's own words.")],
    at: At = None,
    force: Force = False,
    question: Annotated[str, typer.Option(help="A bribe's question.")] = "",
    answer: Annotated[Answer | None, typer.Option(help="Your answer to it.", case_sensitive=False)] = None,
    folder: Folder = HERE,
    as_json: AsJson = False,
) -> None:
    """Enter a night action.

    Verbs: kill, intimidate, bribe, search, infect, silence, heal, heal-from, serum, poison, visit, check, pass.
    """
    answered = None if answer is None else answer is Answer.yes
    run(
        folder,
        as_json,
        lambda game: night.act(game, player, action, at=at, force=force, question=question, answer=answered),
    )


@app.command()
def close_night(
    roll: Annotated[list[str] | None, typer.Option(metavar="NAME=yes|no", help="A roll from your own dice.")] = None,
    at: At = None,
    yes: Yes = False,
    dry_run: DryRun = False,
    folder: Folder = HERE,
    as_json: AsJson = False,
) -> None:
    """Resolve the night and open the day."""
    rolls = night.typed_rolls(roll or ())
    run_confirmed(
        folder, as_json, yes, lambda game, sure: night.close_night(game, rolls, at=at, confirmed=sure, dry_run=dry_run)
    )


@app.command()
def finish(yes: Yes = False, folder: Folder = HERE, as_json: AsJson = False) -> None:
    """End the game and print the disclosure."""
    run_confirmed(folder, as_json, yes, lambda game, sure: ending.finish(game, confirmed=sure))


@app.command()
def export(
    file: Annotated[Path | None, typer.Argument(help="By default out/private/game.json in the game folder.")] = None,
    folder: Folder = HERE,
    as_json: AsJson = False,
) -> None:
    """Write the whole game as one JSON file."""
    run(folder, as_json, lambda game: recount.export(game, file))


@app.command()
def verify(file: Path, as_json: AsJson = False) -> None:
    """Recompute every verdict and roll from an export. Exits 3 if any differs."""
    show(recount.verify(file), as_json)

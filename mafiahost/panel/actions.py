"""Each form, and the use case that it calls."""

from collections.abc import Callable
from typing import Any, NamedTuple

from engine.dice import ROLLS
from engine.values import Colour, Gender
from mafiahost.cases import day, ending, night, players, recount, rulings, setup
from mafiahost.errors import NeedsConfirmation
from mafiahost.game import forum
from mafiahost.game.folder import Game, Result
from mafiahost.panel import settings
from mafiahost.panel.forms import Form
from mafiahost.watch.delivery import send_test

_COLOURS: tuple[Colour, ...] = ("red", "blue")
_GENDERS: tuple[Gender, ...] = ("m", "f")
_CAUSES: tuple[players.Cause, ...] = ("killed", "modkill")


class Action(NamedTuple):
    run: Callable[[Game, Form], Result]
    then: str = ""  # the screen to go on to
    secret: bool = False  # its notes and letters stay hidden until asked for
    decides: bool = True


def supplied_rolls(form: Form) -> dict[str, bool]:
    return night.typed_rolls([f"{name}={form.text(name)}" for name in ROLLS if form.flag(name)])


def _refresh(game: Game, form: Form) -> Result:
    for thread in forum.threads(game):
        forum.refresh(game, thread, complete=thread == "vote", careful=game.now() >= game.state().phase.deadline)
    return game.result()


def _rule(game: Game, form: Form) -> Result:
    colour, _, target = form.text("answer").partition(":")
    if colour == "ignore":
        return rulings.rule(game, form.text("post"), ignore=True)
    return rulings.rule(
        game,
        form.text("post"),
        target=target or form.text("target"),
        colour="blue" if colour == "blue" else "red",
        early=form.flag("early"),
        final=form.flag("final"),
        voter=form.text("voter") or None,
        alias=form.text("alias") or None,
    )


def _vote(game: Game, form: Form) -> Result:
    voter, target, colour = form.text("voter"), form.text("target"), form.choice("colour", _COLOURS)
    return rulings.vote(
        game, voter, target, colour, early=form.flag("early"), final=form.flag("final"), at=form.text("at")
    )


def _prepare_close(game: Game, form: Form) -> Result:
    day.prepare_close(game)
    return game.result()


def _close_day(game: Game, form: Form) -> Result:
    return day.close_day(
        game, early=form.flag("early"), force=form.flag("force"), confirmed=True, expected=form.text("expected")
    )


def _after_preview(form: Form, change: Callable[[bool], Result], what: str) -> Result:
    """A change of players first shows what it would do."""
    if form.flag("confirmed"):
        return change(False)
    preview = change(True)
    raise NeedsConfirmation("ask.change", what=what, effect=" ".join([*preview.notes[:-1], *preview.warnings]))


def _replace(game: Game, form: Form) -> Result:
    player, newcomer = form.text("player"), form.text("newcomer")
    gender = form.choice("gender", _GENDERS) if form.flag("gender") else None
    return _after_preview(
        form,
        lambda dry_run: players.replace(
            game, player, newcomer, gender=gender, force=form.flag("force"), dry_run=dry_run
        ),
        game.say("journal.Replaced", name=player, newcomer=newcomer),
    )


def _remove(game: Game, form: Form) -> Result:
    player, cause = form.text("player"), form.choice("cause", _CAUSES)
    options: dict[str, Any] = {
        "reveal": form.flag("reveal"),
        "reason": form.text("reason"),
        "force": form.flag("force"),
    }
    return _after_preview(
        form,
        lambda dry_run: players.remove(game, player, cause, dry_run=dry_run, **options),
        game.say("journal.Removed", name=player, cause=cause, reason=""),
    )


def _act(game: Game, form: Form) -> Result:
    verb, _, target = form.text("choice").partition(":")
    words = [form.text("words")] if form.flag("words") else [verb, target, *form.all("targets")]
    answer = {"yes": True, "no": False}.get(form.text("answer"))
    at, question = form.text("at"), form.text("question")
    return night.act(
        game, form.text("player"), words, at=at, force=form.flag("force"), question=question, answer=answer
    )


def _open_day(game: Game, form: Form) -> Result:
    return day.open_day(game, number=form.number("number"), at=form.text("at"), confirmed=form.flag("confirmed"))


ACTIONS = {
    "refresh": Action(_refresh, decides=False),
    "rule": Action(_rule),
    "vote": Action(_vote),
    "veto": Action(lambda game, form: rulings.veto(game, form.text("player")), secret=True),
    "pardon": Action(lambda game, form: rulings.pardon(game, form.text("player"))),
    "extend": Action(lambda game, form: rulings.extend(game, form.text("time"))),
    "prepare-close": Action(_prepare_close, then="close", decides=False),
    "close-day": Action(_close_day, then="posts", secret=True),
    "replace": Action(_replace, secret=True),
    "remove": Action(_remove, secret=True),
    "warn": Action(lambda game, form: players.warn(game, form.text("player"), form.text("reason"))),
    "silence": Action(lambda game, form: players.silence(game, form.text("player"), form.number("days")), secret=True),
    "deal": Action(lambda game, form: night.deal(game, form.all("role")), then="posts", secret=True),
    "act": Action(_act, secret=True),
    "close-night": Action(
        lambda game, form: night.close_night(game, supplied_rolls(form), confirmed=form.flag("confirmed")),
        "posts",
        True,
    ),
    "open-day": Action(_open_day, then="posts"),
    "undo": Action(lambda game, form: rulings.undo(game), secret=True),
    "finish": Action(lambda game, form: ending.finish(game, confirmed=form.flag("confirmed")), then="posts"),
    "export": Action(lambda game, form: recount.export(game), decides=False),
    "settings": Action(settings.save, decides=False),
    "login": Action(
        lambda game, form: setup.login(game, form.text("username"), form.raw("password"), form.text("cookie")),
        decides=False,
    ),
    "notify-test": Action(lambda game, form: send_test(game), decides=False),
}

"""Exporting the whole game to one file, and recomputing it from that file alone."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from engine import dice, events
from engine.day import tally
from engine.night import resolve
from engine.results import Morning, Tally
from engine.setup import Setup
from engine.state import State, fold
from engine.values import Refusal
from mafiahost.errors import BadInput, Refused
from mafiahost.files import read_text, save
from mafiahost.game import interpret
from mafiahost.game.folder import Game, Result
from mafiahost.store import archive, journal
from mafiahost.store.archive import Sighting
from templates import say

EXPORT_FORMAT = 1
_VERDICT = ("day", "executed", "modkilled", "revealed", "totals", "scores", "missing", "living", "silenced", "early")
_MORNING = (
    "night",
    "actions",
    "dead",
    "silences",
    "revealed",
    "exposed_doctor",
    "evidence",
    "results",
    "boss_named",
    "memory",
    "idle",
)


@dataclass(frozen=True)
class _Export:
    format: int
    title: str
    seed: str
    commitment: str
    setup: Setup
    journal: list[dict[str, Any]]
    accounts: list[tuple[int, str, str]]
    vote_thread: list[Sighting]
    game_thread: list[Sighting]
    texts: list[dict[str, str]]


def export(game: Game, path: Path | None = None) -> Result:
    """Built from the rules' own types, which have no place for a session or a notification address."""
    with game.database.transaction():
        entries = [
            {"kind": type(event).__name__} | journal.adapter(type(event)).dump_python(event, mode="json")
            for event in game.journal()
        ]
        whole = _Export(
            format=EXPORT_FORMAT,
            title=game.config.title,
            seed=game.seed,
            commitment=dice.commitment(game.seed),
            setup=game.setup,
            journal=entries,
            accounts=archive.accounts_seen(game.database),
            vote_thread=archive.history(game.database, "vote"),
            game_thread=archive.history(game.database, "game"),
            texts=[
                {"name": each.name, "audience": each.audience, "recipient": each.recipient, "body": each.body}
                for each in game.texts()
            ],
        )
    path = path or game.folder / "out" / "private" / "game.json"
    if path.suffix.lower() != ".json":  # a slip of the hand must not overwrite game.toml
        raise BadInput("call.export_name", file=path)
    written = journal.adapter(_Export).dump_python(whole, mode="json")
    written |= {key: _with_names(getattr(whole, key)) for key in ("vote_thread", "game_thread")}
    save(path, json.dumps(written, ensure_ascii=False, indent=1, default=datetime.isoformat))
    if not game.state().finished:
        game.warn("export_secret")
    return game.result("", game.say("note.exported", file=path), file=str(path))


def verify(path: Path) -> Result:
    whole, entries = _load(path)
    standing = [entries[position] for position in events.standing(entries)]
    differences = [] if dice.commitment(whole.seed) == whole.commitment else [say("host.verify.commitment")]
    for position, event in enumerate(standing):
        try:
            differences += _differences(whole, standing, position)
        except (Refusal, LookupError, ValueError, TypeError, AssertionError):
            differences.append(say("host.verify.broken", number=position + 1, kind=type(event).__name__))
    closed = {f"day-{event.tally.day}-verdict" for event in standing if isinstance(event, events.DayClosed)}
    published = {name for text in whole.texts if (name := text.get("name", "")).endswith("-verdict")}
    differences += [say("host.verify.unmatched", name=name) for name in sorted(closed ^ published)]
    if differences:
        raise Refused("rule.recount", lines="\n".join(differences))
    nights = [event.morning for event in standing if isinstance(event, events.NightClosed)]
    checked = {
        "days": sum(isinstance(event, events.DayClosed) for event in standing),
        "nights": len(nights),
        "rolls": sum(len(night.rolls) - len(night.supplied) for night in nights),
        "commitment": whole.commitment,
    }
    return Result(data=checked, notes=[say("host.note.verified", **checked)])


def _load(path: Path) -> tuple[_Export, list[events.Event]]:
    try:
        whole: _Export = journal.adapter(_Export).validate_json(read_text(path, limit=500_000_000))
        entries = [
            journal.adapter(journal.KINDS[entry["kind"]]).validate_json(json.dumps(entry)) for entry in whole.journal
        ]
    except ValidationError as error:
        first = error.errors()[0]
        raise BadInput("file.bad_export", file=path, detail=".".join(map(str, first["loc"])) or "JSON") from error
    except (KeyError, TypeError) as error:
        raise BadInput("file.bad_export", file=path, detail="journal") from error
    if whole.format > EXPORT_FORMAT:
        raise BadInput("file.newer", file=path, version=whole.format)
    return whole, entries


def _differences(whole: _Export, standing: list[events.Event], position: int) -> Iterator[str]:
    event, before = standing[position], standing[:position]
    if isinstance(event, events.Dealt):
        roles = [card.role for card in event.cards.values()]
        if dice.deal(whole.seed, event.attempt, list(event.cards), roles) != event.cards:
            yield say("host.verify.deal", attempt=event.attempt)
    if not isinstance(event, events.DayClosed | events.NightClosed):
        return
    state, last = fold(event.setup, before), fold(whole.setup, standing)
    for seat, card in state.cards.items():
        if last.cards.get(seat) != card:
            yield say("host.verify.role", phase=state.phase.kind, number=state.phase.number, name=seat)
    if isinstance(event, events.DayClosed):
        yield from _day_differences(whole, state, event)
    else:
        yield from _night_differences(resolve(state, whole.seed, event.morning.supplied), event.morning)


def _day_differences(whole: _Export, state: State, event: events.DayClosed) -> Iterator[str]:
    def ballots(day: Tally) -> object:
        return {voter: (vote.target, vote.colour, vote.source) for voter, vote in day.votes.items()}

    state.require("day")
    sightings = [each for each in whole.vote_thread if each.mark <= event.archive_mark]
    accounts = interpret.accounts_of(state, (pair[1:] for pair in whole.accounts if pair[0] <= event.archive_mark))
    again = tally(
        state, interpret.messages(state, sightings, accounts, event.at), closed_early=event.at < state.phase.deadline
    )
    different = [
        name for name in (*_VERDICT, "deadline", "closed_early") if getattr(again, name) != getattr(event.tally, name)
    ]
    if different := different + ["votes"] * (ballots(again) != ballots(event.tally)):
        yield say("host.verify.day", number=event.tally.day, what=different)


def _night_differences(again: Morning, stored: Morning) -> Iterator[str]:
    for name in dice.ROLLS:
        if again.rolls.get(name) != stored.rolls.get(name):
            yield say("host.verify.roll", number=stored.night, name=name)
    if different := [name for name in _MORNING if getattr(again, name) != getattr(stored, name)]:
        yield say("host.verify.night", number=stored.night, what=different)


def _with_names(value: Any) -> Any:
    """Named tuples as objects, so that a person can read the file."""
    if hasattr(value, "_asdict"):
        return {key: _with_names(item) for key, item in value._asdict().items()}
    return [_with_names(item) for item in value] if isinstance(value, list | tuple) else value

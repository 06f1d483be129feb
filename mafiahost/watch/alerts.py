"""The notices that are due now. Each has a key that stays the same, so that it is raised only once."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import NamedTuple

from engine import actions
from engine.day import on_last_miss
from engine.deadlines import results_due
from engine.scene import Scene
from engine.state import State
from mafiahost.cases.day import Day
from mafiahost.game import facts, forum, narration
from mafiahost.game.folder import Game
from mafiahost.store import archive
from mafiahost.watch.timetable import HOUR, MINUTE

_OUTAGE = 15 * MINUTE


class Alert(NamedTuple):
    kind: str
    key: str
    text: str


def alert(game: Game, kind: str, key: object, **details: object) -> Alert:
    return Alert(kind, str(key), game.say(f"notice.{kind}", **details))


def due(game: Game, state: State, day: Day | None) -> Iterator[Alert]:
    now = game.now()
    for thread in forum.threads(game):
        read = archive.read_state(game.database, thread)
        if read.failing_since and now - read.failing_since >= _OUTAGE:
            # Both threads are on one forum as a rule, and one outage is one notice.
            yield alert(
                game, "forum_down", read.failing_since, thread=thread, time=read.failing_since, problem=read.problem
            )
            break
    for notice in day.notices if day else facts.notices(game, state, None):
        if notice.kind != "secret_verdict":
            yield Alert(notice.kind, notice.key, narration.notice_words(game, notice))
    presence = facts.presence(game, state)
    for seat, seen in presence.items():
        if seen.level != "ok":
            yield alert(game, seen.level, f"{seat}:{seen.last_seen}", name=state.name(seat), time=seen.last_seen)
    if day:
        yield from _by_day(game, day, now, [seat for seat, seen in presence.items() if seen.level == "absent"])
    else:
        yield from _by_night(game, state, now)


def _by_day(game: Game, day: Day, now: datetime, absent: list[str]) -> Iterator[Alert]:
    state, tally = day.state, day.tally
    key = f"{tally.day}:{tally.deadline}"
    for question in tally.questions:
        yield alert(
            game,
            "question",
            f"{question.id}:{question.note}",
            post=question.id,
            name=question.author,
            why=question.note,
        )
    if forum.read_past(game, tally.deadline):
        yield alert(game, "verdict_ready", key, day=tally.day, questions=len(tally.questions))
    read_at = archive.read_state(game.database, "vote").read_at
    if now >= tally.deadline or read_at is None or now - read_at > _OUTAGE:
        return  # lists of names from an old read would be wrong
    if tally.early in ("majority", "unanimous"):
        yield alert(game, "early_close", f"{tally.day}:{tally.early}", early=tally.early)
    if tally.missing and now >= tally.deadline - HOUR:
        yield alert(game, "not_voted", key, time=tally.deadline, names=[state.name(seat) for seat in tally.missing])
    limit = tally.deadline - timedelta(minutes=state.rules.notice_minutes)
    at_risk = [
        f"{state.name(seat)} ({game.say('notice.risk_absent' if seat in absent else 'notice.risk_miss')})"
        for seat in tally.living
        if seat in absent or (seat in tally.missing and on_last_miss(state, seat))
    ]
    if at_risk and limit - 15 * MINUTE <= now <= limit:
        yield alert(game, "last_call", key, time=limit, names=at_risk)


def _by_night(game: Game, state: State, now: datetime) -> Iterator[Alert]:
    """Naming who has yet to act would tell who holds a role."""
    night = state.phase
    key, results = f"{night.number}:{night.deadline}", results_due(night.deadline, state.setup)
    if night.deadline - 10 * MINUTE <= now < night.deadline and actions.yet_to_act(Scene(state)):
        yield alert(game, "night_actions", key, time=night.deadline)
    if now >= max(night.deadline, results - 10 * MINUTE):
        yield alert(game, "results_due", key, night=night.number, time=results)
    elif now >= night.deadline:
        yield alert(game, "night_over", key, night=night.number, time=results)

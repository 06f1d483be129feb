"""The host's decisions, checked against the rules: each gives the event to record, or refuses."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Literal

from engine import events
from engine.accounts import account_key
from engine.day import shown_on_death, tally
from engine.deadlines import day_deadline
from engine.results import Tally
from engine.state import State, fold
from engine.values import Gender, Message, Refusal, Seat, Vote


def supposing(state: State, event: events.Event) -> State:
    return fold(state.setup, [*state.history(events.Event), event])


def undone_opening(state: State, journal: Sequence[events.Event], now: datetime) -> datetime | None:
    """When this day was opened before, if that was undone: the players have been voting since then."""
    openings = [event.opened for event in journal if isinstance(event, events.DayOpened | events.NightClosed)]
    if not openings or openings[-1] < state.phase.began:
        return None
    same_day = day_deadline(openings[-1], state.setup) == day_deadline(now, state.setup)
    return openings[-1] if same_day or openings[-1] >= state.phase.deadline else None


def check_opening(state: State, opened: datetime) -> datetime:
    if len(state.phases) > 1 and opened < state.phase.began:
        raise Refusal("opens_too_soon", time=state.phase.began)
    return opened


def open_day(state: State, now: datetime, number: int | None, opened: datetime) -> events.DayOpened:
    state.require("night")
    if number is not None and number < state.phase.number:
        raise Refusal("day_number", least=state.phase.number)
    return events.DayOpened(now, number or state.phase.number, opened)


def close_day(state: State, messages: Sequence[Message], now: datetime, *, early: bool, force: bool) -> Tally:
    """V10. Past the deadline there is nothing early about a close, and penalties apply."""
    state.require("day")
    before_deadline = now < state.phase.deadline
    if before_deadline and not early:
        raise Refusal("before_deadline", time=state.phase.deadline)
    result = tally(state, messages, closed_early=before_deadline)
    if before_deadline and result.early not in ("unanimous", "majority") and not force:
        raise Refusal(f"early_{result.early}", day=state.rules.early_from_day)
    return result


def sms_vote(
    state: State, messages: Sequence[Message], now: datetime, voter: Seat, vote: Vote, received: datetime
) -> events.SmsVoted:
    """V11."""
    state.require("day")
    if received < state.phase.began:
        raise Refusal("before_opening", time=state.phase.began)
    event = events.SmsVoted(now, voter, vote, received)
    after = supposing(state, event)
    entered = f"sms-{len(after.phase.of(events.SmsVoted))}"
    reason = next(outcome.reason for outcome in tally(after, messages).sms if outcome.id == entered)
    if reason and not (reason == "silenced" and state.rules.silenced_must_vote):
        raise Refusal("late_vote" if reason == "late" else "invalid_vote", reason=reason)
    return event


def extend(state: State, now: datetime, deadline: datetime) -> events.Extended:
    state.require()
    if deadline <= state.phase.began:
        raise Refusal("before_opening", time=state.phase.began)
    return events.Extended(now, deadline)


def remove(
    state: State,
    now: datetime,
    seat: Seat,
    cause: Literal["killed", "modkill"],
    *,
    reveal: bool,
    reason: str,
    force: bool,
) -> events.Removed:
    _check_departure(state, now, seat, force)
    card = shown_on_death(state, seat, len(state.alive_at_nightfall)) if cause == "killed" else None
    return events.Removed(now, seat, cause, state.cards.get(seat) if reveal else card, reason)


def replace(
    state: State, now: datetime, seat: Seat, newcomer: str, gender: Gender | None, *, force: bool
) -> events.Replaced:
    _check_departure(state, now, seat, force)
    key = account_key(newcomer)
    if key in {account_key(name) for name in (*map(state.name, state.living), *state.setup.hosts)}:
        raise Refusal("already_playing", name=newcomer)
    if known := state.known_as(newcomer):
        return events.Replaced(now, seat, known.name, gender or known.gender)
    spelt = next((name for name in state.setup.reserves if account_key(name) == key), newcomer)
    return events.Replaced(now, seat, spelt, gender or "m")


def in_last_minutes(state: State, now: datetime) -> bool:
    """D5."""
    left = state.phase.deadline - now
    return state.phase.kind == "day" and left < timedelta(minutes=state.rules.notice_minutes)


def _check_departure(state: State, now: datetime, seat: Seat, force: bool) -> None:
    state.require()
    state.require_alive(seat)
    if in_last_minutes(state, now) and not force:
        raise Refusal("last_minutes", minutes=state.rules.notice_minutes)


def decisive_questions(state: State, messages: Sequence[Message], current: Tally) -> set[str]:
    """The open questions whose answer could change who leaves."""
    questions = current.questions
    top = [*sorted(current.scores.values(), reverse=True), 0, 0]
    # One answer takes away a vote or a penalty and adds a vote; the heaviest of those weighs three.
    reach = (3 + max(3, state.rules.miss_penalty)) * len(questions)
    if len(questions) > 1 and min(top[0] - top[1], abs(top[0] - state.rules.min_score)) <= reach:
        return {question.id for question in questions}
    decisive = set()
    for question in questions:
        answers = [Vote(seat, colour) for seat in state.living for colour in ("red", "blue")]
        for answer in answers:
            other = tally(supposing(state, events.Ruled(question.time, question.id, answer, question.voter)), messages)
            if question.voter is None or (other.executed, other.modkilled) != (current.executed, current.modkilled):
                decisive.add(question.id)
                break
    return decisive

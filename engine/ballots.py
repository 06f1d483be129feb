"""A day's posts and SMS votes as one list of ballots in time order (R9, V1, V11, V12)."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from typing import NamedTuple

from engine.edits import Choice, choose, untouched
from engine.events import Ruled, SmsVoted
from engine.results import Outcome
from engine.state import State
from engine.values import Message, Reading, Seat, Vote

_MINUTE = timedelta(minutes=1)


class Ballot(NamedTuple):
    outcome: Outcome
    void: bool = False
    doubt: str = ""
    repeats_sms: bool = False  # a host's line that is a question unless it agrees with the standing vote


def as_reading(vote: Vote) -> Reading:
    return Reading("vote", vote.target, vote.colour, vote.early, vote.final)


def early_counts(state: State) -> bool:
    return state.phase.number >= state.rules.early_from_day


def collect(state: State, messages: Sequence[Message]) -> list[Ballot]:
    day = state.phase
    rulings: dict[str, list[Ruled]] = {}
    for ruling in day.of(Ruled):
        rulings.setdefault(ruling.post_id, []).append(ruling)
    texted = day.of(SmsVoted)
    announced: set[int] = set()
    seats: dict[str, Seat | None] = {}
    moved = any(len(holders) > 1 for holders in state.holders.values())
    ballots = []
    for position, message in enumerate(messages):
        time, author = message.posted.earliest, message.author
        if author and (moved or author not in seats):
            seats[author] = state.seat_of(author, time)
        seat = seats[author] if author else None
        ruled = rulings.get(message.id)
        choice = Choice(message.versions[-1]) if ruled or untouched(message) else _choose(state, messages, position)
        lines = [(reading, "") for reading in choice.version.readings or (Reading(),)]
        for ruling in ruled or ():
            lines = _after_ruling(lines, ruling, message.by_host)
        for reading, note in lines:
            outcome = Outcome(
                message.id, message.shown_author, reading.voter or seat, time, message.link, reading, note=note
            )
            doubt = "" if note else choice.doubt
            if reading.kind not in ("none", "withdrawal") and not note and not choice.void:
                doubt = doubt or _time_doubt(message, state) or reading.why
            if note or not message.by_host:
                ballots.append(Ballot(outcome, choice.void, doubt))
            elif entered := _entered_as_sms(reading, message, texted):
                fresh = next((number for number in entered if number not in announced), None)
                announced.add(entered[0] if fresh is None else fresh)
                outcome.note = "announcement"
                ballots.append(Ballot(outcome, repeats_sms=fresh is None))
            else:
                doubt = "host_edit" if choice.void else "relay" if doubt and outcome.voter is None else doubt
                ballots.append(Ballot(outcome, doubt=doubt))
    for number, sms in enumerate(texted, 1):
        name = state.holder(sms.voter, sms.received).name
        ballots.append(
            Ballot(Outcome(f"sms-{number}", name, sms.voter, sms.received, "", as_reading(sms.vote), note="sms"))
        )
    return sorted(ballots, key=lambda ballot: ballot.outcome.time)


def _after_ruling(lines: list[tuple[Reading, str]], ruling: Ruled, by_host: bool) -> list[tuple[Reading, str]]:
    """A host's post may relay several votes, and a ruling settles one line of it and leaves the others."""
    unclear = [at for at, (reading, note) in enumerate(lines) if reading.kind == "unclear" and not note]
    if ruling.vote is None:
        dropped = unclear[-1:] if by_host and unclear else range(len(lines))
        return [(reading, "ruled_out" if at in dropped else note) for at, (reading, note) in enumerate(lines)]
    own = [at for at, (reading, _) in enumerate(lines) if not by_host or reading.voter == ruling.voter]
    settled = own or [at for at in unclear if lines[at][0].voter is None][-1:]
    ruled = replace(as_reading(ruling.vote), voter=ruling.voter), "ruled"
    return [*(line for at, line in enumerate(lines) if at not in settled), ruled]


def _choose(state: State, messages: Sequence[Message], position: int) -> Choice:
    message = messages[position]

    def is_lock(reading: Reading) -> bool:
        return reading.final or (reading.early and early_counts(state))

    def locks(reading: Reading, edited_by: datetime) -> bool:
        """E2; also where a bare flag in the author's next post did the locking."""
        if reading.kind not in ("vote", "flag") or message.by_host:
            return False
        later = (each for each in messages[position + 1 :] if each.author == message.author)
        following = (own for each in later if each.posted.earliest <= edited_by for own in each.versions[0].readings)
        seat = state.seat_of(message.author or "", message.posted.earliest)
        valid = (own for own in following if own.kind == "flag" or (own.target in state.living and own.target != seat))
        flag = next((own for own in valid if own.kind == "vote" or is_lock(own)), None)
        return is_lock(reading) or (flag is not None and flag.kind == "flag")

    return choose(message, state.phase.deadline, state.rules, locks)


def _time_doubt(message: Message, state: State) -> str:
    earliest, latest = message.posted
    if earliest < state.phase.deadline <= latest or earliest + _MINUTE <= state.phase.began <= latest:
        return "coarse_time"
    return ""


def _entered_as_sms(reading: Reading, message: Message, texted: list[SmsVoted]) -> list[int]:
    """The SMS votes that a host's line could be announcing."""
    return [
        number
        for number, sms in enumerate(texted)
        if (reading.kind, reading.voter, reading.target, reading.colour)
        == ("vote", sms.voter, sms.vote.target, sms.vote.colour)
        and reading.early <= sms.vote.early
        and reading.final <= sms.vote.final
        and sms.received <= message.posted.latest + _MINUTE
    ]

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
    rulings = {ruling.post_id: ruling for ruling in day.of(Ruled)}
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
        ruling = rulings.get(message.id)
        choice = Choice(message.versions[-1]) if ruling or untouched(message) else _choose(state, messages, position)
        readings = choice.version.readings
        if ruling and ruling.vote:
            voter = ruling.voter or seat
            # A ruling on one line of a host's post leaves the lines about other players as they are.
            others = [each for each in readings if message.by_host and each.kind == "vote" and each.voter != voter]
            readings = (replace(as_reading(ruling.vote), voter=voter), *others)
        for reading in readings or (Reading(),):
            outcome = Outcome(message.id, message.shown_author, reading.voter or seat, time, message.link, reading)
            doubt = "" if ruling else choice.doubt
            if reading.kind not in ("none", "withdrawal") and not ruling and not choice.void:
                doubt = doubt or _time_doubt(message, state) or (reading.why if reading.kind == "unclear" else "")
            if ruling:
                outcome.note = "ruled" if ruling.vote else "ruled_out"
                ballots.append(Ballot(outcome))
            elif message.by_host and (entered := _entered_as_sms(reading, message, texted)):
                fresh = next((number for number in entered if number not in announced), None)
                announced.add(entered[0] if fresh is None else fresh)
                outcome.note = "announcement"
                ballots.append(Ballot(outcome, repeats_sms=fresh is None))
            elif message.by_host and choice.void:
                ballots.append(Ballot(outcome, doubt="host_edit"))
            elif message.by_host and doubt and outcome.voter is None:
                ballots.append(Ballot(outcome, doubt="relay"))
            else:
                ballots.append(Ballot(outcome, choice.void, doubt))
    for number, sms in enumerate(texted, 1):
        name = state.holder(sms.voter, sms.received).name
        ballots.append(
            Ballot(Outcome(f"sms-{number}", name, sms.voter, sms.received, "", as_reading(sms.vote), note="sms"))
        )
    return sorted(ballots, key=lambda ballot: ballot.outcome.time)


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
        flag = next((own for own in following if own.kind in ("vote", "flag")), None)
        return is_lock(reading) or (flag is not None and flag.kind == "flag" and is_lock(flag))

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

"""The ballot box: takes ballots and departures in time order, and keeps each player's one vote (V2 to V4, V8, V9)."""

from collections import defaultdict
from dataclasses import dataclass

from engine.ballots import Ballot, early_counts
from engine.results import Outcome, Reason, Standing, Status
from engine.state import State
from engine.values import Colour, Seat


@dataclass
class _Held:
    target: Seat
    colour: Colour
    early: bool
    final: bool
    outcomes: list[Outcome]  # the vote, then the bare flags that joined it

    @property
    def locked(self) -> bool:
        return self.early or self.final


class Box:
    def __init__(self, state: State) -> None:
        self._state, self._early_counts = state, early_counts(state)
        self._held: dict[Seat, _Held] = {}
        self._questions: dict[Seat | None, list[Outcome]] = defaultdict(list)
        self.excused: set[Seat] = set()  # no vote stands, and yet no penalty is due

    def votes(self) -> dict[Seat, Standing]:
        def standing(held: _Held) -> Standing:
            cast = held.outcomes[0]
            return Standing(held.target, held.colour, held.early, held.locked, cast.id, cast.link, cast.time)

        return {seat: standing(self._held[seat]) for seat in self._state.seats if seat in self._held}

    def take(self, ballot: Ballot) -> None:
        outcome, reading = ballot.outcome, ballot.outcome.read
        if outcome.note == "ruled_out" or (reading.kind == "none" and not ballot.doubt):
            return
        held = self._held.get(outcome.voter or "")
        if outcome.note == "announcement":
            if ballot.repeats_sms and not (held and (held.target, held.colour) == (reading.target, reading.colour)):
                self._ask(outcome, "repeated_announcement")
        elif reason := self._barred(outcome, ballot):
            _settle([outcome], "rejected", reason)
        elif ballot.doubt:
            self._ask(outcome, ballot.doubt)
        elif reading.kind == "withdrawal":
            _settle([outcome], "rejected", "withdrawal")
        elif reading.kind == "flag":
            self._flag(outcome, held)
        else:
            self._vote(outcome)

    def leave(self, seat: Seat) -> None:
        """D6."""
        if own := self._held.pop(seat, None):
            _settle(own.outcomes, "rejected", "dead_voter")
        _settle(self._questions.pop(seat, []), "rejected", "dead_voter")
        for voter in [voter for voter, held in self._held.items() if held.target == seat]:
            _settle(self._held.pop(voter).outcomes, "rejected", "dead_target")
            self.excused.add(voter)

    def hand_over(self, seat: Seat) -> None:
        """D4."""
        if held := self._held.get(seat):
            held.early = held.final = False

    def _barred(self, outcome: Outcome, ballot: Ballot) -> Reason | None:
        """What would stop this player's ballot, whatever it says."""
        state, voter, reading = self._state, outcome.voter, outcome.read
        if voter is None and ballot.doubt not in ("relay", "host_edit"):
            return "outsider"
        if voter and not state.alive_at(voter, outcome.time):
            return "dead_voter"
        if outcome.time >= state.phase.deadline:
            return "late"
        if voter in state.silences and not state.rules.silenced_must_vote:
            return "silenced"
        if ballot.void:
            return "edited"
        held = self._held.get(voter or "")
        if held and held.locked and (ballot.doubt or reading.kind == "vote"):
            same = (reading.target, reading.colour) == (held.target, held.colour)
            if not (same and reading.early and self._early_counts and not held.early):
                return "locked"
        return None

    def _ask(self, outcome: Outcome, why: str) -> None:
        if outcome.voter in self.excused and outcome.voter in self._state.silences:
            _settle([outcome], "rejected", "silenced")
            return
        outcome.status, outcome.note = "question", why
        self._questions[outcome.voter].append(outcome)

    def _flag(self, outcome: Outcome, held: _Held | None) -> None:
        early, final = outcome.read.early and self._early_counts, outcome.read.final
        if held and ((early and not held.early) or (final and not held.locked)):
            held.early, held.final = held.early or early, held.final or final
            held.outcomes.append(outcome)
            outcome.status = "counted"
        else:
            outcome.note = "idle_flag"

    def _vote(self, outcome: Outcome) -> None:
        voter, reading = outcome.voter, outcome.read
        assert voter
        assert reading.target
        assert reading.colour
        silenced = voter in self._state.silences
        if reading.target == voter or not self._state.alive_at(reading.target, outcome.time):
            _settle([outcome], "rejected", "self" if reading.target == voter else "dead_target")
            return
        _settle(self._questions.pop(voter, []), "superseded")
        if silenced:
            _settle([outcome], "rejected", "silenced")
            self.excused.add(voter)
            return
        earlier = self._held.get(voter)
        _settle(earlier.outcomes if earlier else [], "superseded")
        final = reading.final or bool(earlier and earlier.final)
        self._held[voter] = _Held(
            reading.target, reading.colour, reading.early and self._early_counts, final, [outcome]
        )
        outcome.status = "counted"


def _settle(outcomes: list[Outcome], status: Status, reason: Reason | None = None) -> None:
    for outcome in outcomes:
        outcome.status, outcome.reason = status, reason

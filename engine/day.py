"""A day's tally: what closing it now would give."""

from collections import Counter
from collections.abc import Mapping, Sequence

from engine.ballots import collect, early_counts
from engine.box import Box
from engine.edits import edit_notices, untouched
from engine.events import Pardoned, Removed, Replaced, Vetoed
from engine.results import Early, Notice, Outcome, Standing, Tally
from engine.setup import Rules
from engine.state import State
from engine.values import Card, Message, Seat

_DOCTORS_BLUE = -3
_TELLING = {"question": 0, "rejected": 1, "counted": 2, "superseded": 3, "ignored": 4}


def tally(state: State, messages: Sequence[Message], *, closed_early: bool = False) -> Tally:
    day, rules, living = state.phase, state.rules, state.living
    messages = [message for message in messages if message.posted.latest >= day.began]
    box, outcomes = _poll(state, messages)
    votes = box.votes()
    pardoned = [seat for seat in living if any(pardon.seat == seat for pardon in day.of(Pardoned))]
    bound = [seat for seat in living if rules.silenced_must_vote or seat not in state.silences]
    missing = [] if closed_early else [seat for seat in bound if seat not in {*votes, *box.excused, *pardoned}]
    totals = _sum(state, votes, missing, {voter: face_value(vote) for voter, vote in votes.items()})
    scores = _sum(state, votes, missing, {voter: _weight(state, voter, vote) for voter, vote in votes.items()})
    hanged, at_face = executed(scores, rules), executed(totals, rules)
    posts: dict[str, Outcome] = {}
    for outcome in outcomes:
        # A host's post has an outcome for each line; the one that most needs his eye stands for the post.
        if outcome.note != "sms" and _TELLING[outcome.status] <= _TELLING[posts.setdefault(outcome.id, outcome).status]:
            posts[outcome.id] = outcome
    notices = [notice for message in messages if not untouched(message) for notice in edit_notices(message)]
    notices += _remarks(state, outcomes)
    if hanged != at_face:
        names = {"secret": state.name(hanged) if hanged else "", "face": state.name(at_face) if at_face else ""}
        notices.append(Notice("secret_verdict", str(day.number), names))
    return Tally(
        day=day.number,
        opened=day.began,
        deadline=day.deadline,
        closed_early=closed_early,
        living=living,
        silenced=state.silenced,
        pardoned=[seat for seat in pardoned if seat not in votes],
        votes=votes,
        missing=missing,
        totals=totals,
        scores=scores,
        executed=hanged,
        executed_at_face=at_face,
        modkilled=[seat for seat in missing if on_last_miss(state, seat) and seat != hanged],
        revealed={hanged: card} if hanged and (card := shown_on_death(state, hanged, len(living))) else {},
        early=_early(state, votes),
        posts=posts,
        sms=[outcome for outcome in outcomes if outcome.note == "sms"],
        notices=notices,
    )


def executed(scores: Mapping[Seat, int], rules: Rules) -> Seat | None:
    """V6: one player alone at the top, and high enough."""
    ranked = Counter(scores).most_common(2)
    if not ranked or ranked[0][1] < rules.min_score or [score for _, score in ranked[1:]] == [ranked[0][1]]:
        return None
    return ranked[0][0]


def face_value(vote: Standing) -> int:
    return 1 if vote.colour == "red" else -1


def on_last_miss(state: State, seat: Seat) -> bool:
    """D1."""
    return state.misses[seat] + 1 >= state.rules.misses_to_modkill


def shown_on_death(state: State, seat: Seat, alive: int) -> Card | None:
    """D7: the role that this death makes public, unless it is public already."""
    return state.cards.get(seat) if alive > state.rules.reveal_above and seat not in state.revealed else None


def _poll(state: State, messages: Sequence[Message]) -> tuple[Box, list[Outcome]]:
    box, ballots = Box(state), collect(state, messages)
    changes = sorted(
        (event for event in state.phase.events if isinstance(event, Removed | Replaced)), key=lambda e: e.at
    )

    def change_seats(event: Removed | Replaced) -> None:
        (box.leave if isinstance(event, Removed) else box.hand_over)(event.seat)

    for ballot in ballots:
        while changes and changes[0].at <= ballot.outcome.time:
            change_seats(changes.pop(0))
        box.take(ballot)
    for event in changes:
        change_seats(event)
    return box, [ballot.outcome for ballot in ballots]


def _weight(state: State, voter: Seat, vote: Standing) -> int:
    """V7."""
    if voter == state.memory.voteless:
        return 0
    is_doctor = voter in state.cards and state.cards[voter].role == "doctor"
    return _DOCTORS_BLUE if is_doctor and vote.colour == "blue" else face_value(vote)


def _sum(
    state: State, votes: Mapping[Seat, Standing], missing: list[Seat], weights: Mapping[Seat, int]
) -> dict[Seat, int]:
    """V5."""
    sums = {seat: state.rules.miss_penalty * (seat in missing) for seat in state.living}
    for voter, vote in votes.items():
        sums[vote.target] += weights[voter]
    return sums


def _early(state: State, votes: Mapping[Seat, Standing]) -> Early:
    """V10."""
    if not early_counts(state):
        return "unavailable"
    if state.phase.of(Vetoed):
        return "vetoed"
    agreed, voters = sum(vote.early for vote in votes.values()), len(state.living) - len(state.silenced)
    if agreed and agreed == voters:
        return "unanimous"
    return "majority" if 2 * agreed > voters else "waiting"


def _remarks(state: State, outcomes: list[Outcome]) -> list[Notice]:
    notices = []
    for outcome in outcomes:
        kind = "outsider" if outcome.reason == "outsider" and outcome.read.kind == "vote" else ""
        if outcome.read.remark and outcome.voter in state.living and early_counts(state):
            kind = outcome.read.remark
        if kind:
            notices.append(Notice(kind, outcome.id, {"name": outcome.author, "post": outcome.id}))
    return notices

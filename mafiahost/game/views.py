"""The game's state to public views. Whatever is secret stops here."""

from collections.abc import Collection, Iterable
from datetime import datetime
from itertools import pairwise

from counter.endings import accusative
from engine import events
from engine.day import face_value
from engine.results import Morning, Tally
from engine.state import Phase, State
from engine.values import Card, Seat, Vote
from mafiahost.game.folder import Game, name_index
from templates import say, views
from templates.catalogue import role_name
from templates.views import Person


def card_name(card: Card | None) -> str:
    return role_name(card.role, card.rank) if card else ""


def person(state: State, seat: Seat, card: Card | None = None, at: datetime | None = None) -> Person:
    holder = state.holder(seat, at)
    return Person(holder.name, holder.gender == "f", card_name(card))


def people(state: State, seats: Iterable[Seat]) -> list[Person]:
    return [person(state, seat) for seat in seats]


def public_rules(state: State) -> views.PublicRules:
    return views.PublicRules(**state.rules.model_dump(include=set(views.PublicRules.__annotations__)))


def day_opening(game: Game, state: State) -> views.DayOpening:
    deadline = state.phase.deadline.astimezone(game.zone)
    return views.DayOpening(
        game.config.title, state.phase.number, deadline, people(state, state.silenced), public_rules(state)
    )


def count(game: Game, state: State, tally: Tally, as_of: datetime) -> views.Count:
    unclear = [seat for seat in tally.living if any(question.voter == seat for question in tally.questions)]
    return views.Count(
        title=game.config.title,
        day=tally.day,
        deadline=tally.deadline.astimezone(game.zone),
        as_of=as_of.astimezone(game.zone),
        lines=lines(state, tally, penalised=()),
        waiting=people(state, (seat for seat in tally.missing if seat not in unclear)),
        unclear=people(state, unclear),
        rejected=_rejected(state, tally),
        silenced=people(state, tally.silenced),
        early_votes=None if tally.early == "unavailable" else sum(vote.early for vote in tally.votes.values()),
        voters=len(tally.living) - len(tally.silenced),
        rules=public_rules(state),
    )


def verdict(game: Game, state: State, tally: Tally, night_deadline: datetime | None) -> views.Verdict:
    """With no night's deadline it is a draft, which reveals no role."""
    card = tally.revealed.get(tally.executed or "") if night_deadline else None
    return views.Verdict(
        title=game.config.title,
        day=tally.day,
        draft=night_deadline is None,
        closed_early=tally.closed_early,
        lines=lines(state, tally, penalised=tally.missing),
        missing=people(state, tally.missing),
        rejected=_rejected(state, tally),
        executed=person(state, tally.executed, card) if tally.executed else None,
        modkilled=people(state, tally.modkilled),
        night_deadline=night_deadline.astimezone(game.zone) if night_deadline else None,
        rules=public_rules(state),
    )


def lines(state: State, tally: Tally, penalised: Collection[Seat]) -> list[views.Line]:
    """From the votes at face value; the order too must not depend on a weight."""
    cast = sorted(tally.votes.items(), key=lambda item: item[1].time)
    found = []
    for seat in tally.living:
        against = [(voter, vote) for voter, vote in cast if vote.target == seat]
        penalty = state.rules.miss_penalty * (seat in penalised)
        red, blue = (
            [
                views.Voter(state.name(voter), vote.link, vote.early, vote.source.startswith("sms-"))
                for voter, vote in against
                if vote.colour == colour
            ]
            for colour in ("red", "blue")
        )
        total = penalty + sum(face_value(vote) for _, vote in against)
        if against or penalty:
            found.append(
                (
                    total,
                    views.Line(person(state, seat), red, blue, penalty, total if state.rules.publish_totals else None),
                )
            )
    return [line for _, line in sorted(found, key=lambda item: -item[0])]


def _rejected(state: State, tally: Tally) -> list[views.Rejected]:
    """Players whose latest attempt failed, so that they can try again."""
    latest = {outcome.voter: outcome for outcome in tally.posts.values() if outcome.status != "ignored"}
    found = []
    for seat in tally.living:
        outcome, standing = latest.get(seat), tally.votes.get(seat)
        if (
            outcome is None
            or outcome.reason is None
            or outcome.read.kind == "flag"
            or outcome.time < state.holder(seat).since
        ):
            continue
        repeat = standing and (standing.target, standing.colour) == (outcome.read.target, outcome.read.colour)
        if not (standing and (repeat or standing.time > outcome.time)):
            found.append(views.Rejected(state.name(seat), outcome.link, say(f"words.reason.{outcome.reason}")))
    return found


def sms(game: Game, state: State, voter: Seat, vote: Vote) -> views.SmsVote:
    # The announcement must read back as this very vote, and «Лиса» may be the accusative of «Лис».
    declined = accusative(state.name(vote.target), female=state.holder(vote.target).gender == "f")
    if name_index(state, game.now()).match(declined).seat != vote.target:
        declined = state.name(vote.target)
    voting, target = people(state, (voter, vote.target))
    return views.SmsVote(game.config.title, voting, target, declined, vote.colour, vote.early, vote.final)


def morning(game: Game, state: State, night: Morning) -> views.Morning:
    """`state` is the day that the night has opened."""

    def shown(seats: Iterable[Seat]) -> list[Person]:
        return [person(state, seat, night.revealed.get(seat)) for seat in seats]

    return views.Morning(
        title=game.config.title,
        day=night.night,
        deadline=state.phase.deadline.astimezone(game.zone),
        dead=shown(night.dead),
        evidence=shown(night.evidence),
        unmasked=shown(seat for seat in night.revealed if seat not in night.dead),
        exposed_doctor=person(state, night.exposed_doctor) if night.exposed_doctor else None,
        silenced=people(state, night.silences),
        rules=public_rules(state),
    )


def roster(game: Game, state: State, inactive: Collection[Seat]) -> views.Roster:
    rows = []
    for number, player in enumerate(state.setup.players, 1):
        seat = player.seat
        left = state.exits.get(seat)
        phase = left.phase if left else None
        rows.append(
            views.RosterRow(
                number=number,
                player=person(state, seat, state.revealed.get(seat)),
                earlier=[holder.name for holder in state.holders[seat][:-1]],
                inactive=seat in inactive,
                fate=left.cause if left else "",
                fate_at_night=phase is not None and phase.kind == "night",
                fate_number=phase.number if phase else 0,
                note=player.eliminated or "",
            )
        )
    closed = [pair for pair in pairwise(state.phases) if not pair[0].adopted]
    return views.Roster(game.config.title, rows, [_log_entry(state, phase, following) for phase, following in closed])


def _log_entry(state: State, phase: Phase, following: Phase) -> views.LogEntry:
    def gone(cause: str) -> list[Person]:
        seats = (
            seat
            for seat in state.seats
            if (left := state.exits.get(seat)) and left.phase is phase and left.cause == cause
        )
        return [person(state, seat, state.revealed.get(seat)) for seat in seats]

    unmasked, silenced = dict[Seat, Card](), list[Seat]()
    if resolved := phase.of(events.NightClosed):
        night = resolved[0].morning
        unmasked = {seat: card for seat, card in night.revealed.items() if seat not in night.dead}
        unmasked |= {night.exposed_doctor: Card("doctor")} if night.exposed_doctor else {}
        silenced = list(night.silences)
    elif phase.kind == "night":
        closed = following.of(events.DayClosed)
        silenced = closed[0].tally.silenced if closed else state.silenced
    return views.LogEntry(
        night=phase.kind == "night",
        number=phase.number,
        executed=next(iter(gone("executed")), None),
        killed=gone("killed"),
        modkilled=gone("modkill"),
        unmasked=[person(state, seat, card, following.began) for seat, card in unmasked.items()],
        silenced=[person(state, seat, at=following.began) for seat in silenced],
    )

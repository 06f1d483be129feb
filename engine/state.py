"""The game as it stands: a fold over the journal."""

from collections import Counter
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Literal, TypeVar

from engine import events
from engine.accounts import account_key
from engine.deadlines import day_deadline, night_deadline
from engine.events import Event
from engine.results import Action, Memory
from engine.setup import Rules, Setup
from engine.values import Card, Gender, Refusal, Seat

E = TypeVar("E", bound=Event)


@dataclass
class Phase:
    kind: Literal["day", "night"]
    number: int
    began: datetime
    deadline: datetime
    adopted: bool = False  # a night that was played before the game came to us
    events: list[Event] = field(default_factory=list)  # the last is the one that closed it

    def of(self, kind: type[E]) -> list[E]:
        return [event for event in self.events if isinstance(event, kind)]


@dataclass(frozen=True)
class Holder:
    name: str
    gender: Gender
    since: datetime


@dataclass(frozen=True)
class Exit:
    at: datetime
    cause: Literal["killed", "executed", "modkill", "earlier"]
    phase: Phase | None


class State:
    def __init__(self, setup: Setup) -> None:
        start, players = setup.started_at, setup.players
        self.setup = setup
        self.seats = [player.seat for player in players]
        self.phases = [Phase("night", 1, start, night_deadline(start, setup))]
        self.holders = {player.seat: [Holder(player.name, player.gender, start)] for player in players}
        self.aliases = {player.seat: list(player.aliases) for player in players}
        self.cards = {player.seat: player.card for player in players if player.card}
        self.exits = {player.seat: Exit(start, "earlier", None) for player in players if player.eliminated is not None}
        self.revealed: dict[Seat, Card] = {}
        self.misses, self.idle_nights = Counter[Seat](), Counter[Seat]()
        self.silences: dict[Seat, int] = {}  # days left, the current or coming one included
        self.actions: list[Action] = []
        self.memory = Memory()
        self.finished: events.Finished | None = None

    @property
    def rules(self) -> Rules:
        return self.setup.rules

    @property
    def phase(self) -> Phase:
        return self.phases[-1]

    @property
    def living(self) -> list[Seat]:
        return [seat for seat in self.seats if seat not in self.exits]

    @property
    def silenced(self) -> list[Seat]:
        return [seat for seat in self.living if seat in self.silences]

    @property
    def alive_at_nightfall(self) -> list[Seat]:
        """Whoever is killed during a night still counts; a modkill is as if before its start (N2)."""
        tonight = self.phase if self.phase.kind == "night" else None
        dying = {seat for seat, left in self.exits.items() if left.cause == "killed" and left.phase is tonight}
        return [seat for seat in self.seats if seat not in self.exits or seat in dying]

    def history(self, kind: type[E]) -> list[E]:
        return [event for phase in self.phases for event in phase.of(kind)]

    def holder(self, seat: Seat, at: datetime | None = None) -> Holder:
        holders = self.holders[seat]
        return next((each for each in reversed(holders) if at is None or each.since <= at), holders[0])

    def known_as(self, name: str) -> Holder | None:
        """Whoever has held a seat under this name, now or earlier."""
        key = account_key(name)
        held = [holder for holders in self.holders.values() for holder in holders if account_key(holder.name) == key]
        return held[-1] if held else None

    def name(self, seat: Seat) -> str:
        return self.holders[seat][-1].name

    def alive_at(self, seat: Seat, at: datetime) -> bool:
        """Within the current phase."""
        left = self.exits.get(seat)
        return left is None or (left.phase is self.phase and at < left.at)

    def seat_of(self, name: str, at: datetime) -> Seat | None:
        """The seat that this player held then. One who has returned as a substitute holds his new seat (D4)."""
        key = account_key(name)
        held = [
            (holder.since, seat) for seat in self.seats if account_key((holder := self.holder(seat, at)).name) == key
        ]
        return max(held)[1] if held else None

    def names_at(self, at: datetime) -> dict[Seat, list[str]]:
        """What each seat may be called (R6, D4)."""
        latest: dict[str, tuple[datetime, Seat]] = {}
        for seat, holders in self.holders.items():
            for holder in holders[:1] + [each for each in holders[1:] if each.since <= at]:
                key = account_key(holder.name)
                latest[key] = max(latest.get(key, (holder.since, seat)), (holder.since, seat))
        names: dict[Seat, list[str]] = {seat: [] for seat in self.seats}
        for seat, holders in self.holders.items():
            for holder in holders:
                if latest.get(account_key(holder.name)) == (holder.since, seat):
                    names[seat].append(holder.name)
            # Aliases go with the person, should he move to another seat.
            names[latest[account_key(holders[0].name)][1]] += self.aliases[seat]
        return names

    def require(self, kind: Literal["day", "night"] | None = None) -> None:
        if self.finished:
            raise Refusal("game_over")
        if kind and self.phase.kind != kind:
            raise Refusal(f"not_{kind}")

    def require_alive(self, seat: Seat) -> None:
        if seat in self.exits:
            raise Refusal("not_alive", name=self.name(seat))

    def apply(self, event: Event) -> None:
        self.phase.events.append(event)
        match event:
            case events.Dealt():
                self.cards = dict(event.cards)
            case events.DayOpened():
                self.phase.adopted, self.phase.number = event.number != self.phase.number, event.number
                self._dawn(event.number, event.opened, self.memory.lasting())
            case events.NightClosed():
                self._close_night(event)
            case events.DayClosed():
                self._close_day(event)
            case events.Extended():
                self.phase.deadline = event.deadline
            case events.Silenced():
                self.silences[event.seat] = max(event.days, self.silences.get(event.seat, 0))
            case events.Removed():
                self.exits[event.seat] = Exit(event.at, event.cause, self.phase)
                self.revealed |= {event.seat: event.revealed} if event.revealed else {}
            case events.Replaced():
                self.holders[event.seat].append(Holder(event.newcomer, event.gender, event.at))
                self.misses[event.seat] = self.idle_nights[event.seat] = 0
            case events.Ruled(vote=vote) if vote and event.alias:
                self.aliases[vote.target].append(event.alias)
            case events.Acted():
                self.actions.append(event.action)
            case events.Finished():
                self.finished = event

    def _dawn(self, number: int, opened: datetime, memory: Memory) -> None:
        self.actions, self.memory = [], memory
        self.phases.append(Phase("day", number, opened, day_deadline(opened, self.setup)))

    def _close_night(self, event: events.NightClosed) -> None:
        morning = event.morning
        for seat in morning.dead:
            self.exits.setdefault(seat, Exit(event.at, "killed", self.phase))
        self.revealed |= morning.revealed
        if morning.exposed_doctor:
            self.revealed[morning.exposed_doctor] = Card("doctor")
        self.silences = dict(morning.silences)
        self.idle_nights.update(morning.idle)
        self._dawn(morning.night, event.opened, morning.memory)

    def _close_day(self, event: events.DayClosed) -> None:
        tally = event.tally
        self.phase.deadline = tally.deadline
        self.misses.update(tally.missing)
        if tally.executed:
            self.exits[tally.executed] = Exit(event.at, "executed", self.phase)
        self.exits |= {seat: Exit(event.at, "modkill", self.phase) for seat in tally.modkilled}
        self.revealed |= tally.revealed
        self.silences = {seat: days - 1 for seat, days in self.silences.items() if days > 1}
        self.memory = replace(self.memory, voteless=None)
        began = event.at if tally.closed_early else tally.deadline
        self.phases.append(Phase("night", tally.day + 1, began, night_deadline(began, self.setup)))


def fold(setup: Setup, journal: list[Event]) -> State:
    state = State(setup)
    for position in events.standing(journal):
        if lost := events.seats_in(journal[position]).difference(state.seats):
            raise Refusal("seat_lost", name=min(lost))
        state.apply(journal[position])
    return state

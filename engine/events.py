"""The host's decisions. The journal stores each under its class's name, so names and fields only ever grow."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from engine.results import Action, Morning, Tally
from engine.setup import Setup
from engine.values import Card, Gender, Seat, Vote


@dataclass(frozen=True)
class Event:
    at: datetime


@dataclass(frozen=True)
class Dealt(Event):
    cards: dict[Seat, Card]
    attempt: int  # deals that were undone count, so a second one differs and shows in the disclosure


@dataclass(frozen=True)
class DayOpened(Event):
    """The night ends with no resolving."""

    number: int
    opened: datetime


@dataclass(frozen=True)
class DayClosed(Event):
    tally: Tally
    setup: Setup  # as it stood, and how far the archive had got: all that a recount needs
    archive_mark: int


@dataclass(frozen=True)
class NightClosed(Event):
    morning: Morning
    setup: Setup
    opened: datetime  # the day that follows


@dataclass(frozen=True)
class SmsVoted(Event):
    voter: Seat
    vote: Vote
    received: datetime


@dataclass(frozen=True)
class Ruled(Event):
    post_id: str
    vote: Vote | None  # None ignores the post
    voter: Seat | None = None  # where it is not the author's own
    alias: str = ""


@dataclass(frozen=True)
class Vetoed(Event):
    seat: Seat


@dataclass(frozen=True)
class Pardoned(Event):
    seat: Seat


@dataclass(frozen=True)
class Extended(Event):
    deadline: datetime


@dataclass(frozen=True)
class Silenced(Event):
    seat: Seat
    days: int


@dataclass(frozen=True)
class Warned(Event):
    seat: Seat
    reason: str


@dataclass(frozen=True)
class Removed(Event):
    seat: Seat
    cause: Literal["killed", "modkill"]
    revealed: Card | None = None
    reason: str = ""


@dataclass(frozen=True)
class Replaced(Event):
    seat: Seat
    newcomer: str
    gender: Gender = "m"


@dataclass(frozen=True)
class Acted(Event):
    action: Action


@dataclass(frozen=True)
class Finished(Event):
    winner: str | None


@dataclass(frozen=True)
class Undone(Event):
    """Takes back the last decision that still stands."""


def standing(journal: list[Event]) -> list[int]:
    """The positions of the decisions that have not been taken back (V13)."""
    kept: list[int] = []
    for position, event in enumerate(journal):
        if isinstance(event, Undone):
            del kept[-1:]
        else:
            kept.append(position)
    return kept


def seats_in(event: Event) -> set[Seat]:
    match event:
        case Dealt():
            return set(event.cards)
        case DayClosed():
            return set(event.tally.living)
        case NightClosed():
            return {player.seat for player in event.setup.players}
        case SmsVoted():
            return {event.voter, event.vote.target}
        case Ruled():
            return {seat for seat in (event.voter, event.vote.target if event.vote else None) if seat}
        case Acted():
            return {event.action.actor, *event.action.targets}
        case Vetoed() | Pardoned() | Silenced() | Warned() | Removed() | Replaced():
            return {event.seat}
    return set()

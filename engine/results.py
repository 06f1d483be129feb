"""What a day and a night come to. A closed phase stores its result, so these are part of the folder's format."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from engine.values import Card, Colour, Reading, Seat

Status = Literal["counted", "superseded", "rejected", "question", "ignored"]
Reason = Literal["self", "dead_target", "dead_voter", "outsider", "silenced", "late", "locked", "edited", "withdrawal"]
Early = Literal["unavailable", "vetoed", "unanimous", "majority", "waiting"]
Verb = Literal[
    "kill", "intimidate", "bribe", "search", "infect", "silence", "heal", "heal-from", "serum", "poison", "visit",
    "check", "pass",
]  # fmt: skip


@dataclass(frozen=True)
class Notice:
    """Something for the host to know. `key` tells it from others of its kind."""

    kind: str
    key: str
    details: dict[str, str] = field(default_factory=dict)


@dataclass(slots=True)
class Outcome:
    """What became of one post, one line of a host's post, or one SMS vote."""

    id: str
    author: str
    voter: Seat | None
    time: datetime
    link: str
    read: Reading
    status: Status = "ignored"
    reason: Reason | None = None
    note: str = ""  # what makes it a question, or how else it came by its status


@dataclass(frozen=True)
class Standing:
    target: Seat
    colour: Colour
    early: bool
    locked: bool
    source: str  # a post's id, or `sms-N`
    link: str
    time: datetime


@dataclass(frozen=True)
class Tally:
    day: int
    opened: datetime
    deadline: datetime
    closed_early: bool
    living: list[Seat]
    silenced: list[Seat]
    pardoned: list[Seat]
    votes: dict[Seat, Standing]
    missing: list[Seat]
    totals: dict[Seat, int]
    scores: dict[Seat, int]
    executed: Seat | None
    executed_at_face: Seat | None
    modkilled: list[Seat]
    revealed: dict[Seat, Card]
    early: Early
    posts: dict[str, Outcome]
    sms: list[Outcome]
    notices: list[Notice]

    @property
    def questions(self) -> list[Outcome]:
        return [outcome for outcome in self.posts.values() if outcome.status == "question"]


@dataclass(frozen=True)
class Action:
    actor: Seat
    verb: Verb
    received: datetime
    targets: tuple[Seat, ...] = ()
    against: str = ""  # the role that a `heal-from` is against
    question: str = ""
    answer: bool | None = None
    forced: bool = False


@dataclass(frozen=True)
class Memory:
    """What one night leaves for the next day and night."""

    infected: Seat | None = None
    visited: Seat | None = None
    healed_name: Seat | None = None
    healed_from: str = ""
    shielded: Seat | None = None  # healed by either route, so not to be healed again (N10)
    voteless: Seat | None = None
    serum_spent: bool = False
    commissar_found: bool = False

    def lasting(self) -> "Memory":
        return Memory(serum_spent=self.serum_spent, commissar_found=self.commissar_found)


@dataclass(frozen=True)
class Step:
    """One line of a night's private trace."""

    rule: str
    what: str
    actor: Seat | None = None
    targets: tuple[Seat, ...] = ()
    detail: str = ""


@dataclass(frozen=True)
class Morning:
    night: int
    actions: list[Action]
    dead: list[Seat]
    silences: dict[Seat, int]  # days, the coming one included
    revealed: dict[Seat, Card]
    exposed_doctor: Seat | None
    evidence: list[Seat]
    results: dict[Seat, str]
    boss_named: Seat | None
    idle: list[Seat]
    rolls: dict[str, bool]
    supplied: dict[str, bool]  # from the host's own dice
    memory: Memory
    trace: list[Step]

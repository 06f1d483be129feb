"""What templates are given. Each field of a view is a variable in its template.

What is not in these types cannot reach a post: keep weights, vetoes, hidden roles and causes of death out of them.
"""

from dataclasses import dataclass, field
from datetime import datetime
from typing import ClassVar


@dataclass(frozen=True)
class Person:
    name: str
    female: bool = False
    role: str = ""  # in words; in a public view, only where it is public

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True)
class View:
    TEMPLATE: ClassVar[str]
    title: str


@dataclass(frozen=True)
class PublicRules:
    colour_required: bool
    edited_vote: str
    miss_penalty: int
    misses_to_modkill: int
    min_score: int
    silenced_must_vote: bool
    early_from_day: int
    reveal_above: int


@dataclass(frozen=True)
class GameOpening(View):
    TEMPLATE = "posts/opening.txt"
    players: list[Person]
    roles: list[tuple[str, int]]  # the setup: each role and how many hold it, in a fixed order
    deadline: datetime
    commitment: str


@dataclass(frozen=True)
class DayOpening(View):
    TEMPLATE = "posts/day.txt"
    day: int
    deadline: datetime
    silenced: list[Person]
    rules: PublicRules


@dataclass(frozen=True)
class Voter:
    name: str
    link: str  # empty for a vote by SMS
    early: bool
    by_sms: bool


@dataclass(frozen=True)
class Line:
    player: Person
    red: list[Voter]
    blue: list[Voter]
    penalty: int
    total: int | None  # at face value; None where the game publishes no numbers


@dataclass(frozen=True)
class Rejected:
    name: str
    link: str
    reason: str


@dataclass(frozen=True)
class Count(View):
    TEMPLATE = "posts/count.txt"
    day: int
    deadline: datetime
    as_of: datetime
    lines: list[Line]
    waiting: list[Person]
    unclear: list[Person]
    rejected: list[Rejected]
    silenced: list[Person]
    early_votes: int | None  # None before the day from which they count
    voters: int
    rules: PublicRules


@dataclass(frozen=True)
class Verdict(View):
    TEMPLATE = "posts/verdict.txt"
    day: int
    draft: bool
    closed_early: bool
    lines: list[Line]
    missing: list[Person]
    rejected: list[Rejected]
    executed: Person | None
    modkilled: list[Person]
    night_deadline: datetime | None  # None in a draft
    rules: PublicRules


@dataclass(frozen=True)
class SmsVote(View):
    TEMPLATE = "posts/sms.txt"
    voter: Person
    target: Person
    target_accusative: str
    colour: str
    early: bool
    final: bool


@dataclass(frozen=True)
class Morning(View):
    TEMPLATE = "posts/morning.txt"
    day: int
    deadline: datetime
    dead: list[Person]
    evidence: list[Person]
    unmasked: list[Person]  # living players whose role became public
    exposed_doctor: Person | None
    silenced: list[Person]
    rules: PublicRules


@dataclass(frozen=True)
class RosterRow:
    number: int
    player: Person
    earlier: list[str]
    inactive: bool
    fate: str  # "", "executed", "killed", "modkill" or "earlier"
    fate_at_night: bool
    fate_number: int
    note: str


@dataclass(frozen=True)
class LogEntry:
    night: bool
    number: int
    executed: Person | None = None
    killed: list[Person] = field(default_factory=list)
    modkilled: list[Person] = field(default_factory=list)
    unmasked: list[Person] = field(default_factory=list)
    silenced: list[Person] = field(default_factory=list)


@dataclass(frozen=True)
class Roster(View):
    TEMPLATE = "posts/roster.txt"
    rows: list[RosterRow]
    log: list[LogEntry]


@dataclass(frozen=True)
class Announcement(View):
    """`kind` is killed, modkill, replaced, warned, silenced, pardoned, extended_day or extended_night."""

    TEMPLATE = "posts/announcement.txt"
    kind: str
    player: Person | None = None
    newcomer: Person | None = None
    reason: str = ""
    deadline: datetime | None = None
    during_day: bool = False


@dataclass(frozen=True)
class Chapter:
    heading: str
    lines: list[str]


@dataclass(frozen=True)
class Disclosure(View):
    """The last post, when nothing is secret any more."""

    TEMPLATE = "posts/disclosure.txt"
    winner: str
    players: list[Person]
    chapters: list[Chapter]
    seed: str
    commitment: str


@dataclass(frozen=True)
class Letter(View):
    player: Person


@dataclass(frozen=True)
class RoleLetter(Letter):
    TEMPLATE = "letters/role.txt"
    role: str
    team: list[Person]  # the other ranked mafiosi, for one of them
    replaces: str = ""
    legacy: list[str] = field(default_factory=list)  # what the seat has done and learnt


@dataclass(frozen=True)
class AnswerLetter(Letter):
    TEMPLATE = "letters/answer.txt"
    night: int
    verb: str
    answer: str
    subject: str  # the player asked about, or the bribe's question
    boss: str


@dataclass(frozen=True)
class QuietLetter(Letter):
    TEMPLATE = "letters/quiet.txt"
    absent: bool
    last_seen: datetime
    absent_at: datetime


@dataclass(frozen=True)
class DisciplineLetter(Letter):
    """`kind` is warned, replaced, modkill or missed."""

    TEMPLATE = "letters/discipline.txt"
    kind: str
    reason: str = ""

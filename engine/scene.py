"""One night in the making: what the roles see, and what they leave on it."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace

from engine import dice
from engine.results import Step
from engine.state import State
from engine.values import Role, Seat

_LAST_THREE = 3


class Scene:
    def __init__(self, state: State, seed: str = "", supplied: Mapping[str, bool] | None = None) -> None:
        self.state, self.last = state, state.memory
        self.number = state.phase.number + (state.phase.kind == "day")
        self.living = state.alive_at_nightfall
        self._seed, self._supplied = seed, supplied or {}

        self.next = self.last.lasting()
        self.blocked: Seat | None = None
        self.attacks: dict[Seat, set[str]] = defaultdict(set)  # by "mafia", "commissar" or "infection"
        self.silences: dict[Seat, dict[str, int]] = defaultdict(dict)  # days, by cause
        self.intimidated: tuple[Seat, ...] = ()
        self.shown: set[Seat] = set()
        self.exposed_doctor: Seat | None = None
        self.evidence: list[Seat] = []
        self.results: dict[Seat, str] = {}
        self.boss_named: Seat | None = None
        self.rolls: dict[str, bool] = {}
        self.trace: list[Step] = []

    def role(self, seat: Seat) -> Role | None:
        return self.state.cards[seat].role if seat in self.state.cards else None

    def holder_of(self, role: Role) -> Seat | None:
        """Who acts for the role. For the mafia that is the boss: the living mafioso of best rank (N3)."""
        holders = [seat for seat in self.living if self.role(seat) == role]
        return min(holders, key=lambda seat: self.state.cards[seat].rank or 0, default=None)

    @property
    def bans_lifted(self) -> bool:
        return len(self.living) <= _LAST_THREE

    @property
    def roles_closed(self) -> bool:
        return len(self.living) <= self.state.rules.reveal_above

    def roll(self, name: str) -> bool:
        self.rolls[name] = self._supplied.get(name, dice.roll(self._seed, self.number, name))
        what = "roll_supplied" if name in self._supplied else "roll"
        self.note("N15", f"{what}_{'yes' if self.rolls[name] else 'no'}", detail=name)
        return self.rolls[name]

    def remember(self, **changes: object) -> None:
        self.next = replace(self.next, **changes)  # type: ignore[arg-type]

    def note(self, rule: str, what: str, actor: Seat | None = None, *targets: Seat, detail: str = "") -> None:
        self.trace.append(Step(rule, what, actor, targets, detail))

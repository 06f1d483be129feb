"""Chance that anyone can check once the seed is public (N15)."""

from collections.abc import Sequence
from hashlib import sha256
from typing import get_args

from engine.values import Card, Refusal, Role, Seat

ROLLS = ("girl_silence", "infection_silence", "serum_exposure", "commissar_evidence", "commissar_reveal")
# The house rules' eleven, in the order in which a smaller table would keep them.
HOUSE_ROLES: tuple[Role, ...] = (
    "mafia", "commissar", "civilian", "civilian", "doctor", "civilian", "mafia", "girl", "putana", "detective", "mafia",
)  # fmt: skip


def suggested_roles(players: int) -> list[Role]:
    roles: list[Role] = [HOUSE_ROLES[at] if at < len(HOUSE_ROLES) else "civilian" for at in range(players)]
    return sorted(roles, key=get_args(Role).index)


def _digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()


def commitment(seed: str) -> str:
    return _digest(seed)


def roll(seed: str, night: int, name: str) -> bool:
    """Yes if the SHA-256 of `night:name:seed` begins with 0 to 7."""
    return _digest(f"{night}:{name}:{seed}")[0] < "8"


def deal(seed: str, attempt: int, seats: Sequence[Seat], roles: Sequence[Role]) -> dict[Seat, Card]:
    """Seats are ordered by the SHA-256 of `deal:attempt:number:seed`, and take the roles in a fixed order."""
    roles = sorted(roles, key=get_args(Role).index)
    if len(roles) != len(seats):
        raise Refusal("role_count", roles=len(roles), players=len(seats))
    if twice := [role for role in roles if role not in ("mafia", "civilian") and roles.count(role) > 1]:
        raise Refusal("role_twice", role=twice[0])
    order = sorted(range(len(seats)), key=lambda at: _digest(f"deal:{attempt}:{at + 1}:{seed}"))
    cards = [Card(role, roles[: at + 1].count(role) if role == "mafia" else None) for at, role in enumerate(roles)]
    dealt = dict(zip(order, cards, strict=True))
    return {seat: dealt[at] for at, seat in enumerate(seats)}

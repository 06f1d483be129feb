"""What the host sets before the game: the rules' settings and the players."""

from dataclasses import dataclass
from datetime import datetime, time
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from engine.values import Card, Gender, Seat

_Count = Annotated[int, Field(strict=True, ge=0, le=1000)]
_Hours = Annotated[float, Field(gt=0, le=10_000)]


class Rules(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    vote_deadline: time = time(22)
    night_deadline: time = time(22, 30)
    results_by: time = time(23)
    colour_required: bool = True
    edited_vote: Literal["void", "original"] = "void"
    miss_penalty: _Count = 2
    misses_to_modkill: Annotated[_Count, Field(ge=1)] = 2
    min_score: Annotated[int, Field(strict=True, ge=-1000, le=1000)] = 1
    publish_totals: bool = True
    silenced_must_vote: bool = False
    early_from_day: _Count = 3
    reveal_above: _Count = 10
    warn_after_hours: _Hours = 18
    absent_after_hours: _Hours = 24
    notice_minutes: _Count = 30


@dataclass(frozen=True)
class Player:
    seat: Seat
    name: str  # differs from `seat` once the host has corrected it
    aliases: tuple[str, ...] = ()
    gender: Gender = "m"
    card: Card | None = None
    eliminated: str | None = None  # the roster's note on one who left before the game was adopted


@dataclass(frozen=True)
class Setup:
    timezone: str
    started_at: datetime
    players: tuple[Player, ...]
    hosts: tuple[str, ...] = ()
    reserves: tuple[str, ...] = ()
    rules: Rules = Rules()  # noqa: RUF009 (frozen)

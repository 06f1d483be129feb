"""The shape of game.toml."""

import re
from datetime import UTC, datetime
from typing import Annotated, Any, Literal
from zoneinfo import ZoneInfo

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, field_validator

from engine.setup import Player, Rules, Setup
from engine.values import Card, Gender, Role
from mafiahost.clock import DEFAULT_ZONE
from mafiahost.files import one_line
from templates import say


def _tidy(value: object) -> object:
    return one_line(value) if isinstance(value, str) else value


def _word(value: object) -> object:
    if not isinstance(value, str):
        return value
    word = one_line(value).lower()
    return {"м": "m", "ж": "f"}.get(word, word)


def _several(value: object) -> object:
    if isinstance(value, str):
        value = [value]
    return [item for item in value if _tidy(item) != ""] if isinstance(value, list) else value


def _start(value: object) -> object:
    if isinstance(value, str):
        return re.sub(r"^(\d\d)\.(\d\d)\.(\d{4})", r"\3-\2-\1", value.strip())
    return None if isinstance(value, int | float) else value


Text = Annotated[str, BeforeValidator(_tidy)]
Name = Annotated[str, Field(min_length=1, max_length=100), BeforeValidator(_tidy)]
Names = Annotated[list[Name], BeforeValidator(_several)]
Source = Annotated[str, BeforeValidator(lambda value: value.strip() if isinstance(value, str) else value)]


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Selectors(Section):
    post: str | None = None
    id: str | None = None
    author: str | None = None
    user: str | None = None
    time: str | None = None
    link: str | None = None
    body: str | None = None
    edited: str | None = None
    quote: str | None = None
    signature: str | None = None
    spoiler: str | None = None
    ignore: str | None = None
    pager: str | None = None
    current_page: str | None = None
    next_page: str | None = None
    total: str | None = None


class Forum(Section):
    vote_thread: Annotated[Source, Field(min_length=1)]
    game_thread: Source = ""
    pause: Annotated[float, Field(ge=0, le=10)] = 0.5
    engine: Annotated[str, BeforeValidator(_word)] = ""
    timezone: Text = ""
    date_format: Text = ""
    markup: Annotated[Literal["", "bbcode", "phpbb", "html"], BeforeValidator(_word)] = ""
    selectors: Selectors = Selectors()


class Notify(Section):
    urls: Annotated[list[Source], BeforeValidator(_several)] = []


class PlayerEntry(Section):
    name: Name
    former_name: Name | None = None
    aliases: Names = []
    gender: Annotated[Gender, BeforeValidator(_word)] = "m"
    role: Annotated[Role | None, BeforeValidator(_word)] = None
    rank: Annotated[int, Field(ge=1, le=99)] | None = None
    eliminated: Text | None = None


class Config(Section):
    title: Text = say("words.default_title")
    timezone: Text = DEFAULT_ZONE
    started_at: Annotated[datetime, BeforeValidator(_start)]
    hosts: Names = []
    reserves: Names = []
    forum: Forum
    rules: Rules = Rules()
    notify: Notify = Notify()
    players: Annotated[list[PlayerEntry], Field(min_length=2, max_length=200)]

    @field_validator("rules", mode="before")
    @classmethod
    def _typed_times(cls, rules: Any) -> Any:
        """The house rules write «22.00». A bare number must not pass for seconds since midnight."""
        if not isinstance(rules, dict):
            return rules
        tidied: dict[str, Any] = {key: _word(value) for key, value in rules.items()}
        for key in tidied.keys() & {"vote_deadline", "night_deadline", "results_by"}:
            if isinstance(tidied[key], str):
                found = re.fullmatch(r"(\d\d?)[:.](\d\d)(:\d\d)?", tidied[key])
                tidied[key] = found and f"{found[1]:0>2}:{found[2]}{found[3] or ''}".replace("24:00", "00:00", 1)
            elif isinstance(tidied[key], int | float):
                tidied[key] = None
        return tidied

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.timezone)

    def setup(self) -> Setup:
        start = self.started_at if self.started_at.tzinfo else self.started_at.replace(tzinfo=self.zone)
        players = tuple(
            Player(
                seat=entry.former_name or entry.name,
                name=entry.name,
                aliases=tuple(entry.aliases),
                gender=entry.gender,
                card=Card(entry.role, (entry.rank or 1) if entry.role == "mafia" else None) if entry.role else None,
                eliminated=entry.eliminated,
            )
            for entry in self.players
        )
        return Setup(self.timezone, start.astimezone(UTC), players, tuple(self.hosts), tuple(self.reserves), self.rules)

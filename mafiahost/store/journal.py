"""The host's decisions, and the texts that each one produced."""

from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any, Literal, NamedTuple

from pydantic import TypeAdapter

from engine.events import Event
from mafiahost.store.database import Database

Audience = Literal["public", "letter", "private"]
KINDS = {kind.__name__: kind for kind in Event.__subclasses__()}


class Text(NamedTuple):
    name: str
    audience: Audience
    title: str
    recipient: str
    body: str
    position: int = -1  # of the decision that produced it
    id: int = 0


adapter: Callable[[type], TypeAdapter[Any]] = cache(TypeAdapter)


@lru_cache(maxsize=512)
def _decoded(kind: str, body: str) -> Event:
    event: Event = adapter(KINDS[kind]).validate_json(body)
    return event


def events(database: Database) -> list[Event]:
    rows = database.sql.execute("SELECT kind, body FROM journal ORDER BY position").fetchall()
    try:
        return [_decoded(kind, body) for kind, body in rows]
    except (KeyError, ValueError) as error:
        raise database.damaged() from error


def length(database: Database) -> int:
    return int(database.sql.execute("SELECT count(*) FROM journal").fetchone()[0])


def append(database: Database, event: Event) -> int:
    position, body = length(database), adapter(type(event)).dump_json(event).decode()
    database.sql.execute("INSERT INTO journal VALUES (?, ?, ?)", (position, type(event).__name__, body))
    return position


def add_text(database: Database, text: Text) -> None:
    database.sql.execute(
        "INSERT INTO texts (name, audience, title, recipient, body, position) VALUES (?, ?, ?, ?, ?, ?)", text[:6]
    )


def texts(database: Database) -> list[Text]:
    rows = database.sql.execute("SELECT name, audience, title, recipient, body, position, id FROM texts ORDER BY id")
    return [Text(*row) for row in rows]

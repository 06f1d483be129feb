"""Notices that have been raised, and the addresses that each has yet to reach."""

from collections.abc import Iterable
from datetime import UTC, datetime

from mafiahost.store.database import Database


def raise_once(database: Database, kind: str, key: str, text: str, now: datetime, addresses: Iterable[str]) -> bool:
    """False if it had been raised before."""
    if database.sql.execute("SELECT 1 FROM notices WHERE kind = ? AND key = ?", (kind, key)).fetchone():
        return False
    with database.transaction():
        row = (kind, key, int(now.timestamp()), text)
        notice = database.sql.execute("INSERT INTO notices (kind, key, at, text) VALUES (?, ?, ?, ?)", row).lastrowid
        database.sql.executemany("INSERT OR IGNORE INTO deliveries VALUES (?, ?)", [(notice, to) for to in addresses])
    return True


def undelivered(database: Database, address: str) -> list[tuple[int, datetime, str]]:
    query = "SELECT id, at, text FROM notices JOIN deliveries ON notice = id WHERE address = ? ORDER BY id"
    return [(id, datetime.fromtimestamp(at, UTC), text) for id, at, text in database.sql.execute(query, (address,))]


def delivered(database: Database, notice: int, address: str) -> None:
    database.sql.execute("DELETE FROM deliveries WHERE notice = ? AND address = ?", (notice, address))


def recent(database: Database, most: int) -> list[tuple[datetime, str]]:
    rows = database.sql.execute("SELECT at, text FROM notices ORDER BY id DESC LIMIT ?", (most,))
    return [(datetime.fromtimestamp(at, UTC), text) for at, text in rows]

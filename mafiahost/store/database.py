"""Opening the file, its format, transactions, backups and locks."""

import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from mafiahost.errors import BadInput, HostError
from mafiahost.files import write_atomically
from templates import say

FILE_NAME = "game.sqlite3"
BACKUPS = "backups"
FORMAT = 1
_SCHEMA = """
CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE journal (position INTEGER PRIMARY KEY, kind TEXT NOT NULL, body TEXT NOT NULL);
CREATE TABLE sightings (
    mark INTEGER PRIMARY KEY, thread TEXT NOT NULL, post_id TEXT NOT NULL, author TEXT NOT NULL, user_id TEXT NOT NULL,
    time INTEGER NOT NULL, slack INTEGER NOT NULL, spans TEXT NOT NULL, link TEXT NOT NULL,
    edited INTEGER NOT NULL, edited_at INTEGER, edit_slack INTEGER NOT NULL,
    merged INTEGER NOT NULL, too_deep INTEGER NOT NULL, gone TEXT NOT NULL,
    first_seen INTEGER NOT NULL, last_seen INTEGER NOT NULL
);
CREATE INDEX sightings_of_post ON sightings (thread, post_id);
CREATE TABLE reads (thread TEXT PRIMARY KEY, body TEXT NOT NULL);
CREATE TABLE texts (
    id INTEGER PRIMARY KEY, position INTEGER NOT NULL, name TEXT NOT NULL, audience TEXT NOT NULL,
    title TEXT NOT NULL, recipient TEXT NOT NULL, body TEXT NOT NULL
);
CREATE TABLE notices (
    id INTEGER PRIMARY KEY, kind TEXT NOT NULL, key TEXT NOT NULL, at INTEGER NOT NULL, text TEXT NOT NULL,
    UNIQUE (kind, key)
);
CREATE TABLE deliveries (notice INTEGER NOT NULL, address TEXT NOT NULL, PRIMARY KEY (notice, address))
"""


class Database:
    def __init__(self, folder: Path) -> None:
        self.folder, self.path = folder, folder / FILE_NAME
        with self.failures_worded():
            # An empty or missing file beside backups is a loss, never a new game.
            if self._backups() and not (self.path.exists() and self.path.stat().st_size):
                raise self.damaged()
            self.sql = sqlite3.connect(self.path, timeout=20, isolation_level=None)
            try:
                self._prepare()
            except BaseException:
                self.sql.close()
                raise

    def _prepare(self) -> None:
        if self._format() == 0:
            with self.transaction():
                if self._format() == 0:
                    for statement in _SCHEMA.split(";"):
                        self.sql.execute(statement)
                    self.set("seed", secrets.token_hex(16))
                    self.sql.execute(f"PRAGMA user_version = {FORMAT}")
        if self._format() > FORMAT:
            raise BadInput("file.newer", file=self.path, version=self._format())

    def _format(self) -> int:
        return int(self.sql.execute("PRAGMA user_version").fetchone()[0])

    def check(self) -> None:
        if self.sql.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
            raise self.damaged()

    def get(self, key: str) -> str:
        row = self.sql.execute("SELECT value FROM meta WHERE key = ?", (key,)).fetchone()
        return str(row[0]) if row else ""

    def set(self, key: str, value: str) -> None:
        self.sql.execute("INSERT OR REPLACE INTO meta VALUES (?, ?)", (key, value))

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Takes the write lock at once, so that what is read inside still holds at the commit."""
        self.sql.execute("BEGIN IMMEDIATE")
        try:
            yield
            self.sql.execute("COMMIT")
        finally:
            if self.sql.in_transaction:
                self.sql.execute("ROLLBACK")

    def back_up(self, name: str) -> None:
        with closing(sqlite3.connect(":memory:")) as copy:
            self.sql.backup(copy)
            write_atomically(self.folder / BACKUPS / f"{name}.sqlite3", copy.serialize())

    def _backups(self) -> list[Path]:
        return sorted((self.folder / BACKUPS).glob("*.sqlite3"))

    def damaged(self) -> HostError:
        backups = self._backups()
        remedy = say("errors.file.restore", backup=backups[-1]) if backups else say("errors.file.no_backup")
        return BadInput("file.damaged", file=self.path, remedy=remedy)

    @contextmanager
    def failures_worded(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            cause = getattr(error, "sqlite_errorname", "")
            if cause.startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):
                raise BadInput("file.locked", file=self.path) from error
            if cause.startswith(("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_READONLY", "SQLITE_CANTOPEN")):
                raise BadInput("file.unwritable", file=self.path, detail=error) from error
            raise self.damaged() from error


@contextmanager
def exclusive(folder: Path, name: str, wait: float, busy: HostError) -> Iterator[None]:
    """A lock between processes. SQLite's own serves: it works on every system and dies with its holder."""
    with closing(sqlite3.connect(folder / f".{name}.lock", timeout=wait, isolation_level=None)) as lock:
        try:
            lock.execute("PRAGMA journal_mode = OFF")
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            raise busy from error
        yield

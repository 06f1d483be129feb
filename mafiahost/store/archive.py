"""Every version of every post, with when it was read. Rows are only added; a re-read moves `last_seen` on."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Literal, NamedTuple

from mafiahost.store.database import Database
from mafiahost.store.journal import adapter
from scraper.values import GUEST, Cursor, Moment, Post, Span

ThreadName = Literal["vote", "game"]
_COLUMNS = (
    "post_id, author, user_id, time, slack, spans, link, edited, edited_at, edit_slack, merged, too_deep,"
    " gone, first_seen, last_seen"
)
_LATEST = "mark IN (SELECT max(mark) FROM sightings WHERE thread = :thread GROUP BY post_id)"


class Sighting(NamedTuple):
    post: Post
    first_seen: datetime
    last_seen: datetime
    gone: str = ""  # "deleted", or "retired" with the rest of a thread that the game no longer uses
    mark: int = 0  # its place in the order of archiving


@dataclass(frozen=True)
class ReadState:
    source: str = ""
    engine: str = ""
    read_at: datetime | None = None  # the last good read
    complete_at: datetime | None = None
    complete_as_of: datetime | None = None  # that read's start, by the slower of our clock and the forum's
    cursor: Cursor | None = None
    cautions: tuple[str, ...] = ()
    failing_since: datetime | None = None
    problem: str = ""


def read_state(database: Database, thread: ThreadName) -> ReadState:
    row = database.sql.execute("SELECT body FROM reads WHERE thread = ?", (thread,)).fetchone()
    state: ReadState = adapter(ReadState).validate_json(row[0]) if row else ReadState()
    return state


def set_read_state(database: Database, thread: ThreadName, state: ReadState) -> None:
    body = adapter(ReadState).dump_json(state).decode()
    database.sql.execute("INSERT OR REPLACE INTO reads VALUES (?, ?)", (thread, body))


def top_mark(database: Database) -> int:
    return int(database.sql.execute("SELECT coalesce(max(mark), 0) FROM sightings").fetchone()[0])


def history(database: Database, thread: ThreadName, since: datetime | None = None) -> list[Sighting]:
    """Every sighting of the posts that may have been made at `since` or later."""
    recent = "post_id IN (SELECT post_id FROM sightings WHERE thread = :thread AND time + slack >= :since)"
    return _select(database, recent, thread=thread, since=_seconds(since) or 0)


def latest(database: Database, thread: ThreadName) -> dict[str, Sighting]:
    return {sighting.post.id: sighting for sighting in _select(database, _LATEST, thread=thread)}


def headers(database: Database, thread: ThreadName) -> list[tuple[str, str, str, datetime]]:
    """Each post's id, user id, author and time, without the cost of its text."""
    query = f"SELECT post_id, user_id, author, time FROM sightings WHERE {_LATEST} AND gone != 'retired'"
    rows = database.sql.execute(query, {"thread": thread})
    return [(post_id, user_id, author, _time(time)) for post_id, user_id, author, time in rows]


def accounts_seen(database: Database) -> list[tuple[int, str, str]]:
    """Each pairing of a user id and a name, with the mark at which it was first read."""
    query = (
        "SELECT min(mark), user_id, author FROM sightings AS s WHERE user_id NOT IN ('', ?) AND mark >"
        " (SELECT coalesce(max(mark), 0) FROM sightings WHERE gone = 'retired') GROUP BY user_id, author ORDER BY 1"
    )
    return database.sql.execute(query, (GUEST,)).fetchall()


def record(
    database: Database,
    thread: ThreadName,
    posts: Iterable[Post],
    known: dict[str, Sighting],
    seen: tuple[datetime, datetime],
) -> None:
    """`seen` is when the read began and ended: a change lies between an earlier beginning and this end."""
    began, ended = seen
    changed, unchanged = [], []
    for post in posts:
        old = known.get(post.id)
        if old and not old.gone and _same(old.post, post):
            unchanged.append((_seconds(began), post.link or old.post.link, old.mark))
        else:
            changed.append(Sighting(post, ended, began))
    database.sql.executemany("UPDATE sightings SET last_seen = ?, link = ? WHERE mark = ?", unchanged)
    add(database, thread, changed)


def add(database: Database, thread: ThreadName, sightings: Iterable[Sighting]) -> None:
    rows = (
        (
            *(thread, post.id, post.author, post.user_id, _seconds(post.posted.time), post.posted.slack),
            *(json.dumps(post.spans, ensure_ascii=False), post.link, post.edited),
            *((_seconds(post.edited_at.time), post.edited_at.slack) if post.edited_at else (None, 0)),
            *(post.merged, post.too_deep, gone, _seconds(first_seen), _seconds(last_seen)),
        )
        for post, first_seen, last_seen, gone, _ in sightings
    )
    database.sql.executemany(f"INSERT INTO sightings (thread, {_COLUMNS}) VALUES ({', '.join('?' * 16)})", rows)


def overlap(first: Moment, second: Moment) -> bool:
    return -second.slack <= (second.time - first.time).total_seconds() <= first.slack


def edited_again(old: Post, new: Post) -> bool:
    """The same mark, shown as «Сегодня» one day and as «Вчера» the next, is no new edit."""
    if old.edited_at and new.edited_at:
        return not overlap(old.edited_at, new.edited_at)
    return new.edited and not old.edited


def _same(old: Post, new: Post) -> bool:
    same_time = old.posted[:2] == new.posted[:2]
    return same_time and old[:3] == new[:3] and old.spans == new.spans and not edited_again(old, new)


def _select(database: Database, condition: str, **parameters: object) -> list[Sighting]:
    query = f"SELECT {_COLUMNS}, mark FROM sightings WHERE thread = :thread AND {condition} ORDER BY mark"
    try:
        return [_sighting(row) for row in database.sql.execute(query, parameters)]
    except (ValueError, TypeError, OverflowError) as error:
        raise database.damaged() from error


def _sighting(row: tuple[Any, ...]) -> Sighting:
    post_id, author, user_id, time, slack, spans, link, edited, edited_at, edit_slack, merged, too_deep, *rest = row
    gone, first_seen, last_seen, mark = rest
    words = tuple([Span(*span) for span in json.loads(spans)])
    edit = None if edited_at is None else Moment(_time(edited_at), edit_slack)
    posted = Moment(_time(time), slack)
    post = Post(post_id, author, user_id, posted, words, link, bool(edited), edit, bool(merged), bool(too_deep))
    return Sighting(post, _time(first_seen), _time(last_seen), gone, mark)


def _seconds(moment: datetime | None) -> int | None:
    return int(moment.timestamp()) if moment else None


def _time(seconds: int) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)

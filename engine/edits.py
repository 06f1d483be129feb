"""Which version of a post counts (E1 to E5)."""

from collections.abc import Callable
from datetime import datetime
from itertools import pairwise
from typing import Literal, NamedTuple

from engine.results import Notice
from engine.setup import Rules
from engine.values import Message, Reading, Version, Window

Side = Literal["before", "after", "unknown"]


class Choice(NamedTuple):
    version: Version
    void: bool = False
    doubt: str = ""  # why the host must decide


def vote_like(version: Version) -> bool:
    return any(reading.kind != "none" for reading in version.readings)


def untouched(message: Message) -> bool:
    first = message.versions[0]
    return len(message.versions) == 1 and not (first.marked or first.merged or message.deleted)


def choose(message: Message, deadline: datetime, rules: Rules, locks: Callable[[Reading, datetime], bool]) -> Choice:
    """`locks` says whether this reading had locked its author's vote by the time of an edit."""
    first, last = message.versions[0], message.versions[-1]
    relevant = any(map(vote_like, message.versions))
    if message.by_host and not relevant:
        return Choice(last)
    if first.marked:
        if _side(first.mark or Window(message.posted.earliest, first.first_seen), deadline) != "before":
            return Choice(last, doubt="edit_unseen")
        if rules.edited_vote == "original":
            return Choice(last, doubt="edit_first_read")
    if not relevant:
        return Choice(last)
    if first.merged and first.first_seen >= deadline:
        return Choice(last, doubt="merged")
    changes = [(new, _when(old, new)) for old, new in pairwise(message.versions)]
    if not first.marked and changes and any(locks(reading, changes[0][1].latest) for reading in first.readings):
        return Choice(first)
    in_time = [new for new, when in changes if _side(when, deadline) == "before"]
    only_grew = not first.marked and all(new.grown for new in in_time)
    if not only_grew and rules.edited_vote == "void":
        return Choice(next(filter(vote_like, reversed([first, *in_time])), last), void=True)
    if any(_side(when, deadline) == "unknown" for _, when in changes):
        return Choice(last, doubt="edit_time")
    return Choice(in_time[-1], doubt="grown") if in_time and only_grew else Choice(first)


def edit_notices(message: Message) -> list[Notice]:
    """E5."""
    versions, notices = message.versions, []
    if not any(map(vote_like, versions)):
        return []
    about = {"name": message.shown_author, "post": message.id}
    if versions[0].marked:
        notices.append(Notice("edited", f"{message.id}:0", about | {"variant": "unseen", "after": versions[0].text}))
    for number, (old, new) in enumerate(pairwise(versions), 1):
        notices.append(Notice("edited", f"{message.id}:{number}", about | {"before": old.text, "after": new.text}))
    if message.deleted:
        notices.append(Notice("deleted", message.id, about | {"before": versions[-1].text}))
    return notices


def _when(old: Version, new: Version) -> Window:
    """Between the two reads; a fresh edit mark narrows that down."""
    between = Window(old.last_seen, max(old.last_seen, new.first_seen))
    if new.mark is None or new.mark == old.mark:
        return between
    earliest, latest = max(between.earliest, new.mark.earliest), min(between.latest, new.mark.latest)
    return Window(earliest, latest) if earliest <= latest else new.mark


def _side(when: Window, deadline: datetime) -> Side:
    if when.latest < deadline:
        return "before"
    return "after" if when.earliest >= deadline else "unknown"

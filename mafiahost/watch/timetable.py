"""What is due, derived from the game's clock: a scheduler's own count of runs does not survive a sleep."""

from datetime import datetime, timedelta

from engine.state import State
from mafiahost.store.archive import ReadState, ThreadName

HOUR, MINUTE = timedelta(hours=1), timedelta(minutes=1)
USUAL_POLL = 2 * MINUTE
AT_DEADLINE_POLL = timedelta(seconds=3)


def time_left(state: State, now: datetime) -> timedelta | None:
    """To the vote's deadline, while it is ahead."""
    return state.phase.deadline - now if state.phase.kind == "day" and now < state.phase.deadline else None


def poll_interval(state: State, thread: ThreadName, now: datetime) -> timedelta:
    left = time_left(state, now)
    if thread == "game" or left is None or left > HOUR:
        return USUAL_POLL
    return MINUTE / 2 if left > 5 * MINUTE else MINUTE / 4


def needs_every_page(state: State, thread: ThreadName, read: ReadState, now: datetime) -> bool:
    """Edits on old pages show only in a full re-read. The game thread is long and holds no votes, so it can wait."""
    if read.complete_at is None or read.complete_at > now:
        return True
    left = time_left(state, now)
    if thread == "game":
        return now - read.complete_at >= 6 * HOUR and state.phase.kind == "day" and (left or timedelta()) > HOUR
    return now - read.complete_at >= (2 * MINUTE if left and left <= 15 * MINUTE else 30 * MINUTE)

"""When phases end. Times are kept in UTC: arithmetic within a zone would skip over a clock change."""

from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

from engine.setup import Setup

_SHORTEST_DAY = timedelta(hours=12)


def first_from(moment: datetime, clock: time, setup: Setup) -> datetime:
    """The first time that the game's clocks show `clock`, at `moment` or later."""
    zone = ZoneInfo(setup.timezone)
    today = moment.astimezone(zone).date()
    times = (datetime.combine(today + timedelta(days=ahead), clock, zone).astimezone(UTC) for ahead in range(3))
    return next(candidate for candidate in times if candidate >= moment)


def day_deadline(opened: datetime, setup: Setup) -> datetime:
    """V1."""
    return first_from(opened + _SHORTEST_DAY, setup.rules.vote_deadline, setup)


def night_deadline(began: datetime, setup: Setup) -> datetime:
    """N1."""
    return first_from(began + timedelta(seconds=1), setup.rules.night_deadline, setup)


def results_due(night_ends: datetime, setup: Setup) -> datetime:
    """`results_by`, moved along with the night's deadline."""
    rules, day = setup.rules, night_ends.date()
    gap = datetime.combine(day, rules.results_by) - datetime.combine(day, rules.night_deadline)
    return night_ends + gap % timedelta(days=1)

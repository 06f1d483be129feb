"""The geometry of the chart of face-value votes through the day."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime, timedelta, tzinfo

from engine.results import Tally
from engine.state import State
from engine.values import Seat

LEFT, RIGHT, TOP, BOTTOM = 28, 400, 12, 150
_MOST_LINES = 5


@dataclass(frozen=True)
class Chart:
    lines: list[tuple[str, int, str]]  # a name, its total now, and an SVG path
    levels: list[tuple[int, float]]
    hours: list[tuple[str, float]]


def chart(state: State, tally: Tally, now: datetime, zone: tzinfo) -> Chart | None:
    cast = [
        each
        for each in (*tally.posts.values(), *tally.sms)
        if each.status in ("counted", "superseded") and each.read.target
    ]
    held: dict[Seat | None, tuple[Seat, int]] = {}
    steps: list[tuple[datetime, Counter[Seat]]] = []
    for outcome in sorted(cast, key=lambda each: each.time):
        held[outcome.voter] = outcome.read.target or "", 1 if outcome.read.colour == "red" else -1
        totals = Counter[Seat]()
        for target, value in held.values():
            totals[target] += value
        steps.append((outcome.time, totals))
    if not steps:
        return None
    peaks = {seat: max(abs(totals[seat]) for _, totals in steps) for seat in tally.living}
    shown = sorted((seat for seat in peaks if peaks[seat]), key=lambda seat: (-steps[-1][1][seat], -peaks[seat]))[
        :_MOST_LINES
    ]
    values = [0, 1, *(totals[seat] for _, totals in steps for seat in shown)]
    low, high = min(values), max(values)
    start = steps[0][0].replace(minute=0, second=0) - timedelta(hours=1)
    end = max(tally.deadline, steps[-1][0])

    def x(time: datetime) -> float:
        return round(LEFT + (RIGHT - LEFT) * ((min(time, end) - start) / (end - start)), 1)

    def y(value: float) -> float:
        return round(BOTTOM - (BOTTOM - TOP) * (value - low) / (high - low), 1)

    lines = []
    for number, seat in enumerate(shown):
        nudge = (number - len(shown) / 2) * 1.6  # equal totals would hide one another
        path = "".join(f"H{x(time)}V{y(totals[seat]) + nudge:.1f}" for time, totals in steps)
        lines.append(
            (state.name(seat), steps[-1][1][seat], f"M{LEFT} {y(0) + nudge:.1f}{path}H{x(max(now, steps[-1][0]))}")
        )
    marks = [
        end - timedelta(hours=hours)
        for hours in range(0, int((end - start).total_seconds() // 3600) + 1, _stride(end - start))
    ]
    levels = range(low, high + 1, 1 + (high - low) // 7)
    return Chart(
        lines, [(level, y(level)) for level in levels], [(f"{mark.astimezone(zone):%H:%M}", x(mark)) for mark in marks]
    )


def _stride(span: timedelta) -> int:
    return 1 + int(span.total_seconds() // 3600) // 5

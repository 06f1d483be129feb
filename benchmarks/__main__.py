"""Prints the figures of docs/figures.md. Ratios come from one run, with the contenders taking turns."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.readers import bare_parse, pages_to_tally, soup_reader
from benchmarks.thread import DEADLINE, OPENED, write_game

ROUNDS = 7
# Runs the command and reports its own peak: on Linux a child's `ru_maxrss` may be its parent's.
_WITH_PEAK = """
import atexit, re, sys
from pathlib import Path
from mafiahost.cli import main
status = Path("/proc/self/status")
peak = lambda: status.exists() and re.search(r"VmHWM:\\s*(\\d+)", status.read_text())[1]
atexit.register(lambda: print(peak(), file=sys.stderr))
main()
"""


def seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def command(folder: Path, name: str, now: object) -> tuple[float, str]:
    """A whole process: its time, and its peak memory where the system tells."""
    began = time.perf_counter()
    done = subprocess.run(
        [sys.executable, "-c", _WITH_PEAK, name, "--game", str(folder)],
        env=os.environ | {"MAFIAHOST_NOW": str(now)},
        capture_output=True,
        encoding="utf-8",
        check=True,
    )
    peak = done.stderr.split()[-1]
    return time.perf_counter() - began, f"{int(peak) / 1024:.0f} MB" if peak.isdigit() else "unknown"


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folders = {posts: Path(scratch, str(posts)) for posts in (100, 1_000, 10_000)}
        for posts, folder in folders.items():
            write_game(folder, posts)
        contenders: dict[str, Callable[[Path], object]] = {
            "bare": bare_parse,
            "ours": pages_to_tally,
            "again": partial(pages_to_tally, again=True),
        }
        times: dict[tuple[int, str], list[float]] = {}
        for _ in range(ROUNDS):
            for posts in (1_000, 10_000):
                for name, work in contenders.items():
                    times.setdefault((posts, name), []).append(seconds(partial(work, folders[posts])))
        best = {key: min(each) for key, each in times.items()}
        for posts in (1_000, 10_000):
            bare, ours, again = (best[posts, name] for name in contenders)
            soup = min(seconds(partial(soup_reader, folders[posts])) for _ in range(2))
            print(
                f"{posts:>6} posts: bare parse {bare:.3f} s, mafiahost {ours:.3f} s, BeautifulSoup {soup:.2f} s;"
                f" {ours / bare:.1f} times the bare parse, {soup / ours:.1f} times faster than BeautifulSoup;"
                f" a re-read {again:.3f} s"
            )
        print(f"Ten times the posts: {best[10_000, 'ours'] / best[1_000, 'ours']:.1f} times the time")
        for posts in (100, 10_000):
            command(folders[posts], "open-day", OPENED)
            runs = [command(folders[posts], "count", DEADLINE) for _ in range(5)]
            print(
                f"`count` on {posts} posts, whole process: first {runs[0][0]:.2f} s, peak {runs[0][1]};"
                f" then {median(run[0] for run in runs[1:]):.2f} s, peak {runs[-1][1]}"
            )


if __name__ == "__main__":
    main()

"""One round of watching, and the loop that runs rounds."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from pathlib import Path

import schedule

from engine.state import State
from mafiahost import config
from mafiahost.cases import day as days
from mafiahost.errors import ForumUnread, HostError, Refused
from mafiahost.game import forum
from mafiahost.game.folder import Game, Surroundings, open_game
from mafiahost.store import archive, journal
from mafiahost.store.archive import ThreadName
from mafiahost.store.database import exclusive
from mafiahost.watch import alerts, delivery, timetable
from mafiahost.watch.timetable import MINUTE

_GAP = 15 * MINUTE
_REVIEW = timedelta(seconds=20)


@contextmanager
def sole_watcher(folder: Path) -> Iterator[None]:
    with exclusive(folder, "watch", 0.2, Refused("rule.watcher_running")):
        yield


class Watcher:
    """Opens the folder anew in each round, so that commands given elsewhere take effect at once."""

    def __init__(self, folder: Path, around: Surroundings, tell: Callable[[str], None]) -> None:
        self._folder, self._around, self._tell = folder, around, tell
        self._settings: config.Config | None = None
        self._asked: dict[str, datetime] = {}
        self._not_before: dict[str, datetime] = {}
        self._reviewed: tuple[object, datetime] | None = None
        self._told: set[str] = set()
        self.status = ""
        self.trouble = ""  # what is wrong with the folder, if anything

    def run(self, stop: threading.Event, shown: Callable[[], None] = lambda: None) -> None:
        scheduler = schedule.Scheduler()
        scheduler.every(1).seconds.do(self.guarded_round)
        scheduler.run_all()
        while not stop.wait(0.25):
            run_due(scheduler)
            shown()

    def guarded_round(self) -> None:
        """A full disk or a bug in one round must not end a two-week watch."""
        try:
            self.round()
        except Exception as error:
            self.trouble = str(error) if isinstance(error, HostError) else repr(error)
            self._tell_once(self.trouble)

    def round(self, *, force: bool = False) -> ForumUnread | None:
        """Does what is due; with `force`, polls whether due or not. Gives the first read that failed."""
        self._load_settings(force)
        with open_game(self._folder, self._around, settings=self._settings, check=force) as game:
            state = game.state()
            if state.finished:
                self.status = game.say("note.finished")
                return None
            self._mind_the_gap(game)
            failure = self._poll(game, state, "vote", force)
            self._review(game)  # the draft must not wait for the game thread
            left = timetable.time_left(state, game.now())
            if (
                "game" in forum.threads(game)
                and (force or not self._verdict_due(game, state))
                and (force or not left or left > MINUTE)
            ):
                failure = self._poll(game, state, "game", force) or failure
                self._review(game)
            self._deliver(game, force)
            for warning in game.warnings:
                self._tell_once(warning)
            self.status = _status(game, state)
            return failure

    def _load_settings(self, strictly: bool) -> None:
        """While the host has game.toml half edited, the last good settings serve."""
        try:
            self._settings, self.trouble = config.load(self._folder), ""
        except HostError as error:
            if strictly or self._settings is None:
                raise
            self.trouble = str(error)
            self._tell_once(self.trouble)

    def _mind_the_gap(self, game: Game) -> None:
        now, before = game.now(), game.database.get("watched_at")
        last = datetime.fromisoformat(before) if before else None
        if last and now - last > _GAP:
            self._announce(game, alerts.alert(game, "gap", before, start=last, end=now))
        if last is None or abs(now - last) >= MINUTE:
            game.database.set("watched_at", now.isoformat())

    def _verdict_due(self, game: Game, state: State) -> bool:
        phase = state.phase
        return phase.kind == "day" and game.now() >= phase.deadline and not forum.read_past(game, phase.deadline)

    def _poll(self, game: Game, state: State, thread: ThreadName, force: bool) -> ForumUnread | None:
        now, read = game.now(), archive.read_state(game.database, thread)
        closing = thread == "vote" and self._verdict_due(game, state)
        interval = timetable.poll_interval(state, thread, now)
        asked = self._asked.get(thread)
        if closing and asked:
            # At once; then every few seconds while the forum's clock lags, and more gently if it is down.
            waited = now - state.phase.deadline
            interval = (
                timedelta()
                if asked < state.phase.deadline
                else min(MINUTE, max(timetable.AT_DEADLINE_POLL, waited / 10))
            )
        resting = asked is not None and (asked <= now < asked + interval or now < self._not_before.get(thread, now))
        if resting and not force:
            return None
        self._asked[thread] = now
        try:
            forum.refresh(
                game, thread, complete=closing or timetable.needs_every_page(state, thread, read, now), careful=closing
            )
        except ForumUnread as error:
            if isinstance(wait := error.details.get("retry_after"), float):
                self._not_before[thread] = game.now() + timedelta(seconds=min(wait, 1800))
            if not force and not read.failing_since:
                self._tell(str(error))
            return error
        finally:
            self._reviewed = None
        return None

    def _review(self, game: Game) -> None:
        now = game.now()
        seen = journal.length(game.database), archive.top_mark(game.database), game.config
        if self._reviewed and self._reviewed[0] == seen and timedelta() <= now - self._reviewed[1] < _REVIEW:
            return
        self._reviewed = seen, now
        state = game.state()
        today = days.current(game, state) if state.phase.kind == "day" and not state.finished else None
        try:
            if today and archive.read_state(game.database, "vote").read_at:
                days.keep_posts(game, today)
        except HostError as error:  # a broken template must not silence the notices
            self.trouble = str(error)
            self._tell_once(self.trouble)
        if self.trouble:
            self._announce(game, alerts.alert(game, "trouble", f"{state.phase.kind}:{state.phase.number}"))
        for notice in alerts.due(game, state, today):
            self._announce(game, notice)

    def _announce(self, game: Game, notice: alerts.Alert) -> None:
        if delivery.announce(game, notice):
            self._tell(f"{game.now().astimezone(game.zone):%H:%M} {notice.text}")

    def _deliver(self, game: Game, force: bool) -> None:
        retry_at = self._not_before.get("delivery")
        if force or retry_at is None or not game.now() < retry_at <= game.now() + MINUTE:
            for number in delivery.deliver(game):
                self._not_before["delivery"] = game.now() + MINUTE
                self._tell_once(game.say("watch.undelivered", number=number))

    def _tell_once(self, text: str) -> None:
        if text not in self._told:
            self._told.add(text)
            self._tell(text)


def run_due(scheduler: schedule.Scheduler) -> None:
    """`schedule` counts in local time, so when the clocks go back its next run is suddenly an hour away."""
    if (scheduler.idle_seconds or 0) > 2:
        scheduler.run_all()
    else:
        scheduler.run_pending()


def _status(game: Game, state: State) -> str:
    phase, read_at = state.phase, archive.read_state(game.database, "vote").read_at
    left = phase.deadline - game.now()
    return game.say(
        "watch.status",
        phase=game.say("note.phase", kind=phase.kind, number=phase.number, deadline=phase.deadline),
        left=left if left > timedelta() else game.say("watch.over"),
        read=f"{read_at.astimezone(game.zone):%d.%m %H:%M:%S}" if read_at else game.say("watch.never"),
    )

"""Opening, counting and closing a day."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from hashlib import sha256

from engine import decisions, events
from engine.day import tally
from engine.results import Notice, Tally
from engine.state import State
from engine.values import Message
from mafiahost.clock import past_time
from mafiahost.errors import ForumUnread, NeedsConfirmation, Refused
from mafiahost.game import facts, forum, narration, views
from mafiahost.game.folder import Game, Result
from mafiahost.game.reports import Report
from mafiahost.store import archive
from mafiahost.store.journal import Text
from scraper.links import is_link
from templates.views import DisciplineLetter


@dataclass(frozen=True)
class Day:
    """The open day as the archive has it."""

    state: State
    messages: list[Message]
    tally: Tally
    notices: list[Notice]

    def text_of(self, post_id: str) -> str:
        return next((message.versions[-1].text for message in self.messages if message.id == post_id), "")


def current(game: Game, state: State | None = None) -> Day:
    state = state or game.state()
    state.require("day")
    messages = facts.day_messages(game, state)
    result = tally(state, messages)
    return Day(state, messages, result, facts.notices(game, state, result))


def opening_time(game: Game, state: State, at: str | None) -> datetime:
    state.require("night")
    if not at and (earlier := decisions.undone_opening(state, game.journal(), game.now())):
        game.warn("reopened", time=earlier)
        return earlier
    return decisions.check_opening(state, past_time(at, game.zone, game.now()))


def open_day(game: Game, *, number: int | None = None, at: str | None = None, confirmed: bool = False) -> Result:
    with game.deciding() as decision:
        state = decision.state
        event = decisions.open_day(state, decision.now, number, opening_time(game, state, at))
        if (state.actions or state.memory.infected in state.living) and not confirmed:
            raise NeedsConfirmation("ask.unresolved_night")
        decision.record(event)
        decision.publish("day", views.day_opening(game, state), f"day-{event.number}-opening")
    return decision.result


def count(game: Game, *, offline: bool = False) -> tuple[Result, Day]:
    """At night, the verdict of the day before, as it was frozen."""
    state = game.state()
    if (state.phase.kind == "night" or state.finished) and state.history(events.DayClosed):
        closed = state.history(events.DayClosed)[-1].tally
        return _frozen(game, state, closed), Day(state, [], closed, closed.notices)
    state.require("day")
    if not offline:
        forum.refresh(game, "vote", careful=game.now() >= state.phase.deadline)
    read_at = archive.read_state(game.database, "vote").read_at
    if read_at is None:
        raise ForumUnread("forum.never_read")
    day = current(game)
    post = keep_posts(game, day)[0].body
    result = game.result(post, **Report(game, day.state).day(day.tally, day.notices))
    result.data["read_at"] = read_at.astimezone(game.zone).isoformat()
    if offline:
        game.warnings.append(game.say("note.archive_age", time=read_at, age=game.now() - read_at))
    result.notes += [narration.notice_words(game, notice) for notice in day.notices]
    if day.tally.early in ("unanimous", "majority") and game.now() < day.tally.deadline:
        result.notes.append(game.say("note.close_early", early=day.tally.early))
    return result, day


def running_posts(game: Game, day: Day) -> list[Text]:
    """The running count and, once a read has passed the deadline, the draft verdict."""
    as_of = archive.read_state(game.database, "vote").read_at or game.now()
    rendered = {"count": game.render(views.count(game, day.state, day.tally, as_of))}
    if forum.read_past(game, day.tally.deadline):
        rendered["verdict"] = game.render(views.verdict(game, day.state, day.tally, None))
    number = day.tally.day
    return [
        Text(f"day-{number}-{kind}", "public", game.say(f"title.{kind}", number=number), "", body)
        for kind, body in rendered.items()
    ]


def keep_posts(game: Game, day: Day) -> list[Text]:
    texts = running_posts(game, day)
    # Under the write lock, so that a draft never lands on the verdict of a day closed in another window.
    with game.database.transaction():
        phase = game.state().phase
        if phase.kind == "day" and phase.events == day.state.phase.events:
            for text in texts:
                game.write_out(text)
            if len(texts) == 1:
                drop_draft(game, day.tally.day)
    return texts


def drop_draft(game: Game, number: int) -> None:
    game.remove_out(Text(f"day-{number}-verdict", "public", "", "", ""))


def outcome_key(result: Tally) -> str:
    """Tells whether two tallies would close the day alike."""
    questions = [question.id for question in result.questions]
    return sha256(
        repr((result.executed, result.modkilled, result.missing, result.totals, questions)).encode()
    ).hexdigest()[:16]


def prepare_close(game: Game) -> None:
    """Brings the archive up to what a preview needs."""
    if not forum.read_past(game, game.state().phase.deadline):
        _read_for_closing(game, early=True)


def preview_close(game: Game, state: State) -> Tally:
    """What closing would record, by the archive. Whether an early close is allowed is for `close_day` to say."""
    return decisions.close_day(state, facts.day_messages(game, state), game.now(), early=True, force=True)


def close_day(
    game: Game, *, early: bool = False, force: bool = False, confirmed: bool = False, expected: str = ""
) -> Result:
    """`expected` is the `outcome_key` of a preview: the day stays open if the outcome has changed since."""
    _read_for_closing(game, early)
    with game.deciding() as decision:
        state, now = decision.state, decision.now
        result = decisions.close_day(state, facts.day_messages(game, state), now, early=early, force=force)
        if not result.closed_early:
            _require_read_past(game, state)
        if expected and expected != outcome_key(result):
            raise Refused("rule.outcome_changed")
        if result.questions and not confirmed:
            raise NeedsConfirmation("ask.questions", posts=[f"{each.id} ({each.author})" for each in result.questions])
        notices = facts.notices(game, state, result)
        decision.record(events.DayClosed(now, result, state.setup, archive.top_mark(game.database)))
        decision.publish(
            "verdict", views.verdict(game, state, result, state.phase.deadline), f"day-{result.day}-verdict"
        )
        for seat in result.modkilled:
            decision.write_letter(DisciplineLetter(game.config.title, views.person(state, seat), "missed"))
        decision.result.data = Report(game, state).day(result, notices)
        decision.result.notes += [narration.notice_words(game, notice) for notice in notices]
        decision.advise_of_victory()
    if early and not result.closed_early:
        game.warn("not_early")
    warn_of_odd_night(game, state)
    return decision.result


def warn_of_odd_night(game: Game, state: State) -> None:
    """N1."""
    left = state.phase.deadline - game.now()
    if not timedelta() < left <= timedelta(hours=12):
        game.warn("night_past" if left <= timedelta() else "night_long", time=state.phase.deadline)


def _read_for_closing(game: Game, early: bool) -> None:
    state = game.state()
    state.require("day")
    if game.now() < state.phase.deadline and not early:
        raise Refused("rule.before_deadline", time=state.phase.deadline.astimezone(game.zone))
    forum.refresh(game, "vote", careful=True)
    if game.now() >= state.phase.deadline:
        _require_read_past(game, state)


def _require_read_past(game: Game, state: State) -> None:
    deadline = state.phase.deadline
    if forum.read_past(game, deadline):
        return
    as_of = archive.read_state(game.database, "vote").complete_as_of or game.now()
    code = "behind" if is_link(game.config.forum.vote_thread) else "saved_too_soon"
    raise ForumUnread(
        f"forum.{code}", time=as_of.astimezone(game.zone), seconds=int((deadline - as_of).total_seconds())
    )


def _frozen(game: Game, state: State, closed: Tally) -> Result:
    post = next(text.body for text in reversed(game.texts()) if text.name == f"day-{closed.day}-verdict")
    return game.result(post, game.say("note.frozen", day=closed.day), **Report(game, state).day(closed, closed.notices))

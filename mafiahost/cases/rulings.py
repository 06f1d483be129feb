"""The host's say in the vote: SMS votes, rulings, vetoes, pardons, deadlines, and taking any of it back."""

from engine import decisions, events
from engine.ballots import as_reading
from engine.results import Outcome
from engine.state import State
from engine.values import Colour, Refusal, Seat, Vote
from mafiahost.cases import day
from mafiahost.clock import new_deadline, past_time
from mafiahost.errors import BadInput
from mafiahost.files import one_line
from mafiahost.game import facts, forum, narration, views
from mafiahost.game.folder import Decision, Game, Result, name_index
from mafiahost.store import journal
from templates.views import Announcement


def vote(
    game: Game,
    voter: str,
    target: str,
    colour: Colour,
    *,
    early: bool = False,
    final: bool = False,
    at: str | None = None,
) -> Result:
    received = past_time(at, game.zone, game.now())  # before the read, which may take us past the deadline
    forum.refresh_if_possible(game)
    with game.deciding() as decision:
        state = decision.state
        seat, cast = decision.seat(voter), _vote(decision, target, colour, early, final)
        decision.record(decisions.sms_vote(state, facts.day_messages(game, state), decision.now, seat, cast, received))
        decision.publish("sms", views.sms(game, state, seat, cast))
    return decision.result


def rule(
    game: Game,
    post_id: str,
    *,
    target: str | None = None,
    colour: Colour | None = None,
    early: bool = False,
    final: bool = False,
    ignore: bool = False,
    voter: str | None = None,
    alias: str | None = None,
) -> Result:
    """An empty `alias` keeps the post's own coloured words as one."""
    if ignore == bool(target) or bool(target) != bool(colour) or (ignore and alias is not None):
        raise BadInput("call.ruling")
    post_id = one_line(post_id).removeprefix("#")
    if post_id not in day.current(game).tally.posts:
        forum.refresh(game, "vote")
    with game.deciding() as decision:
        state = decision.state
        today = day.current(game, state)
        if post_id not in today.tally.posts:
            raise BadInput("rule.post_not_today", post=post_id)
        outcome = today.tally.posts[post_id]
        by_host = any(message.by_host for message in today.messages if message.id == post_id)
        cast = _vote(decision, target, colour, early, final) if target and colour else None
        seat = decision.seat(voter) if voter else outcome.voter if by_host else None
        if cast and by_host and seat is None:
            raise BadInput("call.ruling_voter")
        kept = _alias(decision, outcome, cast.target, alias) if cast and alias is not None else ""
        decision.record(events.Ruled(decision.now, post_id, cast, seat, kept))
        now = day.current(game, state).tally.posts[post_id]
        reading = narration.reading_words(state, as_reading(cast) if cast else now.read)
        decision.note("ruled", post=post_id, reading=reading, status=narration.outcome_words(now))
        if kept and cast:
            decision.note("alias", alias=kept, name=state.name(cast.target))
    return decision.result


def veto(game: Game, player: str) -> Result:
    with game.deciding() as decision:
        seat = _living_by_day(decision, player)
        decision.record(events.Vetoed(decision.now, seat))
        decision.note("vetoed", name=decision.state.name(seat))
    return decision.result


def pardon(game: Game, player: str) -> Result:
    with game.deciding() as decision:
        seat = _living_by_day(decision, player)
        decision.record(events.Pardoned(decision.now, seat))
        decision.publish(
            "announcement", Announcement(game.config.title, "pardoned", views.person(decision.state, seat))
        )
    return decision.result


def extend(game: Game, time: str) -> Result:
    with game.deciding() as decision:
        phase = decision.state.phase
        deadline = new_deadline(time, game.zone, phase.deadline, decision.now)
        decision.record(decisions.extend(decision.state, decision.now, deadline))
        view = Announcement(game.config.title, f"extended_{phase.kind}", deadline=deadline.astimezone(game.zone))
        decision.publish("announcement", view)
    if phase.kind == "day":
        day.drop_draft(game, phase.number)
    if deadline <= decision.now:
        game.warn("deadline_past")
    return decision.result


def undo(game: Game) -> Result:
    """Needs no fold of the whole journal, so it also frees a game whose last decision no longer fits game.toml."""
    with game.writing():
        entries = game.journal()
        standing = events.standing(entries)
        if not standing:
            raise Refusal("nothing_to_undo")
        taken_back = [text for text in journal.texts(game.database) if text.position == standing[-1]]
        journal.append(game.database, events.Undone(game.now()))
        try:
            state = game.state()
        except Refusal:
            state = State(game.setup)
        what = narration.event_words(game, state, entries[standing[-1]])
    for text in taken_back:
        game.remove_out(text)
    for text in game.texts():
        if text.name in {each.name for each in taken_back}:
            game.write_out(text)
    published = [game.say("note.undone_published")] * any(text.audience != "private" for text in taken_back)
    return game.result("", game.say("note.undone", what=what), *published)


def _vote(decision: Decision, target: str, colour: Colour, early: bool, final: bool) -> Vote:
    return Vote(decision.seat(target), colour if decision.state.rules.colour_required else "red", early, final)


def _living_by_day(decision: Decision, player: str) -> Seat:
    decision.state.require("day")
    seat = decision.seat(player)
    decision.state.require_alive(seat)
    return seat


def _alias(decision: Decision, outcome: Outcome, target: Seat, typed: str) -> str:
    alias = one_line(typed) or (outcome.read.phrase if outcome.read.why == "nobody" else "")
    if not alias or len(alias) > 40 or (not typed and alias.count(" ") > 1):
        raise BadInput("call.no_alias")
    taken = name_index(decision.state, decision.now).mentioned(alias)
    if others := [seat for seat in taken.candidates if seat != target and taken.named]:
        raise BadInput("call.alias_taken", text=alias, name=decision.state.name(others[0]))
    return alias

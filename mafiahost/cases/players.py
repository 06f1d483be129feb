"""The roster: status, activity, silences, warnings, removals and replacements."""

import dataclasses
from collections.abc import Callable
from typing import Literal

from counter.endings import looks_feminine
from engine import actions, decisions, events
from engine.activity import substitutes
from engine.day import tally
from engine.scene import Scene
from engine.state import State
from engine.values import Gender
from engine.victory import winner
from mafiahost.errors import BadInput
from mafiahost.files import one_line, safe_name
from mafiahost.game import facts, forum, letters, narration, views
from mafiahost.game.folder import Game, Result, find_seat
from mafiahost.game.reports import Report, iso
from mafiahost.store.journal import Text
from templates import say
from templates.views import Announcement, DisciplineLetter

Cause = Literal["killed", "modkill"]


def roster_post(game: Game, state: State) -> Text:
    inactive = [seat for seat, seen in facts.presence(game, state).items() if seen.level != "ok" and not state.finished]
    return Text("roster", "public", game.say("title.roster"), "", game.render(views.roster(game, state, inactive)))


def status(game: Game) -> Result:
    state = game.state()
    report, phase, roster = Report(game, state), state.phase, roster_post(game, state)
    at_night = phase.kind == "night" and not state.finished
    waiting = report.names(actions.yet_to_act(Scene(state))) if at_night else []
    misses = report.counts({seat: state.misses[seat] for seat in state.living})
    result = game.result(
        roster.body,
        phase=phase.kind,
        number=phase.number,
        deadline=iso(phase.deadline, game.zone),
        alive=report.names(state.living),
        silenced=report.names(state.silenced),
        misses=misses,
        revealed=report.roles(state.revealed),
        winner=winner(state),
        finished=state.finished is not None,
        yet_to_act=waiting,
        night_misses=report.counts({seat: state.idle_nights[seat] for seat in state.living}),
    )
    game.write_out(roster)
    if state.finished:
        result.notes.append(game.say("note.finished"))
        return result
    result.notes.append(game.say("note.phase", kind=phase.kind, number=phase.number, deadline=phase.deadline))
    if at_night and state.cards:
        result.notes.append(game.say("note.yet_to_act", names=waiting) if waiting else game.say("note.all_acted"))
        warn_of_lapses(game, state)
    if misses:
        result.notes.append(game.say("note.misses", names=[f"{name} — {count}" for name, count in misses.items()]))
    if side := winner(state):
        result.notes.append(game.say("note.victory", winner=side))
    return result


def warn_of_lapses(game: Game, state: State) -> None:
    for action, refusal in actions.review(Scene(state))[1].values():
        game.warn("lapsed", name=state.name(action.actor), why=narration.lapse_words(refusal.code))


def activity(game: Game, *, offline: bool = False) -> Result:
    for thread in [] if offline else forum.threads(game):
        forum.refresh(game, thread, complete=False)
    if not game.config.forum.game_thread:
        game.warn("no_game_thread")
    state = game.state()
    report, seen, queue = Report(game, state), facts.presence(game, state), substitutes(state)
    today = tally(state, facts.day_messages(game, state)) if state.phase.kind == "day" else None
    notices = [notice for notice in facts.notices(game, state, today) if notice.kind != "secret_verdict"]
    roster = roster_post(game, state)
    players = {
        seat: {
            "state": each.level,
            "last_seen": iso(each.last_seen, game.zone),
            "since": iso(each.since, game.zone),
            "misses": state.misses[seat],
        }
        for seat, each in seen.items()
    }
    result = game.result(
        roster.body, players=report.by_name(players), substitutes=queue, notices=report.notices(notices)
    )
    for seat, each in seen.items():
        if each.level != "ok":
            name, body = state.name(seat), game.render(letters.quiet(game, state, seat, each))
            file = f"activity-{state.seats.index(seat) + 1}-{safe_name(name)}"
            result.texts.append(Text(file, "letter", game.say("title.letter"), name, body))
    result.notes.append(game.say("note.substitutes", names=queue) if queue else game.say("note.no_substitutes"))
    result.notes += [narration.notice_words(game, notice) for notice in notices]
    for text in [] if offline else (roster, *result.texts):
        game.write_out(text)
    return result


def silence(game: Game, player: str, days: int = 1) -> Result:
    if not 1 <= days <= 100:
        raise BadInput("call.bad_number", text=days)
    with game.deciding() as decision:
        state, seat = decision.state, decision.seat(player)
        state.require()
        state.require_alive(seat)
        decision.record(events.Silenced(decision.now, seat, days))
        if state.phase.kind == "day":
            decision.publish("announcement", Announcement(game.config.title, "silenced", views.person(state, seat)))
        else:
            decision.note("silenced_tomorrow", name=state.name(seat), days=days)
    return decision.result


def warn(game: Game, player: str, reason: str) -> Result:
    if not (reason := one_line(reason)):
        raise BadInput("call.no_reason")
    with game.deciding() as decision:
        decision.state.require()
        seat = decision.seat(player)
        decision.record(events.Warned(decision.now, seat, reason))
        warned = views.person(decision.state, seat)
        decision.publish("announcement", Announcement(game.config.title, "warned", warned, reason=reason))
        decision.write_letter(DisciplineLetter(game.config.title, warned, "warned", reason))
    return decision.result


def remove(
    game: Game,
    player: str,
    cause: Cause,
    *,
    reveal: bool = False,
    reason: str = "",
    force: bool = False,
    dry_run: bool = False,
) -> Result:
    def decided(state: State) -> events.Removed:
        seat = find_seat(state, player, now)
        return decisions.remove(state, now, seat, cause, reveal=reveal, reason=one_line(reason), force=force)

    now = game.now()
    if preview := _previewed(game, decided, dry_run):
        return preview
    with game.deciding() as decision:
        state = decision.state
        event, by_day = decided(state), state.phase.kind == "day"
        decision.result.notes += _effect(game, state, event)
        decision.record(event)
        leaver = views.person(state, event.seat, event.revealed)
        public_reason = event.reason if cause == "modkill" else ""
        decision.publish(
            "announcement", Announcement(game.config.title, cause, leaver, None, public_reason, None, by_day)
        )
        if cause == "modkill":
            decision.write_letter(DisciplineLetter(game.config.title, leaver, "modkill", event.reason))
        elif not by_day:
            decision.note("killed_at_night")
        decision.advise_of_victory()
    return decision.result


def replace(
    game: Game, player: str, newcomer: str, *, gender: Gender | None = None, force: bool = False, dry_run: bool = False
) -> Result:
    def decided(state: State) -> events.Replaced:
        event = decisions.replace(state, now, find_seat(state, player, now), one_line(newcomer), gender, force=force)
        if state.known_as(event.newcomer):
            if event.newcomer not in substitutes(state):
                game.warn("returning", name=event.newcomer)
        elif gender is None:
            event = dataclasses.replace(event, gender="f" if looks_feminine(event.newcomer) else "m")
            game.warn(f"gender_{event.gender}", name=event.newcomer)
        return event

    if not 0 < len(one_line(newcomer)) <= 100:
        raise BadInput("call.bad_name")
    now = game.now()
    if preview := _previewed(game, decided, dry_run):
        return preview
    with game.deciding() as decision:
        state = decision.state
        event = decided(state)
        leaver = views.person(state, event.seat)
        decision.result.notes += _effect(game, state, event)
        decision.record(event)
        view = Announcement(
            game.config.title, "replaced", leaver, views.person(state, event.seat), during_day=state.phase.kind == "day"
        )
        decision.publish("announcement", view)
        decision.write_letter(DisciplineLetter(game.config.title, leaver, "replaced"))
        decision.write_letter(letters.role(game, state, event.seat, replaces=leaver.name))
    return decision.result


def _previewed(
    game: Game, decided: Callable[[State], events.Removed | events.Replaced], dry_run: bool
) -> Result | None:
    """Refuses before the forum is troubled, then reads it, so that the effect shown is that on the latest votes."""
    decided(game.state())
    forum.refresh_if_possible(game)
    if not dry_run:
        return None
    state = game.state()
    return game.result("", *_effect(game, state, decided(state)), game.say("note.preview"))


def _effect(game: Game, state: State, event: events.Removed | events.Replaced) -> list[str]:
    """On the count at face value, so that it is safe on a screen."""
    if state.phase.kind != "day":
        return []
    changed = decisions.supposing(state, event)
    before, after = (tally(each, facts.day_messages(game, each)) for each in (state, changed))
    changes = [
        game.say("note.effect_total", name=state.name(seat), before=total, after=after.totals.get(seat, 0))
        for seat, total in before.totals.items()
        if total != after.totals.get(seat, 0)
    ]
    if freed := [state.name(seat) for seat in before.votes if seat not in after.votes and seat != event.seat]:
        changes.append(game.say("note.effect_freed", names=freed))
    if before.executed_at_face != after.executed_at_face:
        was, will = (
            state.name(each.executed_at_face) if each.executed_at_face else say("words.nobody")
            for each in (before, after)
        )
        changes.append(game.say("note.effect_verdict", before=was, after=will))
    notes = [game.say("note.effect", changes="; ".join(changes)) if changes else game.say("note.no_effect")]
    if isinstance(event, events.Replaced) and event.seat in before.votes and before.votes[event.seat].locked:
        notes.append(game.say("note.effect_unlocked"))
    return notes

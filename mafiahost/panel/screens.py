"""What each screen shows. Secrets enter a page only when its address asks for them with `show`."""

from collections.abc import Callable
from typing import Any

from engine import actions, decisions, dice, events
from engine.activity import substitutes
from engine.day import on_last_miss
from engine.roles import mafia
from engine.scene import Scene
from engine.state import State
from engine.victory import winner
from mafiahost.cases import day as days
from mafiahost.cases import night as nights
from mafiahost.cases import players as roster
from mafiahost.config.writing import rule_values
from mafiahost.game import facts, forum, narration, views
from mafiahost.game.folder import Game
from mafiahost.panel.actions import supplied_rolls
from mafiahost.panel.chart import chart
from mafiahost.panel.forms import Form
from mafiahost.panel.settings import baseline
from mafiahost.store import archive, journal, outbox
from mafiahost.watch import timetable

Context = dict[str, Any]


def home(state: State) -> str:
    return "posts" if state.finished else state.phase.kind


def can_show(page: str, state: State) -> bool:
    return page in SCREENS and (page not in ("day", "close") or (state.phase.kind == "day" and not state.finished))


def frame(game: Game, state: State, page: str, query: Form) -> Context:
    now, read = game.now(), archive.read_state(game.database, "vote")
    allowed = 2 * timetable.poll_interval(state, "vote", now) + timetable.MINUTE
    return {
        "page": page,
        "show": query.flag("show"),
        "done_key": query.text("done"),
        "title": game.config.title,
        "state": state,
        "zone": game.zone,
        "now": now,
        "revision": journal.length(game.database),
        "read": read,
        "stale": not state.finished and bool(read.failing_since or (read.read_at and now - read.read_at > allowed)),
        "markup": game.markup,
        "living": [state.name(seat) for seat in state.living],
    }


def day(game: Game, state: State, query: Form) -> Context:
    today = days.current(game, state)
    tally, was_read = today.tally, archive.read_state(game.database, "vote").read_at is not None
    sightings = archive.history(game.database, "vote", state.phase.began)
    versions: dict[str, list[Any]] = {}
    for sighting in sightings:
        seen = versions.setdefault(sighting.post.id, [])
        seen += [sighting.post.spans] * (seen[-1:] != [sighting.post.spans])
    return {
        "tally": tally,
        "count": views.count(game, state, tally, game.now()),
        "lines": views.lines(state, tally, penalised=tally.missing if game.now() >= tally.deadline else ()),
        "last_miss": [state.name(seat) for seat in tally.missing if on_last_miss(state, seat)],
        "decisive": decisions.decisive_questions(state, today.messages, tally),
        "outcomes": sorted([*tally.posts.values(), *tally.sms], key=lambda outcome: outcome.time, reverse=True),
        "versions": versions,
        "deleted": {message.id for message in today.messages if message.deleted},
        "notices": [
            narration.notice_words(game, notice)
            for notice in today.notices
            if notice.kind != "outsider" and (notice.kind != "secret_verdict" or query.flag("show"))
        ],
        "outsiders": list(dict.fromkeys(each.details["name"] for each in today.notices if each.kind == "outsider")),
        "chart": chart(state, tally, game.now(), game.zone),
        "running": days.running_posts(game, today)[:1] if was_read else [],
    }


def close(game: Game, state: State, query: Form) -> Context:
    tally = days.preview_close(game, state)
    return {
        "tally": tally,
        "lines": views.lines(state, tally, penalised=tally.missing),
        "expected": days.outcome_key(tally),
        "complete": tally.closed_early or forum.read_past(game, tally.deadline),
    }


def players(game: Game, state: State, query: Form) -> Context:
    return {
        "presence": facts.presence(game, state),
        "letters": roster.activity(game, offline=True).texts,
        "substitutes": substitutes(state),
        "guarded": decisions.in_last_minutes(state, game.now()),
        "sees_talk": bool(game.config.forum.game_thread),
        "roster": roster.roster_post(game, state),
    }


def night(game: Game, state: State, query: Form) -> Context:
    scene, now = Scene(state), game.now()
    standing, lapsed = actions.review(scene)
    checklist = [
        {
            "role": role,
            "seat": seat,
            "done": narration.action_words(state, standing[role]) if role in standing else "",
            "lapsed": narration.lapse_words(lapsed[role][1].code) if role in lapsed else "",
            "choices": actions.choices(scene, role, seat, now),
        }
        for role, seat in actions.actors(scene).items()
    ]
    rolls = supplied_rolls(query)
    previewed = state.phase.kind == "night" and not state.finished and (query.flag("show") or not state.cards)
    return {
        "checklist": checklist,
        "most_intimidated": mafia.most_intimidated(scene),
        "closes_at": actions.closes_at(state),
        "preview": nights.close_night(game, rolls, dry_run=True) if previewed else None,
        "rolls": rolls,
        "house_roles": dice.suggested_roles(len(state.living)),
        "roles": nights.ROLES,
        "winner": winner(state),
    }


def posts(game: Game, state: State, query: Form) -> Context:
    texts = game.texts()[::-1]
    if len(state.phases) == 1 and not state.history(events.Dealt):
        texts += nights.opening(game).texts
    live = [] if state.finished else [roster.roster_post(game, state)]
    if state.phase.kind == "day" and not state.finished and archive.read_state(game.database, "vote").read_at:
        live = days.running_posts(game, days.current(game, state))[::-1] + live
    return {"live": live, "texts": texts}


def history(game: Game, state: State, query: Form) -> Context:
    def veiled(event: events.Event) -> bool:
        return narration.is_secret(event) and not query.flag("show")

    entries = game.journal()
    standing = events.standing(entries)
    rows = [
        {
            "at": event.at,
            "words": game.say("journal.secret") if veiled(event) else narration.event_words(game, state, event),
            "veiled": veiled(event),
            "undone": position not in standing,
            "last": standing[-1:] == [position],
        }
        for position, event in enumerate(entries)
        # Even their number would tell how many roles are still alive.
        if not isinstance(event, events.Undone) and (not veiled(event) or standing[-1:] == [position])
    ]
    return {"rows": rows[::-1], "alerts": outbox.recent(game.database, 30), "winner": winner(state)}


def settings(game: Game, state: State, query: Form) -> Context:
    return {
        "config": game.config,
        "rules": rule_values(game.config.rules),
        "rows": [player.model_dump() for player in game.config.players],
        "baseline": baseline(game.config, secrets=query.flag("show")),
        "dealt": bool(state.history(events.Dealt)),
        "folder": game.folder.resolve(),
    }


SCREENS: dict[str, Callable[[Game, State, Form], Context]] = {
    "day": day,
    "close": close,
    "players": players,
    "night": night,
    "posts": posts,
    "journal": history,
    "settings": settings,
}

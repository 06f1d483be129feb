"""Private letters: each holds only what its reader is entitled to know."""

from datetime import timedelta

from engine import events
from engine.activity import Presence
from engine.results import Morning
from engine.state import State
from engine.values import Seat
from mafiahost.game import narration
from mafiahost.game.folder import Game
from mafiahost.game.views import person
from templates import say, views


def role(game: Game, state: State, seat: Seat, replaces: str = "") -> views.RoleLetter:
    card = state.cards.get(seat)
    ranked = [each for each in state.seats if each in state.cards and state.cards[each].role == "mafia"]
    ranked.sort(key=lambda each: state.cards[each].rank or 0)
    team = [person(state, mate, state.cards[mate]) for mate in ranked if mate != seat] if seat in ranked else []
    legacy = _legacy(game, state, seat) if replaces else []
    return views.RoleLetter(
        game.config.title, person(state, seat, card), card.role if card else "", team, replaces, legacy
    )


def answers(game: Game, state: State, night: Morning) -> list[views.AnswerLetter]:
    return [
        views.AnswerLetter(
            title=game.config.title,
            player=person(state, action.actor),
            night=night.night,
            verb=action.verb,
            answer=night.results[action.actor],
            subject=state.name(action.targets[0]) if action.targets else action.question,
            boss=state.name(night.boss_named) if night.boss_named and action.verb == "search" else "",
        )
        for action in night.actions
        if action.actor in night.results
    ]


def quiet(game: Game, state: State, seat: Seat, presence: Presence) -> views.QuietLetter:
    absent_at = presence.last_seen + timedelta(hours=state.rules.absent_after_hours)
    times = presence.last_seen.astimezone(game.zone), absent_at.astimezone(game.zone)
    return views.QuietLetter(game.config.title, person(state, seat), presence.level == "absent", *times)


def _legacy(game: Game, state: State, seat: Seat) -> list[str]:
    """The seat's own moves and the answers that it got; never whether a move worked."""
    lines = []
    for closed in state.history(events.NightClosed):
        night = closed.morning
        for action in (action for action in night.actions if action.actor == seat):
            answer = night.results.get(seat)
            line = narration.action_words(state, action, closed.at).partition(" — ")[2]
            line = line.rpartition(" — ")[0] if action.verb == "bribe" else line
            line += f" — {say(f'words.answer.{answer}')}" if answer else ""
            if answer == "found" and night.boss_named:
                line += say("words.boss_is", name=state.name(night.boss_named))
            lines.append(f"{say('words.phase.night')} {night.night}: {line}")
    if seat in state.silences and state.phase.kind == "day":
        lines.append(say("words.silenced_today"))
    return lines

"""Dealing the roles, entering actions and resolving the night."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from typing import cast, get_args

from counter.actions import read_action, split_names
from engine import actions, decisions, dice, events
from engine.night import resolve
from engine.results import Action, Verb
from engine.scene import Scene
from engine.state import State
from engine.values import Refusal, Role, Seat
from mafiahost.cases.day import opening_time
from mafiahost.cases.players import warn_of_lapses
from mafiahost.clock import past_time
from mafiahost.errors import BadInput, NeedsConfirmation
from mafiahost.files import one_line
from mafiahost.game import letters, narration, views
from mafiahost.game.folder import Game, Result, find_seat, name_index
from mafiahost.game.reports import Report
from mafiahost.store.journal import Text
from templates import say
from templates.views import GameOpening

ROLES: tuple[Role, ...] = get_args(Role)
VERBS: tuple[Verb, ...] = get_args(Verb)


def deal(game: Game, roles: Sequence[str] = (), *, force: bool = False) -> Result:
    wanted = [one_line(role).lower() for role in roles]
    if unknown := [role for role in wanted if role not in ROLES]:
        raise BadInput("call.bad_role", text=unknown[0], names=ROLES)
    with game.deciding() as decision:
        state = decision.state
        state.require()
        if len(state.phases) > 1 or state.actions:
            raise Refusal("deal_too_late")
        if state.cards and not force:
            raise Refusal("already_dealt")
        attempt = 1 + sum(isinstance(event, events.Dealt) for event in game.journal())
        setup = cast("list[Role]", wanted) or dice.HOUSE_ROLES
        decision.record(events.Dealt(decision.now, dice.deal(game.seed, attempt, state.living, setup), attempt))
        decision.publish("opening", _opening(game, state), "opening")
        for seat in state.living:
            decision.write_letter(letters.role(game, state, seat))
        decision.result.data["roles"] = Report(game, state).roles(state.cards)
        decision.note("dealt")
    return decision.result


def opening(game: Game) -> Result:
    """The first post and the role letters, for a game whose roles are in game.toml."""
    state = game.state()
    post = Text("opening", "public", game.say("title.opening"), "", game.render(_opening(game, state)))
    result = game.result(post.body, commitment=dice.commitment(game.seed))
    result.texts.append(post)
    for number, seat in enumerate(state.seats, 1):
        if seat in state.cards and seat not in state.exits:
            body = game.render(letters.role(game, state, seat))
            result.texts.append(Text(f"role-{number}", "letter", game.say("title.letter"), state.name(seat), body))
    return result


def _opening(game: Game, state: State) -> GameOpening:
    held = Counter(card.role for card in state.cards.values())
    roles = [(say(f"words.role.{role}"), held[role]) for role in ROLES if held[role]]
    deadline = state.phases[0].deadline.astimezone(game.zone)
    return GameOpening(
        game.config.title, views.people(state, state.living), roles, deadline, dice.commitment(game.seed)
    )


def act(
    game: Game,
    player: str,
    words: Sequence[str],
    *,
    at: str | None = None,
    force: bool = False,
    question: str = "",
    answer: bool | None = None,
) -> Result:
    """`words` is a verb and its targets, or the player's own message."""
    with game.deciding() as decision:
        state, now = decision.state, decision.now
        action = _understood(state, decision.seat(player), words, past_time(at, game.zone, now), now)
        if action.verb == "bribe":
            action = replace(action, question=one_line(question), answer=answer)
        try:
            event = actions.enter(state, now, action)
        except Refusal:
            if not force:
                raise
            event = actions.enter(state, now, replace(action, forced=True))
        before = actions.review(Scene(state))[0].values()
        decision.record(event)
        after = actions.review(Scene(state))[0].values()
        if event.action in after:
            decision.note("read_as", action=narration.action_words(state, event.action))
            for replaced in (each for each in before if each not in after):
                decision.note("replaces", action=narration.action_words(state, replaced))
        else:
            game.warn("older_action", action=narration.action_words(state, event.action))
        if state.phase.kind == "day":
            decision.note("waits_for_night")
        report = Report(game, state)
        decision.result.data = {
            "player": report.name(action.actor),
            "action": action.verb,
            "targets": report.names(action.targets),
        }
    return decision.result


def _understood(state: State, actor: Seat, words: Sequence[str], received: datetime, now: datetime) -> Action:
    words = [word for word in map(one_line, words) if word]
    if len(words) == 1 and words[0].split()[0].lower() in VERBS:
        words = words[0].split(maxsplit=1)
    verb = next((verb for verb in VERBS if words and words[0].lower() == verb), None)
    names, text = name_index(state, now), " ".join(words)
    if verb == "heal-from":
        side = " ".join(words[1:]).lower()
        return Action(actor, verb, received, against=read_action(f"лечу от {side}", names).role or side)
    if verb:
        # A quoted name is one target; loose words are sorted into names.
        given = words[1:] if any(" " in word for word in words[1:]) else [" ".join(words[1:])]
        pieces = [piece for each in filter(None, given) for piece, _ in split_names(each, names) or [(each, None)]]
        seats = (actor if read_action(piece, names).on_self else find_seat(state, piece, now) for piece in pieces)
        return Action(actor, verb, received, tuple(seats))
    request = read_action(text, names)
    if len(request.verbs) != 1:
        raise BadInput("call.action_words", text=text, verbs=VERBS)
    verb = cast("Verb", request.verbs[0])
    if verb == "intimidate" and Scene(state).role(actor) == "putana":
        verb = "silence"  # both say «глушу»
    if verb in ("bribe", "pass", "heal-from"):
        return Action(actor, verb, received, against=request.role)
    targets = [actor] * request.on_self
    for piece, match in request.targets:
        if match.seat is not None:
            targets.append(match.seat)
        elif match.candidates or verb == "intimidate" or len(request.targets) == 1 - request.on_self:
            find_seat(state, piece, now)  # refuses, naming the candidates
    return Action(actor, verb, received, tuple(targets))


def close_night(
    game: Game, rolls: Mapping[str, bool], *, at: str | None = None, confirmed: bool = False, dry_run: bool = False
) -> Result:
    if dry_run:
        return _preview(game, rolls, at)
    with game.deciding() as decision:
        state, now = decision.state, decision.now
        night = resolve(state, game.seed, rolls)
        waiting = actions.yet_to_act(Scene(state))
        if waiting and now < state.phase.deadline and not confirmed:
            raise NeedsConfirmation("ask.yet_to_act", names=[state.name(seat) for seat in waiting])
        warn_of_lapses(game, state)
        decision.record(events.NightClosed(now, night, state.setup, opening_time(game, state, at)))
        decision.publish("morning", views.morning(game, state, night), f"night-{night.night}-morning")
        for letter in letters.answers(game, state, night):
            decision.write_letter(letter)
        decision.keep("private", "trace", f"night-{night.night}-trace", "\n".join(narration.trace_lines(state, night)))
        decision.result.data = Report(game, state).night(night)
        if night.idle:
            decision.note("idle", names=[state.name(seat) for seat in night.idle])
        for seat in night.idle:
            if seat in state.living and state.idle_nights[seat] >= state.rules.misses_to_modkill:
                decision.note("idle_modkill", name=state.name(seat), count=state.idle_nights[seat])
        decision.advise_of_victory()
    return decision.result


def _preview(game: Game, rolls: Mapping[str, bool], at: str | None) -> Result:
    state = game.state()
    night = resolve(state, game.seed, rolls)
    warn_of_lapses(game, state)
    after = decisions.supposing(
        state, events.NightClosed(game.now(), night, state.setup, opening_time(game, state, at))
    )
    result = game.result(
        game.render(views.morning(game, after, night)), game.say("note.preview"), **Report(game, after).night(night)
    )
    for letter in letters.answers(game, after, night):
        result.texts.append(Text("", "letter", game.say("title.letter"), letter.player.name, game.render(letter)))
    title = game.say("title.trace", number=night.night)
    result.texts.append(Text("", "private", title, "", "\n".join(narration.trace_lines(after, night))))
    return result


def typed_rolls(typed: Sequence[str]) -> dict[str, bool]:
    answers = {"yes": True, "no": False, say("words.yes"): True, say("words.no"): False}
    rolls = {}
    for text in typed:
        name, _, answer = (part.strip() for part in text.lower().partition("="))
        if name not in dice.ROLLS or answer not in answers:
            raise BadInput("call.bad_roll", text=text, names=dice.ROLLS)
        rolls[name] = answers[answer]
    return rolls

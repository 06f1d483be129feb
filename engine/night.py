"""Resolving a night. This is the one place that states the order (N2)."""

from collections.abc import Mapping

from engine.actions import actors, review
from engine.events import Removed
from engine.results import Action, Morning
from engine.roles import PARTS, commissar, mafia, putana
from engine.scene import Scene
from engine.state import State
from engine.values import Role, Seat

# The girl blocks first. Those in the middle see only the night's start, so their order changes nothing.
# The doctor is last because a heal answers what the others did.
ORDER: tuple[Role, ...] = ("girl", "mafia", "putana", "commissar", "detective", "doctor")
_ASKING = ("check", "search", "bribe")


def resolve(state: State, seed: str, supplied: Mapping[str, bool]) -> Morning:
    state.require("night")
    scene = Scene(state, seed, supplied)
    standing, lapsed = review(scene)
    for role in ORDER:
        if role in lapsed:
            scene.note("N1", "lapsed", lapsed[role][0].actor, detail=lapsed[role][1].code)
    putana.ripen(scene)
    for role in ORDER:
        if role in standing:
            _perform(scene, role, standing[role])
    dead = _deaths(scene)
    survivors = [seat for seat in scene.living if seat not in dead]
    mafia.pay_for_intimidating(scene, survivors)
    days = {seat: max([state.silences.get(seat, 0), *scene.silences[seat].values()]) for seat in survivors}

    shown = scene.shown | (set() if scene.roles_closed else set(dead))
    revealed = {seat: state.cards[seat] for seat in shown - state.revealed.keys() if seat in state.cards}
    by_hand = {event.seat: event.revealed for event in state.phase.of(Removed) if event.cause == "killed"}
    revealed |= {seat: card for seat, card in by_hand.items() if card}
    # By role: a successor is not to blame when his boss had moved and was then removed.
    sent = {scene.role(action.actor) for action in state.actions}
    return Morning(
        night=scene.number,
        actions=[standing[role] for role in ORDER if role in standing],
        dead=dead,
        silences={seat: count for seat, count in days.items() if count},
        revealed={seat: revealed[seat] for seat in scene.living if seat in revealed},
        exposed_doctor=scene.exposed_doctor,
        evidence=scene.evidence,
        results=scene.results,
        boss_named=scene.boss_named,
        idle=[seat for seat in scene.living if seat in actors(scene).values() and scene.role(seat) not in sent],
        rolls=scene.rolls,
        supplied={name: value for name, value in supplied.items() if name in scene.rolls},
        memory=scene.next,
        trace=scene.trace,
    )


def _perform(scene: Scene, role: Role, action: Action) -> None:
    if action.verb == "pass":
        scene.note("N1", "passes", action.actor)
    elif action.actor == scene.blocked:
        scene.note("N6", "blocked", action.actor, detail=action.verb)
        if action.verb in _ASKING:
            scene.results[action.actor] = "no_result"
    else:
        PARTS[role].act(scene, action)


def _deaths(scene: Scene) -> list[Seat]:
    dead = []
    for seat in scene.living:
        causes = scene.attacks[seat] | ({"host"} if seat in scene.state.exits else set())
        for cause in sorted(causes):
            scene.note("N2", "dies", None, seat, detail=cause)
        if "commissar" in causes:
            commissar.leave_traces(scene, seat)
        if causes:
            dead.append(seat)
    return dead

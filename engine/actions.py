"""Which night actions are legal, and which of those entered stand (N1)."""

from dataclasses import replace
from datetime import datetime

from engine.deadlines import night_deadline
from engine.events import Acted
from engine.results import Action, Verb
from engine.roles import PARTS, doctor
from engine.scene import Scene
from engine.state import State
from engine.values import Refusal, Role, Seat

_UNTARGETED = ("pass", "bribe", "heal-from")


def actors(scene: Scene) -> dict[Role, Seat]:
    """The roles that can act tonight."""
    holders = {role: scene.holder_of(role) for role in PARTS if role != "detective" or not scene.last.commissar_found}
    return {role: seat for role, seat in holders.items() if seat}


def closes_at(state: State) -> datetime:
    """Of this night or, by day, of the next."""
    phase = state.phase
    return phase.deadline if phase.kind == "night" else night_deadline(phase.deadline, state.setup)


def enter(state: State, now: datetime, action: Action) -> Acted:
    state.require()
    check(Scene(state), action)
    if action.received >= closes_at(state) and not action.forced:
        raise Refusal("action_late", time=closes_at(state))
    return Acted(now, action)


def check(scene: Scene, action: Action) -> None:
    name, role = scene.state.name, scene.role(action.actor)
    if action.actor not in scene.living:
        raise Refusal("not_alive", name=name(action.actor))
    if role is None or role not in PARTS:
        raise Refusal("no_night_role", name=name(action.actor))
    if (boss := scene.holder_of(role)) and boss != action.actor:
        raise Refusal("not_boss", name=name(action.actor), boss=name(boss))
    if action.verb != "pass" and action.verb not in PARTS[role].VERBS:
        raise Refusal("wrong_verb", name=name(action.actor), verbs=", ".join((*PARTS[role].VERBS, "pass")))
    count = len(action.targets)
    if (action.verb in _UNTARGETED) != (count == 0) or (count > 1 and action.verb != "intimidate"):
        raise Refusal("no_targets" if action.verb in _UNTARGETED else "one_target", verb=action.verb)
    if len(set(action.targets)) < count:
        raise Refusal("target_twice")
    for target in action.targets:
        if target not in scene.living:
            raise Refusal("not_alive", name=name(target))
    if action.verb != "pass":
        PARTS[role].check(scene, action)


def review(scene: Scene) -> tuple[dict[Role, Action], dict[Role, tuple[Action, Refusal]]]:
    """Each role's last action, checked again against tonight: those that stand, and those that no longer do."""
    standing: dict[Role, Action] = {}
    lapsed: dict[Role, tuple[Action, Refusal]] = {}
    for action in sorted(scene.state.actions, key=lambda action: action.received):
        if (role := scene.role(action.actor)) is None:
            continue
        present = tuple(target for target in action.targets if target in scene.living)
        action = replace(action, targets=present or action.targets)
        try:
            check(scene, action)
        except Refusal as refusal:
            if role in standing and standing[role].actor != action.actor:
                continue
            standing.pop(role, None)
            lapsed[role] = action, refusal
        else:
            lapsed.pop(role, None)
            standing[role] = action
    return standing, lapsed


def yet_to_act(scene: Scene) -> list[Seat]:
    standing, _ = review(scene)
    waiting = {seat for role, seat in actors(scene).items() if role not in standing}
    return [seat for seat in scene.living if seat in waiting]


def choices(scene: Scene, role: Role, actor: Seat, now: datetime) -> dict[Verb, list[str]]:
    """The role's legal verbs tonight, each with its legal targets; for `heal-from`, the roles."""

    def legal(action: Action) -> bool:
        try:
            check(scene, action)
        except Refusal:
            return False
        return True

    found: dict[Verb, list[str]] = {}
    for verb in PARTS[role].VERBS:
        if verb == "heal-from":
            options = [side for side in doctor.HEALS_FROM if legal(Action(actor, verb, now, against=side))]
        else:
            options = [seat for seat in scene.living if legal(Action(actor, verb, now, (seat,)))]
        if options or verb == "bribe":
            found[verb] = options
    return found | {"pass": []}

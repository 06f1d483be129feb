"""The commissar, who checks papers or shoots (N12)."""

from engine.results import Action, Verb
from engine.scene import Scene
from engine.values import Refusal, Seat

VERBS: tuple[Verb, ...] = ("check", "kill")


def check(scene: Scene, action: Action) -> None:
    if action.verb == "kill" and action.targets[0] == action.actor and not action.forced:
        raise Refusal("own_side")


def act(scene: Scene, action: Action) -> None:
    target = action.targets[0]
    if action.verb == "kill":
        scene.attacks[target].add("commissar")
        scene.note("N12", "shoots", action.actor, target)
    else:
        scene.results[action.actor] = "mafia" if scene.role(target) in ("mafia", "detective") else "not_mafia"
        scene.note("N12", f"checks_{scene.results[action.actor]}", action.actor, target)


def leave_traces(scene: Scene, victim: Seat) -> None:
    if scene.roll("commissar_evidence"):
        scene.evidence.append(victim)
    if scene.roles_closed and scene.roll("commissar_reveal"):
        scene.shown.add(victim)

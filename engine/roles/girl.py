"""The girl, whose visit cancels her host's action (N6)."""

from engine.results import Action, Verb
from engine.scene import Scene
from engine.values import Refusal

VERBS: tuple[Verb, ...] = ("visit",)


def check(scene: Scene, action: Action) -> None:
    if action.targets[0] == action.actor:
        raise Refusal("visit_self")
    if action.targets[0] == scene.last.visited and not scene.bans_lifted:
        raise Refusal("visit_again", name=scene.state.name(action.targets[0]))


def act(scene: Scene, action: Action) -> None:
    scene.blocked = host = action.targets[0]
    scene.remember(visited=host)
    scene.note("N6", "visits", action.actor, host)
    if scene.roll("girl_silence"):
        scene.silences[host]["girl"] = 1

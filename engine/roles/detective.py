"""The mafia's detective, who looks for the commissar (N13)."""

from engine.results import Action, Verb
from engine.scene import Scene
from engine.values import Refusal

VERBS: tuple[Verb, ...] = ("search",)


def check(scene: Scene, action: Action) -> None:
    if scene.last.commissar_found:
        raise Refusal("search_over")


def act(scene: Scene, action: Action) -> None:
    found = scene.role(action.targets[0]) == "commissar"
    scene.results[action.actor] = "found" if found else "not_found"
    scene.note("N13", scene.results[action.actor], action.actor, *action.targets)
    if found:
        scene.boss_named = scene.holder_of("mafia")
        scene.remember(commissar_found=True)

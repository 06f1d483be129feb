"""The putana, who plays for herself (N7)."""

from engine.results import Action, Verb
from engine.scene import Scene

VERBS: tuple[Verb, ...] = ("infect", "silence")


def check(scene: Scene, action: Action) -> None:
    """She may go to anybody, on any night."""


def act(scene: Scene, action: Action) -> None:
    client = action.targets[0]
    if action.verb == "silence":
        scene.note("N7", "silences", action.actor, client)
        scene.silences[client]["putana"] = 1
        return
    scene.note("N7", "infects", action.actor, client)
    scene.remember(infected=client)
    if scene.roll("infection_silence"):
        scene.silences[client]["infection"] = 1


def ripen(scene: Scene) -> None:
    """Last night's infection strikes, whatever has become of her."""
    if scene.last.infected is not None and scene.last.infected in scene.living:
        scene.attacks[scene.last.infected].add("infection")
        scene.note("N7", "sickens", None, scene.last.infected)

"""The ranked mafia, acting through its boss (N3 to N5)."""

from engine.results import Action, Verb
from engine.scene import Scene
from engine.values import Refusal, Seat

VERBS: tuple[Verb, ...] = ("kill", "intimidate", "bribe")
_FULL_TOWN = 10


def most_intimidated(scene: Scene) -> int:
    return 3 if len(scene.living) >= _FULL_TOWN else 2


def check(scene: Scene, action: Action) -> None:
    if action.verb == "kill" and scene.role(action.targets[0]) == "mafia" and not action.forced:
        raise Refusal("own_side")
    if action.verb == "intimidate" and len(action.targets) > most_intimidated(scene):
        raise Refusal("too_many_targets", most=most_intimidated(scene))
    if action.verb == "bribe" and (not action.question or action.answer is None):
        raise Refusal("bribe_incomplete")


def act(scene: Scene, action: Action) -> None:
    if action.verb == "kill":
        scene.attacks[action.targets[0]].add("mafia")
        scene.note("N3", "shoots", action.actor, *action.targets)
    elif action.verb == "intimidate":
        scene.intimidated = action.targets
        for target in action.targets:
            scene.silences[target]["intimidation"] = 1
        scene.note("N4", "intimidates", action.actor, *action.targets)
    else:
        scene.results[action.actor] = "yes" if action.answer else "no"
        scene.note("N3", "bribes", action.actor, detail=action.question)


def pay_for_intimidating(scene: Scene, survivors: list[Seat]) -> None:
    boss = scene.holder_of("mafia")
    if boss in survivors and scene.intimidated and 2 * len(scene.intimidated) >= len(survivors):
        scene.remember(voteless=boss)
        scene.note("N5", "voteless", boss)

"""The doctor: heals by name or from a role, slips the serum, poisons (N8 to N11)."""

from engine.results import Action, Verb
from engine.scene import Scene
from engine.values import Refusal, Seat

VERBS: tuple[Verb, ...] = ("heal", "heal-from", "serum", "poison")
HEALS_FROM = ("mafia", "putana")
_POISON_DAYS = 2


def check(scene: Scene, action: Action) -> None:
    if action.verb == "heal" and action.targets[0] == scene.last.healed_name and not scene.bans_lifted:
        raise Refusal("heal_again", name=scene.state.name(action.targets[0]))
    if action.verb == "serum" and scene.last.serum_spent:
        raise Refusal("serum_spent")
    if action.verb == "heal-from":
        if action.against not in HEALS_FROM:
            raise Refusal("heal_from_whom")
        if scene.roles_closed:
            raise Refusal("heal_from_closed", most=scene.state.rules.reveal_above)
        if action.against == scene.last.healed_from:
            raise Refusal("heal_from_again")


def act(scene: Scene, action: Action) -> None:
    if action.verb == "heal":
        _heal_by_name(scene, action.actor, action.targets[0])
    elif action.verb == "heal-from":
        _heal_from(scene, action.actor, action.against)
    elif action.verb == "poison":
        scene.silences[action.targets[0]]["poison"] = _POISON_DAYS
        scene.note("N11", "poisons", action.actor, *action.targets)
    else:
        scene.shown.add(action.targets[0])
        scene.remember(serum_spent=True)
        scene.note("N11", "serum", action.actor, *action.targets)
        if scene.roll("serum_exposure"):
            scene.exposed_doctor = action.actor


def _heal_by_name(scene: Scene, doctor: Seat, patient: Seat) -> None:
    # Remembered even if it fails: allowing it again tomorrow would tell the doctor that it had.
    scene.remember(healed_name=patient)
    if _may_heal(scene, doctor, patient):
        scene.attacks[patient].clear()
        _cure(scene, patient)
        scene.note("N8", "heals", doctor, patient)


def _heal_from(scene: Scene, doctor: Seat, role: str) -> None:
    scene.remember(healed_from=role)
    shot = next((seat for seat, attackers in scene.attacks.items() if "mafia" in attackers), None)
    patient = shot if role == "mafia" else scene.next.infected
    if not (scene.holder_of("mafia") and scene.holder_of("putana")):
        scene.note("N9", "heal_one_side", doctor, detail=role)
    elif patient is None:
        scene.note("N9", "heal_nobody", doctor, detail=role)
    elif _may_heal(scene, doctor, patient):
        if role == "mafia":
            scene.attacks[patient].discard("mafia")
        else:
            _cure(scene, patient)
        scene.note("N9", "heals_from", doctor, patient, detail=role)


def _may_heal(scene: Scene, doctor: Seat, patient: Seat) -> bool:
    if patient == scene.last.shielded and not scene.bans_lifted:
        scene.note("N10", "heal_repeated", doctor, patient)
        return False
    scene.remember(shielded=patient)
    return True


def _cure(scene: Scene, patient: Seat) -> None:
    if scene.next.infected == patient:
        scene.remember(infected=None)
        scene.silences[patient].pop("infection", None)

"""One file a role. Each says what its role may do (`VERBS`, `check`) and what that does (`act`).

When each takes effect is stated in `engine.night`, and nowhere else.
"""

from typing import Protocol

from engine.results import Action, Verb
from engine.roles import commissar, detective, doctor, girl, mafia, putana
from engine.scene import Scene
from engine.values import Role


class Part(Protocol):
    VERBS: tuple[Verb, ...]

    def check(self, scene: Scene, action: Action) -> None: ...
    def act(self, scene: Scene, action: Action) -> None: ...


PARTS: dict[Role, Part] = {
    "mafia": mafia,
    "detective": detective,
    "putana": putana,
    "doctor": doctor,
    "girl": girl,
    "commissar": commissar,
}

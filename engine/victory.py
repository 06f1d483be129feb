"""N16: advice only, since the house rules state no victory."""

from typing import Literal

from engine.state import State

Winner = Literal["town", "mafia", "putana"]


def winner(state: State) -> Winner | None:
    living = state.living
    if not living or any(seat not in state.cards for seat in living):
        return None
    roles = {state.cards[seat].role for seat in living}
    if roles.isdisjoint({"mafia", "detective", "putana"}):
        return "town"
    if roles <= {"mafia", "detective"}:
        return "mafia"
    return "putana" if roles == {"putana"} else None

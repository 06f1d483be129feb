"""A submitted form, or an address's query."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, TypeVar

from engine.setup import Rules
from mafiahost.config.writing import rule_values
from mafiahost.errors import BadInput
from templates import say

T = TypeVar("T", bound=str)
_NEVER_ECHOED = ("password", "cookie")


class Form:
    def __init__(self, values: dict[str, list[str]]) -> None:
        self._values = values

    def __contains__(self, name: str) -> bool:
        return name in self._values

    def text(self, name: str) -> str:
        return self.raw(name).strip()

    def raw(self, name: str) -> str:
        return self._values.get(name, [""])[-1]

    def all(self, name: str) -> list[str]:
        return self._values.get(name, [])

    def flag(self, name: str) -> bool:
        return bool(self.text(name))

    def lines(self, name: str) -> list[str]:
        return [line.strip() for line in self.text(name).splitlines() if line.strip()]

    def number(self, name: str) -> int:
        try:
            return int(self.text(name))
        except ValueError:
            raise BadInput("call.bad_number", text=self.text(name)) from None

    def choice(self, name: str, options: Sequence[T]) -> T:
        if (chosen := next((option for option in options if option == self.text(name)), None)) is None:
            raise BadInput("call.choose")
        return chosen

    def echo(self) -> Iterator[tuple[str, str]]:
        """What may be put back into a page."""
        return ((name, value) for name, values in self._values.items() if name not in _NEVER_ECHOED for value in values)

    def rules(self) -> dict[str, Any]:
        """The settings under [rules], typed as their defaults are."""
        found: dict[str, Any] = {}
        for key, default in rule_values(Rules()).items():
            field = f"rule.{key}"
            if isinstance(default, bool):
                found[key] = self.flag(field)
            elif isinstance(default, str):
                found[key] = self.text(field)
            else:
                typed = self.text(field).replace(",", ".")
                if not re.fullmatch(r"-?[0-9]{1,6}(\.[0-9]+)?", typed):
                    raise BadInput("call.bad_setting", setting=say(f"host.setting.{key}"), text=typed)
                found[key] = float(typed) if "." in typed else int(typed)
        return found

    def players(self) -> list[dict[str, Any]]:
        """The rows of the players' table, as game.toml has them."""
        rows = []
        for number in range(len(self.all("row"))):
            role, _, rank = self.text(f"role.{number}").partition(" ")
            aliases = [alias.strip() for alias in self.text(f"aliases.{number}").split(",") if alias.strip()]
            row: dict[str, Any] = {
                "name": self.text(f"name.{number}"),
                "aliases": aliases,
                "gender": self.text(f"gender.{number}"),
            }
            row |= {"role": role} if role else {}
            row |= {"rank": int(rank)} if rank.isdecimal() else {}
            rows.append(row | ({"eliminated": self.text(f"note.{number}")} if self.flag(f"out.{number}") else {}))
        return rows

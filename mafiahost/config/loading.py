"""Reading game.toml. Every mistake is named with its line and its remedy."""

import re
import tomllib
from difflib import get_close_matches
from pathlib import Path

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from engine.setup import Rules
from mafiahost.config.checks import Place, problem, problems
from mafiahost.config.model import Config, Forum, Notify, PlayerEntry, Selectors
from mafiahost.errors import BadInput
from mafiahost.files import read_text

FILE_NAME = "game.toml"
_SECTIONS: dict[str, type[BaseModel]] = {
    "": Config,
    "forum": Forum,
    "forum.selectors": Selectors,
    "rules": Rules,
    "notify": Notify,
    "players": PlayerEntry,
}
_EXPECTED = {
    "datetime": "datetime", "time": "time", "int": "int", "float": "float", "bool": "bool", "string": "string",
    "list": "list", "model": "table", "literal": "literal", "greater": "range", "less": "range", "too_short": "few",
}  # fmt: skip


def load(folder: Path) -> Config:
    if not (folder / FILE_NAME).is_file():
        raise BadInput("file.no_game", folder=folder.resolve())
    return parse(read_text(folder / FILE_NAME))


def parse(text: str) -> Config:
    text = text.replace("\u00a0", " ")  # comes along when settings are pasted from a web page
    try:
        config = Config.model_validate(tomllib.loads(text))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise _syntax(text, str(error)) from error
    except ValidationError as error:
        # A mistyped key also shows as a missing one, and the first is the better clue.
        first = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
        raise _at(_line_of(text, first["loc"]), _explained(first)) from error
    for place, words in problems(config):
        raise _at(_line_of(text, place), words)
    return config


def _at(line: int | None, words: str) -> BadInput:
    return BadInput("config.at", file=FILE_NAME, place=problem("line", line=line) if line else "", problem=words)


def _syntax(text: str, message: str) -> BadInput:
    lines = text.splitlines() or [""]
    found = re.search(r"line (\d+)", message)
    number = min(int(found[1]), len(lines)) if found else len(lines)
    shown = re.sub(r"://\S+", "://…", lines[number - 1].strip())[:120]  # a notification address holds a token
    return _at(
        number, problem("syntax", text=shown, hint=problem("backslash_hint" if "\\" in shown else "syntax_hint"))
    )


def _explained(error: ErrorDetails) -> str:
    *path, key = (step for step in error["loc"] if isinstance(step, str))
    if error["type"] == "missing":
        return problem("missing", key=key)
    if error["type"] == "extra_forbidden":
        allowed = list(_SECTIONS[".".join(path)].model_fields)
        home = next((name for name, model in _SECTIONS.items() if name and key in model.model_fields), None)
        nearest = get_close_matches(key.lower(), allowed, 1)
        hint = problem("allowed", keys=allowed)
        if home or nearest:
            section = "[[players]]" if home == "players" else f"[{home}]"
            hint = problem("elsewhere", section=section) if home else problem("nearest", key=nearest[0])
        return problem("unknown_key", key=key, hint=hint)
    kind = next((name for start, name in _EXPECTED.items() if error["type"].startswith(start)), "other")
    choices = str(error.get("ctx", {}).get("expected", "")).replace(" or ", ", ")
    return problem("value", key=key, expected=problem(f"expected.{kind}", expected=choices))


def _line_of(text: str, place: Place) -> int | None:
    """The line of the key, or failing that of its section."""
    section: Place = ()
    players, fallback = -1, None
    for number, line in enumerate(text.splitlines(), 1):
        if header := re.match(r"\s*\[+\s*([\w.]+)\s*\]+\s*(#|$)", line):
            players += header[1] == "players"
            section = ("players", players) if header[1] == "players" else tuple(header[1].split("."))
            fallback = number if place[: len(section)] == section else fallback
        elif (key := re.match(r"""\s*["']?([\w-]+)["']?\s*=""", line)) and place[: len(section) + 1] == (
            *section,
            key[1],
        ):
            return number
    return fallback

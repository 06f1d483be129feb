"""The settings form. It saves only what was changed in it, so an old tab cannot revert a newer correction."""

import json
from typing import Any

from mafiahost.cases import setup
from mafiahost.config import Config
from mafiahost.config.writing import rule_values
from mafiahost.errors import Refused
from mafiahost.game.folder import Game, Result
from mafiahost.panel.forms import Form

Values = dict[tuple[str | int, ...], Any]
_PLAYER_KEYS, _SECRET_KEYS = ("name", "aliases", "gender"), ("role", "rank")
_FORUM_KEYS = ("vote_thread", "game_thread", "date_format")


def baseline(config: Config, *, secrets: bool) -> str:
    """What the form starts from, to be sent back with it."""
    values: Values = {("rules", key): value for key, value in rule_values(config.rules).items()}
    values |= {(key,): getattr(config, key) for key in ("title", "timezone", "hosts", "reserves")}
    values |= {("forum", key): getattr(config.forum, key) for key in _FORUM_KEYS}
    values |= {("notify", "urls"): config.notify.urls} if secrets else {}
    for number, player in enumerate(config.players):
        values |= {("players", number, key): getattr(player, key) for key in _PLAYER_KEYS + _SECRET_KEYS * secrets}
    return json.dumps(list(values.items()), ensure_ascii=False)


def save(game: Game, form: Form) -> Result:
    rows, players = form.players(), game.config.players
    try:
        before = {tuple(place): value for place, value in json.loads(form.text("baseline"))}
    except (ValueError, TypeError):
        raise Refused("rule.stale") from None
    if len(rows) != len(players):
        raise Refused("rule.stale")
    typed: Values = {("rules", key): value for key, value in form.rules().items()}
    typed |= {(key,): form.text(key) for key in ("title", "timezone")}
    typed |= {(key,): form.lines(key) for key in ("hosts", "reserves")}
    typed |= {("forum", key): form.text(key) for key in _FORUM_KEYS}
    typed |= {("notify", "urls"): form.lines("urls")} if "urls" in form else {}
    for number, row in enumerate(rows):
        keys = _PLAYER_KEYS + _SECRET_KEYS * (f"role.{number}" in form)
        typed |= {("players", number, key): row.get(key) for key in keys}
    changes = {place: value for place, value in typed.items() if value != before.get(place)}
    for number, player in enumerate(players):
        if ("players", number, "name") in changes and game.journal() and not player.former_name:
            changes["players", number, "former_name"] = player.name
    return setup.change_settings(game, changes)

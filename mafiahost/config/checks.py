"""Mistakes in game.toml that no one value shows by itself."""

from collections.abc import Iterator
from urllib.parse import urlsplit

from engine.accounts import account_key
from mafiahost.clock import find_zone, zone_hint
from mafiahost.config.model import Config
from scraper.dates import order_of
from scraper.engines import ENGINES
from scraper.links import is_link
from scraper.profile import CUSTOM, PICKS, REQUIRED, is_valid
from templates import say

Place = tuple[str | int, ...]
Problem = tuple[Place, str]


def problem(code: str, **details: object) -> str:
    return say(f"errors.config.{code}", **details)


def problems(config: Config) -> Iterator[Problem]:
    for place, name in ((("timezone",), config.timezone), (("forum", "timezone"), config.forum.timezone or "UTC")):
        if find_zone(name) is None:
            yield place, problem("zone", text=name, hint=zone_hint(name))
    if not 1970 < config.started_at.year < 2200:
        yield ("started_at",), problem("value", key="started_at", expected=problem("expected.datetime"))
    if config.rules.warn_after_hours > config.rules.absent_after_hours:
        yield ("rules", "warn_after_hours"), problem("hours")
    yield from _names(config)
    yield from _roles(config)
    yield from _forum(config)


def _names(config: Config) -> Iterator[Problem]:
    hosts = {account_key(host) for host in config.hosts}
    taken: dict[str, tuple[int, str]] = {}
    for number, player in enumerate(config.players):
        if account_key(player.name) in hosts:
            yield ("players", number, "name"), problem("host_plays", name=player.name)
        own = [
            ("name", player.name),
            ("former_name", player.former_name),
            *(("aliases", each) for each in player.aliases),
        ]
        for key, name in own:
            if name:
                owner, first = taken.setdefault(account_key(name).replace("ё", "е"), (number, name))
                if owner != number:
                    yield ("players", number, key), problem("twins", first=first, second=name)


def _roles(config: Config) -> Iterator[Problem]:
    held = set()
    mafiosi = sum(player.role == "mafia" for player in config.players)
    for number, player in enumerate(config.players):
        card = player.role, player.rank
        if player.rank and player.role != "mafia":
            yield ("players", number, "rank"), problem("rank_not_mafia", name=player.name)
        elif player.role == "mafia" and (card in held or (mafiosi > 1 and not player.rank)):
            yield ("players", number, "role"), problem("ranks", name=player.name)
        elif player.role not in (None, "civilian") and card in held:
            yield ("players", number, "role"), problem("role_twice", role=player.role)
        held.add(card)


def _forum(config: Config) -> Iterator[Problem]:
    forum = config.forum
    for key, source in (("vote_thread", forum.vote_thread), ("game_thread", forum.game_thread)):
        try:
            if is_link(source) and "@" in urlsplit(source).netloc:
                yield ("forum", key), problem("password_in_link", key=key)
        except ValueError:
            yield ("forum", key), say("errors.forum.bad_link", where=key)
    if forum.engine not in ("", CUSTOM, *ENGINES):
        expected = problem("expected.literal", expected=[*ENGINES, CUSTOM])
        yield ("forum", "engine"), problem("value", key="engine", expected=expected)
    if forum.date_format and not order_of(forum.date_format):
        yield ("forum", "date_format"), problem("date_format")
    selectors = forum.selectors.model_dump(exclude_none=True)
    for key, selector in selectors.items():
        if not is_valid(selector, as_picks=key in PICKS) if selector else key in REQUIRED:
            yield ("forum", "selectors", key), problem("selector", key=key)
    if forum.engine == CUSTOM and not selectors.keys() >= set(REQUIRED):
        yield ("forum", "engine"), problem("selectors_missing")

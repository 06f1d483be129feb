"""Before the game: looking at a thread, making the folder, logging in, changing settings."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from counter import NameIndex
from engine.accounts import account_key
from engine.state import fold
from mafiahost import config
from mafiahost.cases.day import warn_of_odd_night
from mafiahost.clock import DEFAULT_ZONE, from_environment, named_zone, typed_time
from mafiahost.config.model import Forum
from mafiahost.config.roster import Entry, parse_roster
from mafiahost.errors import BadInput, ForumUnread, worded
from mafiahost.files import one_line, save
from mafiahost.game import forum, session
from mafiahost.game.folder import Game, Result, Surroundings, open_game
from mafiahost.game.reports import post_report
from scraper.dates import order_of
from scraper.engines import ENGINES
from scraper.links import is_link, same_site, without_session
from scraper.values import Thread
from templates import say


@dataclass
class Plan:
    """A game about to be made, as the host typed it."""

    vote_thread: str
    roster: str = ""
    title: str = ""
    game_thread: str = ""
    timezone: str = DEFAULT_ZONE
    started_at: str = ""
    hosts: Sequence[str] = ()
    reserves: Sequence[str] = ()
    date_format: str = ""
    markup: str = "bbcode"
    rules: dict[str, Any] = field(default_factory=dict)
    players: list[dict[str, Any]] = field(default_factory=list)  # confirmed entries, in place of `roster`


@dataclass
class Survey:
    """What the roster and the forum say before anything is written."""

    entries: list[Entry]
    hosts: list[str]
    thread: Thread | None
    notes: list[str]
    warnings: list[str]

    @property
    def markup(self) -> str:
        profile = ENGINES.get(self.thread.engine) if self.thread else None
        return profile.markup if profile else "bbcode"


def posts(folder: Path, source: str, around: Surroundings, *, timezone: str = "", date_format: str = "") -> Result:
    """Needs no game; inside one, it takes that game's forum settings, and its vote thread by default."""
    settings = config.load(folder) if not source or (folder / config.FILE_NAME).is_file() else None
    if date_format and not order_of(date_format):
        raise BadInput("call.bad_date_format", text=date_format)
    zone = named_zone(timezone) if timezone else settings.zone if settings else named_zone(DEFAULT_ZONE)
    source = _absolute(source) if source else settings.forum.vote_thread if settings else ""
    overrides = {key: value for key, value in (("timezone", timezone.strip()), ("date_format", date_format)) if value}
    where = (settings.forum if settings else Forum(vote_thread=source)).model_copy(update=overrides)
    options = forum.options_for(where, zone, around.clock or from_environment(zone), around)
    thread = forum.fetch(folder, where, source, options, around, whole=False)
    result = Result(data={"engine": thread.engine, "posts": [post_report(post, zone) for post in thread.posts]})
    result.notes.append(say("host.note.posts", engine=thread.engine, count=len(thread.posts), pages=thread.pages))
    result.warnings += forum.cautions_of(thread, every=True)
    if not (timezone or settings or thread.cautions) and any(post.posted.slack for post in thread.posts):
        result.notes.append(say("host.caution.zone_assumed", ours=DEFAULT_ZONE))
    return result


def survey(folder: Path, plan: Plan, around: Surroundings, *, cookie: str = "") -> Survey:
    zone = named_zone(plan.timezone)
    if not plan.vote_thread.strip():
        raise BadInput("call.no_thread")
    entries, skipped = parse_roster(plan.roster)
    if len(entries) < 2:
        raise BadInput("call.few_players")
    found = Survey(entries, [one_line(host) for host in plan.hosts if host.strip()], None, [], [])
    if skipped:
        found.notes.append(say("host.note.skipped_lines", lines=[f"«{line[:40]}»" for line in skipped[:12]]))
    if odd := [
        entry.name for entry in entries if re.search(r" [-–—] |[^\w\s.'-]", entry.name) or entry.name.count(" ") > 2
    ]:
        found.warnings.append(say("host.note.odd_names", names=[f"«{name}»" for name in odd]))
    if out := [entry.name for entry in entries if entry.eliminated is not None]:
        found.notes.append(say("host.note.eliminated", names=out))
    where = Forum(vote_thread=_absolute(plan.vote_thread), date_format=plan.date_format)
    options = forum.options_for(where, zone, around.clock or from_environment(zone), around)
    try:
        found.thread = forum.fetch(folder, where, where.vote_thread, options, around, cookie=cookie)
    except ForumUnread as error:
        found.warnings.append(str(error))
    else:
        found.warnings += forum.cautions_of(found.thread)
        posts = list(found.thread.posts)
        if talk := _absolute(plan.game_thread):  # players write there before they ever vote
            try:
                posts += forum.fetch(
                    folder, where, talk, options, around, cookie=cookie * same_site(where.vote_thread, talk)
                ).posts
            except ForumUnread as error:
                found.warnings.append(f"{say('words.thread.game')}: {error}")
        _compare_authors(found, list(dict.fromkeys(post.author for post in posts)))
    if not found.hosts:
        found.warnings.append(say("host.note.no_hosts"))
    return found


def _compare_authors(found: Survey, authors: list[str]) -> None:
    listed = {account_key(entry.name) for entry in found.entries}
    if not found.hosts and account_key(authors[0]) not in listed:
        found.hosts = authors[:1]
        found.notes.append(say("host.note.host_assumed", name=authors[0]))
    strangers = [name for name in authors if account_key(name) not in listed | set(map(account_key, found.hosts))]
    if strangers:
        found.warnings.append(say("host.note.strangers", names=strangers[:30]))
    silent = {
        entry.name: [entry.name] for entry in found.entries if account_key(entry.name) not in map(account_key, authors)
    }
    names = NameIndex(silent)
    for author in strangers[:30]:
        if seat := names.match(author).seat:
            found.warnings.append(say("host.note.maybe_same", name=seat, author=author))


def init(folder: Path, plan: Plan, around: Surroundings) -> Result:
    _require_empty(folder)
    found = survey(folder, plan, around)
    plan.hosts, plan.markup = found.hosts, found.markup
    for entry in found.entries:
        player: dict[str, Any] = {"name": entry.name, "aliases": entry.aliases, "gender": entry.likely_gender}
        plan.players.append(player if entry.eliminated is None else player | {"eliminated": entry.eliminated})
    result = create(folder, plan, around)
    result.notes[:0], result.warnings[:0] = found.notes, found.warnings
    return result


def create(folder: Path, plan: Plan, around: Surroundings, *, cookie: str = "") -> Result:
    from mafiahost.config.writing import new_text  # tomlkit is slow to load

    _require_empty(folder)
    zone = named_zone(plan.timezone)
    now = (around.clock or from_environment(zone)).now()
    started = typed_time(plan.started_at, zone, now) if plan.started_at.strip() else now
    top = {
        "title": one_line(plan.title) or say("words.default_title"),
        "timezone": plan.timezone.strip(),
        "started_at": started.astimezone(zone).replace(tzinfo=None),
        "hosts": list(plan.hosts),
        "reserves": list(plan.reserves),
    }
    where = {"vote_thread": _absolute(plan.vote_thread), "game_thread": _absolute(plan.game_thread), "pause": 0.5}
    where |= {"date_format": plan.date_format} if plan.date_format else {}
    where |= {"markup": plan.markup} if plan.markup != "bbcode" else {}
    text = new_text(top, where, plan.rules, plan.players)
    settings = config.parse(text)
    save(folder / config.FILE_NAME, text)
    if cookie:
        session.keep(folder, settings.forum.vote_thread, cookie)
    with open_game(folder, around) as game:
        warn_of_odd_night(game, game.state())
        names = [player.name for player in settings.players]
        return game.result("", game.say("note.created", folder=folder.resolve(), count=len(names)), players=names)


def forum_session(url: str, username: str, password: str, around: Surroundings) -> str:
    from scraper.client import Client
    from scraper.login import log_in

    if not is_link(url := url.strip()):
        raise BadInput("call.login_needs_link")
    with worded(), Client(url, pace=around.pace) as client:
        return log_in(client, url, username, password)


def login(game: Game, username: str, password: str, cookie: str = "") -> Result:
    """By name and password on MyBB.ru, or by a browser's cookie anywhere. Kept only if the thread then reads."""
    where = game.config.forum
    if not is_link(where.vote_thread):
        raise BadInput("call.login_needs_link")
    cookie = (
        session.checked(cookie) if cookie.strip() else forum_session(where.vote_thread, username, password, game.around)
    )
    options = forum.options_for(where, game.zone, game.clock, game.around)
    forum.fetch(game.folder, where, where.vote_thread, options, game.around, cookie=cookie)
    file = session.keep(game.folder, where.vote_thread, cookie)
    forum.refresh(game, "vote", complete=False)  # ends the outage now, and not at the next poll
    return game.result("", game.say("note.logged_in", file=file))


def change_settings(game: Game, changes: Mapping[tuple[str | int, ...], Any]) -> Result:
    from mafiahost.config.writing import changed_text

    with game.writing():
        text = changed_text(game.folder, changes)
        fold(config.parse(text).setup(), game.journal())  # refuses a change that the journal could not survive
        save(game.folder / config.FILE_NAME, text)
    return game.result("", game.say("note.settings_saved"))


def _require_empty(folder: Path) -> None:
    if (folder / config.FILE_NAME).exists() or any(folder.glob("*.sqlite3")):
        raise BadInput("call.game_exists", folder=folder.resolve())


def _absolute(source: str) -> str:
    source = source.strip().strip('"')
    return without_session(source) if is_link(source) or not source else str(Path(source).expanduser().resolve())

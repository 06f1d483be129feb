"""What the archive and the rules say together, with no request to the forum."""

from datetime import datetime

from engine import activity
from engine.accounts import Accounts
from engine.activity import Appearance, Presence
from engine.results import Notice, Tally
from engine.state import State
from engine.values import Message, Seat
from mafiahost.game import interpret
from mafiahost.game.folder import Game
from mafiahost.game.forum import source_of, threads
from mafiahost.store import archive
from scraper.links import is_link


def accounts(game: Game, state: State) -> Accounts:
    return interpret.accounts_of(state, (pair[1:] for pair in archive.accounts_seen(game.database)))


def day_messages(game: Game, state: State) -> list[Message]:
    sightings = archive.history(game.database, "vote", state.phase.began)
    return interpret.messages(state, sightings, accounts(game, state), game.now())


def appearances(game: Game, state: State) -> list[Appearance]:
    owners, now, found = accounts(game, state), game.now(), []
    for thread in threads(game):
        # Saved pages may run ahead of a replaced clock; a live forum's posts have happened, whatever our clock says.
        live = is_link(source_of(game, thread))
        for post_id, user_id, author, time in archive.headers(game.database, thread):
            if (live or time <= now) and (owner := owners.owner(user_id, author)):
                found.append(Appearance(owner, time, post_id, thread == "game"))
    return found


def last_read(game: Game) -> datetime | None:
    """The moment up to which both threads are known."""
    times = [archive.read_state(game.database, thread).read_at for thread in threads(game)]
    return min(filter(None, times)) if all(times) else None


def presence(game: Game, state: State) -> dict[Seat, Presence]:
    """As of the last read: an unread forum is no proof that anybody is silent."""
    return activity.presence(state, appearances(game, state), last_read(game) or state.setup.started_at)


def notices(game: Game, state: State, day: Tally | None) -> list[Notice]:
    posts = appearances(game, state)
    found = [*(day.notices if day else ()), *activity.conduct_notices(state, posts, game.now())]
    if day and game.now() >= day.deadline:
        found += activity.talked_without_voting(state, day, posts)
    return found

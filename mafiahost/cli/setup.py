"""Commands for setting a game up."""

import os
import sys
from getpass import getpass
from pathlib import Path
from typing import Annotated

import typer

from mafiahost.cases import setup
from mafiahost.cli.common import HERE, AsJson, Folder, app, progress, run, show, tell
from mafiahost.clock import DEFAULT_ZONE
from mafiahost.errors import BadInput
from mafiahost.files import decode, read_text
from mafiahost.game.folder import Surroundings
from templates import say

DateFormat = Annotated[str, typer.Option(help="The order of day and month, where the page leaves it open: DD/MM/YYYY.")]


@app.command()
def init(
    vote_thread: Annotated[str, typer.Argument(help="A link to the vote thread, or a folder of saved pages.")],
    roster: Annotated[Path | None, typer.Option(help="A file with the roster. Without it, standard input.")] = None,
    host: Annotated[list[str] | None, typer.Option(help="A host's account. By default the thread's starter.")] = None,
    reserve: Annotated[list[str] | None, typer.Option(help="A reserve player's account.")] = None,
    title: str = "",
    game_thread: str = "",
    timezone: str = DEFAULT_ZONE,
    started_at: Annotated[str, typer.Option(metavar="TIME", help="When night 1 begins. By default now.")] = "",
    date_format: DateFormat = "",
    folder: Folder = HERE,
    as_json: AsJson = False,
) -> None:
    """Make a game folder from a thread's link and a pasted roster."""
    if roster and str(roster) != "-":
        pasted = read_text(roster)
    elif sys.stdin.isatty():
        tell(say("errors.ask.roster"))
        pasted = sys.stdin.read()
    else:
        pasted = decode(sys.stdin.buffer.read(2_000_000))
    plan = setup.Plan(
        vote_thread, pasted, title, game_thread, timezone, started_at, host or (), reserve or (), date_format
    )
    show(setup.init(folder, plan, Surroundings(progress=progress)), as_json)


@app.command()
def posts(
    source: Annotated[
        str, typer.Argument(help="A link, a folder of saved pages or one file. By default the vote thread.")
    ] = "",
    timezone: Annotated[str, typer.Option(help="The zone of times shown as text. Wins over the page's footer.")] = "",
    date_format: DateFormat = "",
    folder: Folder = HERE,
    as_json: AsJson = False,
) -> None:
    """List a thread's posts as they are read. Needs no game."""
    result = setup.posts(folder, source, Surroundings(progress=progress), timezone=timezone, date_format=date_format)
    for post in [] if as_json else result.data["posts"]:
        words = "".join(
            f"<{span['colour']}>{span['text']}</>" if span["colour"] else span["text"] for span in post["spans"]
        )
        edited = say("host.heading.edited") * post["edited"]
        print(
            f"#{post['id']}  {post['time']}  {post['author']}{edited}\n    {words.replace(chr(10), chr(10) + '    ')}"
        )
    show(result, as_json)


@app.command()
def login(
    user: Annotated[
        str, typer.Option(help="The forum account. The password is asked for, or is in MAFIAHOST_PASSWORD.")
    ] = "",
    folder: Folder = HERE,
) -> None:
    """Log in to a closed forum on MyBB.ru."""
    password = os.environ.get("MAFIAHOST_PASSWORD", "")
    if sys.stdin.isatty():
        user = user or typer.prompt(say("errors.ask.username"), err=True)
        password = password or getpass(f"{say('errors.ask.password')}: ")
    else:
        user = user or decode(sys.stdin.buffer.readline()).strip()
        password = password or decode(sys.stdin.buffer.readline()).rstrip("\n")
    if not (user and password):
        raise BadInput("call.no_password")
    run(folder, False, lambda game: setup.login(game, user, password))

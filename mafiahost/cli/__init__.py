"""The command line. The public post goes to standard output, and everything else to standard error."""

import io
import os
import sys

from mafiahost.cli import day, night, players, running, setup  # noqa: F401 (each adds its commands)
from mafiahost.cli.common import app, tell
from mafiahost.errors import HostError
from templates import say


def main() -> None:
    # A Windows pipe or file would otherwise get the ANSI code page, which has no «†» and no «−».
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        app(args=_game_option_last(sys.argv[1:]), prog_name="mafiahost")
    except HostError as error:
        tell(str(error))
        sys.exit(error.status)
    except KeyboardInterrupt:
        tell(say("host.note.interrupted"))
        sys.exit(130)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _game_option_last(arguments: list[str]) -> list[str]:
    """`mafiahost --game DIR count` means `mafiahost count --game DIR`."""
    taken = 2 if arguments[:1] == ["--game"] else 1 if arguments and arguments[0].startswith("--game=") else 0
    return [*arguments[taken : taken + 1], *arguments[:taken], *arguments[taken + 1 :]]

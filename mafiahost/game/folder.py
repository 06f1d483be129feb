"""An open game folder."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from counter import NameIndex
from engine import events
from engine.state import State, fold
from engine.values import Seat
from engine.victory import winner
from mafiahost import config
from mafiahost.clock import Clock, from_environment
from mafiahost.errors import BadInput, Refused, in_zone, worded
from mafiahost.files import read_text, safe_name, write_atomically
from mafiahost.store import archive, journal
from mafiahost.store.database import BACKUPS, Database
from mafiahost.store.journal import Audience, Text
from scraper.engines import ENGINES
from templates import say
from templates.markup import in_dialect
from templates.render import Renderer, TemplateFault, built_in
from templates.views import Letter, View

if TYPE_CHECKING:
    from scraper.client import Pace


@dataclass
class Surroundings:
    """What a front end, or a test, supplies."""

    clock: Clock | None = None
    pace: "Pace | None" = None
    progress: Callable[[int, int], None] = lambda page, pages: None


@dataclass
class Result:
    """What a use case gives. `post` is public; all else is for the host."""

    post: str = ""
    data: dict[str, Any] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    texts: list[Text] = field(default_factory=list)

    @property
    def letters(self) -> dict[str, str]:
        return {text.recipient: text.body for text in self.texts if text.audience == "letter"}


class Game:
    def __init__(self, folder: Path, settings: config.Config, database: Database, around: Surroundings) -> None:
        self.folder, self.config, self.database, self.around = folder, settings, database, around
        self.setup, self.zone = settings.setup(), settings.zone
        self.clock = around.clock or from_environment(self.zone)
        self.expected_revision: int | None = None  # a front end's view of the journal, if it must not be stale
        self.warnings: list[str] = []

    def now(self) -> datetime:
        return self.clock.now()

    @property
    def seed(self) -> str:
        return self.database.get("seed")

    def journal(self) -> list[events.Event]:
        return journal.events(self.database)

    def state(self) -> State:
        return fold(self.setup, self.journal())

    def texts(self) -> list[Text]:
        """Those of decisions that still stand."""
        standing = set(events.standing(self.journal()))
        return [text for text in journal.texts(self.database) if text.position in standing]

    def say(self, key: str, /, **details: object) -> str:
        return say(f"host.{key}", **in_zone(details, self.zone))

    def warn(self, key: str, /, **details: object) -> None:
        if (warning := self.say(f"caution.{key}", **details)) not in self.warnings:
            self.warnings.append(warning)

    def result(self, post: str = "", *notes: str, **data: Any) -> Result:
        return Result(post, data, list(notes), self.warnings)

    @property
    def markup(self) -> str:
        profile = ENGINES.get(self.config.forum.engine or archive.read_state(self.database, "vote").engine)
        return self.config.forum.markup or (profile.markup if profile else "bbcode")

    def render(self, view: View) -> str:
        try:
            return in_dialect(self._renderer.render(view), self.markup)
        except TemplateFault as fault:
            raise BadInput(f"template.{fault.code}", **fault.details) from fault

    @cached_property
    def _renderer(self) -> Renderer:
        own = {path.name: read_text(path) for path in sorted(self.folder.glob("templates/*")) if path.is_file()}
        known = built_in()
        for name in own.keys() - known.keys():
            if not name.startswith(".") and not any(name in source for source in own.values()):
                self.warn("stray_template", file=name, names=sorted(known))
        return Renderer(own)

    def path_of(self, text: Text) -> Path:
        return self.folder / "out" / ("public" if text.audience == "public" else "private") / f"{text.name}.txt"

    def write_out(self, text: Text) -> None:
        path = self.path_of(text)
        try:
            if not path.is_file() or path.read_bytes() != f"{text.body}\n".encode():
                write_atomically(path, f"{text.body}\n")
        except OSError as error:
            self.warn("not_saved", file=path, detail=error.strerror)

    def remove_out(self, text: Text) -> None:
        with suppress(OSError):
            self.path_of(text).unlink()

    @contextmanager
    def writing(self) -> Iterator[None]:
        with self.database.transaction():
            if self.expected_revision not in (None, journal.length(self.database)):
                raise Refused("rule.stale")
            yield

    @contextmanager
    def deciding(self) -> Iterator["Decision"]:
        """One transaction. Texts are rendered inside it, so a broken template records nothing."""
        with self.writing():
            decision = Decision(self, self.state())
            phases = len(decision.state.phases)
            yield decision
        for text in decision.result.texts:
            self.write_out(text)
        if len(decision.state.phases) > phases or decision.state.finished:
            closed = decision.state.phases[phases - 1]
            self._back_up(f"{decision.position + 1:04}-{closed.kind}-{closed.number}")

    def _back_up(self, name: str) -> None:
        try:
            self.database.back_up(name)
            write_atomically(self.folder / BACKUPS / f"{name}.toml", (self.folder / config.FILE_NAME).read_bytes())
        except (OSError, sqlite3.Error) as error:
            self.warn("not_saved", file=self.folder / BACKUPS / name, detail=error)


class Decision:
    """A decision being made: the state as of the write lock, and what it records."""

    def __init__(self, game: Game, state: State) -> None:
        self.game, self.state, self.now = game, state, game.now()
        self.result, self.position = game.result(), -1

    def record(self, event: events.Event) -> None:
        self.position = journal.append(self.game.database, event)
        self.state.apply(event)

    def note(self, key: str, /, **details: object) -> None:
        self.result.notes.append(self.game.say(f"note.{key}", **details))

    def advise_of_victory(self) -> None:
        if side := winner(self.state):
            self.note("victory", winner=side)

    def publish(self, kind: str, view: View, name: str = "") -> None:
        self.result.post = self.game.render(view)
        self.keep("public", kind, name, self.result.post)

    def write_letter(self, view: Letter) -> None:
        name = f"{self._stem('letter')}-{len(self.result.texts)}-{safe_name(view.player.name)}"
        self.keep("letter", "letter", name, self.game.render(view), view.player.name)

    def keep(self, audience: Audience, kind: str, name: str, body: str, recipient: str = "") -> None:
        number = next((part for part in name.split("-") if part.isdigit()), "")
        title = self.game.say(f"title.{kind}", number=number)
        text = Text(name or self._stem(kind), audience, title, recipient, body, self.position)
        journal.add_text(self.game.database, text)
        self.result.texts.append(text)

    def _stem(self, kind: str) -> str:
        return f"{self.state.phase.kind}-{self.state.phase.number}-{kind}-{self.position + 1}"

    def seat(self, text: str) -> Seat:
        return find_seat(self.state, text, self.now)


def name_index(state: State, at: datetime) -> NameIndex:
    return NameIndex(state.names_at(at), living=state.alive_at_nightfall)


def find_seat(state: State, text: str, now: datetime) -> Seat:
    """A player as the host named him (R5)."""
    match = name_index(state, now).match(text)
    if match.seat is not None and match.bare:
        return match.seat
    if match.candidates:
        raise BadInput("call.which_player", text=text, names=[state.name(seat) for seat in match.candidates])
    raise BadInput("call.unknown_player", text=text, names=[state.name(seat) for seat in state.living])


@contextmanager
def open_game(
    folder: Path, around: Surroundings | None = None, *, settings: config.Config | None = None, check: bool = True
) -> Iterator[Game]:
    """Within it, every failure that the host can act on is a HostError. `check` looks the database over first."""
    settings = settings or config.load(folder)
    database = Database(folder)
    with closing(database.sql), database.failures_worded(), worded(settings.zone):
        if check:
            database.check()
        yield Game(folder, settings, database, around or Surroundings())

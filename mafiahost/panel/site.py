"""HTTP in and out: who may ask, and how a form becomes a use case and then a page."""

import secrets
import threading
from collections import OrderedDict
from importlib.resources import files
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, urlencode

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response
from starlette.routing import Route

from mafiahost import config
from mafiahost.errors import HostError, NeedsConfirmation
from mafiahost.game.folder import Result, Surroundings, open_game
from mafiahost.panel import screens
from mafiahost.panel.actions import ACTIONS
from mafiahost.panel.forms import Form
from mafiahost.panel.html import render
from mafiahost.panel.wizard import Wizard
from templates.catalogue import in_panel

_STATIC = {"panel.css": "text/css", "panel.js": "text/javascript", "icon.svg": "image/svg+xml"}
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
    " style-src-attr 'unsafe-inline'; connect-src 'self'; form-action 'self'; frame-ancestors 'none'; base-uri 'none'",
    "Referrer-Policy": "same-origin",  # the token is in the address, and links lead to the forum
    "Cache-Control": "no-store",
    "X-Content-Type-Options": "nosniff",
}
_EDITORS = ("create", "settings")
_MOST_BYTES = 500_000
_REMEMBERED = 100


class Site:
    def __init__(self, folder: Path, around: Surroundings, port: int) -> None:
        self._folder, self._around = folder, around
        self._token, self._host = secrets.token_urlsafe(24), f"127.0.0.1:{port}"
        self._wizard, self._acting = Wizard(folder, around), threading.Lock()
        self._done: OrderedDict[str, tuple[Result, bool]] = OrderedDict()
        self._last_decision: tuple[bytes, str] | None = None
        self.link = f"http://{self._host}/{self._token}/"
        self.app = Starlette(routes=[Route("/{path:path}", self._answer, methods=["GET", "POST"])])

    async def _answer(self, request: Request) -> Response:
        in_panel.set(True)
        token, slash, page = request.path_params["path"].partition("/")
        if request.headers.get("host") != self._host or not secrets.compare_digest(
            token.encode(), self._token.encode()
        ):
            response: Response = PlainTextResponse("", 404)
        elif not slash:
            response = RedirectResponse(self.link, 303)
        elif request.method != "POST":
            response = await run_in_threadpool(self._get, page, Form(parse_qs(request.url.query)))
        elif request.headers.get("origin") != f"http://{self._host}":
            response = PlainTextResponse("", 403)
        elif len(body := await request.body()) > _MOST_BYTES:
            response = PlainTextResponse("", 413)
        else:
            response = await run_in_threadpool(self._post, page, Form(parse_qs(request.url.query)), body)
        response.headers.update(_HEADERS)
        return response

    def _get(self, page: str, query: Form, status: int = 200, **extra: Any) -> Response:
        if page in _STATIC:
            return Response(files(__package__).joinpath("static", page).read_bytes(), media_type=_STATIC[page])
        if page and page not in (*screens.SCREENS, "setup"):
            return PlainTextResponse("", 404)
        if not (self._folder / config.FILE_NAME).is_file():
            return HTMLResponse(render("setup", self._wizard.context() | extra), status)
        try:
            with open_game(self._folder, self._around, check=False) as game:
                state = game.state()
                if not screens.can_show(page, state):
                    page = screens.home(state)
                done, secret = self._done.get(query.text("done"), (None, False))
                context = screens.frame(game, state, page, query) | screens.SCREENS[page](game, state, query)
                return HTMLResponse(render(page, context | {"done": done, "done_is_secret": secret} | extra), status)
        except HostError as error:
            return HTMLResponse(render("broken", {"problem": str(error)}), status)

    def _post(self, page: str, query: Form, body: bytes) -> Response:
        form = Form(parse_qs(body.decode("utf-8", "replace"), keep_blank_values=True))
        name = form.text("action")
        with self._acting:
            if self._last_decision and self._last_decision[0] == body:  # the second half of a double click
                return RedirectResponse(self._last_decision[1], 303)
            try:
                if name == "survey":
                    self._wizard.survey(form)
                    return self._get("setup", query, submitted=form, checked=True)
                if name == "create":
                    address = self._remember("night", self._wizard.create(form), False, {})
                elif name in ACTIONS:
                    address = self._act(name, page, query, form)
                else:
                    return PlainTextResponse("", 400)
            except HostError as error:
                asking = isinstance(error, NeedsConfirmation)
                # The host typed into a form, so a line of game.toml would mean nothing to him.
                words = error.details["problem"] if error.key == "config.at" and name in _EDITORS else error
                refusal = {"refusal": str(words), "asking": asking, "submitted": form, "checked": name == "create"}
                return self._get(page, query, 200, **refusal)
            self._last_decision = (body, address) if name == "create" or ACTIONS[name].decides else None
            return RedirectResponse(address, 303)

    def _act(self, name: str, page: str, query: Form, form: Form) -> str:
        action = ACTIONS[name]
        with open_game(self._folder, self._around, check=action.decides) as game:
            game.expected_revision = form.number("revision")
            result = action.run(game, form)
        kept = {"show": "1"} if query.flag("show") and not action.then else {}
        return self._remember(action.then or page, result, action.secret, kept)

    def _remember(self, page: str, result: Result, secret: bool, query: dict[str, str]) -> str:
        key = secrets.token_hex(4)
        self._done[key] = result, secret
        while len(self._done) > _REMEMBERED:
            self._done.popitem(last=False)
        return f"{self.link}{page}?{urlencode(query | {'done': key})}"

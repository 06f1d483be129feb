"""Set-up in an empty folder: look at the forum first, then confirm and create."""

from pathlib import Path
from typing import Any

from engine.setup import Rules
from mafiahost.cases import setup
from mafiahost.clock import DEFAULT_ZONE, named_zone
from mafiahost.config.writing import rule_values
from mafiahost.game import session
from mafiahost.game.folder import Result, Surroundings
from mafiahost.panel.forms import Form
from scraper.links import same_site


class Wizard:
    def __init__(self, folder: Path, around: Surroundings) -> None:
        self._folder, self._around = folder, around
        self._survey: setup.Survey | None = None
        self._zone = named_zone(DEFAULT_ZONE)
        self._session = "", ""  # a link and its cookie: held here, so that it never enters a page

    def context(self) -> dict[str, Any]:
        entries = self._survey.entries if self._survey else []
        rows = [
            {"name": e.name, "aliases": e.aliases, "gender": e.likely_gender, "eliminated": e.eliminated}
            for e in entries
        ]
        return {
            "folder": self._folder.resolve(),
            "survey": self._survey,
            "zone": self._zone,
            "rows": rows,
            "rules": rule_values(Rules()),
            "default_zone": DEFAULT_ZONE,
        }

    def survey(self, form: Form) -> None:
        link = form.text("vote_thread")
        if form.flag("cookie"):
            self._session = link, session.checked(form.text("cookie"))
        elif form.flag("password"):
            self._session = link, setup.forum_session(link, form.text("username"), form.raw("password"), self._around)
        self._survey = setup.survey(self._folder, _plan(form), self._around, cookie=self._cookie(link))
        self._zone = named_zone(form.text("timezone"))

    def create(self, form: Form) -> Result:
        plan = _plan(form)
        plan.rules, plan.players = form.rules(), [row for row in form.players() if row["name"]]
        plan.markup = self._survey.markup if self._survey else plan.markup
        return setup.create(self._folder, plan, self._around, cookie=self._cookie(plan.vote_thread))

    def _cookie(self, link: str) -> str:
        return self._session[1] if same_site(self._session[0], link) else ""


def _plan(form: Form) -> setup.Plan:
    texts = ("vote_thread", "roster", "title", "game_thread", "timezone", "started_at", "date_format")
    plan: dict[str, Any] = {name: form.text(name) for name in texts}
    return setup.Plan(**plan, hosts=form.lines("hosts"), reserves=form.lines("reserves"))

"""The panel over plain HTTP: its guards, and that it keeps secrets."""

from contextlib import contextmanager

import httpx
import pytest
from selectolax.lexbor import LexborHTMLParser

from mafiahost.cases import players, rulings
from mafiahost.panel.screens import SCREENS
from mafiahost.panel.server import running
from tests.table import TOWN


@contextmanager
def panel_of(table):
    with running(table.folder, table.around, tell=print) as link:
        origin = {"Origin": link.rsplit("/", 2)[0]}
        with httpx.Client(base_url=link, headers=origin, follow_redirects=True, trust_env=False, timeout=30) as client:
            yield client


@pytest.fixture
def town(make_table):
    table = make_table(TOWN)
    table.act("Добрыня", "check", "Кощей")
    table.close_night()
    table.post("Айболит", "[blue]Емеля[/blue]")
    table.post("Емеля", '[red]<script>alert(1)</script><img src=x onerror="alert(1)">[/red]')
    table.count()
    return table


@pytest.fixture
def panel(town):
    with panel_of(town) as client:
        yield client


def submit(client, page, form, **typed):
    """As a browser would: the form's own fields, then what the host typed."""
    fields = {}
    for node in LexborHTMLParser(client.get(page).text).css(f"#form-{form} [name]"):
        chosen = node.css_first("option[selected]") or node.css_first("option") or node
        if node.tag != "button" and (node.attrs.get("type") != "checkbox" or "checked" in node.attrs):
            value = node.text() if node.tag == "textarea" else chosen.attrs.get("value") or ""
            fields.setdefault(node.attrs["name"], []).append(value)
    return lambda **headers: client.post(page, data=fields | typed, headers=headers)


def decisions(table):
    return len(table.do(lambda game: game.journal()))


def test_without_the_token_or_under_another_host_it_shows_nothing(panel):
    site = panel.headers["Origin"]
    refused = [panel.get(f"{site}{path}") for path in ("/", "/day", "/wrong/day", "/panel.css", "/токен/")]
    refused.append(panel.get("day", headers={"Host": "rebound.example"}))
    assert {(reply.status_code, reply.text) for reply in refused} == {(404, "")}


@pytest.mark.parametrize("origin", ["http://127.0.0.1:1", "null", ""])
def test_a_change_needs_a_post_from_its_own_origin(town, panel, origin):
    before = decisions(town)
    assert submit(panel, "day", "pardon", player="Емеля")(Origin=origin).status_code == 403
    panel.get("day", params={"action": "pardon", "player": "Емеля", "revision": before})
    assert decisions(town) == before


def test_a_double_click_acts_once(town, panel):
    town.do(rulings.pardon, "Емеля")
    undo, before = submit(panel, "journal", "undo"), decisions(town)
    assert undo().url == undo().url
    assert decisions(town) == before + 1


def test_a_stale_tab_is_refused_beside_its_form_with_its_input_kept(town, panel):
    extend = submit(panel, "day", "extend", time="23:15")
    town.do(rulings.pardon, "Емеля")
    page = LexborHTMLParser(extend().text)
    assert "что-то изменилось" in page.css_first("details[open] #form-extend + .refusal").text()
    assert page.css_first("#form-extend [name=time]").attrs["value"] == "23:15"
    assert town.status()["deadline"].endswith("22:00:00+03:00")


def test_the_day_stays_open_if_the_outcome_changed_after_its_preview(town, panel):
    town.at("2 22:00:30")
    close = submit(panel, "close", "close-day")
    town.at("2 21:59").votes(Колобок="Кощей")
    town.at("2 22:01")
    assert "итог изменился" in close().text
    assert town.status()["phase"] == "day"


@pytest.mark.parametrize("screen", SCREENS)
def test_no_screen_holds_a_secret_or_the_forums_html_until_asked(town, panel, screen):
    town.do(rulings.veto, "Колобок")
    reply = panel.get(screen)
    page = LexborHTMLParser(reply.text)
    assert reply.status_code == 200
    assert [node.attrs.get("src") for node in page.css("script, img")] == ["panel.js", "icon.svg"]
    for explanation in page.css("details.minor > ul"):  # the rules' own readings
        explanation.decompose()
    for secret in ("ранг", "доктор", "комиссар", "тайными", "Личное возражение", "−3"):
        assert secret.lower() not in page.body.text().lower()
    assert panel.get(screen, params={"show": 1}).status_code == 200


def test_secrets_show_when_asked_for(panel):
    assert "1 ранг" in panel.get("players?show=1").text
    assert "Кощей — <b>мафия</b>" in panel.get("posts?show=1").text


def test_saving_settings_with_secrets_hidden_keeps_them_and_a_renamed_seat(town, panel):
    town.do(players.warn, "Кощей", "спор")
    assert (
        "Настройки сохранены"
        in submit(panel, "settings", "settings", **{"name.0": "Кащей", "rule.miss_penalty": "3"})().text
    )
    saved = town.do(lambda game: game.config)
    assert (saved.players[0].name, saved.players[0].role, saved.rules.miss_penalty) == ("Кащей", "mafia", 3)
    assert "Кащей" in town.status()["alive"]


def test_an_old_settings_tab_does_not_revert_a_newer_correction(town, panel):
    old_tab = submit(panel, "settings", "settings", title="Сказка")
    submit(panel, "settings", "settings", **{"name.0": "Кащей"})()
    old_tab()
    saved = town.do(lambda game: game.config)
    assert (saved.title, saved.players[0].name) == ("Сказка", "Кащей")


def test_stale_data_and_a_broken_file_are_said_loudly(town, panel):
    town.forum.lasting_fault = "wall"
    submit(panel, "day", "refresh")()
    assert "Данные устарели" in panel.get("day").text
    (town.folder / "game.toml").write_text("title =", "utf-8")
    assert "строка 1" in panel.get("day").text

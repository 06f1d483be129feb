"""A first-time host's game in a real browser, against a loopback forum."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from mafiahost.panel.server import running
from tests.table import TOWN, need

NAMES = list(TOWN)[:11]


@pytest.fixture
def page():
    chromium = need(shutil.which("chromium") or shutil.which("chromium-browser"), "needs Chromium on PATH")
    with sync_playwright() as playwright:
        flags = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
        browser = playwright.chromium.launch(executable_path=chromium, args=flags)
        page = browser.new_context(permissions=["clipboard-read", "clipboard-write"]).new_page()
        page.problems = []
        page.on("console", lambda message: message.type == "error" and page.problems.append(message.text))
        page.on("pageerror", lambda error: page.problems.append(str(error)))
        page.on("request", lambda request: "//127.0.0.1:" in request.url or page.problems.append(request.url))
        expect.set_options(timeout=30_000)
        yield page
        browser.close()


def press(where, name):
    where.get_by_role("button", name=name, exact=True).first.click()


def copied(page):
    press(page, "Копировать пост")
    expect(page.get_by_text("Скопировано")).to_be_visible()
    return page.evaluate("navigator.clipboard.readText()")


def test_from_an_empty_folder_to_the_verdict(table, page):
    (table.folder / "game.toml").unlink()
    with running(table.folder, table.around, tell=print) as link:
        page.goto(link)
        page.get_by_label("Тема голосования").fill(table.forum.link())
        page.get_by_label("Список игроков").fill("\n".join(f"{number}. {name}" for number, name in enumerate(NAMES, 1)))
        press(page, "Прочитать форум")
        expect(page.get_by_text("Тема прочитана целиком")).to_be_visible()
        for number, name in enumerate(NAMES):
            page.locator(f'[name="role.{number}"]').select_option(TOWN[name])
        page.locator('[name="gender.8"]').select_option("m")
        page.get_by_label("Запасные").fill("Незнайка")
        press(page, "Создать игру")

        expect(page.get_by_role("heading", name="Ночь 1")).to_be_visible()
        assert "Кощей" not in page.content()
        page.get_by_role("link", name="Показать", exact=True).click()
        assert page.locator("#role-girl option", has_text="Мальвина").count() == 0
        for role, move in (("mafia", "убить: Емеля"), ("commissar", "проверить: Кощей")):
            page.locator(f"#form-act-{role} select").select_option(label=move)
            press(page.locator(f"#role-{role}"), "Записать ход")
            expect(page.locator(f"#role-{role}")).to_contain_text("ход получен")
        press(page, "Подвести итоги и открыть день")
        press(page, "Подтвердить")
        assert "убит [b]Емеля[/b] - мирный житель" in copied(page)

        page.get_by_role("link", name="День", exact=True).click()
        page.get_by_text("Перенести срок").click()
        page.get_by_label("Новый срок").fill("22:3")
        table.at("2 10:00").votes(**dict.fromkeys(NAMES[1:8], "Кощей"), Кощей="Добрыня")
        table.post("Буратино", "[red]бессмертного[/red]")
        table.at("2 10:05")
        expect(page.get_by_text("Нужно ваше решение")).to_be_visible()
        expect(page.get_by_label("Новый срок")).to_have_value("22:3")
        page.get_by_role("button", name="Кощей красным").press("Enter")
        expect(page.locator("#count")).to_contain_text("+8")

        page.get_by_role("link", name="Игроки").click()
        page.get_by_text("Замена", exact=True).click()
        page.get_by_label("Кого заменить").select_option("Золушка")
        press(page, "Заменить…")
        page.get_by_role("button", name="Подтвердить").dblclick()
        assert "её место и роль принимает [b]Незнайка[/b]" in copied(page)
        table.votes(Незнайка="Кощей")

        page.get_by_role("link", name="День", exact=True).click()
        table.at("2 22:00")
        press(page, "Закрыть день…")
        expect(page.get_by_text("Казнь: Кощей")).to_be_visible()
        press(page, "Закрыть день")
        verdict = copied(page)  # the third click since the deadline
        assert "[b]Кощей[/b]: 9 голосов" in verdict
        assert verdict == table.count()["post"]
        assert page.problems == []
        page.close()


def test_a_slow_double_click_answers_one_question(make_table, page):
    table = make_table(TOWN).open_day()
    for author in ("Емеля", "Буратино", "Золушка"):
        table.post(author, "[red]Кощеюшка-душка[/red]")
    table.count()
    # The browser's clock stands still, so both clicks fall within a double click however slow the machine is.
    page.clock.set_fixed_time(table.now)
    with running(table.folder, table.around, tell=print) as link:
        page.goto(link)
        press(page, "Не голос")
        expect(page.locator(".asks")).to_have_count(2)
        answer = page.get_by_role("button", name="Кощей красным").first
        answer.click()
        expect(page.locator(".asks")).to_have_count(1)
        answer.click()
        page.get_by_role("link", name="Игроки").click()
        assert len(table.count()["questions"]) == 1
        page.close()


def test_going_back_does_not_show_the_secrets_again(make_table, page):
    table = make_table(TOWN)
    with running(table.folder, table.around, tell=print) as link:
        page.goto(f"{link}players")
        page.get_by_role("link", name="Показать тайное").click()
        expect(page.get_by_text("1 ранг")).to_be_visible()
        page.get_by_role("link", name="Скрыть тайное").click()
        page.evaluate("window.beforeGoingBack = true; history.back()")
        page.wait_for_function("() => !window.beforeGoingBack && !location.search && document.querySelector('table')")
        assert "1 ранг" not in page.content()
        page.close()

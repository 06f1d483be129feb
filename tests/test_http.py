"""Reading over HTTP: paging, pacing, retries and the site's boundary."""

from dataclasses import replace

import httpx
import pytest
import respx

from fixtures.board import MOSCOW
from fixtures.skins import SKINS
from scraper.client import Client, Pace
from scraper.live import read_live
from scraper.options import Options
from scraper.values import ForumError
from tests.table import moment

SITE = "http://127.0.0.1:9/"


class Stopwatch:
    def __init__(self):
        self.now, self.naps = 0.0, []

    def sleep(self, seconds):
        self.naps.append(seconds)
        self.now += seconds

    def client(self, **options):
        return Client(SITE, pace=Pace(self.sleep, lambda: self.now), **{"pause": 0} | options)


def read(table, page=1, **options):
    with Client(table.forum.site, pause=0, pace=table.around.pace) as client:
        return read_live(client, table.forum.link(page=page), Options(table.now, MOSCOW), **options)


def fill(table, posts=7):
    table.forum.votes.page_size = 3
    table.at("14 10:00")
    for number in range(posts):
        table.post("Емеля", str(number))
    return table.forum.votes


@pytest.mark.parametrize("name", SKINS)
def test_a_link_to_any_page_reads_the_whole_thread(table, name):
    topic = fill(table)
    topic.skin = SKINS[name]
    assert [post.id for post in read(table, page=2).posts] == [str(entry.id) for entry in topic.entries]


@pytest.mark.parametrize("name", ["mybbru", "mybb"])
@pytest.mark.parametrize("also_added", [False, True])
def test_a_deletion_between_two_requests_hides_no_post(table, name, also_added):
    topic = fill(table)
    topic.skin = SKINS[name]

    def shift():
        del topic.entries[1]
        if also_added:
            table.post("Емеля", "новое")

    table.forum.faults = [None, shift]
    found = read(table, careful=also_added)
    assert [post.id for post in found.posts] == [str(entry.id) for entry in topic.entries]


def test_the_tail_costs_one_request_and_gives_way_to_a_full_read_after_a_deletion(table):
    topic = fill(table)
    cursor = read(table).cursor
    table.forum.requests.clear()
    assert not read(table, after=cursor).complete
    assert len(table.forum.requests) == 1
    del topic.entries[1]
    assert read(table, after=cursor).complete


def test_a_thread_of_too_many_pages_is_refused_on_its_first(table):
    topic = fill(table, 2001)
    topic.page_size = 1
    with pytest.raises(ForumError, match="too_many_pages"):
        read(table)
    assert len(table.forum.requests) == 1


@respx.mock
def test_requests_are_paced_and_retry_after_is_honoured():
    respx.get(SITE).side_effect = [
        httpx.Response(429, headers={"Retry-After": "7"}),
        httpx.Response(200),
        httpx.Response(200),
    ]
    watch = Stopwatch()
    with watch.client(pause=0.5) as client:
        client.get(SITE)
        client.get(SITE)
    assert watch.naps == [7, 0.5]


@respx.mock
@pytest.mark.parametrize("fault", ["timeout", "503", "long wait"])
def test_a_dead_forum_is_given_up_within_thirty_seconds(fault):
    watch = Stopwatch()

    def answer(request):
        if fault == "timeout":
            watch.now += request.extensions["timeout"]["read"]
            raise httpx.ReadTimeout("")
        return httpx.Response(503, headers={"Retry-After": "3600"} if fault == "long wait" else {})

    route = respx.get(SITE).mock(side_effect=answer)
    with watch.client() as client, pytest.raises(ForumError):
        client.get(SITE)
    assert watch.now < 30
    assert (route.call_count == 1) == (fault == "long wait")


@respx.mock
def test_a_redirect_to_another_site_is_not_followed_and_gets_no_cookie():
    respx.get(SITE).respond(302, headers={"Location": "http://127.0.0.2:9/"})
    with Stopwatch().client(cookie="a=b") as client, pytest.raises(ForumError, match="other_site"):
        client.get(SITE)
    assert [call.request.url.host for call in respx.calls] == ["127.0.0.1"]


@respx.mock
def test_a_caches_age_is_taken_off_the_date():
    respx.get(SITE).respond(headers={"Date": "Mon, 04 May 2026 19:00:30 GMT", "Age": "60"})
    with Stopwatch().client() as client:
        assert client.get(SITE).date == moment("4 21:59:30")


@pytest.mark.parametrize("page", [1, 2, 3])
def test_a_theme_with_an_unknown_pager_is_still_read_from_its_first_page(table, page):
    topic = fill(table)
    topic.skin = replace(SKINS["fluxbb"], page="<nav>{pager}</nav>{posts}")
    assert len(read(table, page=page).posts) == len(topic.entries)


@respx.mock
def test_the_sites_own_cookies_go_back_beside_the_session():
    respx.get(SITE).side_effect = [
        httpx.Response(302, headers={"Location": SITE, "Set-Cookie": "ok=1"}),
        httpx.Response(200),
    ]
    with Stopwatch().client(cookie="a=b=c; d=e") as client:
        client.get(SITE)
    assert set(respx.calls.last.request.headers["Cookie"].split("; ")) == {"a=b=c", "d=e", "ok=1"}

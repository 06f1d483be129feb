"""Reading a thread from its forum."""

import re
from collections.abc import Set

from scraper.client import Client
from scraper.document import MAX_PAGES
from scraper.links import in_linear_view, resolve, without_page
from scraper.options import Options
from scraper.page import Page, read_page
from scraper.profile import Profile
from scraper.proof import prove_whole
from scraper.timing import timed_posts
from scraper.values import Cursor, ForumError, Thread

_TRIES = 3
_SHIFTS = ("count_mismatch", "missing_page", "shifting")


def read_live(
    client: Client,
    url: str,
    options: Options,
    *,
    after: Cursor | None = None,
    known: Set[str] = frozenset(),
    careful: bool = False,
) -> Thread:
    """The whole thread, from any page's link; or, given `after`, its tail if nothing has moved there.

    A deletion between two requests moves a post to a page that was already read. So the pages are fetched a second
    time and compared, unless a steady post count and the `known` posts vouch for them and `careful` is off.
    """
    reader = _Reader(client, options)
    try:
        if after and (tail := reader.tail(after)):
            return reader.thread(tail, complete=False)
        for tries_left in reversed(range(_TRIES)):
            try:
                return reader.thread(reader.whole(url, known, careful), complete=True)
            except ForumError as error:
                if error.code not in _SHIFTS or not tries_left:
                    raise
    except ForumError as error:
        if error.code in ("wall", "wall_or_unknown") and client.has_session:
            raise ForumError("session_expired", where=error.details["where"]) from error
        raise
    raise AssertionError("unreachable")


class _Reader:
    def __init__(self, client: Client, options: Options) -> None:
        self._client, self._options = client, options
        self._profile: Profile | None = None
        self._first_number = 1

    def thread(self, pages: list[Page], *, complete: bool) -> Thread:
        posts, cautions = timed_posts(pages, self._options, live=True)
        number = self._first_number + len(pages) - 1
        cursor = Cursor(pages[-1].where, number, pages[-1].ids)
        return Thread(pages[0].profile.name, posts, complete, number, pages[0].shown_at, cursor, tuple(cautions))

    def tail(self, after: Cursor) -> list[Page] | None:
        self._first_number = after.number
        try:
            page = self._fetch(after.url)
            if page.ids[: len(after.ids)] != after.ids or page.pager.number not in (None, after.number):
                return None
            pages = self._onwards(page)
            return pages if self._unmoved(pages) else None
        except ForumError as error:
            if error.code in (*_SHIFTS, "http_status", "date_order"):
                return None
            raise

    def whole(self, url: str, known: Set[str], careful: bool) -> list[Page]:
        self._first_number = 1
        pages = self._onwards(self._first_page(url))
        totals = {page.total for page in pages}
        vouched = len(totals) == 1 and None not in totals and known <= {id for page in pages for id in page.ids}
        if (careful or not vouched) and not self._unmoved(pages):
            raise ForumError("shifting")
        prove_whole(pages)
        return pages

    def _unmoved(self, pages: list[Page]) -> bool:
        return all(self._fetch(page.where).ids == page.ids for page in reversed(pages[:-1]))

    def _first_page(self, url: str) -> Page:
        page = self._fetch(in_linear_view(url))
        if page.pager.number == 1:
            return page
        if page.pager.number:
            return self._fetch(resolve(page.base, page.pager.first_href or without_page(page.where)))
        # With no page number to go by, trust the address.
        names_post = page.profile.p_is_post and re.search(r"[?&]p=\d", page.where)
        bare = without_page(page.where)
        return page if names_post or bare == page.where else self._fetch(bare)

    def _onwards(self, page: Page) -> list[Page]:
        pages, seen = [page], set(page.ids)
        while True:
            number = self._first_number + len(pages) - 1
            if max(number, page.pager.last) > MAX_PAGES:
                raise ForumError("too_many_pages")
            self._options.progress(number, max(number, page.pager.last))
            following = resolve(page.base, page.pager.next_href).partition("#")[0] if page.pager.next_href else ""
            if not following:
                return pages
            page = self._fetch(following)
            if page.pager.number not in (None, number + 1) or seen.issuperset(page.ids):
                raise ForumError("missing_page", number=number + 1)
            pages.append(page)
            seen.update(page.ids)

    def _fetch(self, url: str) -> Page:
        reply = self._client.get(url)
        page = read_page(
            reply.body,
            reply.url,
            self._options,
            profile=self._profile,
            content_type=reply.content_type,
            shown_at=reply.date,
        )
        self._profile = page.profile
        return page

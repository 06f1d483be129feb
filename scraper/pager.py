"""Where a page stands in its thread."""

import re
from dataclasses import dataclass
from urllib.parse import parse_qsl, urlsplit

from selectolax.lexbor import LexborHTMLParser, LexborNode

from scraper.links import without_page, without_session
from scraper.profile import Profile

_POST_LINK = re.compile(r"[?&;](?:pid|msg)=\d|\.msg\d")


@dataclass(frozen=True)
class Pager:
    """Addresses are as the page wrote them."""

    number: int | None  # None where the page does not say
    last: int
    first_href: str
    next_href: str


def read_pager(tree: LexborHTMLParser, profile: Profile, url: str, bodies: set[int]) -> Pager:
    number, links, first = None, dict[int, str](), ""
    box = tree.css_first(profile.pager) if profile.pager else None
    if box is not None:
        marks = box.css(profile.current_page) if profile.current_page else []
        number = next(filter(None, map(_number, marks)), None)
        for link in box.css("a[href]"):
            href = link.attrs.get("href") or ""
            if (shown := _number(link)) and _leads_somewhere(href):
                links.setdefault(shown, href)
            elif link.attrs.get("rel") in ("start", "first"):
                first = href
    following = links.get(number + 1, "") if number else ""
    if not following and profile.next_page:
        hrefs = (link.attrs.get("href") or "" for link in tree.css(profile.next_page))
        following = next(filter(_leads_somewhere, hrefs), "")
    if not following and number is None and url:
        links = _bare_page_links(tree, url, bodies) | links
        # The one page that a pager does not link to is the page that it is on.
        number = next(page for page in range(1, len(links) + 2) if page not in links) if links else None
        following = links.get(number + 1, "") if number else ""
        if number and number > max(links) and without_page(url) == url and not _POST_LINK.search(url):
            number, following = 1, links.get(2, "")
    return Pager(number, max([number or 1, *links]), links.get(1, first), following)


def _number(node: LexborNode) -> int | None:
    text = re.sub(r"[\s,\[\]]", "", node.text())
    return int(text) if 0 < len(text) < 7 and text.isascii() and text.isdigit() else None


def _leads_somewhere(href: str) -> bool:
    return bool(href) and not href.startswith(("#", "javascript:"))


def _bare_page_links(tree: LexborHTMLParser, url: str, bodies: set[int]) -> dict[int, str]:
    """Numbered links to this thread's pages, for a theme whose pager is not known: else page 1 would pass for all."""
    found: dict[int, str] = {}
    for link in tree.css("a[href]"):
        href = link.attrs.get("href") or ""
        if (shown := _number(link)) and "#p" not in href and _is_page_of(url, href, shown):
            above: LexborNode | None = link
            while above is not None and above.mem_id not in bodies:
                above = above.parent
            if above is None:
                found.setdefault(shown, href)
    return found


def _is_page_of(url: str, href: str, shown: int) -> bool:
    if not _leads_somewhere(href) or (shown > 1 and without_page(href) == without_session(href.partition("#")[0])):
        return False
    try:
        here, there = urlsplit(without_page(url)), urlsplit(without_page(href))
    except ValueError:
        return False
    ours, theirs = set(parse_qsl(here.query)), set(parse_qsl(there.query))
    same_path = here.path.rstrip("/").endswith(there.path.strip("./"))
    if _POST_LINK.search(url):  # such an address does not name its thread
        return same_path
    return same_path and (ours <= theirs or bool(theirs and theirs <= ours))

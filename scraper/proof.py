"""The checks that turn a list of pages into a whole thread."""

from collections.abc import Sequence

from scraper.page import Page
from scraper.values import ForumError


def prove_whole(pages: Sequence[Page]) -> None:
    """One topic, every page number, nothing after the last, and as many posts as the forum says."""
    if len({page.topic for page in pages}) > 1:
        raise ForumError("mixed_threads", where=pages[-1].where)
    for expected, page in enumerate(pages, 1):
        if page.pager.number not in (None, expected):
            raise ForumError("missing_page", number=expected)
    last = pages[-1]
    if last.pager.next_href or (last.pager.number and last.pager.last > last.pager.number):
        raise ForumError("missing_page", number=len(pages) + 1)
    found = len({entry.id for page in pages for entry in page.entries})
    if last.total is not None and found != last.total:
        raise ForumError("count_mismatch", found=found, total=last.total)

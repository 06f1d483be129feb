"""A forum engine as data."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

from selectolax.lexbor import LexborHTMLParser, SelectolaxError

CUSTOM = "custom"
REQUIRED = ("post", "author", "time", "body")
PICKS = ("id", "author", "user", "time", "link", "total")


@dataclass(frozen=True)
class Profile:
    """Selectors are CSS.

    `id`, `author`, `user`, `time` and `link` are picks, looked for inside a post but outside its body: `css` takes
    an element's text, `css@name` an attribute, `css@text` the text outside its child elements, and `@name` an
    attribute of the post itself. Picks joined by ` || ` are tried in turn.
    """

    name: str
    post: str
    author: str
    time: str
    body: str
    marker: str = ""  # what only this engine's thread pages hold
    id: str = "@id"
    id_pattern: str = r"\D*(\d+)|(.+)"  # an element whose id does not fit is no post: an advert, a list of topics
    user: str = ""
    user_pattern: str = r"(\d+)"
    guest_id: str = ""
    shown_time: str = ""  # the exact time as the page words it: the two together tell the zone of its edit notes
    link: str = ""
    link_format: str = ""  # for engines whose posts have a stable address
    edited: str = ""
    edit_words: str = ""  # where the edit note shares its markup with other notes
    quote: str = "blockquote"
    signature: str = ""
    ignore: str = ""  # code, strike-through by class, spoilers' captions, widgets
    spoiler: str = ""
    litter: re.Pattern[str] | None = None
    removed: str = ""  # deleted posts that moderators still see, and that their post count includes
    p_is_post: bool = False  # `p=` in an address names a post, not a page
    pager: str = ""
    current_page: str = ""  # inside the pager
    next_page: str = ""
    total: str = ""
    total_pattern: str = r"(\d[\d\s,.]*)\D*$"  # the last number
    topic: str = ""  # a pick on the whole page
    footer: str = ""  # proves a page whole where a browser saved it with no closing tags
    clock: str = ""  # the footer's current time
    midnight: re.Pattern[str] | None = None  # a script's Unix time of the board's last midnight, which tells its zone
    dashed_order: str = ""  # what the engine means by 03-05-2026 unless its admin changed that
    markup: str = "bbcode"  # what its editor takes

    def mended(self, selectors: Mapping[str, str]) -> "Profile":
        changes: dict[str, object] = dict(selectors)
        if "post" in selectors or "id" in selectors:
            changes["id_pattern"] = Profile.id_pattern
        if "total" in selectors:
            changes["total_pattern"] = Profile.total_pattern
        # These add to the engine's own: replacing them would turn its quotes into the author's words.
        for key in selectors.keys() & {"quote", "signature", "ignore", "spoiler"}:
            changes[key] = ", ".join(filter(None, (getattr(self, key), selectors[key])))
        return replace(self, **changes)  # type: ignore[arg-type]


def split_picks(picks: str) -> list[tuple[str, str]]:
    """Each pick's selector and attribute."""
    found = (re.fullmatch(r"(?s)(.*?)(?:@([\w:-]+))?", pick.strip()) for pick in picks.split("||") if pick.strip())
    return [(pick[1].strip(), pick[2] or "") for pick in found if pick]


def is_valid(selector: str, *, as_picks: bool) -> bool:
    try:
        for css in [css for css, _ in split_picks(selector) if css] if as_picks else [selector]:
            LexborHTMLParser("<p>").css(css)
    except (SelectolaxError, ValueError):
        return False
    return True

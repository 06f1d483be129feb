"""Addresses: session ids, site boundaries and page parameters."""

import re
from urllib.parse import quote, urljoin, urlsplit

_SESSION = re.compile(r"(?<=[?&;])(?:s|sid|sessionid|session_id|phpsessid|csrfkey)=[^&;#]*[&;]?", re.IGNORECASE)
_PAGE = re.compile(r"(?<=[?&;])(?:page|start|st|p)=\d+[&;]?|/page[-/]?\d+/?|-page-\d+|(?<=topic=)(\d+)\.\d+")
_LOOSE_END = re.compile(r"[?&;]+(?=#|$)")
_PLAIN = re.compile(r"https?://[\w.:/-]+(?:\?(?:id|pid|p|t)=\d+(?:&p=\d+)?)?(?:#\w+)?", re.ASCII).fullmatch


def is_link(source: str) -> bool:
    return source.lower().startswith(("http://", "https://"))


def without_session(url: str) -> str:
    return _LOOSE_END.sub("", _SESSION.sub("", url))


def without_page(url: str) -> str:
    return _LOOSE_END.sub("", _PAGE.sub(r"\1", without_session(url.partition("#")[0])))


def in_linear_view(url: str) -> str:
    """Views of a single post or of a tree of replies would pass for the whole thread."""
    url = re.sub(r"(?<=[?&])mode=(?:threaded|hybrid)", "mode=linear", url.partition("#")[0])
    return re.sub(r"showpost\.php\?(?:.*&)?p=(\d+).*", r"showthread.php?p=\1", url)


def page_number_in(url: str) -> int | None:
    found = re.search(r"(?:[?&;](?:page|p)=|/page[-/]?)(\d{1,6})\b", url)
    return int(found[1]) if found else None


def resolve(base: str, href: str) -> str:
    """An absolute web address that is safe to store and publish, or an empty string."""
    if _PLAIN(href):
        return href
    try:
        url = urljoin(base, href.strip())
        if not is_link(url) or "@" in urlsplit(url).netloc:
            return ""
        return quote(without_session(url), safe="%/:?#&=;,+~@!$*()")
    except ValueError:
        return ""


def same_site(given: str, other: str) -> bool:
    """`www.` and a move up to HTTPS stay on the site; a move down from HTTPS does not."""
    try:
        first, second = urlsplit(given), urlsplit(other)
        hosts = {(part.hostname or "").encode("idna").removeprefix(b"www.") for part in (first, second)}
        ports = {part.port if part.port not in (80, 443) else None for part in (first, second)}
    except ValueError:
        return False
    return len(hosts) == len(ports) == 1 and second.scheme in (first.scheme, "https")


def site_of(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc}"

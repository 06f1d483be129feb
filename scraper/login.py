"""Logging in to a forum on the MyBB.ru hosting."""

from urllib.parse import urlencode, urljoin

from scraper.client import Client
from scraper.values import ForumError

_COOKIE = "mybb_ru"


def log_in(client: Client, thread_url: str, username: str, password: str) -> str:
    """The session, as a Cookie header."""
    fields = {"form_sent": "1", "req_username": username, "req_password": password}
    body = urlencode(fields, encoding="cp1251", errors="xmlcharrefreplace").encode("ascii")
    cookies = client.post_form(urljoin(thread_url, "/login.php?action=in"), body)
    if cookies.get(_COOKIE, "") in ("", "deleted"):
        raise ForumError("login_refused")
    return "; ".join(f"{name}={value}" for name, value in cookies.items())

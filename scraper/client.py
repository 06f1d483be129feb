"""HTTP: pacing, retries, limits and the site's boundary, in one place."""

import re
import ssl
import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from types import TracebackType
from typing import Self
from urllib.parse import urlsplit

import httpx
from tenacity import RetryCallState, Retrying, retry_if_exception

from scraper.document import MAX_PAGE_BYTES
from scraper.links import resolve, same_site, without_session
from scraper.values import ForumError

PATIENCE = 24.0  # seconds that one read may lose to failures, so that it gives up within 30
_TIMEOUT = 8.0
_ATTEMPTS = 4
_PASSING = ("timeout", "unreachable", "busy", "cut_short")
_HEADERS = {
    "User-Agent": "Mozilla/5.0 (compatible; mafiahost)",
    "Accept": "text/html,application/xhtml+xml",
    "Accept-Language": "ru,en;q=0.8",
    "Cache-Control": "no-cache",
}


@dataclass(frozen=True)
class Reply:
    url: str
    body: bytes
    content_type: str
    date: datetime | None


@dataclass
class Pace:
    """Shared by the clients of one program, so that the pause holds from one thread's read to the next."""

    sleep: Callable[[float], None] = time.sleep
    timer: Callable[[], float] = time.monotonic
    timeout: float = _TIMEOUT
    last_request: float | None = None

    def wait(self, pause: float) -> None:
        if self.last_request is not None and (left := self.last_request + pause - self.timer()) > 0:
            self.sleep(min(left, pause))
        self.last_request = self.timer()


class Client:
    """Talks to one site, and sends the session cookie there alone."""

    def __init__(self, site: str, *, pause: float = 0.5, cookie: str = "", pace: Pace | None = None) -> None:
        self.site, self.has_session = site, bool(cookie)
        self._pause, self._pace, self._lost = pause, pace or Pace(), 0.0
        session = {
            name.strip(): value for name, _, value in (pair.partition("=") for pair in cookie.split(";")) if value
        }
        try:
            local = urlsplit(site).hostname in ("127.0.0.1", "localhost", "::1")
            # Loading the certificate store is slow, and plain loopback can never be redirected to need it.
            needs_tls = not (local and site.startswith("http:") and urlsplit(site).port)
            self._http = httpx.Client(
                headers=_HEADERS, cookies=session, trust_env=not local, verify=needs_tls or _no_certificates()
            )
        except (ValueError, ImportError, httpx.InvalidURL) as error:
            raise ForumError("bad_link", where=without_session(site)) from error

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: object, trace: TracebackType | None) -> None:
        self._http.close()

    def get(self, url: str) -> Reply:
        retrying = Retrying(
            retry=retry_if_exception(lambda error: isinstance(error, ForumError) and error.code in _PASSING),
            wait=_back_off,
            stop=lambda state: state.attempt_number >= _ATTEMPTS or self._lost + _back_off(state) > PATIENCE - 1,
            sleep=self._lose,
            reraise=True,
        )
        return retrying(self._attempt, url)

    def post_form(self, url: str, body: bytes) -> dict[str, str]:
        """The cookies that the site set in answer. Not retried: it may carry a password."""
        headers = {"Content-Type": "application/x-www-form-urlencoded", "Referer": url.partition("?")[0]}
        self._exchange("POST", url, headers, body)
        return {cookie.name: cookie.value or "" for cookie in self._http.cookies.jar}

    def _lose(self, seconds: float) -> None:
        self._lost += seconds
        self._pace.sleep(seconds)

    def _attempt(self, url: str) -> Reply:
        began = self._pace.timer()
        try:
            for _ in range(6):
                response, body = self._exchange("GET", url, {})
                if not response.is_redirect:
                    _check_status(response, without_session(url))
                    kind = response.headers.get("Content-Type", "")
                    return Reply(without_session(url), body, kind, _date(response))
                url = resolve(url, response.headers.get("Location", ""))
            raise ForumError("redirect_loop", where=without_session(url))
        except ForumError:
            self._lost += self._pace.timer() - began
            raise

    def _exchange(
        self, method: str, url: str, headers: dict[str, str], content: bytes | None = None
    ) -> tuple[httpx.Response, bytes]:
        where = without_session(url)
        if not same_site(self.site, url):
            raise ForumError("other_site", where=where)
        self._pace.wait(self._pause)
        left = max(1.0, PATIENCE - self._lost)
        give_up, body = self._pace.timer() + left - 2, bytearray()
        try:
            timeout = min(self._pace.timeout, left / 2)
            with self._http.stream(method, url, headers=headers, content=content, timeout=timeout) as response:
                for chunk in response.iter_bytes():
                    body += chunk
                    if len(body) > MAX_PAGE_BYTES:
                        raise ForumError("page_too_big", where=where)
                    if self._pace.timer() > give_up + 1:
                        raise ForumError("timeout", where=where)
        except httpx.TimeoutException:
            raise ForumError("timeout", where=where) from None
        except (httpx.RemoteProtocolError, httpx.DecodingError):
            raise ForumError("cut_short", where=where) from None
        except httpx.HTTPError as error:
            code = "certificate" if "CERTIFICATE" in str(error) else "unreachable"
            raise ForumError(code, where=where) from None
        except (httpx.InvalidURL, ValueError):
            raise ForumError("bad_link", where=where) from None
        return response, bytes(body)


def _no_certificates() -> ssl.SSLContext:
    return ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


def _back_off(state: RetryCallState) -> float:
    error = state.outcome.exception() if state.outcome else None
    asked = error.details.get("retry_after") if isinstance(error, ForumError) else None
    return max(0.5 * 2.0 ** (state.attempt_number - 1), asked if isinstance(asked, float) else 0)


def _check_status(response: httpx.Response, where: str) -> None:
    status = response.status_code
    if status in (408, 429) or status >= 500:
        raise ForumError("busy", where=where, status=status, retry_after=_retry_after(response))
    if status in (401, 403):
        raise ForumError("wall", where=where, says=f"HTTP {status}")
    if status != 200:
        raise ForumError("http_status", where=where, status=status)


def _retry_after(response: httpx.Response) -> float:
    asked = response.headers.get("Retry-After", "").strip()
    if re.fullmatch(r"[0-9]{1,9}", asked):
        return float(asked)
    until, now = _http_time(asked), _date(response)
    return max(0.0, (until - now).total_seconds()) if until and now else 0.0


def _date(response: httpx.Response) -> datetime | None:
    """When the page was made: a cache may stamp an old copy with the present time, and says so in `Age`."""
    sent, age = _http_time(response.headers.get("Date", "")), response.headers.get("Age", "")
    return sent - timedelta(seconds=int(age)) if sent and re.fullmatch(r"[0-9]{1,8}", age) else sent


def _http_time(text: str) -> datetime | None:
    try:
        moment = parsedate_to_datetime(text)
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        return None

"""Getting notices to the host: the log, and his addresses through Apprise."""

import logging
from contextlib import suppress
from hashlib import sha256

from mafiahost.errors import BadInput
from mafiahost.game.folder import Game, Result
from mafiahost.store import outbox
from mafiahost.watch.alerts import Alert

LOG_NAME = "watch.log"


def announce(game: Game, notice: Alert) -> bool:
    """Logs and queues a notice, unless it was raised before."""
    addresses = map(_fingerprint, game.config.notify.urls)
    if not outbox.raise_once(game.database, notice.kind, notice.key, notice.text, game.now(), addresses):
        return False
    with suppress(OSError), (game.folder / LOG_NAME).open("a", encoding="utf-8") as log:
        log.write(f"{game.now().astimezone(game.zone):%Y-%m-%d %H:%M:%S} {notice.kind}: {notice.text}\n")
    return True


def deliver(game: Game) -> list[int]:
    """Sends what is queued, and gives the numbers of the addresses that failed. Their notices stay queued."""
    failed = []
    for number, url in enumerate(game.config.notify.urls, 1):
        for notice, raised, text in outbox.undelivered(game.database, _fingerprint(url)):
            late = (game.now() - raised).total_seconds() > 300
            if not _send(url, game.config.title, game.say("watch.late", time=raised, text=text) if late else text):
                failed.append(number)
                break
            outbox.delivered(game.database, notice, _fingerprint(url))
    return failed


def send_test(game: Game) -> Result:
    if not game.config.notify.urls:
        raise BadInput("call.no_notify")
    sent = [_send(url, game.config.title, game.say("notice.test")) for url in game.config.notify.urls]
    if not all(sent):
        raise BadInput("call.not_notified", numbers=[number for number, ok in enumerate(sent, 1) if not ok])
    return game.result("", game.say("note.notified", count=len(sent)))


def _fingerprint(url: str) -> str:
    """An address holds a token, and the database is copied into backups."""
    return sha256(url.encode()).hexdigest()[:16]


def _send(url: str, title: str, text: str) -> bool:
    import apprise  # slow to load, and most games never need it

    logging.getLogger("apprise").disabled = True  # its log lines quote the address
    try:
        sender = apprise.Apprise()
        return bool(sender.add(url) and sender.notify(body=text, title=title, body_format=apprise.NotifyFormat.TEXT))
    except Exception:  # any plugin's failure is a failed delivery, and must not stop the watch
        return False

"""Who wrote a post (V14)."""

import unicodedata
from collections.abc import Iterable
from functools import lru_cache


@lru_cache(maxsize=4096)
def account_key(name: str) -> str:
    """Letter case and spacing do not tell accounts apart. All else does: a look-alike is somebody else."""
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())


class Accounts:
    """Ties each known name to the first forum user id seen under it, and follows that id through renames."""

    def __init__(self, names: Iterable[str], seen: Iterable[tuple[str, str]]) -> None:
        """`seen` is each (user id, name) in the order in which it was first read."""
        self._names = {account_key(name): name for name in names}
        self._by_id: dict[str, str] = {}
        for user_id, shown in seen:
            name = self._names.get(account_key(shown))
            if name and user_id not in self._by_id and name not in self._by_id.values():
                self._by_id[user_id] = name

    def owner(self, user_id: str, shown: str) -> str | None:
        if user_id in self._by_id:
            return self._by_id[user_id]
        name = self._names.get(account_key(shown))
        return None if user_id and name in self._by_id.values() else name

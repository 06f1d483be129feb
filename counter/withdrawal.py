"""«Снимаю голос» and its like (R8)."""

import re

_VERB = (
    r"(?<!не )\b(?:снима[юе]м?|снял[аи]?|снять?|сниму|отзываю|отозва(?:л[аи]?|н)|убираю|убрал[аи]?|отменя(?:ю|ется)"
    r"|отмен[её]н|забираю|аннулирую|отказываюсь|снятие|отмена)\b"
)
_GAP = r"[^.,!?;\n]{0,40}?"
_PHRASE = re.compile(
    rf"{_VERB}{_GAP}\bголоса?\b|\bголос\b{_GAP}{_VERB}|(?<!не )\b(?:снимаю|отзываю)(?=\s*(?:$|[.,!)\n]|со? ))"
    r"|\b(?:анвоут|unvote)\b|\b(?:меняю|переношу|перевожу|переголос\w+)(?: свой)?(?: голос)?(?= со? )",
    re.IGNORECASE,
)
_VERBS = re.compile(rf"{_VERB}|\b(?:анвоут|unvote)\b", re.IGNORECASE)
_HINT = re.compile(r"голоса?\b|снимаю|отзываю|анвоут|unvote|меняю|пере[нвг]о")
# Where the words about the old vote end and those about a new one begin.
NEW_VOTE = re.compile(
    r"[.!?;:\n—–]|,(?! (?:отданн|данн|котор|что ))| - |\b(?:голосую|ставлю|отдаю|теперь|на(?! (?:время|сегодня)))\b",
    re.IGNORECASE,
)


def withdrawals(text: str) -> list[tuple[int, int]]:
    # The full pattern is slow, and few posts have even a part of it.
    return [found.span() for found in _PHRASE.finditer(text)][:30] if _HINT.search(text.lower()) else []


def without_verbs(text: str) -> str:
    return _VERBS.sub(" ", text)


def clause_after(text: str, position: int) -> str:
    end = NEW_VOTE.search(text, position)
    return text[position : end.start() if end else None]

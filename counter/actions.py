"""A player's own words for a night action: «Лечу Васю», «пугаем Ламу и Кота», «Вася ком?»."""

import re
from typing import NamedTuple

from counter.names import Match, NameIndex
from counter.spelling import visible

# The first that fits decides, so a longer phrase stands before the shorter one within it.
_VERBS = [
    (verb, re.compile(rf"\b(?:{pattern})\b", re.IGNORECASE))
    for verb, pattern in (
        ("pass", r"пас|пропуска\w+|пропуск|ничего не дела\w+|никуда не ид\w+|сплю|спим|без (?:хода|действия)"),
        ("heal-from", r"(?:вы|по)?леч(?:у|им|ить|ение) (?:жертву|от)|спаса\w+ от"),
        ("serum", r"(?:(?:кида|подкладыва|подсыпа|подлива|вкалыва)\w+ |даю |колю )?сыворотк\w+(?: правды)?"),
        ("silence", r"(?:не заража\w+,? (?:а |но )?)?(?:лиша(?:ю|ем)|лишить)(?: права)?(?: голоса)?|без заражения"),
        ("infect", r"заража(?:ю|ем)|заразить|заражу|(?:с )?заражением?"),
        ("poison", r"травлю|травим|травить|отравля\w+|отравить|отравлю"),
        ("heal", r"(?:вы|по)?леч(?:у|им|ить)|спаса(?:ю|ем)"),
        ("intimidate", r"(?:за|на)?пуга(?:ю|ем|ть)|запугива\w+|глуш(?:у|им|ить)"),
        ("kill", r"убива(?:ю|ем)|убить|убью|убь[её]м|стреля(?:ю|ем)|застрелить|выстрел|мочим|валим"),
        ("bribe", r"подкуп\w*"),
        ("search", r"ком(?:иссар)?(?=\s*\?)|ищу(?: комиссара| кома)?"),
        ("check", r"провер(?:яю|яем|ить|им|ю|ка)(?: документы)?|чекаю|маф(?:ия)?(?=\s*\?)"),
        ("visit", r"иду|пойду|ид[её]м|хожу|прихожу|навеща(?:ю|ем)|навестить|блокирую|в гости"),
    )
]
_SEPARATOR = re.compile(r"[,;+&]|\bи\b", re.IGNORECASE)
_ROLES = (("mafia", r"\b(?:маф|босс)"), ("putana", r"\bпутан"))


class Request(NamedTuple):
    """`verbs` has one entry where the words are clear. `role` is whom a `heal-from` is against."""

    verbs: tuple[str, ...]
    targets: tuple[tuple[str, Match], ...] = ()
    role: str = ""
    on_self: bool = False


def read_action(words: str, names: NameIndex) -> Request:
    rest, verbs = visible(words[:500]), []
    for verb, pattern in _VERBS:
        if pattern.search(rest):
            verbs.append(verb)
            rest = pattern.sub(" ", rest)
    if len(verbs) > 1 and "visit" in verbs:  # «иду лечить Васю»
        verbs.remove("visit")
    if (verbs == ["pass"] and names.mentioned(rest).named) or re.search(r"(?i)\b(?:не|или|если|кроме|либо)\b", rest):
        return Request(())
    if verbs == ["heal-from"]:
        roles = [role for role, pattern in _ROLES if re.search(pattern, rest, re.IGNORECASE)]
        return Request(("heal-from",), role=roles[0] if len(roles) == 1 else "")
    rest, selves = re.subn(r"(?i)\b(?:сама? )?себ[яе]\b", " ", rest)
    rest = re.sub(r"(?i)\b(?:голоса|ночью|сегодня|этой|мы)\b", " ", rest)
    return Request(tuple(verbs), split_names(rest, names), on_self=bool(selves))


def split_names(text: str, names: NameIndex) -> tuple[tuple[str, Match], ...]:
    """Each name in a list. A name that has «и» or a comma inside it stays whole."""
    pieces = [piece.strip(" .!?:-") for piece in _SEPARATOR.split(text)]
    found = [(piece, names.match(piece)) for piece in pieces if re.search(r"\w", piece)]
    if len(found) > 1 and (whole := names.match(text)) and whole.bare:
        return ((text.strip(), whole),)
    return tuple(each for piece, match in found for each in _unlisted(piece, match, names))


def _unlisted(text: str, match: Match, names: NameIndex) -> list[tuple[str, Match]]:
    """Names with only spaces between them: «Винни Пух Золушка»."""
    if match.seat is not None or not (match.named and match.bare):
        return [(text, match)]
    groups: list[str] = []
    for word in text.split():
        if groups and names.match(f"{groups[-1]} {word}").seat is not None:
            groups[-1] += f" {word}"
        else:
            groups.append(word)
    return [(group, names.match(group)) for group in groups]

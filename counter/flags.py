"""«Досрочно» and «окончательно», with their negations (R7)."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from counter.vocabulary import AGREEMENT, FILLER

_FLAG_WORD = re.compile(r"\b(?:(доср(?:оч[а-я]*|ок)?|до срочно)\b|(окончательн[а-я]*|окончателен)\b)", re.IGNORECASE)
_TOKEN = re.compile(r"доср\.|до срочно\b|[^\W_]+|[.!?…\n]+|[,;:()—–]| - ")
_NEGATIONS = frozenset(
    {"не", "без", "против", "нет", "никакой", "никаких", "никакого", "ни", "рано", "отменяю", "снимаю"}
)
_DOUBTS = frozenset({"может", "если", "ли", "возможно", "потом", "позже", "зачем", "почему", "кто", "вряд"})
# What may stand between a negation and the flag that it negates: «не хочу закрывать день досрочно».
_BRIDGE = frozenset(
    """буду будем хочу хотел хотела бы надо нужно стоит согласен согласна готов готова могу на за с со пока еще это
    голосую голосовать голос закрывать закрыть закрываем день писать пишу ставлю ставить поддерживаю совсем очень
    всякой всяких этой вашей этого для быть тогда я мы уж категорически""".split()
)
_REFUSING = frozenset(
    """хочу надо нужно нужна буду будем согласен согласна поддерживаю ставлю пишу стоит голосую готов готова даю
    закрываем закрывать будет""".split()
)
_JOINING = frozenset({"и", "это", "мой", "уже", "теперь", "причем", "да", "цветом", "красным", "синим"})


class Flags(NamedTuple):
    early: bool = False
    final: bool = False
    bare: bool = False  # nothing else but words of agreement
    objection: bool = False


class _Token(NamedTuple):
    text: str
    flag: str  # "early", "final" or empty
    in_vote: bool

    @property
    def is_word(self) -> bool:
        return self.text[0].isalnum()

    @property
    def ends_sentence(self) -> bool:
        return self.text[0] in ".!?…\n"


def _may_hold_flag(text: str) -> bool:
    lower = text.lower()
    return "доср" in lower or "окончател" in lower or "до срочно" in lower


def without_flags(text: str) -> str:
    return _FLAG_WORD.sub(" ", text) if _may_hold_flag(text) else text


def read_flags(text: str, votes: Sequence[tuple[int, int]] = ()) -> Flags:
    """`votes` are the stretches of the text that make up its vote."""
    if not _may_hold_flag(text):
        return Flags()
    tokens = []
    for found in _TOKEN.finditer(text.lower().replace("ё", "е")):
        word = _FLAG_WORD.match(found[0])
        flag = ("early" if word[1] else "final") if word else ""
        tokens.append(_Token(found[0], flag, any(start <= found.start() < end for start, end in votes[:20])))
    bare = all(token.flag or token.text in AGREEMENT or token.text.isdigit() for token in tokens if token.is_word)
    early = final = objection = False
    for at, token in enumerate(tokens):
        if not token.flag:
            continue
        before, after = tokens[max(0, at - 12) : at][::-1], tokens[at + 1 : at + 13]
        if _negated(before, after):
            # «Банан, не досрочно» speaks of one's own vote; the rest object to closing early.
            own = token.text == "досрочно" and bool(before) and before[0].text == "не"
            objection |= token.flag == "early" and not own
        elif not _asked(before, after):
            early |= token.flag == "early"
            final |= token.flag == "final" and (bare or _beside_vote(before, after))
    return Flags(early, final, bare and (early or final), objection)


def _clause(tokens: list[_Token]) -> list[str]:
    words = []
    for token in tokens:
        if not token.is_word:
            break
        words.append(token.text)
    return words


def _negated(before: list[_Token], after: list[_Token]) -> bool:
    leading = [word for word in _clause(before) if word not in _BRIDGE]
    if leading[:2] == ["против", "не"]:
        return False
    if leading[:1] and leading[0] in _NEGATIONS:
        return True
    dashed = bool(after) and after[0].text.strip() in "-—–:"
    trailing = [
        word for word in _clause(after[dashed:]) if word not in ("пока", "я", "еще", "же", "голосовать", "голосование")
    ]
    if trailing in (["нет"], ["против"], ["рано"], ["отменяю"], ["снимаю"]):
        return not (trailing == ["против"] and any(token.in_vote for token in after[:3]))
    return trailing[:1] == ["не"] and (len(trailing) == 1 or trailing[1] in _REFUSING)


def _asked(before: list[_Token], after: list[_Token]) -> bool:
    """Asked about or merely supposed. A question later in the sentence spares a flag that stands by its vote."""
    if _DOUBTS.intersection([word for word in _clause(before) if word not in _BRIDGE][:1]):
        return True
    if [token.text for token in before[:2]] in ([",", "может"], [",", "возможно"]):
        return True
    marks = [token for token in after if not token.is_word]
    if marks and "?" in marks[0].text:
        return True
    end = next((token.text for token in marks if token.ends_sentence), "")
    start = next((at for at, token in enumerate(before) if token.ends_sentence), len(before))
    return "?" in end and not any(token.in_vote for token in before[:start])


def _beside_vote(before: list[_Token], after: list[_Token]) -> bool:
    def neighbour(tokens: list[_Token]) -> _Token | None:
        return next((token for token in tokens if token.is_word and token.text not in _JOINING), None)

    def anchors(token: _Token | None) -> bool:
        return token is not None and (
            token.in_vote or token.flag == "early" or token.text in ("голос", "голосую", "голосом")
        )

    # «Банан. Окончательно запутался»: the adverb belongs to the word after it.
    following = after[0] if after and after[0].is_word else None
    if following and not (following.flag or following.text in FILLER or following.text == "бесповоротно"):
        starts_vote = following.in_vote and not any(token.in_vote and token.text not in FILLER for token in before[:3])
        if not starts_vote:
            return False
    return anchors(neighbour(before)) or anchors(neighbour(after))

"""«Досрочно» and «окончательно», with their negations (R7)."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from counter.vocabulary import AGREEMENT, FILLER

_FLAG_WORD = re.compile(r"\b(?:(доср(?:оч[а-я]*|ок)?|до срочно)\b|(окончательн[а-я]*|окончателен)\b)", re.IGNORECASE)
_TOKEN = re.compile(r"доср\.|до срочно\b|[^\W_]+|[.!?…\n]+|[,;:()—–]| - ")
_NEGATIONS = frozenset(
    "не нет нельзя без ни никакой никаких никакого рано воздержусь воздерживаюсь отказываюсь".split()
)
_TAKEN_BACK = frozenset({"отменяю", "снимаю"})
_DOUBTS = frozenset("может если ли возможно потом позже попозже зачем почему кто вряд".split())
_CONJUNCTIONS = frozenset("и а но потому ибо поскольку зато".split())
# What may stand between «против» and the flag that it opposes.
_BRIDGE = frozenset("того чтобы закрывать закрыть закрытия день дня всякой всяких этой вашей этого голосовать".split())
_AROUND_FINAL = (FILLER | {"решение", "ответ", "вариант", "бесповоротно", "уже", "теперь", "причем"}) - {
    "пока",
    "будет",
}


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
        leading, trailing = _clause(before, token), _clause(after, token)
        if _negated(leading, trailing, after):
            # «Банан, не досрочно» speaks of one's own vote; the rest object to closing early.
            objection |= token.flag == "early" and not (token.text == "досрочно" and leading[:1] == ["не"])
        elif not _asked(leading, trailing, before, after):
            early |= token.flag == "early"
            final |= token.flag == "final" and (bare or _beside_vote(before, after))
    return Flags(early, final, bare and (early or final), objection)


def _clause(tokens: list[_Token], flag: _Token) -> list[str]:
    """The words that can bear on the flag, nearest first: up to a stop, a conjunction, or the far side of the vote."""
    words: list[str] = []
    crossed = False
    for token in tokens:
        if token.text == "," and words[-1:] in (["что"], ["чтобы"]):
            continue
        if not token.is_word or token.text in _CONJUNCTIONS or (crossed and not token.in_vote):
            break
        crossed |= token.in_vote and not flag.in_vote
        words.append(token.text)
    return words


def _negated(leading: list[str], trailing: list[str], after: list[_Token]) -> bool:
    """Any negation in the clause will do: a missed flag is soon mended, but a false one locks the vote."""
    clause = re.sub(r"\bне (против|возражаю)\b", "", " ".join([*leading[::-1], "_", *trailing])).split()
    nearest = next((word for word in clause[: clause.index("_")][::-1] if word not in _BRIDGE), "")
    if nearest == "против" or nearest in _TAKEN_BACK or not _NEGATIONS.isdisjoint(clause):
        return True
    rest = [word for word in clause[clause.index("_") + 1 :] if word != "я"]
    if not trailing and after and after[0].text.strip() in "-—–:":
        rest = _clause(after[1:], after[0])
    alone = rest[0] if len(rest) == 1 else ""
    return alone in _NEGATIONS | _TAKEN_BACK or (alone == "против" and not any(token.in_vote for token in after[:3]))


def _asked(leading: list[str], trailing: list[str], before: list[_Token], after: list[_Token]) -> bool:
    """Asked about or merely supposed. A question later in the sentence spares a flag that stands by its vote."""
    if not _DOUBTS.isdisjoint(leading + trailing[:3]):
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
    """Next to the vote, the other flag or «голос», with no other word that it could belong to («запутался»)."""

    def anchor(tokens: list[_Token], vote_passed: bool) -> str | None:
        """What this side leads to; None if its own clause holds a stranger."""
        found, in_clause = "", True
        for token in tokens:
            if not token.is_word or token.text in _CONJUNCTIONS:
                in_clause = False
            elif token.flag or token.text in ("голос", "голосую", "голосом"):
                found = "word"
            elif token.text not in _AROUND_FINAL:
                if token.in_vote and not vote_passed:
                    return "vote"
                return None if in_clause else found
        return found

    left = anchor(before, vote_passed=False)
    right = anchor(after, vote_passed=left == "vote")
    return left is not None and right is not None and bool(left or right)

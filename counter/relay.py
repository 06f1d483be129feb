"""A host's post: no vote, but for lines like «Вася голосует Петю красным» (R9)."""

import re

from counter.flags import read_flags, without_flags
from counter.names import NameIndex
from engine.values import Colour, Reading

_VERB = re.compile(r"\b(?:голосу[ею]т|проголосовала?|отда(?:ла?|[её]т) (?:свой )?голос)\b", re.IGNORECASE)
_COLOUR = re.compile(r"\b(?:(красным)|синим)\b", re.IGNORECASE)
_ASIDE = re.compile(r"\b(?:по\s+)?(?:смс|sms|телефону|звонком|звонок)\b|\d\d?[:.]\d\d(?::\d\d)?", re.IGNORECASE)
_PLAIN_PREFACE = re.compile(r"(?i)\b(?:голос|получен|принят|оглашаю|внимание|через|ведущего|в|лс|от|игрока)\b")
_NEXT_STATEMENT = re.compile(r"(?<=красным)[,;.] |(?<=синим)[,;.] ", re.IGNORECASE)


def read_relays(text: str, names: NameIndex, *, colour_required: bool = True) -> tuple[Reading, ...]:
    found: list[Reading] = []
    for line in text.splitlines():
        statements = _NEXT_STATEMENT.split(line) if len(_VERB.findall(line)) > 1 else [line]
        for statement in statements:
            if len(found) < 50 and (reading := _relay(statement, names, colour_required)):
                found.append(reading)
    return tuple(found)


def _relay(line: str, names: NameIndex, colour_required: bool) -> Reading | None:
    verb = _VERB.search(line)
    if verb is None or len(line) > 300:
        return None
    line = _ASIDE.sub(lambda aside: " " * len(aside[0]), line)
    before, after = line[: verb.start()], line[verb.end() :]
    shade = _COLOUR.search(after)
    *preamble, subject = re.split(r"[:!] ", before)
    voter = names.match(subject)
    target = names.match(without_flags(_COLOUR.sub(" ", after)))
    if re.search(r"\bне\s*$", before) or not (
        (voter.named and target.named) or (shade and (voter.named or target.named))
    ):
        return None
    colour: Colour | None = "red" if not colour_required or (shade and shade[1]) else "blue" if shade else None
    flags = read_flags(after, [(0, shade.end() if shade else len(after))])
    # «Не засчитано: …», «… красным, нет, синим»: anything but the plain form is the host's to explain.
    hedged = (
        re.search(r"(?i)\b(?:нет|не(?! досрочно| окончательно)|или)\b|\?", after) or len(_COLOUR.findall(after)) > 1
    )
    prefaced = re.search(r"[^\W\d_]", _PLAIN_PREFACE.sub("", " ".join(preamble)))
    if voter and target and colour and voter.bare and target.bare and not (hedged or prefaced):
        return Reading("vote", target.seat, colour, flags.early, flags.final, voter=voter.seat)
    return Reading("unclear", None, colour, flags.early, flags.final, target.candidates, "relay", voter=voter.seat)

"""A roster as hosts paste it. A name is never split on a guess."""

import re
from dataclasses import dataclass, field

from counter.endings import looks_feminine
from mafiahost.files import one_line

_NUMBER = re.compile(r"(?!\d\d?[.:][0-5]\d\b)(?:№ ?)?(\d{1,3}) ?(?:[.)]|[-–—:] ) ?|\[\*\] ?")
_BARE_NUMBER = re.compile(r"(\d{1,3}) (?=\S)")
_BULLET = re.compile(r"[-–—•*] ")
_TAG = re.compile(
    r"\[/?(?:b|i|u|s|color|size|font|url|align|center|left|right|list|quote|spoiler|user|nick)(?:[= ][^\]]*)?\]", re.I
)
_STRUCK = re.compile(r"\[s\](.*?)\[/s\]", re.I)
_FATE = r"\b(?:уби[тл]а?|казн[её]на?|повешена?|модкилл?|выбыла?|погиб(?:ла)?|умер(?:ла)?|застрелена?|снята?)\b"
_NOTE = re.compile(rf"(?:\s*[-–—,:]\s+|\s+[-–—]\s*|\s*\()([^-–—(]*{_FATE}.*?)\)?$|\s({_FATE} (?:в|во|на) .*)", re.I)
_IMAGE = re.compile(r"\[img[^\]]*\].*?\[/img\]", re.I)
_FOOTNOTE = re.compile(r"\*?\s*\(!\)|(?:Ночь|День) \d+\s*[:.]|.*:$", re.I)
_FEMININE_FATE = re.compile(r"(?i)(?:убита|казнена|повешена|выбыла|погибла|умерла|снята)\b")


@dataclass
class Entry:
    name: str
    aliases: list[str] = field(default_factory=list)
    eliminated: str | None = None

    @property
    def likely_gender(self) -> str:
        """A starting point for the host to correct: by the note's verb, else by the first word's ending."""
        if self.eliminated and not self.eliminated.lower().startswith("модкил"):
            return "f" if _FEMININE_FATE.search(self.eliminated) else "m"
        return "f" if looks_feminine(self.name) else "m"


def parse_roster(text: str) -> tuple[list[Entry], list[str]]:
    """The players, and the lines that were passed over."""
    text = _IMAGE.sub("", text)
    lines = [line for line in map(one_line, text.replace("[*]", "\n[*]").splitlines()) if _TAG.sub("", line).strip()]
    plain = [_TAG.sub("", line).strip() for line in lines]
    marker = _NUMBER
    if not any(map(_NUMBER.match, plain)):
        numbers = [int(found[1]) for found in map(_BARE_NUMBER.match, plain) if found]
        marker = _BARE_NUMBER if len(numbers) > 1 and numbers == list(range(1, len(numbers) + 1)) else _BULLET
    listed = sum(marker.match(line) is not None for line in plain) > 1
    entries: list[Entry] = []
    skipped = []
    over = False
    for line, bare in zip(lines, plain, strict=True):
        numbered = marker.match(bare)
        # A new heading or a second number 1 begins another list: the reserves, the rules.
        over |= len(entries) > 1 and (bare.endswith(":") or bool(numbered and numbered.groups() == ("1",)))
        is_player = numbered if listed else not _FOOTNOTE.match(bare)
        if is_player and not over and (entry := _entry(line, marker if listed else None)):
            entries.append(entry)
        else:
            skipped.append(bare)
    return entries, skipped


def _entry(line: str, marker: re.Pattern[str] | None) -> Entry | None:
    def cleaned(text: str) -> tuple[str, str | None]:
        text = one_line(_TAG.sub("", text))
        if marker and (found := marker.match(text)):
            text = text[found.end() :]
        text = one_line(re.sub(r"\*?\(!+\)\*?", " ", text))
        text = re.sub(r"^@(?=\w)| [+✓✔✅\ufe0f]+$", "", text)  # a mention's sign; a tick for a confirmed place
        note = _NOTE.search(text)
        return (text[: note.start()] if note else text).strip(" ,;"), note[1] or note[2] if note else None

    struck = [name for name, _ in map(cleaned, _STRUCK.findall(line)) if name]
    name, note = cleaned(_STRUCK.sub(" ", line))
    if name and not re.fullmatch(r"\W+" if struck else "", name):
        return Entry(name.lstrip("→>-–— ") if struck else name, struck, note)
    # The whole name is struck out: he has left the game.
    return Entry(struck[-1], struck[:-1], note or cleaned(line)[1] or "") if struck else None

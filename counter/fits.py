"""How closely one written word fits a name (R5). A lower cost is a closer fit."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from rapidfuzz.distance import OSA

from counter.endings import case_forms, without_ending
from counter.spelling import fold, is_cyrillic, look_alikes, parts, sounds, visible
from counter.vocabulary import FILLER

EXACT, LOOK_ALIKE, INFLECTED, PARTIAL, TRANSLITERATED = 0, 2, 10, 10, 20
SLIP, SHORTENED, INITIALS, TAIL, TWO_SLIPS, STRETCHED, ABBREVIATED = 50, 50, 50, 62, 62, 66, 74
HINT = 90  # from here on a fit only suggests a candidate
MARGIN = 6  # fits closer together than this are equal
LONGEST_WORD = 48
_MOST_WORDS = 8
_TRAILING_VOWELS = re.compile("(?<=..)[aeiou]+$")


class Fit(NamedTuple):
    name: "Name"
    cost: int
    covers: frozenset[int]  # which of the name's words


class Name:
    """One name or alias of a seat."""

    def __init__(self, seat: str, text: str) -> None:
        self.seat, self.text = seat, visible(text)
        self.written = parts(self.text)[:_MOST_WORDS]
        self.words = [fold(word) for word in self.written]
        self.whole = frozenset(range(len(self.words)))

    def runs(self) -> Iterator[tuple[str, frozenset[int]]]:
        """Each stretch of its words that could name it, as written and joined up."""
        for start in range(len(self.words)):
            for end in range(start + 1, len(self.words) + 1):
                covers, words = frozenset(range(start, end)), self.words[start:end]
                if covers == self.whole or any(
                    len(word) > 1 and word.isalpha() and word not in FILLER for word in words
                ):
                    yield "".join(self.written[start:end]), covers

    @cached_property
    def keys(self) -> list[tuple[str, frozenset[int]]]:
        keys = [(fold(run), covers) for run, covers in self.runs()]
        # A nick that mixes alphabets is also known by its plain spelling.
        mixed = ((run, covers) for run, covers in self.runs() if is_cyrillic(run) and re.search("[a-zA-Z]", run))
        return keys + [(plain, covers) for run, covers in mixed for plain in look_alikes(run)]

    @cached_property
    def initials(self) -> set[str]:
        letters = [word for word in self.words if word.isalpha()]
        spaced = [fold(word) for word in re.findall(r"[^\W\d_]+", self.text)]
        weighty = [word for word in letters if word not in FILLER]
        found = {"".join(word[0] for word in words) for words in (letters, spaced, weighty, self.words)}
        return {initials for initials in found if len(initials) > 1}


class Lexicon:
    """Every name's spellings, in tables: a firm fit is one look-up, however long the text."""

    def __init__(self, seats: Mapping[str, Sequence[str]]) -> None:
        self.names = [Name(seat, text) for seat, texts in seats.items() for text in texts]
        self._spelled: dict[str, list[Fit]] = defaultdict(list)
        for name in self.names:
            for key, covers in name.keys:
                self._spelled[key].append(Fit(name, EXACT, covers))
                for form in case_forms(key) if is_cyrillic(key[-1]) else ():
                    self._spelled[form].append(Fit(name, INFLECTED, covers))
        self._scripts = {is_cyrillic(key) for key in self._spelled}

    @cached_property
    def _sounded(self) -> dict[tuple[bool, str], list[Fit]]:
        table: dict[tuple[bool, str], list[Fit]] = defaultdict(list)
        for key, fits in self._spelled.items():
            cyrillic = is_cyrillic(key)
            for sound in sounds(key) if len(key) > 1 else ():
                table[cyrillic, sound] += [fit._replace(cost=fit.cost + TRANSLITERATED) for fit in fits]
                if not cyrillic:
                    stem = _TRAILING_VOWELS.sub("", sound) + "-"
                    table[False, stem] += [fit._replace(cost=INFLECTED + TRANSLITERATED) for fit in fits]
        return table

    def spelled(self, word: str) -> list[Fit]:
        return self._spelled.get(word, [])

    def firm(self, written: str) -> list[Fit]:
        """The same word: in any case, with look-alike letters, in the other alphabet, with a Russian ending."""
        word = fold(written)
        if len(word) > LONGEST_WORD:
            return []
        found = list(self.spelled(word))
        for plain in look_alikes(written):
            found += [fit._replace(cost=fit.cost + LOOK_ALIKE) for fit in self.spelled(plain)]
        cyrillic, stem = is_cyrillic(word), without_ending(word)
        if stem != word and stem.isascii():
            found += [fit._replace(cost=INFLECTED) for fit in self.spelled(stem)]
        if len(word) > 1 and (not cyrillic) in self._scripts:
            keys = set(sounds(word))
            if stem != word:
                keys |= {_TRAILING_VOWELS.sub("", sound) + "-" for sound in sounds(stem)}
            found += [fit for key in keys for fit in self._sounded.get((not cyrillic, key), ())]
        return found

    def loose(self, written: str) -> list[Fit]:
        """Slips, shortenings and initials."""
        word = fold(written)
        if not 2 <= len(word) <= LONGEST_WORD:
            return []
        mixed = is_cyrillic(word) and re.search("[a-z]", word)
        spellings = {word, re.sub(r"\d+$", "", word), re.sub(r"(.)\1{2,}", r"\1\1", word)}
        spellings |= look_alikes(written) if mixed else set()
        found = []
        for name in self.names:
            if word in name.initials or not name.initials.isdisjoint(look_alikes(written)):
                found.append(Fit(name, INITIALS, name.whole))
            elif _abbreviates(written, name):
                found.append(Fit(name, ABBREVIATED + 4 * (len(word) == 2), name.whole))
            for key, covers in name.keys:
                cost = min(_loose_cost(spelling, key) for spelling in spellings)
                if cost <= HINT:
                    found.append(Fit(name, cost + 3 * (0 not in covers), covers))
        return found


def _loose_cost(word: str, key: str) -> int:
    if len(word) < 2:
        return HINT + 1
    if is_cyrillic(word) == is_cyrillic(key):
        return _russian_cost(word, key) if is_cyrillic(key) else _latin_cost(word, key)
    stems = {*sounds(word), *sounds(without_ending(word))}
    return min(_sound_cost(stem, sound) for stem in stems for sound in sounds(key))


def _common_cost(word: str, key: str) -> int | None:
    if len(word) >= 3 and key.startswith(word):
        return SHORTENED
    distance = OSA.distance(word, key, score_cutoff=2)
    if distance == 1 and len(key) >= 5:
        return SLIP
    return TWO_SLIPS if distance == 2 and min(len(word), len(key)) >= 8 else None


def _russian_cost(word: str, key: str) -> int:
    if cost := _common_cost(word, key):
        return cost
    stem = without_ending(word)
    may_slip = len(key) >= 5 and len(word) >= 4 and OSA.distance(word, key, score_cutoff=4) <= 4
    if may_slip and any(OSA.distance(word, form, score_cutoff=1) <= 1 for form in case_forms(key)):
        return SLIP + 4
    if len(stem) >= 3 and key.startswith(stem) and len(key) > len(word):
        return SHORTENED + 8
    if len(stem) >= 5 and without_ending(key).endswith(stem):
        return TAIL
    if len(word) >= 6 and OSA.distance(word, key[: len(word)], score_cutoff=1) <= 1:
        return STRETCHED
    # Pet names and far slips are the host's to judge: «Котик», but also «Который».
    alike = word[:3] == key[:3] or OSA.distance(word, key, score_cutoff=2) <= min(2, len(key) // 3)
    return HINT if alike or key.startswith(word) else HINT + 1


def _latin_cost(word: str, key: str) -> int:
    if cost := _common_cost(word, key):
        return cost
    length = len(word)
    if length >= 4 and key.endswith(word):
        return TAIL
    if length >= 4 and word in key:
        return STRETCHED
    if len(key) >= 4 and word.startswith(key) and length - len(key) <= 2:  # Scotty, Pines
        return STRETCHED
    if length >= 5 and word[0] == key[0]:
        if any(OSA.distance(word, key[:end], score_cutoff=1) <= 1 for end in (length, length + 1)):
            return STRETCHED
        if len(key) >= 6 and length >= 6 and OSA.distance(word, key, score_cutoff=2) == 2:
            return ABBREVIATED
    if length == 3 and key.endswith(word) and len(key) > 5:
        return ABBREVIATED + 4
    return HINT if key.startswith(word[:3]) or OSA.distance(word, key, score_cutoff=1) <= 1 else HINT + 1


def _sound_cost(word: str, key: str) -> int:
    if cost := _common_cost(word, key):
        return cost + 8
    consonants = [re.sub("[aeiou]", "", sound) for sound in (word, key)]
    if consonants[0] == consonants[1] and len(word) == len(key) >= 4:  # Вульф, Wolf: vowels are written by ear
        return STRETCHED if len(consonants[0]) >= 3 else HINT
    return HINT if word[:3] == key[:3] else HINT + 1


def _abbreviates(written: str, name: Name) -> bool:
    """Initials of a nick that hides its words' borders: HF for havingfitz."""
    word, letters = fold(written), "".join(name.words)
    if not (word.isascii() and word.isalpha() and len(word) <= 5 and len(letters) >= 3 * len(word) - 1):
        return False
    if not written.isupper() and re.search("[aeiou]", word[1:]):
        return False
    own = [part[0] for part in name.words if part.isalpha()]
    if len(own) >= len(word) or not re.fullmatch(".*".join(own) + ".*", word):
        return False
    return re.match(".+".join(word) + ".", letters) is not None

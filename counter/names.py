"""Whom a text names (R5, R6)."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from counter.fits import EXACT, HINT, INFLECTED, LOOK_ALIKE, MARGIN, PARTIAL, SLIP, Fit, Lexicon, Name
from counter.spelling import fold, other_layouts, parts, visible
from counter.vocabulary import COMMON, FILLER, GOVERNING

_WORD = re.compile(r"[^\W_]+")
_LISTING = re.compile(r"[,;/\n|+&]")
_LOOSE_WORDS = 40  # a longer text is no mere vote: it is searched by look-ups alone, and only for candidates
_MOST_CHARACTERS = 70_000
_WIDEST_WINDOW = 5


@dataclass(frozen=True)
class Match:
    """`seat` is set only when the text leaves no doubt; `candidates` lists whoever could have been meant."""

    seat: str | None = None
    candidates: tuple[str, ...] = ()
    named: bool = False  # it does name somebody, and not only resembles a name
    bare: bool = False  # it holds nothing but names and voting words

    def __bool__(self) -> bool:
        return self.seat is not None


class _Word(NamedTuple):
    written: str
    folded: str
    listed: bool  # a comma or the like stands before it


class _Mention(NamedTuple):
    start: int
    end: int
    fits: list[Fit]


class NameIndex:
    def __init__(self, seats: Mapping[str, Sequence[str]], *, living: Collection[str] | None = None) -> None:
        """`seats` gives each seat's names and aliases. On an equal fit, one of the `living` wins."""
        self._lexicon, self._seats = Lexicon(seats), list(seats)
        self._living = frozenset(seats if living is None else living)
        self._literal: dict[str, set[str]] = {}
        for name in self._lexicon.names:
            self._literal.setdefault(_literal(name.text), set()).add(name.seat)
        self._firm: dict[str, list[Fit]] = {}
        self._loose: dict[str, list[Fit]] = {}

    def match(self, text: str) -> Match:
        text = visible(text[:_MOST_CHARACTERS])
        if seats := self._literal.get(_literal(text)):  # also serves a nick made of signs alone
            return self._one_of(seats, bare=True)
        found = self._read(text, loosely=True)
        if found.named or len(text) > 80:
            return found
        for retyped in other_layouts(text):
            if (other := self._read(retyped, loosely=len(retyped) > 4)).bare and other.named and len(text) > 2:
                return other
        split = self._read(" ".join(parts(text)), loosely=False)
        return split if split.bare and split.named else found

    def mentioned(self, text: str) -> Match:
        """As `match`, for ordinary talk, where a loose fit is far more often just another word."""
        return self._read(visible(text[:_MOST_CHARACTERS]), loosely=False)

    def belongs_in_vote(self, word: str) -> bool:
        """Whether a text that holds this word could still be nothing but names and voting words."""
        return len(word) == 1 or word.isdigit() or fold(word) in FILLER or bool(self._firm_fits(word))

    def _read(self, text: str, *, loosely: bool) -> Match:
        words = _words(text)
        mentions = self._firm_mentions(words)
        if len(words) > _LOOSE_WORDS * 10 and loosely:
            return Match(None, self._ordered({fit.name.seat for mention in mentions for fit in mention.fits}))
        mentions += filter(None, (_qualifier(mention, words) for mention in list(mentions)))
        used = {at for mention in mentions for at in range(mention.start, mention.end)}
        core = [at for at, word in enumerate(words) if word.folded not in FILLER and not word.folded.isdigit()]
        unknown = [at for at in core if at not in used]
        hints: set[str] = set()
        spelt_out = 1 < len(words) <= 4 and all(len(word.folded) == 1 and word.written.isupper() for word in words)
        if loosely and (unknown or spelt_out):
            if not mentions and 1 < len(words) <= _WIDEST_WINDOW and (joined := self._joined_fit(words, core)):
                return joined
            for at in unknown[:_LOOSE_WORDS]:
                fits = [] if words[at].folded in COMMON else self._loose_fits(words[at].written)
                hints |= {fit.name.seat for fit in fits}
                if fits := _credible(fits, words, at, len(core), mentions):
                    mentions.append(_Mention(at, at + 1, fits))
                    used.add(at)
        bare = used.issuperset(core)
        choices = self._choices(sorted(mentions, key=lambda mention: mention.start), words)
        for at, word in enumerate(words):
            # A name like «О» or «Красный» is also a plain word, so it must be all that the text could mean.
            if at not in used and (len(word.folded) == 1 or word.folded in FILLER) and (seats := self._whole(word)):
                alone = not mentions and used.union([at]).issuperset(core)
                offered = word.written[0].isupper() and at > 0 and words[at - 1].folded in ("и", "или")
                if alone or offered:
                    choices.append(seats)
                    bare |= alone
                elif not mentions:
                    hints |= seats
        if not choices and loosely and len(words) == 1 and not core and words[0].written.isupper():
            # Initials may happen to spell a plain word: IS for Internet Stranger.
            spelt = {name.seat for name in self._lexicon.names if words[0].folded in name.initials}
            choices = [spelt] if spelt and words[0].folded.isascii() else []
        if not choices:
            return Match(None, self._ordered(hints))
        choices = [(seats & self._living) or seats for seats in choices]
        everyone = set().union(*choices)
        return Match(next(iter(everyone)) if len(everyone) == 1 else None, self._ordered(everyone), True, bare)

    def _firm_mentions(self, words: list[_Word]) -> list[_Mention]:
        """Left to right, the longest stretch first: «Dark Wolf» is DarkWolf before it is anybody's «Dark»."""
        mentions, at, short = [], 0, len(words) <= _LOOSE_WORDS * 10
        while at < len(words):
            word, width, fits = words[at], 1, []
            joined, written = word.folded, word.written
            for ahead, following in enumerate(words[at + 1 : at + _WIDEST_WINDOW], 2):
                if following.listed:
                    break
                joined, written = joined + following.folded, written + following.written
                # «в ас» must not become «Вас»: a stretch with a plain word in it has to be a name's own spelling.
                plain = word.folded in FILLER or following.folded in FILLER
                found = self._firm_fits(written) if len(words) <= 4 and not plain else self._lexicon.spelled(joined)
                if found := [fit for fit in found if not plain or len(fit.covers) > 1 or len(joined) > 6]:
                    width, fits = ahead, found
            if not fits and len(word.folded) > 1 and word.folded not in FILLER:
                fits = self._firm_fits(word.written) if short else self._lexicon.spelled(word.folded)
            if fits:
                mentions.append(_Mention(at, at + width, fits))
            at += width
        return mentions

    def _joined_fit(self, words: list[_Word], core: list[int]) -> Match | None:
        """The words as one: «К. Б.», «Angry Pigeon» for AngryPidgeon."""
        letters = all(len(word.folded) == 1 for word in words)
        stretch = words if letters else words[core[0] : core[-1] + 1]
        if len(stretch) < 2 or any(word.listed for word in stretch[1:]):
            return None
        fits = [fit for fit in self._loose_fits("".join(word.written for word in stretch)) if fit.cost < HINT]
        costs = {name: fit.cost for name, fit in _by_name(fits).items()}
        return self._one_of(_closest(costs), bare=True) if costs else None

    def _choices(self, mentions: list[_Mention], words: list[_Word]) -> list[set[str]]:
        """For each phrase, the seats that fit it best. Neighbouring words of one name are one phrase."""
        choices, at = [], 0
        while at < len(mentions):
            first = mentions[at]
            phrase = _by_name(first.fits)
            at += 1
            while at < len(mentions) and mentions[at].start == mentions[at - 1].end:
                following = {} if words[mentions[at].start].listed else _by_name(mentions[at].fits)
                longer = {
                    name: Fit(name, max(fit.cost, following[name].cost), fit.covers | following[name].covers)
                    for name, fit in phrase.items()
                    if name in following and not following[name].covers <= fit.covers
                }
                if not longer:
                    break
                phrase, at = longer, at + 1
            governed = first.start > 0 and words[first.start - 1].folded in GOVERNING
            costs = {}
            for name, fit in phrase.items():
                # «Против Александра» is as much Александр's genitive as it is Александра.
                cost = INFLECTED if governed and fit.cost <= LOOK_ALIKE else fit.cost
                costs[name] = cost + PARTIAL * (fit.cost < SLIP and fit.covers != name.whole)
            choices.append(_closest(costs))
        return choices

    def _whole(self, word: _Word) -> set[str]:
        fits = self._firm_fits(word.written)
        return {fit.name.seat for fit in fits if fit.covers == fit.name.whole and fit.cost in (EXACT, LOOK_ALIKE)}

    def _one_of(self, seats: set[str], *, bare: bool) -> Match:
        seats = (seats & self._living) or seats
        return Match(next(iter(seats)) if len(seats) == 1 else None, self._ordered(seats), True, bare)

    def _ordered(self, seats: set[str]) -> tuple[str, ...]:
        return tuple(seat for seat in self._seats if seat in seats)

    def _firm_fits(self, written: str) -> list[Fit]:
        if written not in self._firm:
            self._firm[written] = self._lexicon.firm(written)
        return self._firm[written]

    def _loose_fits(self, written: str) -> list[Fit]:
        if written not in self._loose:
            self._loose[written] = self._lexicon.loose(written)
        return self._loose[written]


def _literal(text: str) -> str:
    return fold(" ".join(text.split()))


def _words(text: str) -> list[_Word]:
    words, end = [], 0
    for found in _WORD.finditer(text):
        gap, end = text[end : found.start()], found.end()
        words.append(_Word(found[0], fold(found[0]), gap != " " and _LISTING.search(gap) is not None))
    return words


def _qualifier(mention: _Mention, words: list[_Word]) -> _Mention | None:
    """An initial or a number after a name, where it picks out a longer one: «Вася П.», «Маску 4»."""
    word = words[mention.end] if mention.end < len(words) else None
    if word is None or word.listed or not (word.folded.isdigit() or len(word.folded) == 1):
        return None
    if word.folded in FILLER and not (word.written.isupper() and mention.end == len(words) - 1):
        return None
    fits = [
        Fit(name, EXACT, frozenset([at]))
        for name, fit in _by_name(mention.fits).items()
        for at, own in enumerate(name.words)
        if at not in fit.covers and (own == word.folded or (own.isalpha() and own[0] == word.folded))
    ]
    return _Mention(mention.end, mention.end + 1, fits) if fits else None


def _by_name(fits: list[Fit]) -> dict[Name, Fit]:
    """Each name's closest fit. A shortening covers only the word that it begins."""
    ranked = sorted(fits, key=lambda fit: (fit.cost, len(fit.covers) if fit.cost >= SLIP else -len(fit.covers)))
    return {fit.name: fit for fit in reversed(ranked)}


def _closest(costs: Mapping[Name, int]) -> set[str]:
    best = min(costs.values())
    return {name.seat for name, cost in costs.items() if cost - best < (MARGIN if best >= SLIP else LOOK_ALIKE)}


def _credible(fits: list[Fit], words: list[_Word], at: int, core_words: int, mentions: list[_Mention]) -> list[Fit]:
    """Among other words, a loose fit needs a sign that a name was meant: «какой баран» is no vote for Банан."""
    fits = [fit for fit in fits if fit.cost < HINT]
    if core_words == 1:
        return fits
    before = words[at - 1].folded if at else ""
    beside = {fit.name for mention in mentions if at in (mention.end, mention.start - 1) for fit in mention.fits}
    meant = words[at].written[0].isupper() or before in GOVERNING or before == "или" or words[at].listed
    if mentions:
        return [
            fit
            for fit in fits
            if fit.name in beside or (meant and fit.cost <= (SLIP + 4 if core_words > 2 else SLIP + 8))
        ]
    long_enough = len(words[at].folded) >= (3 if core_words == 2 else 5)
    return [fit for fit in fits if meant and long_enough and fit.cost <= SLIP + 4]

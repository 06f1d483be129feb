"""A player's post to its reading (R1 to R8)."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from counter import withdrawal
from counter.colours import Family, family
from counter.flags import Flags, read_flags, without_flags
from counter.names import Match, NameIndex
from counter.spelling import fold, visible
from counter.vocabulary import AGREEMENT, FILLER, GOVERNING, VOTING
from engine.values import Colour, Reading, Remark, Seat
from scraper.values import Span

_SENTENCE = re.compile(r"[^.!?…\n]+[.!?…]*")
_WORD = re.compile(r"[^\W_]+")
_VOTING = re.compile(rf"(?<!не )\b(?:{'|'.join(sorted(VOTING))})\b")
_ADDRESS = re.compile(r"(?i)\b(?:ты|теб[яе]|тобой|тво[йяеи]|спасибо)\b")
_MOST_TEXTS = 30  # a post in more coloured pieces than this is decoration, and the host's to judge


class _Run(NamedTuple):
    """Touching text of one colour family, at `start:end` of the post's text."""

    start: int
    end: int
    family: Family
    spoiler: bool


class PostReader:
    """Reads posts against one set of names."""

    def __init__(self, names: NameIndex, *, colour_required: bool = True) -> None:
        self._names, self._colour_required = names, colour_required
        self._matches: dict[str, Match] = {}

    def read(self, spans: Sequence[Span], *, too_deep: bool = False) -> Reading:
        if too_deep:
            return Reading("unclear", why="too_deep")
        text, runs = _runs(spans)
        counting = ("red", "blue") if self._colour_required else ("red", "blue", "other")
        coloured = [run for run in runs if run.family in counting and not run.spoiler]
        if len(coloured) > _MOST_TEXTS:
            return _unclear("several", [self._names.mentioned(text)], read_flags(text))
        withdrawals = withdrawal.withdrawals(text)
        return self._coloured(text, coloured, withdrawals) or self._uncoloured(text, runs, withdrawals)

    def _match(self, text: str) -> Match:
        if text not in self._matches:
            self._matches[text] = self._names.match(text)
        return self._matches[text]

    def _coloured(self, text: str, runs: list[_Run], withdrawals: list[tuple[int, int]]) -> Reading | None:
        named: list[tuple[_Run, Match]] = []
        nameless: list[tuple[_Run, Match]] = []
        for run in runs:
            own = text[run.start : run.end]
            rest = without_flags(withdrawal.without_verbs(own) if withdrawals else own)
            match = self._match(rest)
            # The word that sets the name's case may stand outside the colour: «против [red]Александра».
            before = text[max(0, run.start - 12) : run.start].lower().split()[-1:]
            if match and before and before[0] in GOVERNING and (governed := self._match(f"{before[0]} {rest}")).named:
                match = governed
            if match.named:
                named.append((run, match))
            elif rest == own or not _only(rest, FILLER | AGREEMENT | {"без"}):
                nameless.append((run, match))
        if not named and (not nameless or (not self._colour_required and nameless[0][0].family == "other")):
            return None
        flags = read_flags(text, [(run.start, run.end) for run, _ in named or nameless])
        matches = [match for _, match in named + nameless]
        first = (named or nameless)[0][0]
        colours = {self._colour(run) for run, _ in named or nameless}
        colour = self._colour(first) if len(colours) == 1 else None
        phrase = " ".join(without_flags(text[first.start : first.end]).split())
        if not named:
            return _unclear("nobody", matches or [self._names.mentioned(text)], flags, colour, phrase)
        seat = named[0][1].seat
        if any(match.seat is None for _, match in named):
            return _unclear("several", matches, flags, colour, phrase)
        if any(match.seat != seat for _, match in named) or any(set(m.candidates) - {seat} for _, m in nameless):
            return _unclear("two_names", matches, flags, colour)
        if colour is None:
            return _unclear("two_colours", matches, flags)
        if withdrawals and all(self._withdrawn(text, run, withdrawals) for run, _ in named):
            return _unclear("withdrawn_from", matches, flags, colour)
        return _vote(seat, colour, flags)

    def _colour(self, run: _Run) -> Colour:
        return "blue" if run.family == "blue" and self._colour_required else "red"

    def _withdrawn(self, text: str, run: _Run, withdrawals: list[tuple[int, int]]) -> bool:
        """Whether this name is the one that the vote is taken from."""
        for start, end in withdrawals:
            if start >= run.end:  # «Лиса — снимаю голос»
                if not self._names.mentioned(withdrawal.clause_after(text, end)).named:
                    return True
            elif end >= run.end:  # «Голос с Лисы снят»
                return True
            elif end > run.start:  # both are in one coloured text
                new = withdrawal.NEW_VOTE.search(text, end, run.end)
                if not (new and self._match(without_flags(text[new.start() : run.end])).named):
                    return True
            elif not withdrawal.NEW_VOTE.search(text, end, run.start) or _only(
                text[end : run.start], {"с", "со"}, empty=False
            ):
                return True
        return False

    def _uncoloured(self, text: str, runs: list[_Run], withdrawals: list[tuple[int, int]]) -> Reading:
        flags = read_flags(text)
        if flags.bare:
            return Reading("flag", early=flags.early, final=flags.final)
        for run in [run for run in runs if run.family and (run.spoiler or run.family == "other")][:_MOST_TEXTS]:
            if (match := self._match(without_flags(text[run.start : run.end]))).named:
                hinted = self._colour(run) if run.family != "other" else None
                return _unclear("spoiler" if run.spoiler else "other_colour", [match], flags, hinted)
        rest = text
        for start, end in withdrawals:
            end += len(withdrawal.clause_after(text, end))
            rest = rest[:start] + "." * (end - start) + rest[end:]
        if found := self._vote_like(rest):
            (start, end), match, plain = found[0]
            flags = read_flags(text, [(start, end)])
            hidden = any(run.spoiler and run.start < end and start < run.end for run in runs)
            one = {match.seat for _, match, _ in found} == {match.seat}
            if not self._colour_required and match.seat and one and plain and not hidden:
                return _vote(match.seat, "red", flags)
            return _unclear("no_colour" if self._colour_required else "several", [each for _, each, _ in found], flags)
        remark: Remark = "objection" if flags.objection else "early_talk" if flags.early else ""
        return Reading("withdrawal" if withdrawals else "none", remark=remark)

    def _vote_like(self, text: str) -> list[tuple[tuple[int, int], Match, bool]]:
        """Sentences where a name stands alone or with voting words, and whether each is beyond doubt a vote."""
        found = []
        sentences = list(_SENTENCE.finditer(text))
        for sentence in sentences[:200]:
            words = without_flags(sentence[0])
            each = _WORD.findall(words.lower())
            voting = not VOTING.isdisjoint(each) and _VOTING.search(words.lower())
            if not voting and len(each) > 3 and not all(map(self._names.belongs_in_vote, each)):
                continue
            match = self._names.mentioned(words)
            if not match.named and len(each) <= 4 and (voting or len(sentences) == 1):
                match = self._match(words.strip())
            if match.named and (match.bare or voting):
                negated = "не" in each
                plain = "?" not in words and not negated and self._is_plain(text, sentence, match, bool(voting))
                if not voting and _ADDRESS.search(text, sentence.end(), sentence.end() + 40):
                    continue  # «Банан! Ты где пропал?»
                # «Я не про Банана», «А Банан?»: with no voting word, only a name by itself looks like a vote.
                if voting or not (negated or "?" in words) or len(each) == 1:
                    found.append((sentence.span(), match, plain))
            elif voting and voting[0] == "голосую" and match.candidates:
                found.append((sentence.span(), match, False))
        return found

    def _is_plain(self, text: str, sentence: re.Match[str], match: Match, voting: bool) -> bool:
        """A name on a line of its own, or one that «голосую» governs: not «голосую вместе с Бананом»."""
        if not voting:
            line = text[text.rfind("\n", 0, sentence.start()) + 1 :].partition("\n")[0]
            return self._names.mentioned(without_flags(line)).bare or sentence[0].strip() == line.strip()
        governed = re.search(r"(?i)\bголосую\b([^,;]*)", without_flags(sentence[0]))
        clause = governed[1] if governed else without_flags(sentence[0])
        alongside = not {"с", "со", "так"}.isdisjoint(_WORD.findall(clause.lower()))
        return not alongside and (match.bare or (governed is not None and self._names.mentioned(clause).bare))


def _runs(spans: Sequence[Span]) -> tuple[str, list[_Run]]:
    text, runs = "", list[_Run]()
    for words, colour, spoiler in spans:
        words, kind, start = visible(words), family(colour), len(text)
        if runs and runs[-1][2:] == (kind, spoiler):
            start = runs.pop().start
        elif text[-1:].isalnum():
            text += " "  # a change of colour ends a word
        text += words
        if text[start:].strip():
            runs.append(_Run(start, len(text), kind, spoiler))
    return text, runs


def _only(text: str, allowed: frozenset[str] | set[str], *, empty: bool = True) -> bool:
    words = [fold(word) for word in _WORD.findall(text)]
    return allowed.issuperset(words) and (empty or bool(words))


def _vote(seat: Seat | None, colour: Colour, flags: Flags) -> Reading:
    return Reading("vote", seat, colour, flags.early, flags.final, remark="objection" if flags.objection else "")


def _unclear(
    why: str, matches: Iterable[Match], flags: Flags, colour: Colour | None = None, phrase: str = ""
) -> Reading:
    candidates = tuple(dict.fromkeys(seat for match in matches for seat in match.candidates))
    alias = " ".join(word for word in _WORD.findall(phrase[:200]) if fold(word) not in FILLER)
    remark: Remark = "objection" if flags.objection else ""
    return Reading("unclear", None, colour, flags.early, flags.final, candidates, why, alias, remark=remark)

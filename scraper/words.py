"""The one HTML-to-text step: a post's body to its author's own words, with their colours."""

import re
from collections.abc import Container

from selectolax.lexbor import LexborNode

from scraper.document import MAX_NESTING, TOO_DEEP_TAG
from scraper.styles import attribute_colour, inline_style
from scraper.values import Span

_TEXT, _BLOCK, _DROPPED, _GAP, _BREAK, _TOO_DEEP = range(6)
_KINDS = {
    "-text": _TEXT,
    "br": _BREAK,
    "hr": _BREAK,
    TOO_DEEP_TAG: _TOO_DEEP,
    **dict.fromkeys(("img", "iframe", "video", "audio", "svg", "object", "embed"), _GAP),
    **dict.fromkeys(("s", "del", "strike", "code", "pre", "script", "style", "noscript", "template"), _DROPPED),
    **dict.fromkeys(("button", "select", "textarea", "-comment"), _DROPPED),
    **dict.fromkeys(("p", "div", "li", "tr", "td", "th", "dd", "dt", "blockquote", "center", "details"), _BLOCK),
    **dict.fromkeys(("h1", "h2", "h3", "h4", "h5", "h6", "section", "article", "summary", "ul", "ol"), _BLOCK),
}
# Control and direction characters would let a post steer a terminal or reorder what the host sees.
_CONTROLS = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\u202a-\u202e\u2066-\u2069]")
_BREAK_MARK = "\x00"  # the parser never lets one through, so it can stand for a line break until spaces are folded

Piece = tuple[str, str, bool]


def plain(text: str) -> str:
    """One line, with single ordinary spaces."""
    text = " ".join(text.split())
    return text if text.isprintable() else _CONTROLS.sub("", text)


def own_words(
    body: LexborNode, dropped: Container[int], spoilers: Container[int], litter: re.Pattern[str] | None = None
) -> tuple[tuple[Span, ...], bool]:
    """The spans, and whether nesting went beyond the limit. `dropped` and `spoilers` hold node ids."""
    pieces: list[Piece] = []
    whole = _walk(body, "", False, 0, pieces, dropped, spoilers)
    spans = _joined(pieces)
    if litter and any("[/" in span[0] for span in spans):
        spans = _joined(_without(litter, spans))
    return spans, not whole


def _walk(
    parent: LexborNode,
    colour: str,
    spoiler: bool,
    depth: int,
    pieces: list[Piece],
    dropped: Container[int],
    spoilers: Container[int],
) -> bool:
    if depth > MAX_NESTING:
        return False
    whole = True
    for node in parent.iter(include_text=True):
        kind = _KINDS.get(node.tag or "-comment")
        if kind == _TEXT:
            pieces.append((node.text_content or "", colour, spoiler))
        elif kind == _BREAK or node.mem_id in dropped:
            pieces.append((_BREAK_MARK, colour, spoiler))
        elif kind is None or kind == _BLOCK:
            inner, hidden = colour, spoiler or node.mem_id in spoilers
            if attributes := node.attributes:
                named = attributes.get("color") or attributes.get("data-i-color")
                if named and (found := attribute_colour(named)) is not None:
                    inner = found
                if css := attributes.get("style"):
                    style = inline_style(css)
                    if style.struck:
                        pieces.append((" ", colour, spoiler))
                        continue
                    inner = inner if style.colour is None else style.colour
                    hidden = hidden or style.hidden
            if kind:
                pieces.append((_BREAK_MARK, colour, spoiler))
            whole &= _walk(node, inner, hidden, depth + 1, pieces, dropped, spoilers)
            if kind:
                pieces.append((_BREAK_MARK, colour, spoiler))
        elif kind == _TOO_DEEP:
            whole = False
        elif node.is_element_node:
            pieces.append((" ", colour, spoiler))
    return whole


def _joined(pieces: list[Piece]) -> tuple[Span, ...]:
    """Folds white space as a browser does. A gap joins the text before it, so it never splits one colour in two."""
    spans: list[Span] = []
    run, gap, run_colour, run_spoiler = "", "", "", False
    for text, colour, spoiler in pieces:
        if text == _BREAK_MARK:
            gap = "\n"
            continue
        words = plain(text)
        if text[:1].isspace():
            gap = gap or " "
        if not words:
            continue
        if not run:
            run = words
        elif colour == run_colour and spoiler == run_spoiler:
            run += gap + words
        else:
            spans.append(Span(run + gap, run_colour, run_spoiler))
            run = words
        run_colour, run_spoiler, gap = colour, spoiler, " " if text[-1].isspace() else ""
    if run:
        spans.append(Span(run, run_colour, run_spoiler))
    return tuple(spans)


def _without(litter: re.Pattern[str], spans: tuple[Span, ...]) -> list[Piece]:
    blanked = litter.sub(lambda found: " " * len(found[0]), "".join(span.text for span in spans))
    pieces: list[Piece] = []
    start = 0
    for text, colour, spoiler in spans:
        for line in re.split("(\n)", blanked[start : start + len(text)]):
            pieces.append((_BREAK_MARK if line == "\n" else line, colour, spoiler))
        start += len(text)
    return pieces

"""Keeping people's words as text, and turning BBCode into what another editor takes."""

import html
import re

_TAG = re.compile(r"\[(/?)(b|i|u|s|color|url)(?:=([^\]\s]*))?\]")
_CLOSERS = {"color": "span", "url": "a"}


def as_text(words: str) -> str:
    """No escape tag is common to the engines, but a zero-width space after `[` breaks any tag."""
    return words.replace("[", "[\u200b")


def in_dialect(bbcode: str, dialect: str) -> str:
    if dialect == "html":
        return to_html(bbcode)
    if dialect == "phpbb":  # no strike-through unless an admin added it
        return re.sub(r"\[s\](.*?)\[/s\]", r"(ранее \1)", bbcode)
    return bbcode


def to_html(bbcode: str) -> str:
    """Balanced HTML that holds nothing but these few tags and web links."""
    opened: list[str] = []

    def convert(tag: re.Match[str]) -> str:
        closing, name, value = tag[1], tag[2], tag[3] or ""
        if closing:
            return f"</{_CLOSERS.get(opened.pop(), name)}>" if opened[-1:] == [name] else tag[0]
        if name == "url" and not value.startswith(("http://", "https://")):
            return tag[0]
        if name == "color" and not re.fullmatch(r"#?\w+", value):
            return tag[0]
        opened.append(name)
        link = f'<a href="{value}" rel="noopener noreferrer">'
        return {"url": link, "color": f'<span style="color: {value}">'}.get(name, f"<{name}>")

    body = _TAG.sub(convert, html.escape(bbcode))
    return body.replace("\n", "<br>\n") + "".join(f"</{_CLOSERS.get(name, name)}>" for name in reversed(opened))


def from_html(markup: str) -> str:
    """The BBCode that `to_html` was given."""
    for pattern, tag in (
        (r'<a href="([^"]*)"[^>]*>', r"[url=\1]"),
        (r'<span style="color: (#?\w+)">', r"[color=\1]"),
        (r"<(/?[bius])>", r"[\1]"),
        ("</a>", "[/url]"),
        ("</span>", "[/color]"),
        ("<br>", ""),
    ):
        markup = re.sub(pattern, tag, markup)
    return html.unescape(markup)

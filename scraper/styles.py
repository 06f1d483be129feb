"""What an element's inline style does to its text."""

import re
from functools import lru_cache
from typing import NamedTuple

import tinycss2
from tinycss2 import color3, color4


class Style(NamedTuple):
    colour: str | None = None  # None inherits; an empty string is no colour
    struck: bool = False
    hidden: bool = False


@lru_cache(maxsize=1024)
def css_colour(value: str) -> str | None:
    """`#rrggbb`; empty for transparent; None for what a browser would ignore."""
    if len(value) > 100:
        return None
    try:
        parsed = color3.parse_color(value)
        if parsed is None and (modern := color4.parse_color(value)) and not isinstance(modern, str):
            parsed = tuple(modern.to("srgb"))
        if parsed is None or isinstance(parsed, str):
            return None
        *channels, alpha = parsed
        return "#" + "".join(f"{round(255 * min(1, max(0, part or 0))):02x}" for part in channels) if alpha else ""
    except (NotImplementedError, ValueError, OverflowError):
        return None


def attribute_colour(value: str) -> str | None:
    """`<font color>` also takes hex digits with no `#`."""
    value = value.strip().strip("\"'")
    return css_colour(f"#{value}" if re.fullmatch(r"[0-9a-fA-F]{6}", value) else value)


@lru_cache(maxsize=1024)
def inline_style(style: str) -> Style:
    colour, struck, hidden = None, False, False
    for rule in tinycss2.parse_blocks_contents(style[:4000], skip_comments=True, skip_whitespace=True):
        if rule.type != "declaration":
            continue
        try:
            value = tinycss2.serialize(rule.value).strip().lower()
        except (RecursionError, TypeError):
            continue
        if rule.lower_name == "color" and (found := css_colour(value)) is not None:
            colour = found
        struck |= rule.lower_name.startswith("text-decoration") and "line-through" in value
        hidden |= (rule.lower_name, value) in (("display", "none"), ("visibility", "hidden"))
    return Style(colour, struck, hidden)

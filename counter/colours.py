"""Red and blue as families of hues (R2)."""

import colorsys
from functools import lru_cache
from typing import Literal

Family = Literal["red", "blue", "other", ""]


@lru_cache(maxsize=512)
def family(colour: str) -> Family:
    """Of `#rrggbb`. Black, grey and white, tinted ones too, are no colour."""
    if not colour:
        return ""
    red, green, blue = (int(colour[at : at + 2], 16) / 255 for at in (1, 3, 5))
    hue, saturation, value = colorsys.rgb_to_hsv(red, green, blue)
    if saturation * value < 0.16:
        return ""
    if saturation < 0.35:
        return "other"  # pink, slate: too washed out to be sure of
    degrees = round(hue * 360)
    if degrees >= 340 or degrees <= 20:
        return "red"
    return "blue" if 195 <= degrees <= 260 else "other"

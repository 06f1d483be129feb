"""Posts to readings: colours, Russian names, flags. No I/O."""

from counter.names import Match, NameIndex

__all__ = ["Match", "NameIndex"]

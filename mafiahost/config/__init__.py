"""game.toml: its shape, reading it with helpful errors, and writing it with its comments kept."""

from mafiahost.config.loading import FILE_NAME, load, parse
from mafiahost.config.model import Config

__all__ = ["FILE_NAME", "Config", "load", "parse"]

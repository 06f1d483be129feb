"""Posts, letters and all Russian wording. Nothing here can see the game: it is handed views and words."""

from templates.catalogue import say

__all__ = ["say"]

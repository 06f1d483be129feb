"""The game's one SQLite file: the journal, the archive of posts, saved texts and notices."""

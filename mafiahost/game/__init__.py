"""An open game folder, and what the use cases share: reading the forum, interpreting posts, building views."""

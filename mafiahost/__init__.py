"""The application: the game folder, its use cases, and the three ways to reach them (CLI, watcher, panel)."""

"""The use cases. The CLI, the watcher and the panel all go through these, and none of the three holds a rule."""

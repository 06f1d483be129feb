"""The host's web page: a thin layer over the use cases. Its HTML and its words are in `templates/panel`."""

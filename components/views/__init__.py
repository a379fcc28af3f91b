"""One file a view: each calls `models`, and returns plain figure dicts."""

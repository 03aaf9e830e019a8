"""Work on other threads, late imports, and the end of Qt objects."""

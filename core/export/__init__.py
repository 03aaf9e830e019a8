"""Loader code, other formats, and repair."""

"""Tell what kind of source a path is."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path

from ..errors import StudioError
from .sources.table import SOURCES


def recognise(path: Path) -> str | None:
    for source in SOURCES.values():
        with suppress(OSError, StudioError):
            if source.recognise(path):
                return source.kind
    return None

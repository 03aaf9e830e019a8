"""File names out of text found in records, which can be anything."""

from __future__ import annotations

import re

from ..storage.files import folded

_FORBIDDEN = re.compile(r'[\\/:*?"<>|\x00-\x1f\x7f\ud800-\udfff]')
_DEVICE = re.compile(r"(con|prn|aux|nul|conin\$|conout\$|com[\d¹²³]|lpt[\d¹²³]) *(\.|$)", re.IGNORECASE)
_MAX_BYTES = 180


class Names:
    """Hands out names that every system accepts, that stay in their folder, and that no system takes for another."""

    def __init__(self) -> None:
        self._copies: dict[str, int] = {}

    def claim(self, folder: str, stem: str, suffix: str = "") -> str:
        """A path with forward slashes. `folder` is empty, or was claimed before."""
        stem = _FORBIDDEN.sub("_", stem).encode()[:_MAX_BYTES].decode(errors="ignore").strip(". ") or "_"
        start = f"{folder}{'/' * bool(folder)}{'_' * bool(_DEVICE.match(stem))}{stem}"
        path, wanted = start + suffix, folded(start + suffix)
        while folded(path) in self._copies:
            self._copies[wanted] += 1
            path = f"{start}-{self._copies[wanted]}{suffix}"
        self._copies[folded(path)] = 1
        return path

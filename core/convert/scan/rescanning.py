"""Scan a source again only when that could give another answer."""

from __future__ import annotations

import threading
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from ...formats.source import Inventory
from ...run.jobs import Job
from ..recipe import Recipe
from .scanning import scan_source


class _Asked(Mapping[str, Any]):
    """Options that note which of them are read."""

    def __init__(self, options: Mapping[str, Any]) -> None:
        self._options = options
        self.read: dict[str, Any] = {}

    def __getitem__(self, name: str) -> Any:
        return self.read.setdefault(name, self._options[name])

    def __iter__(self) -> Iterator[str]:
        return iter(self._options)

    def __len__(self) -> int:
        return len(self._options)


class LastScan:
    """In place of `scan_source`. It does not look at the files, so make a new one when they may have changed."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._last: tuple[Recipe, Inventory] | None = None
        """With only the options that were read."""

    def __call__(self, recipe: Recipe, job: Job) -> Inventory:
        while not self._lock.acquire(timeout=0.05):
            job.check()
        try:
            if self._last is None or not _is_within(self._last[0], recipe):
                self._last, asked = None, _Asked(recipe.options)
                inventory = scan_source(replace(recipe, options=asked), job)
                self._last = replace(recipe, options=asked.read), inventory
            return self._last[1]
        finally:
            self._lock.release()


def _is_within(part: Recipe, whole: Recipe) -> bool:
    # The order of folders and shares counts, which comparing mappings would overlook.
    same = all(repr(whole.options.get(name)) == repr(value) for name, value in part.options.items())
    return same and (part.kind, part.source) == (whole.kind, whole.source)

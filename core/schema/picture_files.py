"""The image files that records name by a path."""

from __future__ import annotations

from ..records.dataset import Dataset


def roots_of(dataset: Dataset) -> tuple[str, ...]:
    return (str(dataset.root),)

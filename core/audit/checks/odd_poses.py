"""Poses that are unlike the others, and that one simple change makes usual."""

from __future__ import annotations

import pyarrow as pa

from .subject import Subject

COLUMNS: dict[str, pa.DataType] = {}


def columns_of(subject: Subject) -> dict[str, object]:
    return {}

"""Pictures that are the same but for their size or their compression."""

from __future__ import annotations

import pyarrow as pa

from .subject import Subject

COLUMNS: dict[str, pa.DataType] = {}


def columns_of(subject: Subject) -> dict[str, object]:
    return {}

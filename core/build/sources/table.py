"""Every source. Where two recognise a path the earlier one wins, so plain image folders come last."""

from __future__ import annotations

from ..source import Source
from .images import IMAGES

SOURCES: dict[str, Source] = {
    source.kind: source
    for source in [
        IMAGES,
    ]
}

"""Every source. Where two recognise a path the earlier one wins, so plain image folders come last."""

from __future__ import annotations

from ..source import Source
from .images import IMAGES
from .pairs import PAIRS
from .recordio import RECORDIO
from .surreal import SURREAL
from .videos import VIDEOS

SOURCES: dict[str, Source] = {
    source.kind: source
    for source in [
        RECORDIO,
        PAIRS,
        SURREAL,
        VIDEOS,
        IMAGES,
    ]
}

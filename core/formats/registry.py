"""Every source. Where two recognise a path the earlier one wins, so plain image folders come last."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path

from ..errors import StudioError
from .arrays.read import ARRAYS
from .coco.read import COCO
from .csv.read import CSV
from .images.read import IMAGES
from .masks.read import MASKS_SOURCE
from .pairs import PAIRS
from .recordio.read import RECORDIO
from .source import Source
from .surreal import SURREAL
from .videos import VIDEOS
from .voc import VOC
from .yolo.read import YOLO

SOURCES: dict[str, Source] = {
    source.kind: source
    for source in [
        RECORDIO,
        PAIRS,
        SURREAL,
        COCO,
        VOC,
        YOLO,
        MASKS_SOURCE,
        VIDEOS,
        ARRAYS,
        CSV,
        IMAGES,
    ]
}


def recognise(path: Path) -> str | None:
    for source in SOURCES.values():
        with suppress(OSError, StudioError):
            if source.recognise(path):
                return source.kind
    return None

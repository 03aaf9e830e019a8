"""Every source. Where two recognise a path the earlier one wins, so plain image folders come last."""

from __future__ import annotations

from ..source import Source
from .arrays import ARRAYS
from .coco import COCO
from .csv import CSV
from .images import IMAGES
from .masks import MASKS_SOURCE
from .pairs import PAIRS
from .recordio import RECORDIO
from .surreal import SURREAL
from .videos import VIDEOS
from .voc import VOC
from .yolo import YOLO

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

"""Every format, as a source, a sink or both.

Where two recognise a path the earlier one wins, so plain image folders come last.
"""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path
from typing import Any

from ..errors import StudioError
from .arrays.read import ARRAYS
from .captions.read import CAPTIONS
from .coco.read import COCO
from .coco.write import CocoSink
from .common.export import FileSink
from .csv.read import CSV
from .csv.write import CsvSink, JsonLinesSink
from .drawn.cvat import CVAT
from .drawn.labelme import LABELME
from .hub.parquet import ParquetSink
from .hub.webdataset import WebDatasetSink
from .images.read import IMAGES
from .images.write import ImagesSink
from .masks.read import MASKS_SOURCE
from .pairs import PAIRS
from .poses.deeplabcut import DEEPLABCUT
from .poses.lsp import LSP
from .poses.mpii import MPII
from .recordio.read import RECORDIO
from .recordio.write import RecordIOSink
from .source import Source
from .surreal import SURREAL
from .typed.read import JSON_LINES, PARQUET
from .videos.read import VIDEOS
from .voc import VOC
from .yolo.read import YOLO

_FORMATS: list[tuple[Source | None, type[FileSink[Any]] | None]] = [
    (None, WebDatasetSink),
    (RECORDIO, RecordIOSink),
    (PAIRS, None),
    (SURREAL, None),
    (DEEPLABCUT, None),
    (MPII, None),
    (LSP, None),
    (LABELME, None),
    (CVAT, None),
    (CAPTIONS, None),
    (COCO, CocoSink),
    (VOC, None),
    (VIDEOS, None),
    (YOLO, None),
    (MASKS_SOURCE, None),
    (ARRAYS, None),
    (PARQUET, ParquetSink),
    (JSON_LINES, JsonLinesSink),
    (CSV, CsvSink),
    (IMAGES, ImagesSink),
]
SOURCES = {source.kind: source for source, _ in _FORMATS if source}
SINKS = {sink.kind: sink for _, sink in reversed(_FORMATS) if sink}
"""Every one but TFRecord's, which takes payloads as they are."""


def recognise(path: Path) -> str | None:
    for source in SOURCES.values():
        with suppress(OSError, StudioError):
            if source.recognise(path):
                return source.kind
    return None

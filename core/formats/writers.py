"""Every format but TFRecord, which is written as shards."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from .coco.write import write_coco
from .common.output import Output
from .csv.write import write_csv, write_jsonl
from .images.write import write_images
from .recordio.write import write_recordio


@dataclass(frozen=True)
class Format:
    write: Callable[[Output], None]
    passes: int = 1
    """How often it goes through the records."""


FORMATS = {
    "images": Format(write_images),
    "jsonl": Format(write_jsonl, passes=2),
    "csv": Format(write_csv, passes=2),
    "coco": Format(write_coco),
    "recordio": Format(write_recordio),
}

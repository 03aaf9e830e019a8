"""What a format writes with: the records, a folder to put files in, and a list for what it cannot hold."""

from __future__ import annotations

import io
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path, PurePath

import numpy as np

from ...errors import MediaError
from ...media.images import encode_image, pixels_of
from ...output.names import Names
from ...output.plan import UNSUITED, Loss
from ...output.receipts import REJECTED_NAME
from ...records.compressed.streams import Streams
from ...records.example import Example, parse
from ...records.record_set import FILE, NUMBER, NUMBER_IN_FILE, Places
from ...run.jobs import Job
from ...sample import Array, Picture, Sample
from ...schema.decode.record import to_sample
from ...schema.schema import Schema

_SUFFIXES = {"jpeg": ".jpg", "jpeg2000": ".jp2"}
_SPELLINGS = {"jpeg": (".jpeg", ".jpe", ".jfif"), "tiff": (".tif",)}
_FILE_TYPE = re.compile(r"\.[A-Za-z][A-Za-z0-9]{1,3}$")


@dataclass(frozen=True)
class Entry:
    number: int
    file: Path
    number_in_file: int
    example: Example


class Output:
    def __init__(self, folder: Path, splits: Mapping[str, Places], has_splits: bool, schema: Schema, job: Job) -> None:
        self.folder, self.splits, self.schema = folder, splits, schema
        self.names = Names()
        self.names.claim("", REJECTED_NAME)
        self.files: list[str] = []
        self.lost: list[Loss] = []
        self.changes: Counter[str] = Counter()
        self._has_splits, self._job, self._streams = has_splits, job, Streams()

    def entries(self, split: str) -> Iterator[Entry]:
        places = self.splits[split]
        for row, payload in places.payloads(self._streams):
            yield Entry(row[NUMBER], places.files[row[FILE]].path, row[NUMBER_IN_FILE], parse(payload))
            self._job.advance()

    def each_picture_record(self, split: str, write: Callable[[Entry, Sample], None]) -> None:
        """A record without a picture, or for which `write` raises MediaError, is listed and left out."""
        for entry in self.entries(split):
            sample = to_sample(entry.example, self.schema.specs_for(entry.example))
            problems = "; ".join(f"{each.key}: {each.cause}" for each in sample.problems)
            try:
                if not sample.images:
                    raise MediaError(problems or "it holds no image")
                write(entry, sample)
            except MediaError as error:
                self.lose(entry, error.cause)
                continue
            if problems:
                self.lose(entry, problems, kept=True)

    def lose(self, entry: Entry, reason: str, kept: bool = False) -> None:
        self.lost.append(Loss(str(entry.file), entry.number_in_file, UNSUITED, reason, kept))

    def split_folder(self, split: str) -> str:
        return self.names.claim("", split or "unsplit") if self._has_splits else ""

    def new_file(self, folder: str, stem: str, suffix: str) -> Path:
        self.files.append(self.names.claim(folder, stem, suffix))
        path = self.folder / self.files[-1]
        path.parent.mkdir(parents=True, exist_ok=True)
        return path

    def image_file(self, picture: Picture, name: str = "") -> tuple[bytes, str]:
        """Its bytes and its suffix, as in `name` if that fits. A stored file is left as it is; pixels become a PNG."""
        if picture.encoded is not None:
            usual, own = image_suffix(picture.format), PurePath(name).suffix
            return picture.encoded, own if own.lower() in (usual, *_SPELLINGS.get(picture.format, ())) else usual
        pixels = pixels_of(picture)
        if picture.channels not in (1, 3, 4) or pixels.dtype.kind == "c":
            self.changes["arrays that no image file can hold were saved as .npy"] += 1
            stream = io.BytesIO()
            np.save(stream, pixels)
            return stream.getvalue(), ".npy"
        return encode_image(pixels if pixels.dtype in (np.uint8, np.uint16) else self._narrowed(pixels), "png"), ".png"

    def _narrowed(self, pixels: Array) -> Array:
        values = pixels.astype(np.float64)
        if not np.isfinite(values).all():
            raise MediaError("its pixels hold NaN or infinity")
        low, high = values.min(), values.max()
        whole = pixels.dtype.kind in "iu" or (high > 1 and np.all(values == np.floor(values)))
        if whole and low >= 0 and high < 1 << 16:
            return values.astype(np.uint8 if high < 256 else np.uint16)
        usual = [(0, 1), (-0.5, 0.5), (-1, 1), (0, 255), (low, high if high > low else low + 1)]
        low, high = next((bottom, top) for bottom, top in usual if bottom <= low and high <= top)
        self.changes[f"images of {pixels.dtype} were scaled to 8 bits"] += 1
        narrow: Array = np.round((values - low) * (255 / (high - low))).astype(np.uint8)
        return narrow


def image_suffix(format: str) -> str:
    return _SUFFIXES.get(format, f".{format}")


def picture_stem(entry: Entry, sample: Sample, picture: Picture) -> str:
    """The record's own file name, or else its number; and what tells this picture from its others."""
    stem = _FILE_TYPE.sub("", re.split(r"[\\/]", sample.name)[-1])[:60] or f"{entry.number:06d}"
    key = f"-{picture.key}" if any(each.key != picture.key for each in sample.images) else ""
    return stem + key + ("" if picture.frame is None else f"-{picture.frame:04d}")

"""What the formats other than TFRecord write with. Workers make a row of each record, and one writer files the rows."""

from __future__ import annotations

import pickle
import re
from abc import abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import ClassVar, Generic, TypeVar

from ...errors import MediaError
from ...media.arrays import to_npy
from ...media.images import encode_image, pixels_of
from ...output.names import Names
from ...output.plan import UNSUITED, Item, Output, Reject, ShardPlan, Tally
from ...output.sink import Piece, Sink
from ...records.dataset import Dataset
from ...records.example import parse
from ...records.manifest import REJECTED_NAME
from ...records.record_file import Record
from ...records.record_set import RecordSet
from ...run.jobs import Job
from ...sample import Box, Picture, Pose, Sample, objects_without_picture
from ...schema.decode.record import to_sample
from ...schema.schema import Schema
from ...schema.spec import Role
from .levels import Levels

_SUFFIXES = {"jpeg": ".jpg", "jpeg2000": ".jp2"}
_SPELLINGS = {"jpeg": (".jpeg", ".jpe", ".jfif"), "tiff": (".tif",)}
_FILE_TYPE = re.compile(r"\.[A-Za-z][A-Za-z0-9]{1,3}$")

Row = TypeVar("Row")


@dataclass(frozen=True)
class Exporting:
    records: RecordSet
    schema: Schema
    dataset: Dataset
    """Of which `records` are some or all."""

    @property
    def splits(self) -> list[str]:
        return list(dict.fromkeys(file.split for file in self.records.files.values()))


class FileSink(Sink, Generic[Row]):
    """A shard is a whole split here, in as many files as the format wants."""

    in_order = True
    kind: ClassVar[str]
    """Its name in `export --to`."""
    title: ClassVar[str]
    note: ClassVar[str]
    pooled: ClassVar[tuple[Role, ...]] = ()
    """The roles whose classes it writes in one numbering, whatever their keys."""
    encode: Callable[[Entry], Row]
    """It runs in workers, so it must be picklable. It raises MediaError to leave a record out."""

    def __init__(self, exporting: Exporting, job: Job) -> None:
        self.names = Names()
        self.names.claim("", REJECTED_NAME)
        self.files: list[str] = []
        self.tallies: Counter[str] = Counter()
        self._has_splits = len(exporting.dataset.splits) > 1

    @abstractmethod
    def write_split(self, split: str, rows: Iterator[Row]) -> None: ...

    def open(self, folder: Path) -> None:
        self.folder = folder

    def write(self, shard: ShardPlan, pieces: Iterable[Piece], job: Job) -> Mapping[str, Path]:
        def rows() -> Iterator[Row]:
            for piece in pieces:
                for payload in piece.payloads():
                    job.check()
                    yield pickle.loads(payload)

        self.write_split(shard.split, rows())
        return {}

    def close(self) -> tuple[Sequence[str], Mapping[str, int]]:
        return self.files, self.tallies

    def split_folder(self, split: str) -> str:
        return self.names.claim("", split or "unsplit") if self._has_splits else ""

    def new_file(self, folder: str, stem: str, suffix: str) -> Path:
        self.files.append(self.names.claim(folder, stem, suffix))
        path = self.folder / self.files[-1]
        path.parent.mkdir(parents=True, exist_ok=True)
        return path


def rows_of(encode: Callable[[Entry], object], schema: Schema, items: Sequence[Item]) -> Iterator[tuple[Item, Output]]:
    """The Producer for a FileSink, whose items hold RecordSets."""
    for item, record in ((each, record) for each in items for record in each.data.records()):
        entry = Entry(record, schema.of_file(record.id.path))
        try:
            yield item, pickle.dumps(encode(entry))
        except MediaError as error:
            yield item, Reject.of_record(record.id.path, record.id.number, UNSUITED, error.cause)
        else:
            yield from ((item, note) for note in entry.notes)


class Entry:
    """A record on its way out, and what had to be done to it."""

    def __init__(self, record: Record, schema: Schema) -> None:
        self.number, self.example = record.number, parse(record.payload)
        self.notes: list[Reject | Tally] = []
        self._id, self.schema = record.id, schema

    def count(self, change: str) -> None:
        self.notes.append(Tally(change))

    def lose_part(self, reason: str) -> None:
        self.notes.append(Reject.of_record(self._id.path, self._id.number, UNSUITED, reason, kept=True))

    def picture_sample(self) -> Sample:
        """Raises MediaError unless it has a picture."""
        sample = to_sample(self.example, self.schema.specs_for(self.example))
        problems = "; ".join(map(": ".join, sample.problems.items()))
        lone = dict.fromkeys(each.origin.key for each in objects_without_picture(sample))
        if not sample.images:
            advice = ", which this format needs for its boxes and joints; CSV and JSON Lines do not" if lone else ""
            raise MediaError(problems or f"it holds no image{advice}")
        for key in lone:
            self.lose_part(f"{key!r} belongs to an image that the record does not have")
        if problems:
            self.lose_part(problems)
        return sample

    def tell_units(self, things: Iterable[Box | Pose]) -> None:
        """For the boxes or joints that are written."""
        for key in sorted({each.origin.key for each in things if each.wrong_units}):
            self.count(f'records hold {key!r} in pixels where fractions belong, and were read as "units": "pixels"')

    def image_file(self, picture: Picture, levels: Levels, name: str = "") -> tuple[bytes, str]:
        """Its bytes and its suffix, as in `name` if that fits. A stored file is left as it is; pixels become a PNG."""
        if picture.encoded is not None:
            usual, own = image_suffix(picture.format), PurePath(name).suffix
            return picture.encoded, own if own.lower() in (usual, *_SPELLINGS.get(picture.format, ())) else usual
        pixels = pixels_of(picture)
        if picture.channels not in (1, 3, 4):
            self.count("arrays that no image file can hold were saved as .npy")
            return to_npy(pixels), ".npy"
        return encode_image(levels.narrowed(pixels, picture.key, self._id.path, self.count), "png"), ".png"


def image_suffix(format: str) -> str:
    return _SUFFIXES.get(format, f".{format}")


def picture_stem(entry: Entry, sample: Sample, picture: Picture) -> str:
    """The record's own file name, or else its number; and what tells this picture from its others."""
    stem = _FILE_TYPE.sub("", re.split(r"[\\/]", sample.name)[-1])[:60] or f"{entry.number:06d}"
    key = f"-{picture.key}" if any(each.key != picture.key for each in sample.images) else ""
    return stem + key + ("" if picture.frame is None else f"-{picture.frame:04d}")

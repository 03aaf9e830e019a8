"""What the health check can find, and a list of findings that stays small with millions in it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from os import PathLike
from typing import TYPE_CHECKING

import numpy as np

from ..errors import StudioError
from ..records.dataset import Dataset, short_name
from ..sample import Array
from ..storage.files import counted
from .suspicion import Suspicion

if TYPE_CHECKING:
    from ..pose.usual import UsualPoses


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"


class Code(StrEnum):
    """The gravest first."""

    TRUNCATED = "truncated"
    BAD_CHECKSUM = "bad-checksum"
    NOT_TFRECORD = "not-tfrecord"
    UNPARSABLE = "unparsable"
    BAD_IMAGE = "bad-image"
    SIZE_MISMATCH = "size-mismatch"
    BAD_BOX = "bad-box"
    JOINTS_IN_PIXELS = "joints-in-pixels"
    LENGTH_MISMATCH = "length-mismatch"
    MASK_MISMATCH = "mask-mismatch"
    NON_FINITE = "non-finite"
    EMPTY_FILE = "empty-file"
    MISSING_SHARD = "missing-shard"
    BAD_MANIFEST = "bad-manifest"
    EMPTY_RECORDS = "empty-records"
    NO_OBJECTS = "no-objects"
    MIXED_SCHEMA = "mixed-schema"
    ODD_LENGTH = "odd-length"
    BLANK_IMAGE = "blank-image"
    SPARSE_IDS = "sparse-ids"
    FORMAT_MISMATCH = "format-mismatch"
    EXIF_ROTATION = "exif-rotation"
    ODD_COLOUR_MODE = "odd-colour-mode"
    BAD_KEYPOINT = "bad-keypoint"
    ODD_POSE = "odd-pose"
    BAD_PROJECTION = "bad-projection"
    LABEL_CONFLICT = "label-conflict"
    DUPLICATE = "duplicate"
    NEAR_DUPLICATE = "near-duplicate"
    SPLIT_LEAK = "split-leak"
    UNSHUFFLED = "unshuffled"

    @property
    def severity(self) -> Severity:
        return Severity.ERROR if CODES.index(self) < CODES.index(Code.EMPTY_FILE) else Severity.WARNING

    @property
    def heading(self) -> str:
        return _WORDS[self][0]

    @property
    def fix(self) -> str:
        return _WORDS[self][1]


CODES = tuple(Code)
# These are about whole files, or about records that cannot be read and so have no row in the table.
WITHOUT_ROWS = (
    Code.TRUNCATED,
    Code.BAD_CHECKSUM,
    Code.NOT_TFRECORD,
    Code.EMPTY_FILE,
    Code.MISSING_SHARD,
    Code.BAD_MANIFEST,
    Code.EMPTY_RECORDS,
    Code.NO_OBJECTS,
    Code.SPARSE_IDS,
    Code.UNSHUFFLED,
)
_WORDS = {
    Code.TRUNCATED: (
        "File cut short",
        "Copy the file again, or close the writer before the script ends. Repair saves the records before the cut.",
    ),
    Code.BAD_CHECKSUM: (
        "Damaged record",
        "TensorFlow stops here with a DataLossError. Copy the file again, or let Repair save all the other records.",
    ),
    Code.NOT_TFRECORD: (
        "Not a TFRecord file",
        "Fetch the real file, or keep this one out of the pattern that you read.",
    ),
    Code.UNPARSABLE: (
        "TensorFlow cannot parse it",
        "Read the record with tf.train.Example.FromString and serialise it again, or let Repair leave it out.",
    ),
    Code.BAD_IMAGE: (
        "Image cannot be decoded",
        "Replace the source image and write the record again, or let Repair leave these records out.",
    ),
    Code.SIZE_MISMATCH: (
        "Stated size is wrong",
        "Take height and width from the stored image itself, after any resizing, and check that they are not swapped.",
    ),
    Code.BAD_BOX: (
        "Impossible box",
        "Such boxes often end in a NaN loss. Check the order of the corners, and that x is divided by the width and y "
        "by the height.",
    ),
    Code.JOINTS_IN_PIXELS: (
        "Joints in pixels",
        "A trainer takes them for fractions, far outside the image. Divide x by the width and y by the height.",
    ),
    Code.LENGTH_MISMATCH: (
        "Lists differ in length",
        "Write one value for each object into every list, and leave a skipped object out of all of them.",
    ),
    Code.MASK_MISMATCH: (
        "Mask does not fit",
        "Resize masks with their image (nearest neighbour), and write one instance mask for each box.",
    ),
    Code.NON_FINITE: (
        "NaN or infinity",
        "Look for a division by zero or a missing value in the source. Fill it in, or leave these records out.",
    ),
    Code.EMPTY_FILE: ("Empty file", "The writer was given nothing, or was never closed. Write it again or delete it."),
    Code.MISSING_SHARD: ("Shards are missing", "Copy the missing files, or finish the build that writes them."),
    Code.BAD_MANIFEST: (
        "Manifest cannot be trusted",
        "Copy manifest.json again together with its shards, or build the dataset again.",
    ),
    Code.EMPTY_RECORDS: (
        "Records hold nothing",
        "Check that the writer fills its features, and that it serialises the Example that holds them.",
    ),
    Code.NO_OBJECTS: (
        "No objects",
        "A detector learns nothing from these. Check that the annotations were found and matched to their images.",
    ),
    Code.ODD_LENGTH: (
        "A list of unusual length",
        "A FixedLenFeature fails on these records. Pad or cut the list to the usual length, or use a VarLenFeature.",
    ),
    Code.BLANK_IMAGE: (
        "Blank image",
        "Look for a failed read or camera, or for floats from 0 to 1 that were stored as bytes without scaling.",
    ),
    Code.SPARSE_IDS: (
        "Mask ids look like grey levels",
        "Trainers take a pixel's value for its class. Number the classes 0, 1, 2 and so on, and keep 255 to ignore.",
    ),
    Code.MIXED_SCHEMA: (
        "Features differ between records",
        "Write the same keys and types into every record, or parse with a default_value or a VarLenFeature.",
    ),
    Code.FORMAT_MISMATCH: (
        "Stated format is wrong",
        "Take the format from the file's contents, not from its name, or convert the image.",
    ),
    Code.EXIF_ROTATION: (
        "Rotated by EXIF",
        "Viewers and labelling tools turn this image and TensorFlow does not. Turn the pixels before writing them.",
    ),
    Code.ODD_COLOUR_MODE: ("Unusual colour mode", "Convert these images to match the rest, or decode with channels=3."),
    Code.BAD_KEYPOINT: (
        "Visible joint outside the image",
        "Move and scale joints with the crop, and mark those that fall outside it as not visible.",
    ),
    Code.ODD_POSE: (
        "Odd pose",
        "Look at each in the window, where one key makes the suggested fix. The command edit --fix odd-pose makes "
        "those that are sure.",
    ),
    Code.BAD_PROJECTION: (
        "3D joints do not fit",
        "Store 3D joints in the order of the 2D ones, and in the camera's frame: x right, y down and z forward.",
    ),
    Code.LABEL_CONFLICT: (
        "Labels disagree",
        "Give each class one spelling and one number. In a detection set, start the numbers at 1.",
    ),
    Code.DUPLICATE: ("Repeated image", "Keep one record for each image, with all of its objects in it."),
    Code.NEAR_DUPLICATE: ("Nearly the same image", "Keep the best copy of each image, and drop the others."),
    Code.SPLIT_LEAK: (
        "Same image in two splits",
        "Scores on these images are too good. Remove repeats first, then split by image and not by object.",
    ),
    Code.UNSHUFFLED: (
        "Sorted by class",
        "A shuffle buffer smaller than the dataset will give batches of one class. Export a shuffled copy.",
    ),
}


def unknown_code(code: str) -> StudioError:
    return StudioError(f"there is no finding called {code!r}", advice=f"The codes are {', '.join(CODES)}.")


@dataclass(frozen=True, slots=True)
class Finding:
    code: Code
    message: str
    number: int | None = None
    """The record's number in the dataset, or None for a whole file."""
    key: str = ""
    """The guilty feature."""
    file: str | PathLike[str] = ""
    """Only for a whole file. `place_of` gives any finding's."""
    doubtful: bool = False
    """It rests on a guess at the feature's meaning. If many records have it, the guess is what is wrong."""
    twin: int | None = None
    """The record that this one repeats. The message ends with its `name_in_file`."""
    suspicion: Suspicion | None = None
    """Every `odd-pose` has one."""

    @property
    def text(self) -> str:
        """The message, with the feature named."""
        name = repr(self.key)
        if not self.key or name in self.message:
            return self.message
        return f"{self.key if self.key.isprintable() else name}: {self.message}"


def name_in_file(dataset: Dataset, number: int) -> str:
    shard, local = dataset.locate(number)
    return f"record {local:,}" + (f" of {short_name(shard.file.path, dataset)}" if len(dataset.shards) > 1 else "")


def place_of(finding: Finding, dataset: Dataset | None) -> tuple[str, int | None]:
    """The file, and the record's number in it."""
    if finding.number is None or dataset is None:
        return str(finding.file), None
    path, number, _ = dataset.id_of(finding.number)
    return str(path), number


class Findings:
    """In the order of the codes, and then of the records. It never changes."""

    def __init__(self, findings: Iterable[Finding] = ()) -> None:
        texts: dict[tuple[str, str, str, Suspicion | None], int] = {}
        ranks = {code: rank for rank, code in enumerate(CODES)}
        rows = np.fromiter(
            (
                (
                    ranks[each.code],
                    -1 if each.number is None else each.number,
                    texts.setdefault((each.message, each.key, str(each.file), each.suspicion), len(texts)),
                    -1 if each.twin is None else each.twin,
                )
                for each in findings
            ),
            np.dtype((np.int64, 4)),
        )
        self._texts = list(texts)
        self.ranks, self.numbers, self._text_numbers, self._twins = rows[np.lexsort((rows[:, 1], rows[:, 0]))].T.copy()
        """Each one's place in CODES, and its record or else -1."""
        self._sort_by_record()

    def _sort_by_record(self) -> None:
        self._by_record = np.argsort(self.numbers, kind="stable")
        self._ascending = self.numbers[self._by_record]

    def __len__(self) -> int:
        return len(self.ranks)

    def __getitem__(self, index: int) -> Finding:
        message, key, file, suspicion = self._texts[self._text_numbers[index]]
        number, twin = (int(each[index]) if each[index] >= 0 else None for each in (self.numbers, self._twins))
        return Finding(CODES[self.ranks[index]], message, number, key, file, twin=twin, suspicion=suspicion)

    def __iter__(self) -> Iterator[Finding]:
        return map(self.__getitem__, range(len(self)))

    def of(self, number: int) -> list[Finding]:
        """The gravest first."""
        start, stop = self._ascending.searchsorted((number, number + 1))
        return [self[index] for index in self._by_record[start:stop].tolist()]

    @cached_property
    def suspicions(self) -> dict[int, Suspicion]:
        """By position."""
        places = self.groups().get(Code.ODD_POSE, range(0))
        found = zip(places, self._text_numbers[places.start : places.stop].tolist(), strict=True)
        return {place: suspicion for place, text in found if (suspicion := self._texts[text][3])}

    def without(self, positions: Sequence[int] | Array) -> Findings:
        made = Findings()
        columns = self.ranks, self.numbers, self._text_numbers, self._twins
        made.ranks, made.numbers, made._text_numbers, made._twins = (np.delete(each, positions) for each in columns)
        made._texts = self._texts
        made._sort_by_record()
        return made

    def repeating(self, number: int) -> Sequence[int]:
        """The positions of the findings that have this record for their twin."""
        positions: list[int] = np.flatnonzero(self._twins == number).tolist()
        return positions

    def about_files(self) -> list[Finding]:
        return [self[index] for index in np.flatnonzero(self.numbers < 0).tolist()]

    def groups(self) -> dict[Code, range]:
        """The positions of the findings of each code that there is."""
        bounds: Sequence[int] = self.ranks.searchsorted(np.arange(len(CODES) + 1)).tolist()
        return {code: span for rank, code in enumerate(CODES) if (span := range(bounds[rank], bounds[rank + 1]))}

    def count(self, severity: Severity) -> int:
        return sum(len(span) for code, span in self.groups().items() if code.severity is severity)


@dataclass(frozen=True, eq=False)
class PoseScores:
    records: Array
    unusual: Array
    """For each of those records, how unusual its most unusual pose is. Those with an `odd-pose` score highest."""
    models: Mapping[str, UsualPoses]
    """What was learnt. A later check can be given it, so that one edit does not change the verdict on other poses."""


@dataclass(frozen=True)
class Health:
    records: int
    """How many can be read."""
    findings: Findings
    notes: tuple[str, ...] = ()
    """What the check could not judge."""
    complete: bool = True
    poses: PoseScores | None = None


def summary(health: Health) -> str:
    found = " and ".join(counted(health.findings.count(severity), severity) for severity in Severity)
    return f"Found {found} in {counted(health.records, 'readable record')}."


def listing(findings: Findings, dataset: Dataset | None, limit: int) -> Iterator[str]:
    """Lines of plain text, with the first few findings of each code."""
    for code, span in findings.groups().items():
        yield f"{code.severity} {code}: {code.heading} ({len(span):,})"
        for finding in (findings[index] for index in span[:limit]):
            file, record = place_of(finding, dataset)
            yield f"  {file}{'' if record is None else f', record {record}'}: {finding.text}"
        if len(span) > limit:
            yield f"  and {len(span) - limit:,} more"
        yield f"  Fix: {code.fix}\n"

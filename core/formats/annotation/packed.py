"""Annotations that wait in a temporary file. A million of them would take over a gigabyte as Python's objects."""

from __future__ import annotations

import marshal
from array import array
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from ...media.outlines import Outline, Runs
from ...storage.blob_file import BlobFile
from .objects import Thing

_SCALE = 100
_WHOLE_TYPES = {b"H": np.uint16, b"i": np.int32}


class PackedList(Sequence[Any]):
    """Of what `marshal` takes. Each reading gives a copy, so a change to a member has to be assigned."""

    def __init__(self) -> None:
        self._blobs, self._numbers = BlobFile(), array("Q")

    def __len__(self) -> int:
        return len(self._numbers)

    def __iter__(self) -> Iterator[Any]:
        return map(marshal.loads, map(self._blobs.__getitem__, self._numbers))

    def __getitem__(self, place: Any) -> Any:
        return marshal.loads(self._blobs[self._numbers[place]])

    def __setitem__(self, place: int, member: Any) -> None:
        self._numbers[place] = self._blobs.add(marshal.dumps(member))

    def append(self, member: Any) -> None:
        self._numbers.append(self._blobs.add(marshal.dumps(member)))


class PackedThings(Sequence[Thing]):
    """One image's. Joints and outlines come back as arrays, and an outline may be put in with its numbers packed."""

    __slots__ = ("_blobs", "_count", "_number")

    def __init__(self, things: Iterable[Thing], blobs: BlobFile) -> None:
        rows = list(map(_row_of, things))
        self._blobs: BlobFile | list[bytes] = blobs
        self._count, self._number = len(rows), blobs.add(marshal.dumps(rows))

    def __getstate__(self) -> tuple[list[bytes], int, int]:
        """It takes its bytes with it to a worker."""
        return [self._blobs[self._number]], self._count, 0

    def __setstate__(self, state: tuple[list[bytes], int, int]) -> None:
        self._blobs, self._count, self._number = state

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[Thing]:
        return self._read(whole=True)

    def __getitem__(self, place: Any) -> Any:
        return list(self)[place]

    def _read(self, whole: bool) -> Iterator[Thing]:
        for *plain, joints, outline, has_own_box, joints_3d, is_runs in marshal.loads(self._blobs[self._number]):
            outline = Runs(*outline) if is_runs else outline
            outline = unpacked_outline(outline) if whole else outline
            joints, joints_3d = joints and array("d", joints), joints_3d and array("d", joints_3d)
            yield tuple.__new__(Thing, (*plain, joints, outline, has_own_box, joints_3d))


def _row_of(thing: Any) -> tuple[Any, ...]:
    *plain, joints, outline, has_own_box, joints_3d = thing
    if is_runs := isinstance(outline, Runs):
        parts = outline.width, outline.height, _packed(outline.counts)
    else:
        parts = tuple(map(_packed, outline))
    return *plain, joints and array("d", joints), parts, has_own_box, joints_3d and array("d", joints_3d), is_runs


def _packed(numbers: Any) -> Any:
    return numbers if isinstance(numbers, bytes | str) else pack_numbers(numbers)


def skimmed(things: Iterable[Thing]) -> Iterable[Thing]:
    """Several times as fast as `things`. An outline only tells that there is one, until it is packed again."""
    return things._read(whole=False) if isinstance(things, PackedThings) else things


def kept_like(things: Sequence[Thing], changed: Iterable[Thing], blobs: BlobFile) -> Sequence[Thing]:
    """`changed` is made from `skimmed(things)`, and is packed if those were."""
    return PackedThings(changed, blobs) if isinstance(things, PackedThings) else list(changed)


def pack_numbers(numbers: Iterable[float]) -> bytes:
    """Without loss. Coordinates mostly have two decimals, and then take two or four bytes each instead of eight."""
    values = np.frombuffer(array("d", numbers))
    exact = values.tobytes()
    with np.errstate(all="ignore"):
        scaled = np.rint(values * _SCALE)
        for code, kind in _WHOLE_TYPES.items():
            if ((whole := scaled.astype(kind)) / _SCALE).tobytes() == exact:
                return whole.tobytes() + code
    return exact + b"d"


def _unpacked(data: Any) -> array[float]:
    if kind := _WHOLE_TYPES.get(data[-1:]):
        return array("d", (np.frombuffer(data[:-1], kind) / _SCALE).tobytes())
    return array("d", data[:-1])


def unpacked_outline(outline: Outline) -> Outline:
    """Of one whose polygons or run lengths are as `pack_numbers` gives them."""
    if isinstance(outline, Runs):
        return outline if isinstance(outline.counts, str) else outline._replace(counts=_unpacked(outline.counts))
    return tuple(map(_unpacked, outline))

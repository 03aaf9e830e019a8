"""The Example and SequenceExample codec."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import lru_cache
from typing import Any

import numpy as np
from google.protobuf.message import DecodeError
from numpy.typing import ArrayLike

from ..sample import Array, per_record
from . import wire
from .messages import SequenceExampleMessage


class Kind(StrEnum):
    BYTES = "bytes"
    FLOAT = "float"
    INT64 = "int64"
    NONE = "none"


class RecordKind(StrEnum):
    EXAMPLE = "example"
    SEQUENCE_EXAMPLE = "sequence_example"
    OTHER = "other"

    @classmethod
    def of_most(cls, counts: Counter[RecordKind]) -> RecordKind:
        """A dataset's kind. A SequenceExample with no lists is an Example on the wire, so one that has them decides."""
        if counts[cls.OTHER] * 2 > counts.total():
            return cls.OTHER
        return cls.SEQUENCE_EXAMPLE if counts[cls.SEQUENCE_EXAMPLE] else cls.EXAMPLE


_TAGS = {Kind.BYTES: wire.FIRST, Kind.FLOAT: wire.SECOND, Kind.INT64: wire.THIRD}
_NO_NUMBERS = np.empty(0, np.float32)


@per_record
class Feature:
    """A list of one kind: byte strings in `blobs`, or float32 or int64 values in `numbers`."""

    kind: Kind
    blobs: Sequence[bytes] = ()
    numbers: Array = field(default_factory=lambda: _NO_NUMBERS)

    def __len__(self) -> int:
        return len(self.blobs) if self.kind is Kind.BYTES else len(self.numbers)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Feature)
            and self.kind is other.kind
            and list(self.blobs) == list(other.blobs)
            and self.numbers.tobytes() == other.numbers.tobytes()
        )


MISSING = Feature(Kind.NONE)


def bytes_feature(values: bytes | str | Iterable[bytes | str]) -> Feature:
    """Text is stored as UTF-8. A file name that is not valid text keeps its original bytes."""
    if type(values) is bytes:
        return Feature(Kind.BYTES, [values], _NO_NUMBERS)
    items = [values] if isinstance(values, bytes | str) else values
    return Feature(Kind.BYTES, [v.encode("utf-8", "surrogateescape") if isinstance(v, str) else v for v in items])


def float_feature(values: ArrayLike) -> Feature:
    return Feature(Kind.FLOAT, (), np.asarray(values, np.float32).ravel())


def int_feature(values: ArrayLike) -> Feature:
    if type(one := values[0] if isinstance(values, list) and len(values) == 1 else values) is int:
        return _one_integer(one)
    return Feature(Kind.INT64, (), np.asarray(values, np.int64).ravel())


@lru_cache(1 << 14)
def _one_integer(value: int) -> Feature:
    feature = int_feature((value,))
    feature.numbers.flags.writeable = False
    return feature


@dataclass(frozen=True)
class Example:
    """A parsed record. One of kind OTHER has no features."""

    features: Mapping[str, Feature] = field(default_factory=dict)
    lists: Mapping[str, Sequence[Feature]] = field(default_factory=dict)
    """A SequenceExample's feature lists: one Feature a step."""
    kind: RecordKind = RecordKind.EXAMPLE

    def steps(self, key: str) -> Sequence[Feature]:
        """A feature list's steps, or a plain feature as the only step."""
        return (self.features[key],) if key in self.features else self.lists.get(key, ())

    def kinds(self) -> dict[str, Kind]:
        """The kind of every key, feature lists included."""
        found = {
            key: next((step.kind for step in steps if step.kind is not Kind.NONE), Kind.NONE)
            for key, steps in self.lists.items()
        }
        return found | {key: feature.kind for key, feature in self.features.items()}


_OTHER = Example(kind=RecordKind.OTHER)


def parse(payload: bytes) -> Example:
    """Read any payload. Many foreign messages parse as an Example without error, so the structure decides."""
    try:
        message = SequenceExampleMessage.FromString(payload)
        entries, list_entries = message.context.feature, message.feature_lists.feature_list
        features = {entry.key.decode(): _read(entry.value) for entry in entries}
        lists = {entry.key.decode(): [_read(step) for step in entry.value.feature] for entry in list_entries}
    except (DecodeError, UnicodeDecodeError):
        return _OTHER
    kind = RecordKind.SEQUENCE_EXAMPLE if message.HasField("feature_lists") else RecordKind.EXAMPLE
    example = Example(features, lists, kind)
    # Where an Example has a key, a message that nests one level deeper has tags and lengths, and no value follows.
    if not all(entry.HasField("value") or entry.key.decode().isprintable() for entry in (*entries, *list_entries)):
        return _OTHER
    if any(kind is not Kind.NONE for kind in example.kinds().values()):
        return example
    # No value vouches for it, so it must hold nothing else either.
    size = message.ByteSize()
    message.DiscardUnknownFields()
    has_values = any(entry.HasField("value") for entry in (*entries, *list_entries))
    return example if message.ByteSize() == size and (has_values or not (features or lists)) else _OTHER


def _read(message: Any) -> Feature:
    match message.WhichOneof("kind"):
        case "bytes_list":
            return Feature(Kind.BYTES, message.bytes_list.value[:])
        case "float_list":
            return Feature(Kind.FLOAT, (), np.array(message.float_list.value, np.float32))
        case "int64_list":
            return Feature(Kind.INT64, (), np.array(message.int64_list.value, np.int64))
    return MISSING


def serialize(
    features: Mapping[str, Feature],
    lists: Mapping[str, Sequence[Feature]] | None = None,
    order: Callable[[Iterable[str]], Iterable[str]] = sorted,
) -> bytes:
    """An Example or, with `lists`, a SequenceExample. With sorted keys, equal input gives equal bytes."""
    pieces, size = [wire.FIRST, b""], 0
    for key in order(features):
        feature = features[key]
        runs = feature.blobs or _runs(feature)
        if len(runs) == 1:
            head, run = wire.entry_head(key, _TAGS[feature.kind], len(runs[0])), runs[0]
        else:
            head, run = wire.entry(key, _message(feature)), b""
        pieces += head, run
        size += len(head) + len(run)
    pieces[1] = wire.varint(size)
    if lists is not None:
        steps = {key: b"".join(wire.sized(wire.FIRST, _message(step)) for step in lists[key]) for key in order(lists)}
        pieces.append(wire.sized(wire.SECOND, b"".join(wire.entry(key, value) for key, value in steps.items())))
    return b"".join(pieces)


def _runs(feature: Feature) -> Sequence[bytes]:
    """Each byte string, or all the numbers packed into one."""
    numbers = feature.numbers
    if not len(numbers):
        return feature.blobs
    return (wire.varints(numbers) if feature.kind is Kind.INT64 else numbers.astype("<f4", copy=False).tobytes(),)


def _message(feature: Feature) -> bytes:
    if feature.kind is Kind.NONE:
        return b""
    return wire.sized(_TAGS[feature.kind], b"".join(wire.sized(wire.FIRST, run) for run in _runs(feature)))

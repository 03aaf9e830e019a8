"""Where TensorFlow's own parser of Examples parts from protobuf, which accepts more and merges what is repeated."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from . import wire
from .example import MISSING, Example, Feature, Kind, parse

_FIRST, _SECOND, _THIRD = wire.FIRST[0], wire.SECOND[0], wire.THIRD[0]
_KINDS = {_FIRST: Kind.BYTES, _SECOND: Kind.FLOAT, _THIRD: Kind.INT64}
_VARINT = re.compile(rb"[\x80-\xff]{0,9}[\0-\x7f]")
_UNPACKED = {
    Kind.FLOAT: re.compile(rb"(?:\x0d.{4})*+", re.DOTALL),
    Kind.INT64: re.compile(rb"(?:\x08%s)*+" % _VARINT.pattern),
}
_FIXED_SIZES = {1: 8, 5: 4}
_RAISES = "TensorFlow's parser raises: "


class Refusal(NamedTuple):
    cause: str
    key: str = ""
    """Empty when the parser fails whichever keys it is asked for."""


class _Raised(Exception):
    def __init__(self, cause: str, key: str = "") -> None:
        self.refusal = Refusal(_RAISES + cause, key)


def refusal_of(payload: bytes, example: Example) -> Refusal | None:
    """Why TensorFlow does not read `example`, which `parse` gave, from these bytes."""
    stored: dict[int, dict[str, bytes]] = {_FIRST: {}, _SECOND: {}}
    try:
        for tag, group in _fields(payload):
            if tag == _FIRST or (tag == _SECOND and example.lists):
                for key, value in _entries(group, in_order=bool(example.lists)):
                    if tag == _FIRST and value and value[0] not in _KINDS:
                        raise _Raised("an unknown field comes before the list of values", key)
                    stored[tag][key] = value
        for key, feature in example.features.items():
            if refusal := _compared(key, stored[_FIRST].get(key, b""), feature):
                return refusal
        for key, steps in example.lists.items():
            fields = list(_fields(stored[_SECOND].get(key, b"")))
            if len(fields) != len(steps):
                raise _Raised("the feature list holds something besides its steps", key)
            if len(kinds := {step.kind for step in steps} - {Kind.NONE}) > 1:
                raise _Raised(f"the steps differ in type: {' and '.join(sorted(kinds))}", key)
            for (_, value), step in zip(fields, steps, strict=True):
                if not _is_plain(value):
                    return Refusal("a step is stored in pieces, so TensorFlow raises or takes them for steps", key)
                if refusal := _compared(key, value, step):
                    return refusal
    except _Raised as raised:
        return raised.refusal
    return None


def _fields(message: bytes) -> Iterator[tuple[int, bytes]]:
    """Each tag with its content. TensorFlow compares single bytes, so a longer tag is given as 0."""
    at = 0
    while at < len(message):
        first, (tag, at) = message[at], _varint(message, at)
        start = at
        if tag & 7 == 2:
            size, start = _varint(message, at)
            at = start + size
        elif tag & 7 == 0:
            at = _varint(message, at)[1]
        elif tag & 7 in _FIXED_SIZES:
            at += _FIXED_SIZES[tag & 7]
        else:
            raise _Raised("the bytes are not an Example")
        if at > len(message):
            raise _Raised("a field is cut short")
        yield (first if first == tag else 0), message[start:at]


def _varint(message: bytes, at: int) -> tuple[int, int]:
    if not (found := _VARINT.match(message, at)):
        raise _Raised("a field is cut short")
    return sum((byte & 0x7F) << 7 * place for place, byte in enumerate(found[0])), found.end()


def _entries(group: bytes, in_order: bool) -> Iterator[tuple[str, bytes]]:
    """Only the parser of SequenceExamples insists on the order of key and value."""
    for tag, entry in _fields(group):
        if tag != _FIRST:
            raise _Raised("there is an unknown field among the features")
        fields = list(_fields(entry))
        halves = dict(fields)
        key = halves.get(_FIRST, b"").decode(errors="replace")
        if _FIRST not in halves:
            raise _Raised("a feature has no key")
        if _SECOND not in halves:
            raise _Raised(f"the key {key!r} has no value, not even an empty one")
        if len(fields) > 2:
            raise _Raised(f"the entry of {key!r} holds more than a key and a value")
        if in_order and fields[0][0] != _FIRST:
            raise _Raised(f"the value of {key!r} comes before its key")
        yield key, halves[_SECOND]


def _is_plain(value: bytes) -> bool:
    """Whether a Feature holds one list and no more, with its numbers in one run."""
    lists = list(_fields(value))
    return not lists or (len(lists) == 1 and _part_read(*lists[0], "") == lists[0][1])


def _part_read(tag: int, content: bytes, key: str) -> bytes:
    """Of a list's content."""
    kind = _KINDS.get(tag)
    if kind is Kind.BYTES and all(each == _FIRST for each, _ in _fields(content)):
        return content
    if kind in _UNPACKED and content[:1] == wire.FIRST:
        size, start = _varint(content, 1)
        return content[: start + size]
    if kind in _UNPACKED and _UNPACKED[kind].fullmatch(content):
        return content
    raise _Raised("the list holds an unknown field, or both single and packed numbers", key)


def _compared(key: str, value: bytes, ours: Feature) -> Refusal | None:
    if not value:
        return None
    tag, content = next(_fields(value))
    if _KINDS[tag] is not ours.kind:
        raise _Raised(f"the feature holds a list of {_KINDS[tag]} and then one of {ours.kind}", key)
    if (read := wire.sized(bytes([tag]), _part_read(tag, content, key))) == value:
        return None
    theirs = parse(wire.sized(wire.FIRST, wire.entry(key, read))).features.get(key, MISSING)
    if theirs == ours:
        return None
    counts = f"{len(theirs):,} of {len(ours):,} values"
    return Refusal(f"the list is stored in pieces, and TensorFlow reads only the first: {counts}", key)

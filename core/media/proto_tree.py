"""Protobuf messages without their schema, read one level at a time."""

from __future__ import annotations

import re
import struct
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from ..storage.files import format_bytes
from .images import image_format
from .text import as_text

MAX_DEPTH = 64
VARINT, FIXED64, SIZED, FIXED32 = 0, 1, 2, 5
_FIELDS_AT_ONCE = 2000
_MAX_FIELD_NUMBER = (1 << 29) - 1
_SUMMARY_CHARACTERS = 200
_TEXT_BYTES = 1 << 16
_SEARCHED_FIELDS = 20_000
_IMAGE_START = re.compile(rb"\xff\xd8\xff|\x89PNG\r\n|GIF8[79]a|WEBPVP8")


class NodeKind(StrEnum):
    INTEGER = "integer"
    FIXED32 = "fixed32"
    FIXED64 = "fixed64"
    MESSAGE = "message"
    TEXT = "text"
    IMAGE = "image"
    BYTES = "bytes"
    MORE = "more"
    """Stands for the rest of a very long message; its children are the next fields."""


def read_varint(view: memoryview, position: int) -> tuple[int, int]:
    """The value and the position after it. Raises ValueError where there is none."""
    value = 0
    for index, byte in enumerate(view[position : position + 10]):
        value |= (byte & 0x7F) << 7 * index
        if byte < 0x80:
            return value & 0xFFFF_FFFF_FFFF_FFFF, position + index + 1
    raise ValueError("not a varint")


def read_fields(view: memoryview) -> Iterator[tuple[int, int, memoryview, int]]:
    """Each field's number, wire type, content and end. Raises ValueError where the bytes are no message."""
    position = 0
    while position < len(view):
        tag, start = read_varint(view, position)
        number, wire = tag >> 3, tag & 7
        if wire == VARINT:
            position = read_varint(view, start)[1]
        elif wire == SIZED:
            size, start = read_varint(view, start)
            position = start + size
        elif wire in (FIXED32, FIXED64):
            position = start + (4 if wire == FIXED32 else 8)
        else:
            raise ValueError("not a wire type")
        if not 0 < number <= _MAX_FIELD_NUMBER or position > len(view):
            raise ValueError("not a field")
        yield number, wire, view[start:position], position


@dataclass(frozen=True, eq=False)
class Node:
    """One field. Nothing is copied or looked into until it is asked for."""

    number: int
    """0 for a node of kind MORE."""
    wire: int
    view: memoryview
    depth: int

    @property
    def data(self) -> bytes:
        return bytes(self.view)

    @property
    def size(self) -> int:
        return len(self.view)

    @cached_property
    def kind(self) -> NodeKind:
        if not self.number:
            return NodeKind.MORE if self._level else NodeKind.BYTES
        if self.wire != SIZED:
            return {VARINT: NodeKind.INTEGER, FIXED32: NodeKind.FIXED32, FIXED64: NodeKind.FIXED64}[self.wire]
        if image_format(bytes(self.view[:32])):
            return NodeKind.IMAGE
        # Words often parse as fields by chance. A message that passes for text starts with a line feed or is tiny.
        suspect = bytes(self.view[:1]) == b"\n" or (self.size <= 4 and min(self.view, default=32) < 32)
        if self._text is not None and not (suspect and self._level):
            return NodeKind.TEXT
        return NodeKind.MESSAGE if self._level else NodeKind.BYTES

    @cached_property
    def summary(self) -> str:
        size = format_bytes(self.size)
        match self.kind:
            case NodeKind.INTEGER:
                value = read_varint(self.view, 0)[0]
                return str(value - (1 << 64) if value >> 63 else value)
            case NodeKind.FIXED32:
                return _number(struct.unpack("<f", self.view)[0], self.view, 7)
            case NodeKind.FIXED64:
                return _number(struct.unpack("<d", self.view)[0], self.view, 15)
            case NodeKind.TEXT:
                line = " ".join((self._text or "")[:_SUMMARY_CHARACTERS].splitlines())
                return f'"{line}{"…" * (len(self._text or "") > _SUMMARY_CHARACTERS)}"'
            case NodeKind.IMAGE:
                return f"{(image_format(bytes(self.view[:32])) or '').upper()}, {size}"
            case NodeKind.MESSAGE:
                count = sum(bool(node.number) for node in self._level)
                return f"{count}{'+' * (count < len(self._level))} field{'s' * (count != 1)}, {size}"
            case NodeKind.MORE:
                return f"{size} more"
        limit = f" (not opened: past the limit of {MAX_DEPTH} levels)" * (self.depth >= MAX_DEPTH)
        return f"{size}: {self.view[:12].hex(' ')}{' …' * (self.size > 12)}{limit}"

    def children(self) -> tuple[Node, ...]:
        return self._level if self.kind in (NodeKind.MESSAGE, NodeKind.MORE) else ()

    @cached_property
    def _level(self) -> tuple[Node, ...]:
        depth = self.depth + bool(self.number)
        return _parse_level(self.view, depth) if depth <= MAX_DEPTH else ()

    @cached_property
    def _text(self) -> str | None:
        head = bytes(self.view[:_TEXT_BYTES])
        return as_text(head if self.size <= _TEXT_BYTES else head.rstrip(bytes(range(0x80, 0x100))))


def _number(value: float, view: memoryview, digits: int) -> str:
    """The wire does not say whether it is a float; an integer read as one is absurdly small or large."""
    if value == 0 or 1e-20 < abs(value) < 1e20:
        return f"{value:.{digits}g}"
    return f"{int.from_bytes(view, 'little', signed=True)} (as a float, {value:.3g})"


def _parse_level(view: memoryview, depth: int) -> tuple[Node, ...]:
    nodes = []
    try:
        for number, wire, content, end in read_fields(view):
            nodes.append(Node(number, wire, content, depth))
            if len(nodes) == _FIELDS_AT_ONCE and end < len(view):
                return (*nodes, Node(0, SIZED, view[end:], depth))
    except ValueError:
        return ()
    return tuple(nodes)


def parse_tree(data: bytes) -> tuple[Node, ...] | None:
    """The top level of a message, or None when the bytes are not one."""
    return _parse_level(memoryview(data), 1) or (None if data else ())


def embedded_images(data: bytes) -> Iterator[tuple[str, bytes]]:
    """Image files anywhere in a message, in stored order, each with its path of field numbers, such as "5.1.4.4"."""
    pending = [("", node) for node in reversed(parse_tree(data) or ())] if _IMAGE_START.search(data) else []
    for _ in range(_SEARCHED_FIELDS):
        if not pending:
            return
        prefix, node = pending.pop()
        if node.wire != SIZED or not _IMAGE_START.search(node.view):
            continue
        if node.kind is NodeKind.IMAGE:
            yield f"{prefix}{node.number}", node.data
        below = f"{prefix}{node.number}." if node.number else prefix
        pending += [(below, child) for child in reversed(node.children())]

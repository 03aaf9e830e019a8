"""Features as short or complete text, for tables, the clipboard and JSON."""

from __future__ import annotations

import base64
from collections.abc import Sequence

from ..errors import MediaError
from ..media.images import image_format, read_header
from ..media.proto_tree import parse_tree
from ..media.text import as_text
from ..records.example import Feature, Kind, bytes_feature
from ..storage.files import format_bytes
from .schema import Content

_BRIEF_VALUES = 24
_BRIEF_CHARACTERS = 300
_LONG_BYTES = 1 << 20


def describe_bytes(blob: bytes) -> str:
    """Text as it is, and anything else by kind and size."""
    if name := image_format(blob):
        try:
            header = read_header(blob)
        except MediaError:
            return f"damaged {name.upper()}, {format_bytes(len(blob))}"
        return f"{name.upper()} {header.width} × {header.height}, {format_bytes(len(blob))}"
    text = as_text(blob) if len(blob) < _LONG_BYTES else None
    if text is None:
        return f"{len(blob):,} bytes: {blob[:12].hex(' ')}{' …' * (len(blob) > 12)}"
    return text[:_BRIEF_CHARACTERS] or '""'


def outline(payload: bytes, limit: int) -> list[str]:
    """The first fields of a record that is not an Example."""
    nodes = parse_tree(payload) or ()
    return [f"{node.number}: {' '.join(node.summary.split())}" for node in nodes[:limit]] or [describe_bytes(payload)]


def brief(steps: Sequence[Feature]) -> str:
    """One line, at a cost that does not grow with the feature."""
    pieces: list[str] = []
    for step in steps[:_BRIEF_VALUES]:
        if step.kind is Kind.BYTES:
            values = [describe_bytes(blob) for blob in step.blobs[:_BRIEF_VALUES]]
        else:
            values = [str(number) for number in step.numbers[:_BRIEF_VALUES]]
        text = ", ".join(values + ["…"] * (len(step) > _BRIEF_VALUES))
        pieces.append(f"[{text}]" if len(steps) > 1 else text)
        if sum(map(len, pieces)) > _BRIEF_CHARACTERS:
            break
    line = " ".join(" ".join(pieces).split())
    return line[:_BRIEF_CHARACTERS] + " …" * (len(line) > _BRIEF_CHARACTERS or len(pieces) < len(steps))


def joined_texts(content: Content) -> dict[str, tuple[str, ...]]:
    """Those that are made of token ids or word pieces."""
    texts = content.sample.texts
    return {s.key: texts[s.key] for s in content.specs if (s.vocabulary_file or s.pieces) and texts.get(s.key)}


def briefs(content: Content, limit: int) -> dict[str, str]:
    """A line for each of the first features, with token ids and word pieces as the text that they make."""
    example = content.example
    words = {key: [bytes_feature(texts[: _BRIEF_VALUES + 1])] for key, texts in joined_texts(content).items()}
    return {key: brief(words.get(key) or example.steps(key)) for key in sorted(example.kinds())[:limit]}


def complete(steps: Sequence[Feature]) -> str:
    """Every value: a step or a byte string a line, and base64 for bytes that are not text."""
    lines: list[str] = []
    for step in steps:
        if step.kind is Kind.BYTES:
            lines += [_base64(blob) if (text := as_text(blob)) is None else text for blob in step.blobs]
        else:
            lines.append(", ".join(step.numbers.astype(str).tolist()))
    return "\n".join(lines)


def json_values(feature: Feature) -> list[object]:
    """Numbers and text as themselves; other bytes as {"base64": ...}."""
    if feature.kind is Kind.BYTES:
        return [{"base64": _base64(blob)} if (text := as_text(blob)) is None else text for blob in feature.blobs]
    return list(feature.numbers.tolist())


def _base64(blob: bytes) -> str:
    return base64.b64encode(blob).decode()

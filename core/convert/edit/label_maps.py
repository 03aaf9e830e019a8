"""A label map with other classes, and all else that it says about each, such as its keypoints, kept."""

from __future__ import annotations

import re
from collections.abc import Mapping
from contextlib import suppress

from google.protobuf.text_format import ParseError

from ...errors import StudioError
from ...output.companions import LABEL_MAP_NAME, label_map, quoted
from ...schema.class_names import label_map_names, read_class_file
from ...schema.schema import Schema
from ...storage.address import path_of
from ...storage.text import read_text

_STRING = r""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"""
_INSIDE = rf"""(?:{_STRING}|[^{{}}"'])*+"""
_ITEM = re.compile(rf"\bitem\s*:?\s*\{{{_INSIDE}(?:\{{{_INSIDE}\}}{_INSIDE})*\}}\s*")


def label_maps_for(stored: Schema, edited: Schema) -> dict[str, bytes]:
    """By name, each label map beside the records that names their classes, as it must be after the edits."""
    found, after = {}, [each.class_names for each in edited.specs if each.class_names]
    paths = [path_of(each.class_file) for each in stored.specs if each.class_file.lower().endswith(".pbtxt")]
    for path in [each.place / LABEL_MAP_NAME for each in stored.members] + paths:
        with suppress(StudioError):
            names = read_class_file(path).names
            if classes := max(after, key=lambda each: len(each.items() & names.items()), default=None):
                found[path.name] = path.read_bytes() if classes == names else _with_classes(read_text(path), classes)
    return found


def _with_classes(text: str, classes: Mapping[int, str]) -> bytes:
    def item(match: re.Match[str]) -> str:
        ((number, name),) = label_map_names(match[0]).items()
        if classes.get(number) in (None, name):
            return match[0] if number in classes else ""
        field = "display_name" if "display_name" in match[0] else "name"
        return re.sub(rf"\b({field}\s*:\s*)(?:{_STRING})", lambda old: old[1] + quoted(classes[number]), match[0])

    with suppress(ValueError, ParseError):
        kept = _ITEM.sub(item, text).rstrip() + "\n"
        new = {number: name for number, name in classes.items() if number not in label_map_names(kept)}
        if label_map_names(made := kept + label_map(new).decode()) == classes:
            return made.encode(errors="replace")
    # It is laid out in some way of its own.
    return label_map(classes)

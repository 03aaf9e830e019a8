"""The files that go with a dataset's shards: their names, and the text of those that name its classes."""

from __future__ import annotations

import re
from collections.abc import Mapping

RECIPE_NAME = "recipe.toml"
CLASS_NAMES = "labels.txt"
LABEL_MAP_NAME = "label_map.pbtxt"
_SPECIAL = re.compile(r'["\\\x00-\x1f]')
_ESCAPE = "\\{:03o}"


def class_names_text(classes: Mapping[int, str]) -> bytes:
    lines = (f"{number}:{' '.join(name.splitlines())}\n" for number, name in classes.items())
    return "".join(lines).encode(errors="replace")


def quoted(text: str) -> str:
    """As a label map holds it."""
    return f'"{_SPECIAL.sub(lambda match: _ESCAPE.format(ord(match[0])), text)}"'


def label_map(classes: Mapping[int, str], keypoints: Mapping[int, Mapping[int, str]] | None = None) -> bytes:
    """`keypoints` has, by class, the labels that are listed under it, by slot."""

    def item(number: int) -> str:
        labels = (keypoints or {}).get(number, {}).items()
        points = "".join(f"  keypoints {{\n    id: {slot}\n    label: {quoted(text)}\n  }}\n" for slot, text in labels)
        return f"item {{\n  id: {number}\n  name: {quoted(classes[number])}\n{points}}}\n"

    return "".join(map(item, classes)).encode(errors="replace")

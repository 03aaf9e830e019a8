"""The class names in the data.yaml of Ultralytics and Roboflow."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any

YAML_NAME = re.compile(r"\.ya?ml$", re.IGNORECASE)
_USUAL_STEMS = ("data", "dataset")


def is_config(path: Path) -> bool:
    """Whether it describes a YOLO dataset."""
    with path.open("rb") as file:
        text = file.read(1 << 16).replace(b"\0", b"").replace(b"\r", b"\n")
    names, counts, splits = (
        re.search(rb"(?m)^\W*(%s)\W*[:=]" % keys, text) for keys in (b"names", b"nc|kpt_shape", b"train|val|test")
    )
    # A model's file has counts too, and a run's has splits.
    return sum(map(bool, (names, counts, splits))) > 1 or bool((names or counts) and path.stem.lower() in _USUAL_STEMS)


def yaml_fields(text: str) -> dict[str, Any]:
    """Every value stays text: a class called no or 010 must not become false or 8. Raises ValueError."""
    import yaml

    try:
        fields = yaml.load(text, yaml.BaseLoader)
    except yaml.YAMLError as error:
        raise ValueError(" ".join(str(error).split())) from None
    if not isinstance(fields, dict):
        raise ValueError("it has no fields such as names")
    return fields


def names_in(fields: dict[str, Any]) -> dict[int, str]:
    """By number, whether they are listed or numbered. Raises ValueError."""
    names = fields.get("names") or []
    pairs = list(names.items() if isinstance(names, dict) else enumerate(names))
    if isinstance(names, str) or not all(isinstance(name, str) for _, name in pairs):
        raise ValueError("names must be a list of names, or a name for each number")
    return {int(number): name.strip() for number, name in pairs}

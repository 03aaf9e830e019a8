"""What a YOLO tree says about itself: data.yaml, or Darknet's .data, .names and lists of images."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ...errors import StudioError
from ...schema.class_yaml import names_in, yaml_fields
from ...storage.text import read_text

CONFIG_NAME = re.compile(r"\.(ya?ml|data)$", re.IGNORECASE)
NAMES_NAME = re.compile(r"\.(names|labels)$|^_?(classes|class_?names|names|labels)\.txt$", re.IGNORECASE)
# These are keys of the format, not names that people choose: Darknet's `eval`, for one, names a metric.
_SPLIT_KEYS = ("train", "val", "valid", "validation", "test")
_MOST_JOINTS = 10_000
_MOST_CLASSES = 100_000


@dataclass
class Project:
    file: Path | None = None
    root: str = ""
    """The `path` of a data.yaml."""
    names: dict[int, str] = field(default_factory=dict)
    class_count: int = 0
    names_file: str = ""
    places: list[tuple[str, str]] = field(default_factory=list)
    """Each split with a folder or a list of its images, as written."""
    joint_shape: tuple[int, int] | None = None
    joint_names: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """By a class's number or name, as written."""

    def joints_of(self, number: int, name: str, warnings: list[str]) -> tuple[str, ...]:
        """The names of a class's keypoints, if it has usable ones. Where the file has one list, that serves all."""
        lists, count = set(self.joint_names.values()), self.joint_shape[0] if self.joint_shape else 0
        names = lists.pop() if len(lists) == 1 else self.joint_names.get(str(number), self.joint_names.get(name, ()))
        if len(names) == len(set(names)) == count:
            return names
        if self.joint_names:
            warnings.append(f"kpt_names does not give the class {name} {count} different names, so it goes without.")
        return ()


def read_project(path: Path) -> Project:
    text = read_text(path)
    try:
        if path.suffix.lower() == ".data":
            fields: Any = dict(re.findall(r"(?m)^\s*(\w+)\s*=\s*(.*?)\s*$", text))
        else:
            fields = yaml_fields(text)
        project = Project(path, str(fields.get("path", "")))
        names = fields.get("names") or ()
        if isinstance(names, str):
            project.names_file = names
        else:
            project.names = names_in(fields)
        if re.fullmatch("[0-9]+", count := str(fields.get("nc"))) and int(count) <= _MOST_CLASSES:
            project.class_count = int(count)
        for split in _SPLIT_KEYS:
            places = fields.get(split) or []
            project.places += [(split, each.strip()) for each in ([places] if isinstance(places, str) else places)]
        if shape := fields.get("kpt_shape"):
            joints, numbers = map(int, shape)
            if numbers not in (2, 3) or not 0 < joints <= _MOST_JOINTS:
                raise ValueError("kpt_shape must be the number of keypoints, then 2 or 3")
            project.joint_shape = joints, numbers
        lists = fields.get("kpt_names") or {}
        if isinstance(lists, list):
            lists = dict(enumerate(lists if isinstance(lists[0], list) else [lists]))
        project.joint_names = {str(key): tuple(map(str.strip, each)) for key, each in lists.items()}
    except (ValueError, TypeError, AttributeError, RecursionError) as error:
        raise StudioError(f"does not describe a YOLO dataset: {' '.join(str(error).split())}", path) from None
    return project


def located(written: str, folders: Iterable[Path]) -> Path | None:
    """Paths are written for the machine that trained, so ever shorter ends of one are tried under each folder."""
    parts = [part for part in re.split(r"[\\/]", written) if part not in ("", ".", "..") and ":" not in part]
    starts = list(folders)
    tails = (start.joinpath(*parts[skip:]) for skip in range(len(parts)) for start in starts)
    return next((path for path in tails if path.exists()), None)

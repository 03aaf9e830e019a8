"""What a YOLO tree says about itself: data.yaml, or Darknet's .data, .names and lists of images."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from ...errors import StudioError
from ...pose.skeletons import skeleton_with_joints, usual_skeleton
from ...sample import Skeleton
from ...storage.text import read_text

CONFIG_NAME = re.compile(r"\.(ya?ml|data)$", re.IGNORECASE)
NAMES_NAME = re.compile(r"\.(names|labels)$|^_?(classes|class_?names|names|labels)\.txt$", re.IGNORECASE)
# These are keys of the format, not names that people choose: Darknet's `eval`, for one, names a metric.
_SPLIT_KEYS = ("train", "val", "valid", "validation", "test")
_MOST_JOINTS = 10_000


@dataclass
class Project:
    file: Path | None = None
    root: str = ""
    """The `path` of a data.yaml."""
    names: dict[int, str] = field(default_factory=dict)
    names_file: str = ""
    places: list[tuple[str, str]] = field(default_factory=list)
    """Each split with a folder or a list of its images, as written."""
    joint_shape: tuple[int, int] | None = None
    joint_names: Sequence[str] = ()

    def skeleton(self) -> Skeleton | None:
        if self.joint_shape is None:
            return None
        count = self.joint_shape[0]
        return skeleton_with_joints(self.joint_names) if len(set(self.joint_names)) == count else usual_skeleton(count)


def is_config(path: Path) -> bool:
    with open(path, "rb") as file:
        text = file.read(1 << 16).replace(b"\0", b"").replace(b"\r", b"\n")
    has_names, has_more = (re.search(rb"(?m)^\W*(%s)\W*[:=]" % keys, text) for keys in (b"names", b"train|val|test|nc"))
    return bool(has_names and (has_more or path.stem.lower() in ("data", "dataset")))


def read_project(path: Path) -> Project:
    text = read_text(path)
    try:
        if path.suffix.lower() == ".data":
            fields: Any = dict(re.findall(r"(?m)^\s*(\w+)\s*=\s*(.*?)\s*$", text))
        else:
            # Every value stays text: a class called no or 010 must not become false or 8.
            fields = yaml.load(text, yaml.BaseLoader)
        project = Project(path, str(fields.get("path", "")))
        names = fields.get("names", ())
        if isinstance(names, str):
            project.names_file = names
        else:
            pairs = names.items() if isinstance(names, dict) else enumerate(names)
            project.names = {int(number): name.strip() for number, name in pairs}
        for split in _SPLIT_KEYS:
            places = fields.get(split) or []
            project.places += [(split, each.strip()) for each in ([places] if isinstance(places, str) else places)]
        if shape := fields.get("kpt_shape"):
            count, numbers = map(int, shape)
            if numbers not in (2, 3) or not 0 < count <= _MOST_JOINTS:
                raise ValueError("kpt_shape must be the number of keypoints, then 2 or 3")
            project.joint_shape = count, numbers
        joints = fields.get("kpt_names") or ()
        project.joint_names = [
            each.strip() for each in (next(iter(joints.values())) if isinstance(joints, dict) else joints)
        ]
    except (yaml.YAMLError, ValueError, TypeError, AttributeError, RecursionError) as error:
        raise StudioError(f"does not describe a YOLO dataset: {' '.join(str(error).split())}", path) from None
    return project


def located(written: str, folders: Iterable[Path]) -> Path | None:
    """Paths are written for the machine that trained, so ever shorter ends of one are tried under each folder."""
    parts = [part for part in re.split(r"[\\/]", written) if part not in ("", ".", "..") and ":" not in part]
    starts = list(folders)
    tails = (start.joinpath(*parts[skip:]) for skip in range(len(parts)) for start in starts)
    return next((path for path in tails if path.exists()), None)

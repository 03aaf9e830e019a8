"""The files that a build reads, summed up for a person."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from ...formats.source import Inventory
from ...media.video import is_video_name
from ...storage.walk import is_image_name


@dataclass(frozen=True)
class FileGroup:
    what: str
    """It is "images", "videos", a suffix such as ".json", or empty for files that have none."""
    count: int
    example: str


def files_used(inventory: Inventory, source: Path = Path()) -> list[FileGroup]:
    """Pictures come first. An example is named within `source`, or else by its folder and its own name."""
    folder = source.parent if source.is_file() else source
    seen, firsts, counts = set[str](), dict[str, str](), Counter[str]()
    # One call that took a million names would hold the interpreter's lock, and the window, for half a second.
    for name in inventory.stamp.names_within(folder):
        if name not in seen:
            seen.add(name)
            end = "" if "/" in (end := name[name.rfind(".") :]) else end
            firsts.setdefault(end, name)
            counts[end] += 1
    groups: dict[str, FileGroup] = {}
    for end, count in counts.items():
        first = PurePosixPath(firsts[end])
        what = (
            "images" if is_image_name(first.name) else "videos" if is_video_name(first.name) else first.suffix.lower()
        )
        example = "/".join(first.parts[-2:]) if Path(first).is_absolute() else str(first)
        group = groups.get(what, FileGroup(what, 0, example))
        groups[what] = replace(group, count=group.count + count)
    return sorted(groups.values(), key=lambda group: (group.what not in ("images", "videos"), -group.count))

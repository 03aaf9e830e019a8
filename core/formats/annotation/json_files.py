"""Telling JSON files of annotations apart, and reading them."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterable, Iterator, Set
from itertools import islice
from pathlib import Path
from typing import Any

from ...errors import StudioError
from ...storage.files import first_few
from ...storage.text import read_text
from ...storage.walk import spot

JSON_NAME = re.compile(r"\.json$", re.IGNORECASE)
MALFORMED = (KeyError, TypeError, ValueError, AttributeError, IndexError, OverflowError)
"""What reading fields raises when they are of another form."""
_EMPTY: tuple[object, ...] = (None, "", [], {})
_MOST_NAMED = 40
_SNIFFED = 1 << 17
_SNIFFED_FILES = 30


def ends_of(path: Path) -> str:
    """The start and the end of a file, which is enough to tell what a huge one is."""
    with open(path, "rb") as file:
        data = file.read(_SNIFFED)
        file.seek(max(file.seek(0, 2) - _SNIFFED, len(data)))
        return (data + file.read()).replace(b"\0", b"").decode(errors="ignore").lstrip("\ufeff \t\r\n")


def is_coco(ends: str) -> bool:
    has_list = re.search(r'"(images|annotations)"\s*:\s*\[', ends)
    return bool(not ends.startswith("[") and has_list and re.search(r'"(file_name|image_id|coco_url)"', ends))


def is_results(ends: str) -> bool:
    return ends.startswith("[") and '"image_id"' in ends


def is_mpii(ends: str) -> bool:
    has_joints = re.search(r'"joints"\s*:', ends) and re.search(r'"image"\s*:', ends)
    return ends.startswith("[") and bool(has_joints or ('"joint_self"' in ends and '"img_paths"' in ends))


def ends_under(path: Path) -> Iterator[str]:
    """Of the first JSON files there."""
    return map(ends_of, islice(spot(path, JSON_NAME), _SNIFFED_FILES))


def read_json(path: Path, each_object: Callable[[dict[str, Any]], Any]) -> Any:
    try:
        return json.loads(read_text(path), object_hook=each_object)
    except RecursionError:
        raise StudioError("is nested far past the limit of 64 levels", path) from None
    except ValueError as error:
        raise StudioError(f"is not valid JSON: {error}", path) from None


def other_fields(fields: Any, used: Set[str]) -> dict[str, Any]:
    """Those that hold something."""
    names = fields.keys() - used if isinstance(fields, dict) else ()
    return {name: fields[name] for name in names if fields[name] not in _EMPTY}


def unused_fields(objects: Iterable[Any], used: Set[str], whose: str) -> list[str]:
    """A warning that names the `other_fields`, if there are any."""
    names = sorted({name for each in objects for name in other_fields(each, used)})
    return [f"These fields of {whose} were not written: {first_few(names, _MOST_NAMED)}."] if names else []


def cause_in_fields(error: Exception) -> str:
    """For one of MALFORMED."""
    return f"{error} is missing" if isinstance(error, KeyError) else str(error)

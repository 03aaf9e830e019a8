"""The poses of which the user has said that they are right.

They are known by their joints' places, so the verdict holds in every copy of the data, and ends when a joint moves.
"""

from __future__ import annotations

import json
from collections.abc import Set
from pathlib import Path

from ..storage.home import data_folder
from .stored import document_in, held, write_document

VERDICTS_VERSION = 1


def _path() -> Path:
    return data_folder() / "right-poses.json"


def right_poses() -> frozenset[int]:
    if not _path().exists():
        return frozenset()
    with document_in(_path(), VERDICTS_VERSION, "verdicts", "To start without them, move it away.") as document:
        return frozenset(int(each, 16) for each in document["poses"])


def store_right_poses(added: Set[int], removed: Set[int]) -> None:
    with held(_path()):
        poses = [f"{each:016x}" for each in sorted((right_poses() | added) - removed)]
        write_document(_path(), json.dumps({"version": VERDICTS_VERSION, "poses": poses}, indent=2).encode())

"""Find out, off the window's thread, what the user has dropped."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from ..core.errors import NotRecordsError
from ..core.run.jobs import Job
from ..core.storage.address import is_remote

if TYPE_CHECKING:
    from ..core.records.dataset import Dataset
    from ..core.schema.schema import Schema


@dataclass(frozen=True)
class Records:
    paths: list[str]
    dataset: Dataset
    schema: Schema


@dataclass(frozen=True)
class Source:
    """Something that the wizard can convert, or a recipe."""

    path: Path


def examine(paths: Sequence[str], job: Job) -> Records | Source:
    # NumPy and OpenCV load here, while the window is already on screen.
    from ..core.records.dataset import Dataset
    from ..core.schema.schema import Schema

    try:
        dataset = Dataset.open(paths, job)
    except NotRecordsError:
        from ..core.formats.registry import recognise

        if (
            len(paths) == 1
            and os.path.exists(paths[0])
            and (paths[0].lower().endswith(".toml") or recognise(Path(paths[0])))
        ):
            return Source(Path(os.path.abspath(paths[0])))
        raise
    return Records(
        [path if "://" in path or is_remote(path) else os.path.abspath(os.path.expanduser(path)) for path in paths],
        dataset,
        Schema.of(dataset, job),
    )


def make_sample(job: Job) -> Source:
    from ..core.convert.sample_clips import make_sample
    from ..core.storage.home import cache_folder

    return Source(make_sample(cache_folder() / "sample", job))

"""Where a build runs: in processes here, or on a cluster."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from ..formats.annotation.finder import Found
from ..formats.common.row_batch import ValueRows
from ..formats.registry import SOURCES
from ..options import Form
from ..output.tasks import write_piece
from ..run.jobs import Job
from ..run.workers import Executor, Workers
from ..storage.walk import glimpse
from .converter import Converter
from .planner import Build
from .recipe import Recipe

_SAMPLED = 32


def executor_for(build: Build, folder: Path, local: Workers, scheduler: str | None, job: Job) -> Executor:
    if scheduler is None:
        return local
    from ..run.cluster import Cluster

    return Cluster(scheduler, _some_inputs(build), folder, job)


def worker_modules(recipe: Recipe) -> list[str]:
    """What a worker will need for its first task."""
    source = SOURCES[recipe.kind]
    needed = (ValueRows,) if source.light_workers else (Converter, source.scan)
    return [each.__module__ for each in (write_piece, *needed)]


def _some_inputs(build: Build) -> Iterator[Path]:
    """Files as well as folders, since a disk that is not mounted leaves an empty folder of the right name."""
    recipe, items = build.recipe, build.inventory.items
    named = [name for name, option in SOURCES[recipe.kind].options.items() if option.form is Form.PATH]
    for path in (recipe.source, *(Path(recipe.options[name]) for name in named if recipe.options[name])):
        yield path
        yield from islice(glimpse(path), _SAMPLED)
    # An annotation's image can lie outside the source.
    for item in items[:: -(-len(items) // _SAMPLED)]:
        if isinstance(image := getattr(item.data, "image", None), Found):
            yield Path(image.path)

"""All that the step Set up shows, worked out away from the window's thread."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ...core.convert.append.appending import plan_append
from ...core.convert.bad_list import showable
from ...core.convert.planner import check_output, plan_build, plan_for
from ...core.convert.preview import THOROUGH_SECONDS, Preview, preview
from ...core.convert.recipe import Recipe
from ...core.convert.scan.rescanning import LastScan
from ...core.errors import StudioError
from ...core.output.ownership import fitted_to
from ...core.output.staging import Holds, free_space, holds
from ...core.run.jobs import Job
from .source_card import Scanned
from .tile_view import GRID_TILE, Shown, record_tile, reject_tile
from .wording import frames_in, full_name, heading

# Tiles grow by up to this much to fill their row.
_GROWTH = 1.15


@dataclass(frozen=True)
class Question:
    recipe: Recipe
    folder: Path | None
    appends: bool
    ratio: float


@dataclass(frozen=True)
class Look:
    preview: Preview
    written: Sequence[Shown]
    left_out: Sequence[Shown]
    folder: Path | None
    """None when nothing can be written to the one that was asked for."""
    folder_fault: str
    holds: Holds
    free: int | None


def look_ahead(asked: Question, scan: LastScan, before: Scanned | None, job: Job) -> Look:
    """Emits the Scanned first, since it holds even if the plan is refused."""
    recipe, folder, held, fault = asked.recipe, asked.folder, Holds.NOTHING, ""
    job.emit(Scanned.of(recipe, scan(recipe, job), before))
    job.flush()
    build = plan_append(recipe, folder, job, scan) if folder and asked.appends else plan_build(recipe, job, scan)
    try:
        if folder and not asked.appends:
            check_output(recipe, folder)
            if (held := holds(plan := plan_for(build, folder), folder)) is not Holds.FINISHED:
                fitted_to(plan, folder)
    except StudioError as error:
        folder, fault = None, str(error)
    seen = preview(build, job)
    return Look(seen, *_tiles(seen, asked.ratio, job), folder, fault, held, free_space(folder) if folder else None)


def look_further(look: Look, ratio: float, job: Job) -> Look:
    """With better estimates, and records from further into each clip."""
    seen = preview(look.preview.build, job, THOROUGH_SECONDS)
    written, left_out = _tiles(seen, ratio, job)
    return replace(look, preview=seen, written=written, left_out=left_out)


def _tiles(seen: Preview, ratio: float, job: Job) -> tuple[list[Shown], list[Shown]]:
    written, left_out, size = [], [], round(GRID_TILE * _GROWTH)
    for content in seen.contents:
        job.check()
        written.append(record_tile(content, size, ratio))
    for reject in seen.rejects:
        job.check()
        tile = reject_tile(reject, showable(reject.sample), size, ratio)
        left_out.append(
            Shown(tile, frames_in([reject]), f"{full_name(reject)}\n{reject.reason}", heading(reject.cause))
        )
    return written, left_out

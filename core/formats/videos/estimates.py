"""What the readers of all pose tools give: the people in each frame of one clip."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np

from ...errors import StudioError
from ...output.causes import Cause, Unfit
from ...output.plan import Reject
from ...sample import Array

FEW_PIXELS = 4
PROBED_FRAMES = 20
_T = TypeVar("_T")


@dataclass(frozen=True)
class PoseFiles:
    """What one tool wrote about one clip."""

    tool: str
    path: Path
    """The file, or the folder in which each frame has one."""
    by_frame: Mapping[int, str] = field(default_factory=dict)
    """The names in that folder, by the frame's number from 0."""

    @property
    def paths(self) -> list[str]:
        folder = os.path.join(self.path, "")
        return [folder + name for name in self.by_frame.values()] or [str(self.path)]

    def numbers(self) -> list[int]:
        return sorted(self.by_frame)

    def probes(self) -> list[int]:
        """Some frames from across the clip, and that of the largest file, which has the most people."""
        sizes = {}
        for number, path in zip(self.by_frame, self.paths, strict=True):
            with suppress(OSError):
                sizes[number] = os.path.getsize(path)
        largest = sorted(sizes, key=sizes.__getitem__)[-1:]
        return sorted({*spread(self.numbers(), PROBED_FRAMES), *largest})


class Person(NamedTuple):
    rows: Array
    """For each joint its x, its y, and a confidence or a flag. One that was not found is all zeros."""
    name: str = ""
    """Where the tool tells individuals apart."""


@dataclass(frozen=True)
class Estimates:
    people: Callable[[int], Sequence[Person]]
    """Those in the frame of this number. Raises StudioError when its file or row is missing or broken."""
    numbers: Sequence[int]
    """The frames that the files speak of, in order."""
    probes: Sequence[int]
    """Those that a scan looks at."""
    count: int
    """Of joints, or 0 where nobody was found."""
    variety: str = ""
    skeleton: str = ""
    """A known one, where the tool settles it."""
    joints: tuple[str, ...] = ()
    """Where the files name them."""
    fractions: bool = False
    """x and y are fractions of the frame."""
    confident: bool = True
    """The third number is a confidence, not a flag."""
    alone: bool = False
    """The files have room for only one person."""
    rejects: Sequence[Reject] = ()
    """Rows that belong to no frame."""
    warnings: Sequence[str] = ()


def spread(values: Sequence[_T], most: int) -> Sequence[_T]:
    return values[:: -(-len(values) // most) or 1]


def found_joints(rows: Array) -> Array:
    """With zeros for each joint that has no place, or no confidence above 0."""
    kept: Array = np.where(~np.isnan(rows).any(axis=-1, keepdims=True) & (rows[..., 2:] > 0), rows, 0)
    return kept


def unsure(scores: Array, limit: float) -> Array:
    """Those at or below it. A 0.3 that was stored as float32 is a little more than 0.3."""
    return scores <= limit + 1e-7


def are_flags(scores: Array) -> bool:
    scores = scores[np.isfinite(scores)]
    return bool((scores == scores.round()).all())


def are_fractions(joints: Array, path: Path) -> bool:
    """Whether x and y are fractions of the frame, as many pose estimators give them, and not pixels."""
    values = joints[..., :2][joints[..., 2] > 0]
    values = values[np.isfinite(values) & (values != 0) & (values != -1)]
    if not values.size or np.abs(values).max() > FEW_PIXELS:
        return False
    if (values < 0).mean() > 0.2 or (values > 1).mean() > 0.2:
        raise neither_unit(values, path)
    return True


def neither_unit(values: Array, path: Path) -> StudioError:
    cause = f"the joints run from {values.min():.2g} to {values.max():.2g}: neither pixels nor fractions of the frame"
    return Unfit(cause, path, why=Cause.BAD_JOINTS)


def past_the_end(frames: int) -> StudioError:
    return Unfit(f"the frame counts disagree: the joints file has only {frames}", why=Cause.COUNTS)


def unreadable(path: Path, cause: str) -> StudioError:
    """Of one frame's file. The frame's row names the video, so the reason names the file."""
    return Unfit(f"{path.name}: {cause}", path, why=Cause.BAD_ANNOTATION)

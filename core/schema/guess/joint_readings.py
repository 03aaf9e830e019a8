"""One way to read numbers as joints, and how well it is borne out."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...pose import scatter
from ...pose.naming import Naming, name_skeleton
from ...pose.skeletons import POINTS
from ...sample import Array
from ..decode.joints import is_parked
from ..spec import FeatureSpec, Flags, Part, Role, Units
from . import names
from .coordinates import Numbers, Scene, units_of
from .skeletons import with_skeleton

FEWEST_JOINTS = 5
MOST_JOINTS = 600
_PEOPLE = 24
_LARGEST_SIDE = 10_000
_SURE = 9.0
"""A contrast that chance gives about once in ten thousand times."""
_CLOSE = 8.0
_CHANCE = 5.0
_PERSON = range(12, 34)
_ABOVE = {"shoulder": "hip", "eye": "shoulder", "hip": "knee", "brow": "lip"}


@dataclass(frozen=True)
class Reading:
    spec: FeatureSpec
    points: Array
    """Different poses x joints x 2, in pixels where the size is known, and NaN where unlabelled."""
    table: Array
    """The same joints as they are stored, with all the columns of the spec's own feature."""
    inside: float
    """The share of the joints that lie in the picture."""
    spans: bool
    flagged: bool
    """It has flags that are whole numbers, and not just scores."""
    padded: bool
    """Some joints are padding, and hardly any has just one of its numbers so."""
    cornered: bool
    """All lie in the picture's top left corner."""

    @property
    def count(self) -> int:
        return int(self.points.shape[1])

    @cached_property
    def naming(self) -> Naming:
        return name_skeleton(self.points, self.spec.key)

    @property
    def is_body(self) -> bool:
        """The bones of a known skeleton fit."""
        return FEWEST_JOINTS < self.count <= MOST_JOINTS and self.naming.fit > 0.5

    @property
    def is_known(self) -> bool:
        """They fit so clearly that joints have names."""
        return self.is_body and self.naming.skeleton.name != POINTS

    @property
    def is_apart(self) -> bool:
        """x and y are not interleaved, so any two kinds of numbers would differ as they do."""
        return self.spec.planar or Part.Y in self.spec.parts or bool(self.spec.scalars)

    @cached_property
    def contrasts(self) -> tuple[float, float]:
        """Between the columns: of the numbers, and of how they change. Both are about 0 by chance."""
        table = self.table[:_PEOPLE]
        moving = scatter.contrast(scatter.changes(table)) if len(table) > 1 else 0
        chance = table.shape[2] - 1
        return scatter.contrast(table) - chance, max(moving - chance, 0)

    @cached_property
    def is_shaped(self) -> bool:
        """The points are those of a body in any order: one shape, whose x and y are two kinds of numbers."""
        if not FEWEST_JOINTS <= self.count <= MOST_JOINTS:
            return False
        places = self.table[:_PEOPLE, :, :2]
        count = len(places)
        if self._has_own_flags and (self.flagged or self.spec.planar):
            return True
        if self.is_apart and scatter.is_one_curve(places) and not self.padded:
            return False
        has_third = self.table.shape[2] > 2 and self.contrasts[0] > _SURE
        signs = 5 * self.padded + 5 * has_third + 5 * self._has_own_flags
        still = scatter.contrast(places) - 1
        if count == 1:
            return still + signs > _SURE and (signs > 0 or not self.is_apart)
        if scatter.likeness(places) < 0.1 + 1 / (count * math.sqrt(self.count)):
            return False
        moving = scatter.contrast(scatter.changes(places)) - 1
        if self.is_apart and not signs:
            return moving > 2 + 4 / count
        return max(still, 0) + max(moving, 0) * math.sqrt(min(count - 1, 3)) + signs > _SURE

    @property
    def _has_own_flags(self) -> bool:
        """Its last column is plainly of another kind. Among fractions, scores are not."""
        is_plain = self.spec.units is Units.PIXELS or (self.flagged and self.count > 2 * FEWEST_JOINTS)
        return "visible" in self.spec.columns and is_plain

    @property
    def merit(self) -> float:
        """x comes first, and a joint has two numbers that lie together, unless the points say otherwise."""
        spec, columns = self.spec, self.spec.columns
        merit = 60 * self.inside + sum(self.contrasts) + 4 * (self.flagged + self.padded) + 10 * self._has_own_flags
        merit += 0.1 * ("visible" in columns) - 2 * (len(columns) - 2) - spec.planar
        return merit + (columns[0] == "y") * (5 if "yx" in names.words(spec.key) else -1.5)

    @property
    def doubt(self) -> float:
        """In a few poses, the halves of an ordinary list often differ by chance, as an upper and a lower body do."""
        return _CHANCE / len(self.points) if self.spec.planar and not self.is_known else 0

    @property
    def uprightness(self) -> int:
        """1 where a known body stands upright, and -1 where an unknown one seems to lie, which tells x from y."""
        if len(self.points) == 1 and self.spec.columns[0] == "y":  # One person may well lie down.
            return 0
        if not self.is_known:
            return -int(self.count in _PERSON and scatter.lies_on_its_side(self.points[:_PEOPLE]))
        joints = self.naming.skeleton.joints
        people, drops = self.points.reshape(-1, len(joints), 2), []
        for parts in _ABOVE.items():
            top, bottom = (scatter.middle(people[:, [part in joint for joint in joints]]) for part in parts)
            drops.append(bottom - top)
        x, y = np.concatenate(drops).T
        return int(np.sum(y > np.abs(x)) > 0.55 * np.isfinite(y).sum())

    def as_spec(self, what: str, naming: Naming | None = None) -> FeatureSpec:
        where = "fall in the picture as" if self.spec.image else "make points in"
        planar = self.spec.planar and not self.spec.axes
        notes = {
            f"{what} that {where} {self.spec.units}": True,
            "taken as planar (all of one coordinate, then all of the next), which fits better than pairs": planar,
            "y is taken to come first, which fits better than x first": self.spec.columns[0] == "y",
            "all lie in the top left corner, so they may be in the units of a smaller grid": self.cornered,
        }
        spec = replace(self.spec, planar=planar, reason="; ".join(note for note, holds in notes.items() if holds))
        return with_skeleton(spec, naming or self.naming)


def best_of(readings: Sequence[Reading | None]) -> Reading | None:
    """Bones are tried only on those that come close without them."""
    found = [each for each in readings if each]
    least = max((each.merit for each in found), default=0) - _CLOSE
    close = [each for each in found if each.merit >= least]
    first = max(close, key=lambda each: each.merit, default=None)
    if first is None or len(close) < 2 or first.count > MOST_JOINTS or first.uprightness > 0:
        return first
    return max(close, key=_merit_with_bones)


def _merit_with_bones(reading: Reading) -> float:
    return reading.merit - reading.doubt + _CLOSE * reading.is_known + reading.is_body + 3 * reading.uprightness


def are_flags(values: Array) -> bool:
    return bool(np.all((values >= -1) & (values <= 3) & (values % 1 == 0)))


def are_scores(values: Array) -> bool:
    """The peak of a heat map can be a little above 1."""
    return bool(np.all((values >= 0) & (values <= 1.2)))


def read_as(
    scene: Scene, numbers: Numbers, spec: FeatureSpec, table: Array, counts: Array, flags: Array | None = None
) -> Reading | None:
    """`table` has x, y and the other `columns` of each joint, and `counts` the joints of each run of `numbers`.

    `flags` are those of another feature.
    """
    points = table[:, :2].copy()
    padding: Array = is_parked(points) | np.isnan(points).all(axis=1)
    placed: Array = ~np.asarray((points <= 0).all(axis=1) | ~np.isfinite(points).all(axis=1))
    if "visible" in spec.columns and flags is None:
        flags = table[:, -1]
        is_set = spec.flags is Flags.OCCLUDED or np.any(flags[placed] > 0)
        if not (is_set and (are_flags(flags[placed]) or are_scores(flags[placed]))):
            return None
    labelled = placed
    if flags is not None and spec.flags is not Flags.OCCLUDED and (placed & (flags > 0)).sum() > 0.4 * placed.sum():
        labelled = placed & (flags > 0)
    halves = ((points == 0) | (points == -1) | np.isnan(points)).any(axis=1) & ~padding
    if not labelled.any() or (spec.planar and halves.sum() > 0.3 * placed.sum()):
        return None
    owner, units = scene.owner(spec.key), units_of(points[labelled])
    sizes = np.repeat(np.minimum(scene.sizes(owner, numbers), _LARGEST_SIDE), counts, axis=0)
    shares = points / sizes if units is Units.PIXELS else points
    inside = np.all((shares[labelled] > -0.03) & (shares[labelled] < 1.03), axis=1).mean()
    if inside <= 0.8 or not _are_spread(points[labelled]):
        return None
    frames = scene.frames(owner, numbers)
    per_frame = len(set(numbers.records)) == len(counts) and frames.max() > 1 and not np.any(counts % frames)
    count = math.gcd(*(counts // frames if per_frame else counts).tolist())
    count = spec.shape[-1] if spec.axes == "pcj" and spec.shape else count
    flagged = flags is not None and are_flags(flags[placed])
    if flagged and flags is not None and spec.flags is Flags.BINARY and np.nanmax(flags) == 2:
        spec = replace(spec, flags=Flags.COCO)
    spec = replace(spec, role=Role.JOINTS, units=units, image=owner.key, per_frame=bool(per_frame), guessed=True)
    padded = padding.sum() > 4 * halves.sum() and _are_scattered(padding.reshape(-1, count))
    spans = scene.spans(replace(numbers, runs=[points[labelled].ravel()]), units)
    pixels = np.where(labelled[:, None], shares * sizes, np.nan).reshape(-1, count, 2)
    stored = np.where(labelled[:, None], table, np.nan).reshape(-1, count, table.shape[1])
    once = list({each.tobytes(): row for row, each in enumerate(stored)}.values())
    # A few poses may well keep to a quarter of the picture.
    corner = 0.52 if len(once) > 4 else 0.27
    cornered = units is Units.PIXELS and scene.knows_size(owner) and np.quantile(shares[labelled], 0.99) < corner
    return Reading(spec, pixels[once], stored[once], float(inside), spans, flagged, bool(padded), bool(cornered))


def _are_spread(points: Array) -> bool:
    """Not a few values over and over, and not two kinds of units."""
    if len(set(points[:200].ravel().tolist()) | set(points[-200:].ravel().tolist())) < min(4, points.size):
        return False
    spreads = points.std(axis=0)
    return len(points) <= 8 or bool(spreads.min() > 0.03 * spreads.max())


def _are_scattered(padding: Array) -> bool:
    """Any list may be padded at its end."""
    return bool(np.any(padding[:, :-1] & ~padding[:, 1:]))

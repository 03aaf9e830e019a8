"""How much a run of numbers looks like a picture, and of which shape.

In a picture, a value is nearer to its neighbours than to values far off, both along a row and down a column. Noise and
embeddings are so in neither direction, a signal only along, and a table only down.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from ...sample import Array

MIN_SIDE = 8
MAX_BANDS = 16
_MAX_ASPECT = 24
_MAX_VALUES = 1 << 20
_WINDOWS, _WINDOW = 48, 4096


@dataclass(frozen=True)
class Roughness:
    """Differences between neighbours, as shares of those between distant values: 1 for noise, low for photos."""

    along: float
    down: float
    alignment: float
    """Against the row below shifted sideways, which is no worse where there are no real rows."""

    @property
    def worst(self) -> float:
        return max(self.along, self.down, self.alignment)

    @property
    def best(self) -> float:
        return min(self.along, self.down, self.alignment)


@dataclass(frozen=True)
class Fit:
    shape: tuple[int, ...]
    """In stored order, with frames first if there are four sizes."""
    channels_first: bool
    roughness: Roughness


class Run:
    """The values of a few records of one length, end to end."""

    def __init__(self, records: Sequence[Array], trim: bool = True) -> None:
        """`trim` keeps a few huge values from outweighing all the rest."""
        self.length = records[0].size
        wanted = max(_MAX_VALUES // self.length, 1)
        chosen = records[:: -(-len(records) // wanted)]
        with np.errstate(all="ignore"):
            values = np.concatenate([record.ravel() for record in chosen], dtype=np.float32, casting="unsafe")
        self.values = _without_outliers(values) if trim and records[0].dtype.itemsize > 1 else values
        self._gaps: dict[int, float] = {}

    def gap(self, lag: int) -> float:
        """The mean difference between values that far apart."""
        if lag not in self._gaps:
            values, step = self.values, len(self.values) // _WINDOWS
            windows = (len(values) - lag) // step if step > _WINDOW else 0
            if windows:
                first, second = (values[at : at + windows * step].reshape(-1, step)[:, :_WINDOW] for at in (0, lag))
            else:
                first, second = values[None, : max(len(values) - lag, 0)], values[None, lag:]
            self._gaps[lag] = cv2.norm(first, second, cv2.NORM_L1) / first.size if first.size else 0.0
        return self._gaps[lag]

    def roughness(self, height: int, width: int, channels: int) -> Roughness:
        row, aside = width * channels, max(width // 3, 1) * channels
        return Roughness(
            _share(self.gap(channels), self.gap(aside)),
            _share(self.gap(row), self.gap(row * max(height // 3, 1))),
            _share(self.gap(row), min(self.gap(row - aside), self.gap(row + aside))),
        )

    def interleaved(self) -> int:
        """The number of channels that lie side by side."""
        best = 1
        for channels in range(2, MAX_BANDS + 1):
            if self.length % channels == 0 and self.gap(channels) < (0.9 if channels <= 4 else 0.7) * self.gap(best):
                best = channels
        if best > 1:
            return best
        # In dull colours, a pixel's channels are nearer to each other than to the next pixel's.
        return next((each for each in (3, 4) if self.length % each == 0 and self._has_beat(each)), 1)

    def _has_beat(self, channels: int) -> bool:
        """Whether the steps from value to value repeat at that distance, as those from red to green do."""
        middle = len(self.values) // 24 * 12
        values = self.values[max(middle - 96_000, 0) : middle + 96_000]
        pixels = values.reshape(-1, channels)
        if np.all(pixels == pixels[:, :1]):  # Grey stored as colour, unless it is a few flat patches.
            return len(np.unique(pixels[:, 0])) > 16
        steps = Run([np.diff(values)], trim=False)
        others = min(steps.gap(1), steps.gap(channels - 1), steps.gap(channels + 1))
        # Strokes of one width, as in handwriting, have a weak beat too.
        return steps.gap(channels) < (0.85 if channels == 3 else 0.6) * others

    def planes(self, row: int, channels: int) -> int:
        """How many pictures lie one below the other in a record: colour planes, or frames."""
        rows = self.length // row
        table = self.values.reshape(-1, rows, row // channels, channels)[:8, :, :: row // channels // 96 + 1, 0]
        seams = np.abs(np.diff(table, axis=1)).mean(axis=(0, 2))
        edges = np.diff(table, axis=2)
        for count in reversed(_divisors(rows)):
            height = rows // count
            if count < 2 or height < MIN_SIDE or table.shape[2] < 4 or (count > 3 and row // channels > 4 * height):
                continue
            between = np.arange(height - 1, rows - 1, height)
            inside = np.delete(seams, between)
            # A horizon is one seam too, and flat drawings have several.
            if count > 2 and seams[between].min() > max(1.5 * inside.max(), 1e-12) and np.median(inside) > 0:
                return count
            shifted = max(_correlation(edges, height + shift) for shift in (-(height // 4), height // 4))
            if _correlation(edges, height) - max(shifted, 0) > (0.3 if count == 3 else 0.45):
                return count
        return 1

    def is_one_wave(self, row: int, channels: int) -> bool:
        """Whether values about zero run on from one row into the next, where a picture has a break or a border."""
        rows = self.values.reshape(-1, row)
        seam = float(np.abs(rows[1:, :channels] - rows[:-1, -channels:]).mean())
        centred = abs(self.values.mean()) < 0.2 * self.values.std()
        return bool(centred and 0.3 < _share(seam, self.gap(channels)) < 1.6)


def fits(run: Run, channels: int | None = None) -> list[Fit]:
    """Shapes that the length allows, the most like a picture first."""
    channels = channels or run.interleaved()
    if run.length % channels:
        return []
    pixels = run.length // channels
    sizes = [(pixels // width, width) for width in _divisors(pixels)]
    sizes = [(h, w) for h, w in sizes if min(h, w) >= MIN_SIDE and w <= _MAX_ASPECT * h and h <= 256 * w]
    rough = {size: run.roughness(*size, channels) for size in sizes}
    sizes.sort(
        key=lambda size: (
            rough[size].alignment > 0.93,
            run.gap(size[1] * channels) * (1 + 0.02 * abs(math.log(size[0] / size[1]))),
            abs(math.log(size[0] / size[1])),
        )
    )
    found = [Fit((*size, channels), False, rough[size]) for size in sizes]
    if sizes and rough[sizes[0]].alignment < 0.95 and (count := run.planes(sizes[0][1] * channels, channels)) > 1:
        height, width = sizes[0][0] // count, sizes[0][1]
        colours = channels == 1 and count <= 4
        shape = (count, height, width) if colours else (count, height, width, channels)
        found.insert(0, Fit(shape, colours, run.roughness(height, width, channels)))
    return found


def looks_like_classes(values: Array) -> bool:
    """Whether height x width values are a few whole numbers in patches."""
    thinned = values[:: len(values) // 128 + 1]
    distinct = np.unique(thinned)
    if len(distinct) > 64 or not np.all(np.isfinite(distinct) & (distinct == np.round(distinct))):
        return False
    # Small pictures have more edge for their area.
    return bool(np.mean(thinned[:, 1:] != thinned[:, :-1]) < max(0.1, 5 / values.shape[1]))


def _without_outliers(values: Array) -> Array:
    some = values[:: len(values) // 8192 | 1]
    some = np.sort(some[np.isfinite(some)])
    if not len(some):
        return np.zeros_like(values)
    low, high = some[len(some) // 200], some[-1 - len(some) // 200]
    low, high = (low, high) if low < high else (some[0], some[-1])
    # fmax and fmin also replace NaN.
    np.fmin(np.fmax(values, max(low, -1e30), out=values), min(high, 1e30), out=values)
    return values


def _share(near: float, far: float) -> float:
    return near / far if far > 0 else 1.0


def _correlation(edges: Array, lag: int) -> float:
    first, second = edges[:, :-lag].astype(np.float64), edges[:, lag:].astype(np.float64)
    scale = math.sqrt(np.square(first).sum() * np.square(second).sum())
    return float((first * second).sum() / scale) if scale else 0.0


def _divisors(number: int) -> list[int]:
    small = [each for each in range(1, math.isqrt(number) + 1) if number % each == 0]
    return sorted({*small, *(number // each for each in small)})

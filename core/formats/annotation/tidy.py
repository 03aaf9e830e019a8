"""What is done about annotations that do not fit their image. Every change comes with a sentence that tells it."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

from ...media.resize import upright_size
from ...options import Form, Option
from ...output.causes import Cause, Unfit
from ...sample import Picture

Corners: TypeAlias = tuple[float, float, float, float]
Size: TypeAlias = tuple[int, int]

BAD_BOXES = Option(
    "bad_boxes", "Bad boxes", "For a box that is inverted, empty or outside: fix clips or turns it, and drops it if"
    " nothing is left; drop leaves the box out; skip leaves its image out; keep writes it as it is",
    Form.CHOICE, "fix", ("fix", "drop", "skip", "keep"),
    titles={
        "fix": "Mend the box", "drop": "Leave the box out", "skip": "Leave its image out", "keep": "Write it as it is",
    },
)  # fmt: skip
WRONG_SIZE = Option(
    "wrong_size", "Wrong sizes", "When annotations state another size than their image has: scale stretches them to"
    " it; keep takes their pixels as they are; skip leaves the image out; auto scales if the proportions agree",
    Form.CHOICE, "auto", ("auto", "scale", "keep", "skip"),
    titles={
        "auto": "Scale if the proportions agree", "scale": "Scale the annotations", "keep": "Take them as they are",
        "skip": "Leave the image out",
    },
)  # fmt: skip
DRAWN_ON = Option(
    "drawn_on", "Drawn on", "For photos with an EXIF rotation: whether they were annotated upright or as stored;"
    " auto goes by the stated size, and else takes upright",
    Form.CHOICE, "auto", ("auto", "upright", "stored"),
    titles={"auto": "Go by the stated size", "upright": "The upright photo", "stored": "The photo as it is stored"},
)  # fmt: skip
TIDY_OPTIONS = (BAD_BOXES, WRONG_SIZE, DRAWN_ON)
# Pixels. Coordinates saved to a few decimals miss the edge by this much without being wrong.
ROUNDING = 0.02
_UNDONE_BY = {6: 8, 8: 6}


@dataclass(frozen=True)
class Canvas:
    """The picture as it was when the annotations were drawn."""

    size: Size
    back: int
    """The EXIF orientation that turns it into the stored picture."""
    notes: tuple[str, ...]


@dataclass(frozen=True)
class Rules:
    bad_boxes: str = "fix"
    wrong_size: str = "auto"
    drawn_on: str = "auto"

    @classmethod
    def of(cls, options: Mapping[str, Any]) -> Rules:
        return cls(*(options.get(option.name, option.default) for option in TIDY_OPTIONS))

    def canvas(self, picture: Picture, stated: Size | None, reach: tuple[float, float] = (0, 0)) -> Canvas:
        """`reach` is the largest x and y of the annotations. Raises when the image is to be left out."""
        stored = picture.width, picture.height
        turned = upright_size(stored, picture.orientation)
        notes, is_upright = [], self.drawn_on != "stored"
        if picture.orientation != 1 and self.drawn_on == "auto":
            fits = [
                same_proportions(stated, size) if stated and min(stated) > 0 else _within(reach, size)
                for size in (turned, stored)
            ]
            is_upright = fits[0] or not fits[1]
            if fits[0] == fits[1]:
                notes.append("it has an EXIF rotation, and its annotations were taken as drawn on the upright image")
        size = turned if is_upright else stored
        if stated and stated != size:
            fault = "the annotations are for {} x {}, but the image is {} x {}".format(*stated, *size)
            if self.wrong_size == "skip":
                raise Unfit(fault, why=Cause.WRONG_SIZE)
            scaled = self.wrong_size == "scale" or (self.wrong_size == "auto" and same_proportions(stated, size))
            if scaled and min(stated) > 0:
                size = stated
                notes.append(f"{fault}; they were scaled to it")
            else:
                notes.append(f"{fault}; their pixels were taken as they are")
        back = _UNDONE_BY.get(picture.orientation, picture.orientation) if is_upright else 1
        return Canvas(size, back, tuple(notes))

    def box(self, corners: Corners, size: Size) -> tuple[Corners | None, str, str]:
        """The box to write, if any; what is wrong with it; and what was done. For skip, that is up to the caller."""
        if not all(map(math.isfinite, corners)):
            return None, "has a corner that is not a number", "dropped"
        (x0, x1), (y0, y1) = sorted(corners[::2]), sorted(corners[1::2])
        clipped = max(x0, 0), max(y0, 0), min(x1, size[0]), min(y1, size[1])
        faults, cures = [], []
        if (x0, y0, x1, y1) != corners:
            faults.append("is inverted")
            cures.append("its corners were swapped")
        if max(-x0, -y0, x1 - size[0], y1 - size[1]) > ROUNDING:
            faults.append("sticks out of the {} x {} image".format(*size))
            cures.append("clipped")
        usable = clipped[0] < clipped[2] and clipped[1] < clipped[3]
        if not usable:
            faults = ["is empty" if x0 == x1 or y0 == y1 else "lies outside the {} x {} image".format(*size)]
        fault = " and ".join(faults)
        if fault and self.bad_boxes == "keep":
            return corners, fault, "written as it is"
        if not usable or (fault and self.bad_boxes != "fix"):
            return None, fault, "dropped"
        return clipped, fault, ", then ".join(cures)


def same_proportions(one: Size, other: Size) -> bool:
    """As far as whole pixels allow."""
    return min(one) > 0 and abs(one[0] * other[1] - one[1] * other[0]) <= max(*one, *other)


def _within(reach: tuple[float, float], size: Size) -> bool:
    return reach[0] <= size[0] + 1 and reach[1] <= size[1] + 1

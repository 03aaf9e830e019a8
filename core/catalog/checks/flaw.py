"""What the checks of one record give and share."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from ...errors import MediaError
from ...layouts.decode import to_sample
from ...layouts.interpreter import Content
from ...layouts.reading import Reading, Role, Units
from ...media.images import mask_values, pixels_of
from ...sample import Array, Box, Picture, Pose, Sample, belongs_to
from ..findings import Code


@dataclass(frozen=True)
class Flaw:
    code: Code
    key: str
    message: str
    doubtful: bool = False
    """It rests on a guess at the feature's meaning. If many records have it, the guess is what is wrong."""


class Subject:
    """One record under inspection."""

    def __init__(self, content: Content) -> None:
        self.example = content.example
        self.sample = content.sample
        self._readings = content.readings

    def readings(self, *roles: Role) -> Iterator[Reading]:
        return (each for each in self._readings if each.role in roles and self.example.steps(each.key))

    def pictures(self, reading: Reading) -> list[Picture]:
        pictures = self.sample.images if reading.role is Role.IMAGE else [mask.picture for mask in self.sample.masks]
        return [picture for picture in pictures if picture.key == reading.key]

    @cached_property
    def pixels(self) -> dict[Picture, Array | MediaError]:
        """Every image and mask, decoded once."""
        found: dict[Picture, Array | MediaError] = {}
        masks = [mask.picture for mask in self.sample.masks]
        for decode, pictures in ((pixels_of, self.sample.images), (mask_values, masks)):
            for picture in pictures:
                try:
                    found[picture] = decode(picture)
                except MediaError as error:
                    found[picture] = error
        return found

    def annotations(self, reading: Reading) -> Sample:
        """Where the picture's size is not known, fractions are taken as they are, of a picture of size 1."""
        has_picture = any(reading.image in ("", picture.key) for picture in self.sample.images)
        if reading.units is Units.PIXELS or has_picture or self.sample.stated_size:
            return self.sample
        return replace(to_sample(self.example, [replace(reading, units=Units.PIXELS)]), stated_size=(1, 1))

    def count(self, key: str) -> int:
        return sum(map(len, self.example.steps(key)))


def frame_of(annotation: Box | Pose, sample: Sample) -> tuple[int, int] | None:
    sizes = ((picture.width, picture.height) for picture in sample.images if belongs_to(annotation, picture))
    return next(sizes, sample.stated_size)


def slack(reading: Reading, size: int) -> float:
    """Rounding, and counting pixels from 1, put sound coordinates up to a pixel outside."""
    return 1.0 if reading.units is Units.PIXELS else min(1.0, size / 100)


def as_stored(reading: Reading, value: float, size: int) -> str:
    return f"{value / size if reading.units is Units.FRACTIONS else value:.5g}"

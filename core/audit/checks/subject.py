"""What the checks of one record share."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

from ...errors import MediaError
from ...media.images import mask_values, pixels_of
from ...sample import Array, Box, Picture, Pose, Sample, belongs_to
from ...schema.decode.annotations import is_present
from ...schema.schema import Content
from ...schema.spec import FeatureSpec, Role, Units
from ..findings import Code, Finding


class Subject:
    """One record under inspection."""

    def __init__(self, content: Content) -> None:
        self.example = content.example
        self.sample = content.sample
        self._specs = content.specs

    def specs(self, *roles: Role) -> Iterator[FeatureSpec]:
        return (each for each in self._specs if each.role in roles and is_present(self.example, each))

    def pictures(self, spec: FeatureSpec) -> list[Picture]:
        pictures = self.sample.images if spec.role is Role.IMAGE else [mask.picture for mask in self.sample.masks]
        return [picture for picture in pictures if picture.key == spec.key]

    @cached_property
    def pixels(self) -> dict[Picture, Array | MediaError]:
        """Every image and mask, decoded once."""
        decoded: dict[Picture, Array | MediaError] = {}
        masks = [mask.picture for mask in self.sample.masks]
        for decode, pictures in ((pixels_of, self.sample.images), (mask_values, masks)):
            for picture in pictures:
                try:
                    decoded[picture] = decode(picture)
                except MediaError as error:
                    decoded[picture] = error
        return decoded

    @cached_property
    def blanks(self) -> dict[Picture, list[float]]:
        """The images that have one colour throughout, each with that colour."""
        decoded = ((each, self.pixels[each]) for each in self.sample.images if each.width * each.height > 1)
        return {
            picture: pixels[0, 0].real.tolist()
            for picture, pixels in decoded
            # One row settles it for nearly all.
            if not isinstance(pixels, MediaError)
            and (pixels[len(pixels) // 2] == pixels[0, 0]).all()
            and (pixels == pixels[0]).all()
        }

    def count(self, key: str) -> int:
        return sum(map(len, self.example.steps(key)))


def found(code: Code, key: str, message: str, doubtful: bool = False) -> Finding:
    """In the record at hand, whose number a check does not know."""
    return Finding(code, message, key=key, doubtful=doubtful)


def frame_of(annotation: Box | Pose, sample: Sample) -> tuple[int, int] | None:
    sizes = ((picture.width, picture.height) for picture in sample.images if belongs_to(annotation, picture))
    return next(sizes, annotation.scaling.size if annotation.scaling.on_ground else sample.stated_size)


def slack(spec: FeatureSpec, size: int) -> float:
    """Rounding, and counting pixels from 1, put sound coordinates up to a pixel outside."""
    return 1.0 if spec.units is Units.PIXELS else min(1.0, size / 100)


def as_stored(spec: FeatureSpec, value: float, size: int) -> str:
    return f"{value / size if spec.units is Units.FRACTIONS else value:.5g}"

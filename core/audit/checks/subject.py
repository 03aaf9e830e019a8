"""What the checks of one record share."""

from __future__ import annotations

from collections.abc import Sequence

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
        self.payload = content.payload
        self._specs = [each for each in content.specs if each.role is not Role.VALUE and is_present(self.example, each)]
        self._roles = {each.role for each in self._specs}
        self.pixels = _decoded(self.sample)
        """Of every image and mask."""
        self.blanks = {each: colour for each in self.sample.images if (colour := _only_colour(each, self.pixels[each]))}
        """The images that have one colour throughout, each with that colour."""

    def specs(self, *roles: Role) -> Sequence[FeatureSpec]:
        return () if self._roles.isdisjoint(roles) else [each for each in self._specs if each.role in roles]

    def pictures(self, spec: FeatureSpec) -> list[Picture]:
        pictures = self.sample.images if spec.role is Role.IMAGE else [mask.picture for mask in self.sample.masks]
        return [picture for picture in pictures if picture.key == spec.key]

    def count(self, key: str) -> int:
        return sum(map(len, self.example.steps(key)))


def _decoded(sample: Sample) -> dict[Picture, Array | MediaError]:
    decoded: dict[Picture, Array | MediaError] = {}
    for decode, pictures in ((pixels_of, sample.images), (mask_values, [mask.picture for mask in sample.masks])):
        for picture in pictures:
            try:
                decoded[picture] = decode(picture)
            except MediaError as error:
                decoded[picture] = error
    return decoded


def _only_colour(picture: Picture, pixels: Array | MediaError) -> list[float]:
    """Empty where there are several."""
    if isinstance(pixels, MediaError) or picture.width * picture.height <= 1:
        return []
    middle = len(pixels) // 2
    # One pixel settles it for most, and one row for nearly all.
    if pixels.item(0) != pixels.item(middle, -1, 0) or not (pixels[middle] == pixels[0, 0]).all():
        return []
    return pixels[0, 0].real.tolist() if (pixels == pixels[0]).all() else []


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

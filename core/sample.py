"""What a record means. Sources yield Samples, layouts store and recover them, views draw them.

Coordinates are in pixels of the picture, with (0, 0) at the top left corner of the top left pixel.
Without a picture, fractions are scaled to a plain ground (`Scaling`), and pixels stay as they are.
An annotation names its picture by `image` (a key) and, where that key holds many pictures, by `frame`.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, IntEnum
from typing import Any, NamedTuple, TypeAlias, TypeVar, dataclass_transform

from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
T = TypeVar("T")


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def per_record(cls: type[T]) -> type[T]:
    """A dataclass that only the type checker holds frozen: Python's own take four times as long to make."""
    return dataclass(eq=False, slots=True)(cls)


class Origin(NamedTuple):
    """Where a record stores a box, a pose, a mask or a label."""

    key: str = ""
    step: int | None = None
    """Of a feature list."""
    row: int = 0
    """Its place among the feature's own, or the step's, counting those that are padding and are not shown."""


UNSTORED = Origin()
"""For what a source has made."""


class Scaling(NamedTuple):
    """What stored fractions were multiplied by, where the record does not hold their picture."""

    size: tuple[int, int] = (1, 1)
    on_ground: bool = False
    """There is no picture at all, not even in a file that the record names."""

    def stored(self, *coordinates: float) -> tuple[float, ...]:
        """Of x and y in turn. Edits are given so, and then mean the same once the picture is found."""
        return tuple(value / self.size[place % 2] for place, value in enumerate(coordinates))

    def told(self, *coordinates: float) -> tuple[float, ...]:
        """As users are told them: in a picture's pixels, but never in those of a ground."""
        return self.stored(*coordinates) if self.on_ground else coordinates

    def written(self, *coordinates: float, digits: int = 1) -> list[str]:
        """What is `told`, with two more digits for fractions."""
        return [f"{each:.{digits + 2 if self.on_ground else digits}f}" for each in self.told(*coordinates)]


UNSCALED = Scaling()


@per_record
class Picture:
    """Either an image file's bytes (`encoded`) or pixels (`array`, height x width x channels).

    Make one with `media.images.picture_from_bytes` or `picture_from_array`, and get at its pixels with `pixels_of`.
    """

    key: str
    width: int
    height: int
    channels: int
    dtype: str
    encoded: bytes | None = None
    format: str = "raw"
    array: Array | None = None
    bgr: bool = False
    """`array` holds blue first, or the file was written with red and blue exchanged."""
    orientation: int = 1
    """The EXIF orientation, which is reported and never applied."""
    frame: int | None = None


@per_record
class Mask:
    """A picture whose values are class ids or, for one `instance`, zero and non-zero."""

    picture: Picture
    image: str = ""
    frame: int | None = None
    instance: int | None = None
    class_id: int | None = None
    label: str = ""
    class_names: Mapping[int, str] = field(default_factory=dict)
    origin: Origin = UNSTORED


@dataclass(frozen=True)
class Box:
    xyxy: tuple[float, float, float, float]
    label: str = ""
    class_id: int | None = None
    image: str = ""
    frame: int | None = None
    origin: Origin = UNSTORED
    crowd: bool = False
    wrong_units: bool = False
    """It is stored in pixels where fractions belong, and was taken as pixels."""
    scaling: Scaling = UNSCALED


class Side(Enum):
    """The pictured person's own side."""

    LEFT = "left"
    RIGHT = "right"
    CENTRE = "centre"


@dataclass(frozen=True)
class Skeleton:
    name: str
    joints: tuple[str, ...]
    bones: tuple[tuple[int, int], ...]
    sides: tuple[Side, ...]


class Visibility(IntEnum):
    UNLABELLED = 0
    HIDDEN = 1
    VISIBLE = 2


@per_record
class Pose:
    """One person's joints in a picture."""

    skeleton: Skeleton
    points: Array
    """Joints x 2."""
    visibility: Array
    """A `Visibility` for each joint."""
    flags: Array | None = None
    """The numbers that the record stores for visibility, whose meaning differs between conventions."""
    image: str = ""
    frame: int | None = None
    origin: Origin = UNSTORED
    wrong_units: bool = False
    """As a Box's."""
    scaling: Scaling = UNSCALED


@per_record
class Pose3D:
    skeleton: Skeleton
    points: Array
    """Joints x 3 in the camera's frame: x right, y down, z forward."""
    camera: tuple[float, float, float] | None = None
    """Focal length and principal point, in pixels."""
    image: str = ""
    frame: int | None = None
    origin: Origin = UNSTORED


class Label(NamedTuple):
    id: int | None
    name: str = ""
    origin: Origin = UNSTORED

    def __str__(self) -> str:
        return self.name or ("" if self.id is None else str(self.id))


@per_record
class Sound:
    key: str
    samples: Array
    """Time x channels."""
    rate: int | None = None


@per_record
class Sample:
    name: str = ""
    """Where it came from, usually a file name."""
    images: tuple[Picture, ...] = ()
    masks: tuple[Mask, ...] = ()
    boxes: tuple[Box, ...] = ()
    poses: tuple[Pose, ...] = ()
    poses_3d: tuple[Pose3D, ...] = ()
    labels: tuple[Label, ...] = ()
    sounds: tuple[Sound, ...] = ()
    arrays: Mapping[str, Array] = field(default_factory=dict)
    texts: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    problems: Mapping[str, str] = field(default_factory=dict)
    """For each feature that could not be read as what it should be, the cause."""
    stated_size: tuple[int, int] | None = None
    """Width and height of a picture that is not there or cannot be read, so that its annotations can still be drawn."""


def belongs_to(annotation: Mask | Box | Pose | Pose3D, picture: Picture) -> bool:
    """An annotation that names no picture, or no frame, goes with all of them."""
    return annotation.image in ("", picture.key) and annotation.frame in (None, picture.frame or 0)


def objects_without_picture(sample: Sample) -> list[Box | Pose]:
    keys = {key for each in sample.images for key in ("", each.key)}
    objects: list[Box | Pose] = [*sample.boxes, *sample.poses]
    return [each for each in objects if each.image not in keys]


COLOUR_MODES = {1: "grey", 2: "grey with alpha", 3: "RGB", 4: "RGBA"}
MAX_PIXELS = 256_000_000

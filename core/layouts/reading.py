"""How to read one feature. Conventions, guesses, manifests and the user's overrides all end up as Readings."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any

from ..errors import StudioError


class Role(StrEnum):
    IMAGE = "image"
    MASK = "mask"
    BOXES = "boxes"
    JOINTS = "joints"
    JOINTS_3D = "joints_3d"
    LABEL = "label"
    NAME = "name"
    TEXT = "text"
    AUDIO = "audio"
    ARRAY = "array"
    VALUE = "value"
    """Shown as it is stored."""


class Storage(StrEnum):
    PLAIN = "plain"
    """The feature's own numbers or text."""
    ENCODED = "encoded"
    """A file in each value, such as a JPEG."""
    RAW = "raw"
    """An array's bytes in each value."""


class Part(StrEnum):
    """What a further feature adds to a reading."""

    YMIN = "ymin"
    XMAX = "xmax"
    YMAX = "ymax"
    Y = "y"
    VISIBILITY = "visibility"
    FACE = "face"
    """More joints: all their x, then all their y, then all their flags."""
    CLASS_ID = "class_id"
    CLASS_NAME = "class_name"
    JOINT_NAMES = "joint_names"
    OBJECTS = "objects"
    """Any feature with one value for each person or object."""
    CROWD = "crowd"
    CAMERA = "camera"
    ORIGIN = "origin"
    """Where the crop starts in the uncropped picture."""
    FORMAT = "format"
    HEIGHT = "height"
    WIDTH = "width"
    CHANNELS = "channels"


class Units(StrEnum):
    PIXELS = "pixels"
    FRACTIONS = "fractions"


class Flags(StrEnum):
    """What the numbers for a joint's visibility mean."""

    BINARY = "binary"
    """Above 0 is visible."""
    COCO = "coco"
    """0 is unlabelled, 1 hidden and 2 visible."""


@dataclass(frozen=True)
class Reading:
    """Boxes whose corners lie in four features have xmin as their `key`; joints in two have x."""

    key: str
    role: Role
    storage: Storage = Storage.PLAIN
    dtype: str = ""
    """Of raw bytes. When empty, it follows from each value's size."""
    shape: tuple[int, ...] = ()
    """When empty, it is in the parts HEIGHT, WIDTH and CHANNELS."""
    bgr: bool = False
    units: Units = Units.PIXELS
    skeleton: str = ""
    flags: Flags = Flags.BINARY
    instances: bool = False
    """Each value of a mask is one object, and not one frame."""
    image: str = ""
    """The key of the picture that an annotation belongs to."""
    parts: Mapping[Part, str] = field(default_factory=dict)
    class_names: Mapping[int, str] = field(default_factory=dict)
    guessed: bool = False
    reason: str = ""

    @property
    def all_keys(self) -> set[str]:
        return {self.key, *self.parts.values()}

    def renamed(self, names: Mapping[str, str]) -> Reading:
        parts = {part: names.get(key, key) for part, key in self.parts.items()}
        return replace(self, key=names.get(self.key, self.key), image=names.get(self.image, self.image), parts=parts)


def with_fields(reading: Reading, fields: Mapping[str, Any]) -> Reading:
    """Apply fields in their JSON form."""
    try:
        changes: dict[str, Any] = {name: _FROM_JSON[name](value) for name, value in fields.items()}
    except (KeyError, ValueError, TypeError, AttributeError) as error:
        raise StudioError(f"the settings of feature {reading.key!r} cannot be used: {error}") from error
    return replace(reading, **changes)


_FROM_JSON: Mapping[str, Any] = {
    "role": Role,
    "storage": Storage,
    "dtype": str,
    "shape": lambda sizes: tuple(int(size) for size in sizes),
    "bgr": bool,
    "units": Units,
    "skeleton": str,
    "flags": Flags,
    "instances": bool,
    "image": str,
    "parts": lambda parts: {Part(part): str(key) for part, key in parts.items()},
}

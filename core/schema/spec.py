"""How to read one feature. Conventions, guesses, manifests and the user's overrides all end up as FeatureSpecs.

To carry one out: undo `wrapping` on each byte string, get values out of it by `storage`, give them `shape`, and take
them as `role` says. FeatureSpecs are plain data, so they can be compared and pickled.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum

from ..sample import Skeleton

DTYPES = (
    *("uint8", "int8", "uint16", "int16", "uint32", "int32", "uint64", "int64"),
    *("float16", "float32", "float64", "bool", "complex64", "complex128"),
)


class Role(StrEnum):
    IMAGE = "image"
    MASK = "mask"
    BOXES = "boxes"
    JOINTS = "joints"
    JOINTS_3D = "joints_3d"
    LABEL = "label"
    """Class numbers, or class names when the feature holds bytes."""
    NAME = "name"
    """The record's file name or id."""
    TEXT = "text"
    AUDIO = "audio"
    ARRAY = "array"
    """Numbers that are no picture: an embedding, a signal, a matrix."""
    VALUE = "value"
    """Shown as it is stored."""


class Storage(StrEnum):
    PLAIN = "plain"
    """The feature's own numbers or text."""
    ENCODED = "encoded"
    """A file in each value: an image such as a JPEG or, for AUDIO, a WAV."""
    RAW = "raw"
    """An array's little-endian bytes in each value."""
    TENSOR = "tensor"
    """The result of `tf.io.serialize_tensor` in each value."""
    NPY = "npy"
    """A .npy file in each value."""
    BYTE_LIST = "byte_list"
    """One array's bytes, one to a value."""
    PATH = "path"
    """The path of an image file in each value."""


class Wrapping(StrEnum):
    """What was done to each byte string last, and so is undone first."""

    NONE = "none"
    BASE64 = "base64"
    """In either alphabet, perhaps unpadded or behind a `data:` prefix."""
    ZLIB = "zlib"
    GZIP = "gzip"


class Part(StrEnum):
    """What a further feature adds to a spec."""

    YMIN = "ymin"
    XMAX = "xmax"
    YMAX = "ymax"
    Y = "y"
    DEPTH = "depth"
    VISIBILITY = "visibility"
    FACE = "face"
    """More joints: all their x, then all their y, then all their flags."""
    TOES = "toes"
    """Yet more, stored in the same way."""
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
    SHAPE = "shape"
    """All the sizes in one list, in stored order."""
    RATE = "rate"
    """Audio samples a second."""
    TIMES = "times"
    """When each step of an annotation was made, where that is not at every frame."""
    FRAME_TIMES = "frame_times"
    FRAMES = "frames"
    """How many there are, for `per_frame` or in one value of raw pixels."""


class Units(StrEnum):
    PIXELS = "pixels"
    FRACTIONS = "fractions"


class Order(StrEnum):
    """The numbers of one box or joint. `COLUMNS` spells each out."""

    XYXY = "xyxy"
    YXYX = "yxyx"
    XXYY = "xxyy"
    XYWH = "xywh"
    CXCYWH = "cxcywh"
    XYXY_CLASS = "xyxy_class"
    XYWH_CLASS = "xywh_class"
    CXCYWH_CLASS = "cxcywh_class"
    CLASS_XYXY = "class_xyxy"
    CLASS_CXCYWH = "class_cxcywh"
    XY = "xy"
    YX = "yx"
    XYV = "xyv"
    YXV = "yxv"
    XYZ = "xyz"
    XYZV = "xyzv"


BOX_COLUMNS: Mapping[Order, tuple[str, ...]] = {
    Order.XYXY: ("xmin", "ymin", "xmax", "ymax"),
    Order.YXYX: ("ymin", "xmin", "ymax", "xmax"),
    Order.XXYY: ("xmin", "xmax", "ymin", "ymax"),
    Order.XYWH: ("xmin", "ymin", "width", "height"),
    Order.CXCYWH: ("cx", "cy", "width", "height"),
    Order.XYXY_CLASS: ("xmin", "ymin", "xmax", "ymax", "class"),
    Order.XYWH_CLASS: ("xmin", "ymin", "width", "height", "class"),
    Order.CXCYWH_CLASS: ("cx", "cy", "width", "height", "class"),
    Order.CLASS_XYXY: ("class", "xmin", "ymin", "xmax", "ymax"),
    Order.CLASS_CXCYWH: ("class", "cx", "cy", "width", "height"),
}
JOINT_COLUMNS: Mapping[Order, tuple[str, ...]] = {
    Order.XY: ("x", "y"),
    Order.YX: ("y", "x"),
    Order.XYV: ("x", "y", "visible"),
    Order.YXV: ("y", "x", "visible"),
    Order.XYZ: ("x", "y", "depth"),
    Order.XYZV: ("x", "y", "depth", "visible"),
}
COLUMNS = {**BOX_COLUMNS, **JOINT_COLUMNS}
AXES = "fpjc"
"""Frames, people, joints, and the columns of one joint."""
PER_JOINT = (Part.Y, Part.DEPTH, Part.VISIBILITY)
"""The parts that have one number for each joint."""


class Flags(StrEnum):
    """What the numbers for a joint's visibility mean."""

    BINARY = "binary"
    """Above 0 is visible."""
    COCO = "coco"
    """0 is unlabelled, 1 hidden and 2 visible."""
    OCCLUDED = "occluded"
    """Above 0 is hidden."""


@dataclass(frozen=True)
class FeatureSpec:
    """Boxes in four features have their `columns` in `key`, YMIN, XMAX and YMAX; joints in two, in `key` and Y.

    Without those parts, `key` holds one run of `columns` after another.
    """

    key: str
    role: Role
    storage: Storage = Storage.PLAIN
    wrapping: Wrapping = Wrapping.NONE
    dtype: str = ""
    """One of DTYPES. RAW: what the bytes are; when empty, it follows from each value's size. PLAIN: what the numbers
    are narrowed to where that loses nothing. TENSOR and NPY: what the first records hold. ENCODED: empty, but for
    float32, which means TFDS's PNG with a float in each pixel's four bytes."""
    shape: tuple[int, ...] = ()
    """Of one value, in stored order; one size may be -1. A picture has 2 or 3 sizes, or 4 with frames first. When
    empty, it is in the part SHAPE, or in HEIGHT, WIDTH and CHANNELS, or in the value itself (ENCODED, TENSOR, NPY),
    or a flat picture has the height and width of `image`, or the values are flat."""
    rank: int | None = None
    """How many sizes the whole feature has, where a features.json says so. A VALUE that has it is an array too."""
    channels_first: bool = False
    """Pixels are stored channels x height x width."""
    slices: bool = False
    """Three sizes are those of a volume: frames x height x width."""
    bgr: bool = False
    levels: tuple[float, float] | None = None
    """The values of black and white, for writing floats or wide integers as an image file."""
    order: Order = Order.XYXY
    """Use `columns`, which also settles an order that does not suit the role."""
    planar: bool = False
    """Joints in one feature are stored a column at a time: all of a frame's x, then all its y."""
    axes: str = ""
    """For joints, one of AXES for each size of `shape`, or of the value's own. It wins over `planar` and `per_frame`.
    `scalars` count as values x joints x columns."""
    scalars: tuple[str, ...] = ()
    """Joints with a feature for each number: one run of `columns` after another, from `key` on."""
    per_frame: bool = False
    """A plain feature holds an equal share of numbers for each frame of `image`."""
    units: Units = Units.PIXELS
    skeleton: str = ""
    """One of `skeletons.SKELETON_NAMES`, or "points". When empty, it follows from the number of joints."""
    skeleton_file: str = ""
    own_skeleton: Skeleton | None = None
    """What `skeleton_file` holds. It wins over `skeleton`."""
    flags: Flags = Flags.BINARY
    flags_dtype: str = ""
    """What the bytes of the part VISIBILITY are, where they are raw and not as those of `key`."""
    instances: bool = False
    """Each value of a mask is one object, and not one frame."""
    objects_last: bool = False
    """The masks of `instances` are stored height x width x objects."""
    one_hot: bool = False
    """A label has a number for each class, and those that are not 0 apply."""
    image: str = ""
    """The key of the picture that an annotation belongs to. When empty, it belongs to all."""
    rate: int = 0
    """Audio samples a second, or 0 when unknown or given by the part RATE."""
    parts: Mapping[Part, str] = field(default_factory=dict)
    class_names: Mapping[int, str] = field(default_factory=dict)
    """By the number in the records. A name in the record itself wins."""
    class_file: str = ""
    """Where `class_names` came from."""
    first_class: int = 0
    """The number of the first name in a `class_file` that gives no numbers."""
    bare_classes: bool = False
    """`class_file` is such a file."""
    vocabulary_file: str = ""
    """For TEXT that is stored as token ids."""
    pieces: bool = False
    """The values of TEXT are the word pieces or characters of one text."""
    picture_folder: str = ""
    """For PATH, a folder that the user has picked."""
    roots: tuple[str, ...] = ()
    """For PATH, the dataset's own folders. No file is opened that lies neither in them nor in `picture_folder`."""
    conventional: bool = False
    """It comes from a convention of key names, a manifest or a features.json."""
    guessed: bool = False
    overridden: bool = False
    """The user set some of these fields."""
    reason: str = ""

    @property
    def all_keys(self) -> set[str]:
        return {self.key, *self.further_keys}

    @property
    def further_keys(self) -> set[str]:
        """Those that complete `key`, and so have no spec of their own."""
        return {*self.parts.values(), *self.scalars[1:]}

    @property
    def in_files(self) -> bool:
        """Each value is a file, or names one."""
        return self.storage in (Storage.ENCODED, Storage.PATH)

    @property
    def class_key(self) -> str:
        """The feature whose numbers `class_names` names."""
        return self.parts.get(Part.CLASS_ID, self.key)

    @property
    def columns(self) -> tuple[str, ...]:
        """What each number of one box or joint is."""
        if self.role is Role.BOXES:
            return BOX_COLUMNS.get(self.order, BOX_COLUMNS[Order.XYXY])
        return JOINT_COLUMNS.get(self.order, JOINT_COLUMNS[Order.XY])

    def renamed(self, names: Mapping[str, str]) -> FeatureSpec:
        parts = {part: names.get(key, key) for part, key in self.parts.items()}
        key, image, *scalars = (names.get(each, each) for each in (self.key, self.image, *self.scalars))
        return replace(self, key=key, image=image, parts=parts, scalars=tuple(scalars))

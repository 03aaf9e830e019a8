"""From the survey to one Field a key: how it is parsed, and the lines that decode it."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

from ..records.example import Kind
from ..schema.spec import FeatureSpec, Part, Role, Storage, Wrapping
from .dialects import Numpy, Shape, entry, listed, quoted
from .survey import BINARY, PICTURES, Facts, Survey

Step = Callable[[str], str]
_LINE = 112
_PLAIN_DTYPES = {Kind.BYTES: "object", Kind.FLOAT: "float32", Kind.INT64: "int64"}
_OBJECT_PARTS = (Part.YMIN, Part.XMAX, Part.YMAX, Part.CLASS_ID, Part.CLASS_NAME, Part.CROWD)
_ANNOTATIONS = (Role.BOXES, Role.JOINTS, Role.JOINTS_3D)


class _Undecodable(Exception):
    """No one piece of code suits all the records."""


@dataclass
class Field:
    key: str
    facts: Facts
    kind: Kind
    parsed: tuple[int, ...] | None
    """The shape of the feature or of each step: () for one value, and None where the count varies."""
    shape: Shape
    """When decoded, before any resize. None is a size that varies."""
    dtype: str
    lines: list[str] = field(default_factory=list)
    picture: bool = False
    named_by: str = ""
    """The key whose paths lead to these pictures, which no record holds."""

    @property
    def is_list(self) -> bool:
        return bool(self.facts.in_lists)

    @property
    def role(self) -> Role:
        return self.facts.spec.role if self.facts.spec else Role.VALUE

    @property
    def mixed_sizes(self) -> bool:
        return self.picture and None in self.shape[-3:-1]

    @property
    def may_be_empty(self) -> bool:
        """Of a picture: only a single image file is sure to have pixels."""
        return None in self.shape and (len(self.shape) > 3 or 0 in self.facts.frames or "raw" in self.facts.formats)

    @property
    def varies(self) -> bool:
        """In a way that no resize mends."""
        return None in (self.shape[:-3] if self.picture else self.shape)


def make_fields(survey: Survey, dialect: Numpy, notes: list[str], one_size: bool = False) -> dict[str, Field]:
    """In the order of decoding. What could not be done is added to `notes`.

    With `one_size`, pictures that are only named are read if they can be batched as they are.
    """
    specs = [facts.spec for facts in survey.keys.values() if facts.spec]
    per_object = {
        key
        for each in specs
        if (each.role is Role.BOXES or each.instances) and each.storage not in BINARY
        for key in (each.key, *(each.parts.get(part) for part in _OBJECT_PARTS))
    }
    fields = {}
    for key, facts in survey.keys.items():
        kinds = facts.kinds - {Kind.NONE}
        if len(kinds) > 1:
            notes.append(f"{quoted(key)} is left out: records hold it as {' and as '.join(sorted(kinds))}.")
        elif facts.in_lists and facts.in_features:
            notes.append(f"{quoted(key)} is left out: it is both a feature and a feature list.")
        else:
            fields[key] = _parsed(key, facts, next(iter(kinds), Kind.BYTES), key in per_object)
    # A mask may take its size from its picture.
    for spec in sorted(specs, key=lambda each: (each.role is not Role.IMAGE, bool(each.image))):
        if each_field := fields.pop(spec.key, None):
            fields[spec.key] = each_field
            notes += _about_units(each_field)
            if spec.storage is Storage.PATH and spec.role in PICTURES:
                notes.append(_add_named_pictures(each_field, spec, fields, dialect, survey.complete, one_size))
                continue
            try:
                _Decoder(each_field, spec, fields, dialect, survey.complete).write()
            except _Undecodable as reason:
                notes.append(f"{quoted(spec.key)} is left as stored: {reason}.")
            else:
                if each_field.facts.problem:
                    notes.append(f"{quoted(spec.key)} may stop the loader at {each_field.facts.problem}.")
    return fields


def _add_named_pictures(
    paths: Field, spec: FeatureSpec, fields: dict[str, Field], dialect: Numpy, complete: bool, one_size: bool
) -> str:
    """The paths stay under their key, and the pictures get another. Returns a note that says so."""
    key = f"{spec.key}/{spec.role}"
    while key in fields:
        key += "_"
    pictures = replace(paths, key=key, named_by=spec.key)
    paths.facts = replace(paths.facts, spec=None)
    try:
        if pictures.facts.problem:
            raise _Undecodable(pictures.facts.problem)
        _Decoder(pictures, spec, fields, dialect, complete).write()
        if one_size and pictures.mixed_sizes:
            raise _Undecodable("they differ in size, so a batch of them needs --size")
    except _Undecodable as reason:
        return f"The pictures that {quoted(spec.key)} names are not read: {reason}."
    pictures.lines = [f"{entry(key)} = {entry(spec.key)}", *pictures.lines]
    fields[key] = pictures
    return f"The files that {quoted(spec.key)} names are read from PICTURE_FOLDERS, and given under {quoted(key)}."


def _about_units(target: Field) -> list[str]:
    key, wrong, right = quoted(target.key), target.facts.wrong_units, target.facts.right_units
    if not wrong:
        return []
    if not right:
        return [f"{key} is in pixels where fractions belong. It is given, resized and flipped as pixels."]
    fewer = "fractions" if wrong > right else "pixels"
    return [
        f"{key} is in pixels in {wrong:,} of {wrong + right:,} records: a resize or flip misplaces those in {fewer}."
    ]


def _only(values: Collection[int]) -> int | None:
    return next(iter(values)) if len(values) == 1 else None


def _common(shapes: Collection[tuple[int, ...]]) -> Shape:
    if len({len(shape) for shape in shapes}) > 1:
        raise _Undecodable("its values differ in their number of dimensions")
    return tuple(_only(set(sizes)) for sizes in zip(*shapes, strict=True))


def _parsed(key: str, facts: Facts, kind: Kind, per_object: bool) -> Field:
    count = _only(facts.counts) or None
    parsed = None if count is None else () if count == 1 and not per_object else (count,)
    steps = (_only(facts.steps),) if facts.in_lists else ()
    return Field(key, facts, kind, parsed, (*steps, *((None,) if parsed is None else parsed)), _PLAIN_DTYPES[kind])


class _Decoder:
    """Collects the steps that take one stored value to its meaning, then applies them to all of a feature."""

    def __init__(
        self, target: Field, spec: FeatureSpec, fields: Mapping[str, Field], dialect: Numpy, complete: bool
    ) -> None:
        self.field, self.facts, self.spec = target, target.facts, spec
        self.fields, self.say, self.complete = fields, dialect, complete
        self.steps: list[Step] = []
        self.is_bytes = target.kind is Kind.BYTES
        self.joined = self.is_bytes and spec.storage is Storage.BYTE_LIST
        self.static = False
        """The steps alone tell TensorFlow the shape."""

    def write(self) -> None:
        facts, spec = self.facts, self.spec
        if not facts.shapes:
            if facts.problem or facts.blank:
                raise _Undecodable(facts.problem or "it is empty in every record")
            return self._as_rows()
        if facts.uneven:
            raise _Undecodable("the values of one record differ in size")
        if self.joined:
            if self.field.is_list:
                raise _Undecodable("it is a feature list with one byte to a value")
            self.steps.append(self.say.join)
        if self.is_bytes and spec.wrapping is not Wrapping.NONE:
            self.steps.append(lambda value: self.say.unwrap(value, spec.wrapping))
        if spec.storage is Storage.PATH:
            self.steps.append(lambda value: self.say.call("read_named_file", value, ", places", "object", ()))
        return self._pictures() if spec.role in PICTURES else self._values()

    def _as_rows(self) -> None:
        """Boxes and joints in one feature get a row each."""
        spec, target = self.spec, self.field
        apart = Part.Y in spec.parts or Part.YMIN in spec.parts or spec.scalars or spec.axes
        if spec.role not in _ANNOTATIONS or apart or spec.planar or self.is_bytes or target.is_list:
            return
        width = 3 if spec.role is Role.JOINTS_3D else len(spec.columns)
        if not any(count % width for count in self.facts.counts):
            target.shape = (target.parsed[0] // width if target.parsed else None, width)
            target.lines = [f"{entry(target.key)} = {self.say.reshape(entry(target.key), listed([-1, width]))}"]

    def _one_dtype(self, dtypes: Collection[str]) -> str:
        if len(dtypes) > 1:
            raise _Undecodable(f"records hold it as {' and as '.join(sorted(dtypes))}")
        return next(iter(dtypes))

    def _number(self, key: str, index: int = 0) -> str:
        """A size that the record states."""
        source = self.fields.get(key)
        if source is None or source.kind is Kind.BYTES:
            raise _Undecodable(f"its size cannot be taken from {quoted(key)}")
        text = entry(key) + "[0]" * source.is_list + f"[{index}]" * (source.parsed != ())
        return text if source.kind is Kind.INT64 else self.say.cast(text, "int64")

    def _stated_shape(self) -> list[str]:
        if self.spec.shape or Part.SHAPE not in self.spec.parts:
            return [str(size) for size in self.spec.shape]
        key = self.spec.parts[Part.SHAPE]
        rank = _only(self.fields[key].facts.counts - {0}) if key in self.fields else None
        if rank is None:
            raise _Undecodable(f"its shape cannot be taken from {quoted(key)}")
        return [self._number(key, index) for index in range(rank)]

    def _reshape(self, sizes: Sequence[str]) -> None:
        text, key = listed(sizes), self.spec.parts.get(Part.SHAPE, "")
        if (source := self.fields.get(key)) and source.parsed == (len(sizes),) and not source.is_list:
            whole = listed([f"{entry(key)}[{index}]" for index in range(len(sizes))])
            text = entry(key) if text == whole else text
        self.static = all(size.isdigit() for size in sizes)
        self.steps.append(lambda value: self.say.reshape(value, text))

    def _unpack(self, dtype: str) -> int:
        """From bytes to numbers. Returns how many dimensions those have."""
        if self.spec.storage not in (Storage.TENSOR, Storage.NPY):
            self.steps.append(lambda value: self.say.raw(value, dtype))
            return 1
        stored = _common(self.facts.stored_shapes)
        if self.spec.storage is Storage.NPY:
            self.steps.append(lambda value: self.say.call("read_npy", value, "", dtype, stored))
        else:
            self.steps.append(lambda value: self.say.with_shape(self.say.tensor(value, dtype), stored))
        self.static = True
        return len(stored)

    def _values(self) -> None:
        target, spec = self.field, self.spec
        shape, dtype = _common(self.facts.shapes), self._one_dtype(self.facts.dtypes) if self.is_bytes else target.dtype
        if spec.storage is Storage.ENCODED:
            self.steps.append(self.say.wav)
        elif self.is_bytes and spec.storage in BINARY:
            self._unpack(dtype)
        sizes = [] if spec.storage is Storage.ENCODED else self._stated_shape()
        if not self.is_bytes and target.is_list:
            if target.parsed is not None and None not in shape:
                self._reshape(["-1", *map(str, shape)])
                self._apply((target.shape[0], *shape), dtype)
            return
        if sizes:
            self._reshape(sizes)
        if self.is_bytes and not self.joined and (target.is_list or target.parsed != ()):
            self._apply((self._value_count(), *shape), dtype, "decode_each")
        elif (self.joined or not self.is_bytes) and 0 in self.facts.counts:
            self._apply((None, *shape[1:]), dtype, "if_present")
        else:
            self._apply(shape, dtype)

    def _value_count(self) -> int | None:
        count, steps = _only(self.facts.counts), _only(self.facts.steps) if self.field.is_list else 1
        return None if count is None or steps is None else count * steps

    def _pictures(self) -> None:
        facts, target, spec = self.facts, self.field, self.spec
        if "raw" in facts.formats and len(facts.formats) > 1:
            raise _Undecodable("some records hold image files and others raw pixels")
        dtype, channels = self._pixels() if "raw" in facts.formats else self._image_files()
        if spec.bgr and channels == 3:
            self.steps.append(self.say.reversed_colours)
        height, width, _ = _common(facts.shapes)
        several = target.is_list or (spec.instances and not facts.stacked) or (self.is_bytes and max(facts.counts) > 1)
        several = spec.instances if self.joined else several
        frames = (_only(facts.frames),)
        if spec.storage is Storage.TENSOR and "raw" not in facts.formats:
            if target.parsed != () or target.is_list:
                raise _Undecodable("it is not one tensor of image files in every record")
            unwraps = int(spec.wrapping is not Wrapping.NONE)
            first = [*self.steps[:unwraps], lambda value: self.say.tensor(value, "object")]
            self.steps = self.steps[unwraps:]
            self._apply((*frames, height, width, channels), dtype, "decode_each", first)
        elif several and self.is_bytes and not self.joined:
            if facts.stacked:
                raise _Undecodable("each of its several values holds several pictures")
            self._apply((*frames, height, width, channels), dtype, "decode_each")
        elif facts.stacked or several:
            self._apply((*frames, height, width, channels), dtype, "if_present" * (0 in facts.frames))
        elif 0 in facts.frames:
            self._apply((None, None, channels), dtype, "if_present")
        else:
            self._apply((height, width, channels), dtype)
        target.picture = True

    def _image_files(self) -> tuple[str, int]:
        facts, spec = self.facts, self.spec
        colour = max(shape[2] for shape in facts.shapes) > 2
        if spec.dtype == "float32" and facts.dtypes == {"float32"} and facts.formats == {"png"}:
            self.steps.append(self.say.float_png)
            return "float32", 1
        if spec.role is Role.MASK and not facts.modes <= {"L", "RGB", "RGBA"}:
            dtype = "uint8" if facts.dtypes == {"uint8"} else "int32"
            self.steps.append(lambda value: self.say.call("read_mask", value, f', "{dtype}"', dtype, (None, None, 1)))
            return dtype, 1
        dtype, channels = "uint8" if "uint8" in facts.dtypes else self._one_dtype(facts.dtypes), 3 if colour else 1
        self.steps.append(lambda value: self.say.image(value, channels, dtype, facts.formats))
        return dtype, channels

    def _pixels(self) -> tuple[str, int]:
        facts, spec, target = self.facts, self.spec, self.field
        counts = {shape[2] for shape in facts.shapes}
        rank, dtype = 1, target.dtype
        if self.is_bytes:
            dtype = self._one_dtype(facts.modes or facts.dtypes)
            rank = self._unpack(dtype)
        elif target.is_list and target.parsed is None:
            raise _Undecodable("its steps differ in length")
        narrow = "uint8" if dtype == "bool" else next(iter(facts.dtypes)) if len(facts.dtypes) == 1 else dtype
        if narrow != dtype:
            self.steps.append(lambda value: self.say.cast(value, narrow))
        stacked = facts.stacked or ((self.joined or not self.is_bytes) and (target.is_list or spec.instances))
        sizes, last = self._stated_shape(), spec.objects_last and spec.instances
        if (not sizes and rank < 2) or (len(sizes) == 2 and not spec.shape):
            plane, depth = sizes or self._plane(), [str(_only(facts.frames if last else counts) or -1)]
            sizes = depth + plane if spec.channels_first else plane + depth
        elif len(sizes) == 2:
            sizes = ["1", *sizes] if spec.channels_first else [*sizes, "1"]
        volume = last or (spec.slices and (len(sizes) or rank) == 3)
        if sizes:
            rank = len(sizes) + sum(size.startswith("*") for size in sizes)
            if stacked and rank == 3 and not volume:
                sizes, rank = ["-1", *sizes], 4
            if sizes.count("-1") > 1:
                raise _Undecodable("both its frames and its size vary")
            self._reshape(sizes)
        if last:
            self.steps.append(self.say.last_axis_first)
        if rank == 2 or volume:
            self.steps.append(lambda value: f"{value}[..., None]")
        elif spec.channels_first:
            self.steps.append(lambda value: self.say.channels_last(value, rank))
        facts.stacked |= rank == 4 or volume
        if len(counts) == 1 and not (counts == {4} and narrow == "uint8" and spec.role is Role.IMAGE):
            return narrow, min(counts)
        if max(counts) > 4 or spec.role is Role.MASK:
            raise _Undecodable("records differ in their number of channels")
        self.steps.append(lambda value: f"three_channels({value})")
        return narrow, 3

    def _plane(self) -> list[str]:
        parts = self.spec.parts
        if Part.HEIGHT in parts and Part.WIDTH in parts:
            return [self._number(parts[Part.HEIGHT]), self._number(parts[Part.WIDTH])]
        owner = owner_of(self.spec, self.fields)
        if owner is None:
            raise _Undecodable("its size is not known")
        return [f"*plane_of({entry(owner.key)})"]

    def _apply(self, shape: Shape, dtype: str, helper: str = "", first: Sequence[Step] = ()) -> None:
        """Run the steps on the feature itself, or through a helper that calls them for each value or if any."""
        target, steps, lines = self.field, self.steps, []
        source = entry(target.key)
        if helper:
            for step in first:
                source = step(source)
            if helper == "if_present" and self.is_bytes and target.parsed is None and not self.joined:
                source = self.say.join(source)
            empty = self.say.zeros([0, *(size or 0 for size in shape[1:])], dtype)
            *body, last = _chain("value", steps, len("return"))
            lines = ["", "def decode_value(value):", *(f"    {line}" for line in [*body, f"return {last}"]), ""]
            steps = [lambda value: f"{helper}({value}, decode_value, {empty})"]
        # The size of image files is promised only when every record has been seen.
        promised = shape if self.complete or self.spec.role not in PICTURES else (*shape[:-3], None, None, shape[-1])
        if helper or not self.static:
            steps = [*steps, lambda value: self.say.with_shape(value, promised)]
        *body, last = _chain(source, steps, len(entry(target.key)))
        target.lines, target.shape, target.dtype = [*lines, *body, f"{entry(target.key)} = {last}"], shape, dtype


def _chain(value: str, steps: Sequence[Step], taken: int) -> list[str]:
    """Statements and then an expression: calls are nested as far as a line has room."""
    lines = []
    for number, step in enumerate(steps):
        if number and step(value) != value and len(step(value)) + taken > _LINE:
            lines.append(f"value = {value}")
            value = "value"
        value = step(value)
    return [*lines, value]


def owner_of(spec: FeatureSpec, fields: Mapping[str, Field]) -> Field | None:
    """The decoded picture that an annotation belongs to."""
    pictures = sorted((each for each in fields.values() if each.picture), key=lambda each: each.role is not Role.IMAGE)
    return next((each for each in pictures if spec.image in ("", each.named_by or each.key)), None)

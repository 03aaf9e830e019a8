"""A record that is being changed, and the way from a decoded number back to where it is stored."""

from __future__ import annotations

import gzip
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...errors import MediaError
from ...media.arrays import from_tensor, to_base64, to_npy, to_tensor
from ...records.example import MISSING, Example, Feature, RecordKind, serialize
from ...sample import Array, Origin
from ..decode.annotations import Step, binary_form, is_present
from ..decode.pictures import Size
from ..decode.record import held_size, steps_in, to_sample
from ..decode.values import unwrapped, values_of
from ..spec import FeatureSpec, Part, Role, Storage, Wrapping

NO_CELL = -1
_PARTS = (None, *Part)
_STRIDE = 1 << 40
_AS_IS = FeatureSpec("", Role.VALUE)


@dataclass(frozen=True)
class Cells(Step):
    """A Step that gives each number's address in its place, so that the decoder's own code lays addresses out."""

    @classmethod
    def of(cls, step: Step) -> Cells:
        return cls(step.example, step.spec, step.frame, step.step, step.shares)

    def numbers(self, part: Part | None = None) -> Array:
        places = self._share(np.arange(self._whole(part).size), part)
        if part is None and self.spec.scalars:
            people, slots = np.divmod(places, len(self.spec.scalars))
            stored = np.array([len(each) > 0 for each in self.scalar_lists()])
            return np.where(stored[slots], people + (len(_PARTS) + slots) * _STRIDE, NO_CELL)
        return places + _PARTS.index(part) * _STRIDE


class Draft:
    def __init__(self, example: Example, specs: Sequence[FeatureSpec] = ()) -> None:
        self.features = dict(example.features)
        self.lists = {key: list(steps) for key, steps in example.lists.items()}
        self.example = Example(self.features, self.lists, example.kind)
        """It follows the changes."""
        self.specs = specs
        self.dropped = False

    def copy(self, specs: Sequence[FeatureSpec]) -> Draft:
        return Draft(self.example, specs)

    def payload(self) -> bytes:
        return serialize(self.features, self.lists if self.example.kind is RecordKind.SEQUENCE_EXAMPLE else None, list)

    def present(self, *roles: Role) -> list[FeatureSpec]:
        return [each for each in self.specs if each.role in roles and is_present(self.example, each)]

    def spec_of(self, origin: Origin, *roles: Role) -> FeatureSpec:
        for spec in self.present(*roles):
            if spec.key == origin.key:
                return spec
        raise MediaError(f"the record has no {' or '.join(roles)} under {origin.key!r}")

    def steps(self, spec: FeatureSpec) -> tuple[list[Step], Size]:
        """With the size of the spec's picture. Unless the record holds that, fractions are taken as they are."""
        pictures = to_sample(self.example, self.present(Role.IMAGE))
        return steps_in(pictures, self.example, spec), held_size(pictures, spec, self.specs) or (1, 1)

    def get(self, key: str, step: int) -> Feature:
        """`step` counts only in a feature list."""
        steps, index = self.example.steps(key), step if key in self.lists else 0
        return steps[index] if index < len(steps) else MISSING

    def put(self, key: str, step: int, feature: Feature) -> None:
        if key in self.lists:
            self.lists[key][step] = feature
        else:
            self.features[key] = feature

    def rename(self, old: str, new: str) -> None:
        """It keeps its place among the keys."""
        if new in (*self.features, *self.lists) and old in (*self.features, *self.lists):
            raise MediaError(f"{old!r} cannot be renamed, as the record has a feature {new!r} already")
        self.features = {new if key == old else key: each for key, each in self.features.items()}
        self.lists = {new if key == old else key: each for key, each in self.lists.items()}
        self.example = Example(self.features, self.lists, self.example.kind)

    def form_of(self, key: str, step: int) -> FeatureSpec | None:
        """How the feature's byte strings hold numbers, if they do."""
        own = next((each for each in self.specs if each.key == key), None)
        owner = next((each for each in self.specs if key in each.parts.values()), _AS_IS)
        is_text = key in (owner.parts.get(Part.CLASS_NAME), owner.parts.get(Part.JOINT_NAMES))
        spec = own if own and own.role is not Role.VALUE else _AS_IS if is_text else owner
        return binary_form(self.get(key, step), spec, key)

    def arrays(self, key: str, step: int) -> list[Array]:
        """The feature's numbers in their own type: one array, or one for each of its byte strings."""
        feature, form = self.get(key, step), self.form_of(key, step)
        if form is not None and form.storage is Storage.TENSOR:
            return [from_tensor(unwrapped(blob, form.wrapping)) for blob in feature.blobs]
        return values_of(feature, form) if form else [feature.numbers]

    def put_arrays(self, key: str, step: int, arrays: Sequence[Array]) -> None:
        """As many as `arrays` gave, in the same type."""
        feature, form = self.get(key, step), self.form_of(key, step)
        if form is None:
            self.put(key, step, replace(feature, numbers=arrays[0].ravel()))
            return
        versions = zip(feature.blobs, self.arrays(key, step), arrays, strict=True)
        blobs = [blob if _same(old, new) else _encoded(new, blob, form) for blob, old, new in versions]
        self.put(key, step, replace(feature, blobs=blobs))

    def flat(self, key: str, step: int) -> Array:
        return np.concatenate([each.ravel() for each in self.arrays(key, step)])

    def put_flat(self, key: str, step: int, values: Array) -> None:
        olds = self.arrays(key, step)
        news = np.split(values, np.cumsum([each.size for each in olds])[:-1])
        self.put_arrays(key, step, [new.reshape(old.shape) for old, new in zip(olds, news, strict=True)])

    def read(self, step: Step, cells: Array) -> Array:
        values = np.zeros(cells.shape)
        for key, among, offsets in _by_feature(step, cells):
            values[among] = self.flat(key, step.step)[offsets]
        return values

    def write(self, step: Step, cells: Array, values: Array | float) -> None:
        """A feature keeps its type, so one of whole numbers gets the nearest."""
        for key, among, offsets in _by_feature(step, cells):
            flat = self.flat(key, step.step)
            flat[offsets] = _fitted(np.broadcast_to(values, cells.shape)[among], flat, key)
            self.put_flat(key, step.step, flat)

    def write_text(self, step: Step, part: Part | None, index: int, text: str) -> None:
        blobs = list((feature := step.feature(part)).blobs)
        blobs[index] = text.encode(errors="surrogateescape")
        self.put(step.key_of(part), step.step, replace(feature, blobs=blobs))


def _by_feature(step: Step, cells: Array) -> Iterator[tuple[str, Array, Array]]:
    parts, offsets = np.divmod(cells.astype(np.int64), _STRIDE)
    for index in np.unique(parts[cells != NO_CELL]).tolist():
        key = step.key_of(_PARTS[index]) if index < len(_PARTS) else step.spec.scalars[index - len(_PARTS)]
        yield key, parts == index, offsets[parts == index]


def _fitted(values: Array, like: Array, key: str) -> Array:
    values = np.rint(values) if like.dtype.kind in "biu" else values
    with np.errstate(invalid="ignore", over="ignore"):
        stored = values.astype(like.dtype)
    wrong = stored != values if like.dtype.kind in "biu" else np.isinf(stored) & np.isfinite(values)
    if wrong.any():
        raise MediaError(f"{key!r} is stored as {like.dtype}, which cannot hold {values[wrong][0]:g}")
    return stored


def _same(old: Array, new: Array) -> bool:
    return old.shape == new.shape and old.tobytes() == new.tobytes()


def _encoded(array: Array, like: bytes, form: FeatureSpec) -> bytes:
    if form.storage is Storage.TENSOR:
        data = to_tensor(array, unwrapped(like, form.wrapping))
    else:
        data = to_npy(array) if form.storage is Storage.NPY else array.tobytes()
    if form.wrapping is Wrapping.BASE64:
        return to_base64(data, like)
    if form.wrapping is Wrapping.NONE:
        return data
    return gzip.compress(data, mtime=0) if form.wrapping is Wrapping.GZIP else zlib.compress(data)

"""A FeatureSpec's stored form, the same in a manifest, in overrides and in a copy's manifest."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from ..errors import StudioError
from ..pose.skeletons import make_skeleton
from ..records.manifest import Manifest
from ..sample import Skeleton
from ..storage.address import is_remote
from .spec import AXES, DTYPES, FeatureSpec, Flags, Order, Part, Role, Storage, Units, Wrapping

_CLASSED = (Role.LABEL, Role.BOXES, Role.MASK)
# What such a file holds is stored, since the file may not travel with the records.
_FROM_FILES = ("class_file", "first_class", "skeleton_file")
# A manifest travels with the data, and data may not say which files are opened.
_PICKED = ("vocabulary_file", "picture_folder")
_UNLESS_EMPTY = ("levels", "flags_dtype", "objects_last", "axes", "scalars", "pieces")


def to_fields(spec: FeatureSpec, *names: str) -> dict[str, Any]:
    """The named fields in their JSON form; without names, all that `with_fields` needs to make the spec again."""
    stored = (name for name in _FROM_JSON if name not in _FROM_FILES + _PICKED)
    names = names or tuple(name for name in stored if name not in _UNLESS_EMPTY or getattr(spec, name))
    fields = {name: getattr(spec, name) for name in names}
    if skeleton := fields.pop("own_skeleton", None):
        fields["own_skeleton"] = {"name": skeleton.name, "joints": skeleton.joints, "bones": skeleton.bones}
    plain: dict[str, Any] = json.loads(json.dumps(fields))
    return plain


def manifest_of(specs: Sequence[FeatureSpec], manifest: Manifest) -> Manifest:
    """The manifest, with whatever these specs know that the records themselves do not tell."""
    named = [spec.class_names for spec in specs if spec.class_names]
    classes = dict(named[0]) if named and all(each == named[0] for each in named) else manifest.classes
    stored = dict(manifest.specs)
    # A vocabulary does not travel with the records, and without it their ids are no text.
    for spec in (each for each in specs if not each.vocabulary_file):
        inherited = classes if spec.role in _CLASSED else {}
        # Under a manifest, raw pixels are taken to be stored as a build stores them, unless it says otherwise.
        is_raw = (spec.role, spec.storage) == (Role.IMAGE, Storage.RAW)
        if spec.overridden or spec.class_names or is_raw or (spec.conventional and inherited):
            stored[spec.key] = fields = to_fields(spec)
            if spec.class_names == inherited:
                del fields["class_names"]
    return replace(manifest, specs=stored, classes=classes)


def with_manifest(found: Mapping[str, FeatureSpec], manifest: Manifest) -> dict[str, FeatureSpec]:
    specs = dict(found)
    stated = {
        key: {name: value for name, value in fields.items() if not _names_a_file(name, value)}
        for key, fields in manifest.specs.items()
    }
    for key, fields in stated.items():
        known = specs.get(key) or FeatureSpec(key, Role.VALUE)
        specs[key] = with_fields(replace(known, guessed=False, reason="manifest.json says so"), fields)
    for key, spec in specs.items():
        fields = stated.get(key, {})
        if spec.role is Role.IMAGE and spec.storage is Storage.RAW:
            # Whatever the content suggests, a build stores pixels channels last, in the type that their size implies.
            built = replace(spec, bgr=manifest.channel_order == "bgr", dtype="", channels_first=False, guessed=False)
            specs[key] = with_fields(built, fields)
        elif "class_names" in fields:
            specs[key] = replace(spec, class_file="")
        elif spec.role in _CLASSED and manifest.classes:
            specs[key] = replace(spec, class_names=manifest.classes, class_file="")
    return specs


def _names_a_file(name: str, value: object) -> bool:
    return name in _PICKED or (name in _FROM_FILES and isinstance(value, str) and is_remote(value))


def with_fields(spec: FeatureSpec, fields: Mapping[str, Any]) -> FeatureSpec:
    """Apply fields in their JSON form."""
    changes: dict[str, Any] = {}
    for name, value in fields.items():
        if name not in _FROM_JSON:
            raise StudioError(f"feature {spec.key!r} has no setting {name!r}; there are {', '.join(_FROM_JSON)}")
        try:
            changes[name] = _FROM_JSON[name](value)
        except (ValueError, TypeError, AttributeError) as error:
            raise StudioError(f"the {name} of feature {spec.key!r} cannot be {value!r}: {error}") from error
    if spec.axes and "axes" not in changes and changes.keys() & {"planar", "per_frame"}:
        changes["axes"] = ""
    return replace(spec, **changes)


def _one_of(*choices: str) -> Callable[[Any], str]:
    def choose(value: Any) -> str:
        for choice in choices:
            if isinstance(value, str) and choice == value.strip().lower():
                return choice
        raise ValueError(f"it must be one of {', '.join(filter(None, choices))}")

    return choose


def _exactly(kind: type, description: str) -> Callable[[Any], Any]:
    def check(value: Any) -> Any:
        if type(value) is not kind:
            raise TypeError(f"it must be {description}")
        return value

    return check


def _shape(sizes: Any) -> tuple[int, ...]:
    whole = isinstance(sizes, list | tuple) and all(type(size) is int and (size > 0 or size == -1) for size in sizes)
    if not whole or sizes.count(-1) > 1:
        raise ValueError("it must be a list of sizes above 0, one of which may be -1")
    return tuple(sizes)


def _axes(text: Any) -> str:
    letters = _TEXT(text).strip().lower()
    if letters and not (set("jc") <= set(letters) <= set(AXES) and len(set(letters)) == len(letters)):
        raise ValueError("it must have j (joints) and c (their numbers), and may have f (frames) and p (people)")
    return str(letters)


def _levels(ends: Any) -> tuple[float, float]:
    numbers = isinstance(ends, list | tuple) and all(type(end) in (int, float) for end in ends)
    if not (numbers and len(ends) == 2 and -1e300 < ends[0] < ends[1] < 1e300):
        raise ValueError("it must be the value of black and a larger one of white, such as [-1, 1]")
    return float(ends[0]), float(ends[1])


def _own_skeleton(table: Any) -> Skeleton:
    skeleton = make_skeleton(_TEXT(table.get("name")), map(_TEXT, table.get("joints")), table.get("bones"))
    ends = (_NUMBER(end) for bone in skeleton.bones for end in bone)
    if not skeleton.joints or not all(0 <= end < len(skeleton.joints) for end in ends):
        raise ValueError("it needs joints, and bones that join them")
    return skeleton


_FLAG, _TEXT, _NUMBER = _exactly(bool, "true or false"), _exactly(str, "text"), _exactly(int, "a whole number")
_FROM_JSON: Mapping[str, Callable[[Any], Any]] = {
    "role": _one_of(*Role),
    "storage": _one_of(*Storage),
    "wrapping": _one_of(*Wrapping),
    "dtype": _one_of("", *DTYPES),
    "shape": _shape,
    "channels_first": _FLAG,
    "slices": _FLAG,
    "bgr": _FLAG,
    "levels": _levels,
    "order": _one_of(*Order),
    "planar": _FLAG,
    "axes": _axes,
    "scalars": lambda keys: tuple(map(_TEXT, _exactly(list, "a list of keys")(keys))),
    "per_frame": _FLAG,
    "units": _one_of(*Units),
    "skeleton": _TEXT,
    "skeleton_file": _TEXT,
    "own_skeleton": _own_skeleton,
    "flags": _one_of(*Flags),
    "flags_dtype": _one_of("", *DTYPES),
    "instances": _FLAG,
    "objects_last": _FLAG,
    "one_hot": _FLAG,
    "image": _TEXT,
    "rate": _NUMBER,
    "parts": lambda parts: {Part(part): _TEXT(key) for part, key in parts.items()},
    "class_names": lambda names: {int(number): _TEXT(name) for number, name in names.items()},
    "class_file": _TEXT,
    "first_class": _NUMBER,
    "vocabulary_file": _TEXT,
    "pieces": _FLAG,
    "picture_folder": _TEXT,
}

"""What the features mean after an edit."""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial

from ..schema import Schema
from ..spec import FeatureSpec, Part, Role
from ..spec_json import to_fields
from .kinds import DropClass, DropFeature, DropRecord, Edit, RenameClass, RenameFeature, SetClass

NUMBER = re.compile(r"-?[0-9]{1,18}")
"""A class that has no name goes by its number."""
_EDITED = (Role.BOXES, Role.JOINTS, Role.JOINTS_3D, Role.LABEL, Role.MASK)
# Digests of these are stored, so the list must not grow.
_FOLLOWED = (
    "role",
    "storage",
    "dtype",
    "order",
    "planar",
    "units",
    "flags",
    "skeleton",
    "one_hot",
    "parts",
    "class_names",
)
_NEEDED = {Part.YMIN, Part.XMAX, Part.YMAX, Part.Y}


def schema_after(schema: Schema, edit: Edit, everywhere: bool) -> Schema:
    """The same object if nothing changes. Unless the edit is made `everywhere`, what was there stays as well."""
    if isinstance(edit, RenameFeature):
        return schema.altered(partial(_rename_feature, edit.old, edit.new, everywhere))
    if isinstance(edit, DropFeature) and everywhere:
        return schema.altered(partial(_drop_feature, edit.key))
    if isinstance(edit, SetClass | RenameClass | DropClass):
        names = {
            each.class_key: new for each in schema.specs if (new := _names_after(each, edit, everywhere)) is not None
        }
        return schema.with_classes(names).altered(_forget_last_class) if names else schema
    return schema


def _forget_last_class(schema: Schema) -> None:
    if schema.manifest is not None and not any(each.class_names for each in schema.specs):
        specs = {
            key: {n: v for n, v in own.items() if n != "class_names"} for key, own in schema.manifest.specs.items()
        }
        schema.manifest = replace(schema.manifest, classes={}, specs=specs)


def _names_after(
    spec: FeatureSpec, edit: SetClass | RenameClass | DropClass, everywhere: bool
) -> Mapping[int, str] | None:
    """None where they stay."""
    key, gone, renamings = spec.class_key, set[str](), list[RenameClass]()
    if isinstance(edit, DropClass):
        gone = {edit.name} if key in edit.lists else gone
    elif isinstance(edit, RenameClass):
        renamings = [each for each in edit.all if key in each.numbers]
        gone = {each.old for each in renamings}
    elif key in edit.numbers:
        renamings = [RenameClass(edit.name, edit.name, edit.numbers)]
    names = {number: name for number, name in spec.class_names.items() if name not in gone or not everywhere}
    for each in renamings if spec.class_names or Part.CLASS_NAME not in spec.parts else ():
        numbers = [number for number, name in spec.class_names.items() if name == each.old]
        numbers = numbers or ([int(each.old)] if NUMBER.fullmatch(each.old) else [])
        taken = each.numbers[key]
        names |= {number: each.new for number in (numbers if taken is None else [taken]) if each.new != str(number)}
    return None if names == spec.class_names else dict(sorted(names.items()))


def meanings_of(schema: Schema) -> dict[str, str]:
    """For each feature, a digest of all in its meaning that an edit goes by."""

    def digest(spec: FeatureSpec) -> str:
        further = ("axes", "shape") if spec.axes else ()
        fields = to_fields(spec, *_FOLLOWED, *further) if spec.role in _EDITED else None
        return hashlib.sha256(json.dumps(fields, sort_keys=True).encode()).hexdigest()[:16]

    return {each.key: digest(each) for each in schema.specs}


def reinterpreted(before: Mapping[str, str], after: Mapping[str, str], edits: Iterable[Edit]) -> list[str]:
    """The features whose `meanings_of` differ, if that could make these edits do something else."""
    if all(isinstance(each, DropRecord | RenameFeature | DropFeature) for each in edits):
        return []
    return [key for key in before if after.get(key, before[key]) != before[key]]


def _settle(schema: Schema, specs: list[FeatureSpec]) -> None:
    """What a convention or a manifest said under the old keys is now said outright."""
    same = [each for each in specs if each in schema.specs]
    if schema.manifest is not None:
        kept = {key: fields for key, fields in schema.manifest.specs.items() if key in {each.key for each in same}}
        schema.manifest = replace(schema.manifest, specs=kept)
    schema.specs = tuple(
        replace(each, overridden=True)
        if each.role is not Role.VALUE and (each.conventional or each not in same)
        else each
        for each in specs
    )


def _rename_feature(old: str, new: str, everywhere: bool, schema: Schema) -> None:
    specs = [each.renamed({old: new}) for each in schema.specs]
    _settle(schema, specs if everywhere else [*schema.specs, *(each for each in specs if each.key == new)])
    kinds = {key: kind for key, kind in schema.kinds.items() if key != old or not everywhere}
    schema.kinds = dict(sorted((kinds | ({new: schema.kinds[old]} if old in schema.kinds else {})).items()))
    schema.lost_keys |= {old}
    schema.settled_keys |= {new} if old in schema.settled_keys else set()


def _drop_feature(key: str, schema: Schema) -> None:
    specs = []
    for spec in schema.specs:
        parts = {part: each for part, each in spec.parts.items() if each != key}
        if spec.key != key and _NEEDED.isdisjoint(spec.parts.keys() - parts.keys()):
            specs.append(replace(spec, parts=parts, image="" if spec.image == key else spec.image))
    _settle(schema, specs)
    schema.lost_keys |= {key}
    schema.kinds = {each: kind for each, kind in schema.kinds.items() if each != key}

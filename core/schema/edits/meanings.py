"""What the features mean after an edit."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from ..schema import Schema
from ..spec import FeatureSpec, Part, Role
from .kinds import DropClass, DropFeature, Edit, RenameClass, RenameFeature, SetClass

NUMBER = re.compile(r"-?[0-9]{1,18}")
"""A class that has no name goes by its number."""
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
        return schema.with_classes(names) if names else schema
    return schema


def _names_after(
    spec: FeatureSpec, edit: SetClass | RenameClass | DropClass, everywhere: bool
) -> Mapping[int, str] | None:
    """None where they stay."""
    if spec.class_key not in (edit.lists if isinstance(edit, DropClass) else edit.numbers):
        return None
    old, new = (edit.old, edit.new) if isinstance(edit, RenameClass) else (edit.name, edit.name)
    gone = everywhere and not isinstance(edit, SetClass)
    names = {number: name for number, name in spec.class_names.items() if name != old or not gone}
    if not isinstance(edit, DropClass) and (spec.class_names or Part.CLASS_NAME not in spec.parts):
        numbers = [number for number, name in spec.class_names.items() if name == old]
        numbers = numbers or ([int(old)] if NUMBER.fullmatch(old) else [])
        taken = edit.numbers[spec.class_key]
        names |= {number: new for number in (numbers if taken is None else [taken]) if new != str(number)}
    return None if names == spec.class_names else dict(sorted(names.items()))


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

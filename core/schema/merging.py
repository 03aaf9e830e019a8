"""What stands in the way of treating several datasets as one."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

from ..errors import StudioError
from .schema import Schema
from .spec import FeatureSpec, Role

_GROUPS_NAMED = 5


class Conflict(NamedTuple):
    spec: FeatureSpec
    cause: str
    of_classes: bool
    other_key: str = ""
    """The other dataset's key for these classes, where it is not the spec's."""

    def error(self) -> StudioError:
        advice = "Use each dataset on its own, or build them again with the same options."
        if self.of_classes:
            advice = "To give them one numbering, export them with Renumber classes (--renumber-classes)."
        return StudioError(f"The datasets disagree: {self.cause}", advice=advice)


def conflicts_in(schema: Schema, pooled: Collection[Role] = ()) -> Iterator[Conflict]:
    """One for each key and pair of members: in how it is stored, or else in its classes.

    The classes of the `pooled` roles are to share one numbering, whatever their keys.
    """
    for one, other in combinations(schema.members, 2):
        for role in pooled:
            yield from _across_keys(one, other, role)
        others = {spec.key: spec for spec in other.specs}
        here, there = _places(one, other)
        for spec in (each for each in one.specs if each.key in others):
            theirs = others[spec.key]
            if spec.role is not theirs.role:
                if one.group != other.group and {spec.role, theirs.role} & {Role.IMAGE, Role.MASK}:
                    cause = f"{spec.key!r} is read as {spec.role} in {here}, and as {theirs.role} in {there}"
                    yield Conflict(spec, cause, of_classes=False)
            elif differing := _forms(spec, theirs):
                cause = f"{spec.key!r} is {differing[0]} in {here}, and {differing[1]} in {there}"
                yield Conflict(spec, cause, of_classes=False)
            elif cause := _clash(spec.class_names, theirs.class_names, here, there):
                yield Conflict(spec, f"under {spec.class_key!r}, {cause}", of_classes=True)


def _places(one: Schema, other: Schema) -> tuple[Path, Path]:
    """By which messages name the two: their folders, or in one folder their first files."""
    return (one.files[0], other.files[0]) if one.place == other.place else (one.place, other.place)


def _across_keys(one: Schema, other: Schema, role: Role) -> Iterator[Conflict]:
    mine, theirs = (next((s for s in each.specs if s.role is role and s.class_names), None) for each in (one, other))
    if not mine or not theirs or mine.key == theirs.key:
        return
    if cause := _clash(mine.class_names, theirs.class_names, *_places(one, other)):
        yield Conflict(mine, f"under {mine.class_key!r} and {theirs.class_key!r}, {cause}", True, theirs.class_key)


def _forms(one: FeatureSpec, other: FeatureSpec) -> tuple[str, str] | None:
    """The first way in which the two are read differently. What each record states for itself may differ."""
    described = zip(_described(one), _described(other), strict=True)
    return next(((mine, theirs) for mine, theirs in described if mine and theirs and mine != theirs), None)


def _described(spec: FeatureSpec) -> list[str]:
    is_pixels = spec.role in (Role.IMAGE, Role.MASK) and not spec.in_files
    has_places = spec.role in (Role.BOXES, Role.JOINTS)
    return [
        f"stored {spec.storage}",
        ("BGR" if spec.bgr else "RGB") if is_pixels else "",
        ("channels first" if spec.channels_first else "channels last") if is_pixels else "",
        f"of shape {' x '.join(map(str, spec.shape))}" if spec.shape and not (spec.parts or spec.guessed) else "",
        spec.dtype,
        f"in {spec.units}" if has_places else "",
        f"in the order {', '.join(spec.columns)}" if has_places else "",
    ]


def _clash(one: Mapping[int, str], other: Mapping[int, str], here: Path, there: Path) -> str:
    for number in sorted(one.keys() & other.keys()):
        if one[number] != other[number]:
            return f"class {number} is {one[number]!r} in {here}, and {other[number]!r} in {there}"
    numbers = {name: number for number, name in other.items() if number not in one}
    for number, name in one.items():
        if name and name in numbers and number not in other:
            return f"{name!r} is class {number} in {here}, and class {numbers[name]} in {there}"
    return ""


def merging_notes(schema: Schema) -> list[str]:
    """For those who only look, and so need not be refused."""
    conflicts = {each.spec.key: each for each in conflicts_in(schema)}.values()
    return [f"Each dataset is read in its own way, and they disagree: {each.cause}." for each in conflicts]


def about_groups(schema: Schema, outcome: str) -> list[str]:
    """A note that names the kinds of files and ends in `outcome`, if there are several."""
    if len(groups := schema.groups) == 1:
        return []
    firsts = [each.files[0] for each in groups]
    by_name = len({path.name for path in firsts}) == len(firsts)
    named = [
        f"{path.name if by_name else path}{f' and {len(each.files) - 1:,} more' if each.files[1:] else ''}"
        for path, each in zip(firsts, groups, strict=True)
    ]
    listed = "; ".join(named[:_GROUPS_NAMED] + ["…"] * (len(named) > _GROUPS_NAMED))
    return [f"The files hold {len(groups)} kinds of records, each read in its own way ({listed}). {outcome}"]

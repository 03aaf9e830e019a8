"""What depends on an edit and cannot follow it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from ...media.masks import IGNORED
from ...pose.sides import read_names
from ...records.dataset import Dataset
from ...records.example import Example
from ...schema.conventions.detection import KEYPOINT_COUNT
from ...schema.decode.record import to_sample
from ...schema.edits import kinds
from ...schema.edits.classes import classed, is_painted
from ...schema.edits.editor import Change
from ...schema.edits.meanings import schema_after
from ...schema.guess import names
from ...schema.schema import Schema
from ...schema.spec import Role
from .maker import examples_of

_BODY_MODEL = frozenset(("pose", "poses", "smpl", "theta", "thetas", "rotmat", "rotmats"))
_FROM_JOINTS = frozenset(("heatmap", "heatmaps", "paf", "pafs"))
_OF_CLASSES = names.LABEL | {"synset", "hot", "onehot"}
_SHOWN = 4


def caveats_of(dataset: Dataset, schema: Schema, changes: Sequence[Change]) -> list[str]:
    """`dataset` and `schema` are as stored."""
    examples, found, seen = examples_of(dataset), list[str](), set[object]()
    for change in changes:
        edit = change.edit
        alike = type(edit) if isinstance(edit, kinds.PoseEdit | kinds.MoveBox) else repr(_without_target(edit))
        if alike not in seen:
            seen.add(alike)
            found += _of(edit, schema, examples, change.records is None, dataset.root)
        schema = schema_after(schema, edit, change.records is None)
    if schema.lost_keys and (dataset.root / "features.json").is_file():
        found.append("features.json names the old features, so the copy has none. manifest.json says what they mean.")
    return [each for each in dict.fromkeys(found) if each]


def _without_target(edit: kinds.Edit) -> object:
    if isinstance(edit, kinds.SetClass):
        return edit.numbers
    return edit.lists if isinstance(edit, kinds.DeleteObject) else edit


def _stays(keys: Iterable[str], why: str) -> str:
    listed = [repr(each) for each in sorted(set(keys))]
    text = ", ".join(listed[:_SHOWN]) + (f" and {len(listed) - _SHOWN} more" if listed[_SHOWN:] else "")
    return (
        f"{text} cannot follow {why}, and {'stay as they are' if listed[1:] else 'stays as it is'}." if listed else ""
    )


def _of(edit: kinds.Edit, schema: Schema, examples: Sequence[Example], everywhere: bool, root: Path) -> Iterator[str]:
    placed = {key for each in schema.specs if each.role not in (Role.VALUE, Role.ARRAY) for key in each.all_keys}
    free = [key for key in schema.kinds if key not in placed]
    drawn = [key for key in schema.kinds if names.says(key, _FROM_JOINTS)]
    match edit:
        case kinds.SwapSides() | kinds.ReorderJoints():
            model = [key for key in free if names.says(key, _BODY_MODEL) and _longest(examples, key) > 9]
            text = _stays(model, "exchanged joints (a body model's pose, such as SMPL's, is made of rotations)")
            yield text and f"{text} That is right where only the joints were wrong."
            yield _stays({*drawn, *_per_joint(schema, examples, free)} - {*model}, "exchanged joints")
            keys = tuple(schema.kinds) if isinstance(edit, kinds.SwapSides) else ()
            sided = [
                key for slot, (key, name) in enumerate(zip(keys, read_names(keys), strict=True)) if name.twin != slot
            ]
            if sided:
                yield f"No feature changes places with its twin, as {sided[0]!r} may have to. Rename them for that."
        case kinds.MoveJoint() | kinds.ExchangeAxes():
            yield _stays([*drawn, *(s.key for s in schema.specs if s.role is Role.JOINTS_3D)], "a joint that is moved")
        case kinds.MoveBox():
            masks = [each.key for each in schema.specs if each.instances]
            yield _stays([*masks, *(key for key in free if names.says(key, ("area", "areas")))], "a box that is moved")
        case kinds.DeleteObject():
            yield _stays([*edit.lists.ragged, *(s.key for s in schema.specs if is_painted(s))], "a deleted object")
        case kinds.DropClass():
            yield _stays((key for each in edit.lists.values() for key in each.ragged), "a deleted object")
            for key in (key for key, spec in classed(schema.specs).items() if key in edit.lists and is_painted(spec)):
                yield f"In {key!r}, the pixels of {edit.name!r} become {IGNORED}, which trainers pass over."
        case kinds.RenameClass():
            for each in edit.all:
                yield from _of_classes(each.numbers, schema, root)
                known = {name for spec in schema.specs for name in spec.class_names.values()}
                for number in set(each.numbers.values()) - {None} if not everywhere and each.new not in known else ():
                    yield f"Other records keep the class {each.old!r}, and {each.new!r} has the number {number}."
        case kinds.SetClass():
            yield from _of_classes(edit.numbers, schema, root)
        case kinds.DropFeature():
            needing = [s.key for s in schema.specs if s.key != edit.key and edit.key in (*s.parts.values(), s.image)]
            if needing:
                yield f"{edit.key!r} is needed to read {needing[0]!r} in full."


def _of_classes(numbers: Mapping[str, int | None], schema: Schema, root: Path) -> Iterator[str]:
    """For classes that get other numbers."""
    specs = {key: spec for key, spec in classed(schema.specs).items() if numbers.get(key) is not None}
    own = {
        key for each in schema.specs if each.class_key in numbers or each.role is Role.IMAGE for key in each.all_keys
    }
    if specs:
        others = [key for key in schema.kinds if key not in own and names.says(key, _OF_CLASSES)]
        yield _stays((key for key in others if not names.says(key, names.NOT_LABEL)), "a change of class")
    for key, spec in specs.items():
        if is_painted(spec):
            yield f"Masks under {key!r} in which a class changes are written again, as PNGs without a palette."
        if (numbers[key] or 0) > max(spec.class_names, default=-1) and (root / "features.json").is_file():
            yield f"features.json still gives the earlier number of classes for {key!r}."


def _longest(examples: Sequence[Example], key: str) -> int:
    steps = (step for each in examples for step in each.steps(key))
    return max((len(step.numbers) or sum(map(len, step.blobs)) // 8 for step in steps), default=0)


def _per_joint(schema: Schema, examples: Sequence[Example], keys: Sequence[str]) -> list[str]:
    """Those with a value for each joint, such as a confidence."""
    joints = [sum(len(p.points) for p in to_sample(each, schema.specs).poses) for each in examples[:16]]
    told = [(each, count) for each, count in zip(examples, joints, strict=False) if count > 3]
    return [
        key
        for key in keys
        if told and key != KEYPOINT_COUNT and all(sum(map(len, each.steps(key))) == count for each, count in told)
    ]

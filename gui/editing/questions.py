"""The edits for which the user names a class or a feature."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import QCoreApplication

from ...core.pose.objects import objects_of
from ...core.sample import Array, Origin
from ...core.schema.edits.classes import classed, is_painted
from ...core.schema.edits.editor import Change
from ...core.schema.schema import Schema
from ...core.schema.spec import FeatureSpec, Role
from ...core.storage.files import natural_key
from ..session import Session
from .dialogs import Question

if TYPE_CHECKING:
    from ...core.convert.edit.maker import Maker


def class_spec(schema: Schema, of_objects: bool) -> FeatureSpec | None:
    """That of the records' own class, or of their objects', where there are both."""
    specs = [each for each in classed(schema.specs).values() if not is_painted(each)]
    return min(specs, key=lambda each: ((each.role is Role.LABEL) == of_objects, len(each.class_key)), default=None)


def _classes(maker: Maker, key: str | None = None) -> list[str]:
    """Those under the key, or all. A bare number, and a class of another feature, come with their key."""
    table = maker.table
    names = {
        table.qualified(name, [own]) if (name.isdigit() and key is None) or key not in (None, own) else name
        for own, each in table.classes.items()
        for name in each
        if key in (None, own) or table.specs[own].role is table.specs[key or own].role is Role.LABEL
    }
    return sorted(names, key=natural_key)


def _keys(maker: Maker) -> list[str]:
    return sorted(maker.keys)


def rename_class() -> Question:
    translate = QCoreApplication.translate
    return Question(
        translate("Edits", "Rename or merge a class"),
        translate("Edits", "Type a new name, or pick a class to merge it into. No other class gets a new number."),
        [translate("Edits", "Class"), translate("Edits", "New name")],
        _classes,
        lambda maker, names: [Change(maker.rename_class(names[0], names[1]))],
    )


def drop_class() -> Question:
    translate = QCoreApplication.translate
    return Question(
        translate("Edits", "Drop a class"),
        translate("Edits", "Its objects are deleted, and a record that is of this class alone is dropped."),
        [translate("Edits", "Class")],
        _classes,
        lambda maker, names: [Change(maker.drop_class(names[0]))],
    )


def rename_feature() -> Question:
    translate = QCoreApplication.translate
    return Question(
        translate("Edits", "Rename a feature"),
        translate("Edits", "It keeps its values and its meaning."),
        [translate("Edits", "Feature"), translate("Edits", "New name")],
        _keys,
        lambda maker, names: [Change(maker.rename_feature(names[0], names[1]))],
    )


def drop_feature() -> Question:
    translate = QCoreApplication.translate
    return Question(
        translate("Edits", "Drop a feature"),
        translate("Edits", "It is taken out of every record."),
        [translate("Edits", "Feature")],
        _keys,
        lambda maker, names: [Change(maker.drop_feature(names[0]))],
    )


def _set_class(spec: FeatureSpec, advice: str, now: str = "") -> Question:
    title, caption = QCoreApplication.translate("Edits", "Set the class"), QCoreApplication.translate("Edits", "Class")
    return Question(title, advice, [caption], lambda maker: _classes(maker, spec.class_key), lambda *_: [], now)


def set_class(spec: FeatureSpec, numbers: Array, target: Origin | None = None, now: str = "") -> Question:
    """Of one object, or else all that these records have under the spec."""
    advice = QCoreApplication.translate("Edits", "Pick a class, or type a new one.")
    if spec.role is Role.LABEL:
        advice += " " + QCoreApplication.translate("Edits", "It replaces what “{0}” holds.").format(spec.key)
    if target is None and spec.role is not Role.LABEL:
        advice = QCoreApplication.translate("Edits", "Every object of the chosen records gets this class.")
    return _set_class(spec, advice, now)._replace(
        changes=lambda maker, names: [Change(maker.set_class(names[0], spec.class_key, target), numbers)]
    )


def set_class_of_tiles(spec: FeatureSpec, session: Session, tiles: Sequence[tuple[int, int]]) -> Question:
    """Each tile is a record's number and an object's place in it."""
    contents = session.contents

    def changes(maker: Maker, names: list[str]) -> list[Change]:
        boxes = ((number, objects_of(contents.of(number).sample)[place].box) for number, place in tiles)
        own = ((number, box.origin) for number, box in boxes if box and box.origin.key == spec.key)
        return [Change.of_one(maker.set_class(names[0], spec.class_key, origin), number) for number, origin in own]

    advice = QCoreApplication.translate("Edits", "The selected objects ({0:,}) get this class.").format(len(tiles))
    return _set_class(spec, advice)._replace(changes=changes)

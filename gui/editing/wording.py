"""Edits and suspicions in the user's words."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from PySide6.QtCore import QCoreApplication

from ...core.audit.suspicion import Oddity, Suspicion
from ...core.schema.edits import kinds
from ...core.schema.edits.editor import Change


def _title(edit: kinds.Edit) -> str:
    translate = QCoreApplication.translate
    match edit:
        case kinds.RenameClass():
            return ", ".join(translate("Edits", "Class “{0}” becomes “{1}”").format(e.old, e.new) for e in edit.all)
        case kinds.DropClass(name):
            return translate("Edits", "Class “{0}” dropped").format(name)
        case kinds.RenameFeature(old, new):
            return translate("Edits", "Feature “{0}” becomes “{1}”").format(old, new)
        case kinds.DropFeature(key):
            return translate("Edits", "Feature “{0}” dropped").format(key)
        case kinds.SetClass(name):
            return translate("Edits", "Class set to “{0}”").format(name)
    return {
        kinds.MoveJoint: translate("Edits", "Joint moved"),
        kinds.SetVisibility: translate("Edits", "Joint's visibility set"),
        kinds.ReorderJoints: translate("Edits", "Joints exchanged"),
        kinds.ExchangeAxes: translate("Edits", "x and y exchanged"),
        kinds.MoveBox: translate("Edits", "Box changed"),
        kinds.DeleteObject: translate("Edits", "Object deleted"),
        kinds.DropRecord: translate("Edits", "Record dropped"),
        kinds.SwapSides: translate("Edits", "Left and right exchanged in all records"),
    }[type(edit)]


def lines_about(changes: Sequence[Change]) -> list[str]:
    """One for each kind of change, with how often it is made."""
    counts = Counter[str]()
    for each in changes:
        counts[_title(each.edit)] += 1 if each.records is None else len(each.records)
    return [title if count == 1 else f"{title}  ×{count:,}" for title, count in counts.items()]


def about(changes: Sequence[Change]) -> str:
    return ", ".join(lines_about(changes)[:3])


def suspected(suspicion: Suspicion) -> str:
    """For a tile."""
    translate = QCoreApplication.translate
    if suspicion.kind is Oddity.SIDES and not suspicion.part:
        return translate("Edits", "all sides exchanged?")
    return {
        Oddity.SIDES: translate("Edits", "{0} pair exchanged?"),
        Oddity.STRAY: translate("Edits", "stray {0}?"),
        Oddity.AXES: translate("Edits", "x and y exchanged?"),
        Oddity.ORDER: translate("Edits", "joints out of order?"),
    }[suspicion.kind].format(suspicion.part)


def remedy(suspicion: Suspicion) -> str:
    """For the button that makes the fix."""
    translate = QCoreApplication.translate
    return {
        Oddity.SIDES: translate("Edits", "Exchange them"),
        Oddity.STRAY: translate("Edits", "Move it there"),
        Oddity.AXES: translate("Edits", "Exchange them"),
        Oddity.ORDER: translate("Edits", "Put in order"),
    }[suspicion.kind]

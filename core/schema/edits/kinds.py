"""Every edit that there is. They are plain data, and places are in pixels of the picture, as in a Sample."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TypeAlias

from ...sample import Origin, Visibility


@dataclass(frozen=True)
class MoveJoint:
    """One that was unlabelled becomes visible."""

    pose: Origin
    joint: int
    x: float
    y: float


@dataclass(frozen=True)
class SetVisibility:
    pose: Origin
    joint: int
    state: Visibility


@dataclass(frozen=True)
class ReorderJoints:
    """Each slot takes what the slot `order[slot]` held, with its flag and its 3D joint."""

    pose: Origin
    order: tuple[int, ...]
    keep_fit: bool = False
    """The 3D joints stay where they are if they then fit better, since only the 2D ones were wrong."""


@dataclass(frozen=True)
class ExchangeAxes:
    """The stored x and y of each joint change places."""

    pose: Origin


@dataclass(frozen=True)
class MoveBox:
    box: Origin
    xyxy: tuple[float, ...]


@dataclass(frozen=True)
class ObjectLists:
    """What else goes by the rows of a feature of boxes or joints, as only a look at many records can tell."""

    keys: tuple[str, ...] = ()
    """These have a row for each object."""
    counts: tuple[str, ...] = ()
    """These say how many objects there are."""
    padding: Mapping[str, float] | None = None
    """Where the lists must keep one length in every record, what each is filled up with."""
    ragged: tuple[str, ...] = ()
    """These may go by the objects, but it cannot be told, or how."""
    apart: tuple[str, ...] = ()
    """These are named as the objects' lists are, and are none."""


@dataclass(frozen=True)
class DeleteObject:
    target: Origin
    lists: ObjectLists = ObjectLists()


@dataclass(frozen=True)
class SetClass:
    name: str
    numbers: Mapping[str, int | None]
    """By the `class_key` of each feature that it concerns. None where classes have no numbers."""
    target: Origin | None = None
    """Without it, every class in those features is set."""


@dataclass(frozen=True)
class DropRecord:
    pass


@dataclass(frozen=True)
class RenameClass:
    """It merges the two where a class of the new name is there already."""

    old: str
    new: str
    numbers: Mapping[str, int | None] = field(default_factory=dict)
    """As in SetClass, but None also where the class keeps its number."""
    others: tuple[RenameClass, ...] = ()
    """They are made at the same moment, so that two classes can change places."""

    @property
    def all(self) -> tuple[RenameClass, ...]:
        return self, *self.others


@dataclass(frozen=True)
class DropClass:
    """Its objects go, and so does a record that is of this class alone."""

    name: str
    lists: Mapping[str, ObjectLists] = field(default_factory=dict)
    """By the `class_key` of each feature that has the class."""


@dataclass(frozen=True)
class RenameFeature:
    old: str
    new: str


@dataclass(frozen=True)
class DropFeature:
    key: str


@dataclass(frozen=True)
class SwapSides:
    pass


PoseEdit: TypeAlias = MoveJoint | SetVisibility | ReorderJoints | ExchangeAxes
Rule: TypeAlias = RenameClass | DropClass | RenameFeature | DropFeature | SwapSides
"""These make sense for any record."""
Edit: TypeAlias = PoseEdit | MoveBox | DeleteObject | SetClass | DropRecord | Rule

"""What a view of a record is."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from ...core.schema.schema import Content
from ..overlays.overlay import Choice, Suspect


class Fit(IntEnum):
    NONE = 0
    LAST_RESORT = 1
    POSSIBLE = 2
    GOOD = 3
    BEST = 4


class RecordView(QWidget):
    def show_content(self, content: Content) -> None:
        raise NotImplementedError

    def point_out(self, keys: frozenset[str]) -> None:
        """Draw attention to what these features hold, where the view can."""


class AnnotatedView(RecordView):
    """It draws the record's objects, and is made with the `OverlayMenu`."""

    objects_shown = Signal(object, object)
    """Those of the frame on show, and the `Choice` or None."""
    chosen = Signal(object)
    """By a click: the `Choice`, or None."""
    edited = Signal(object)
    """The `Edit` that the user has made with the mouse."""
    tools: QWidget
    """For the bar above it."""

    def start_with(self, place: int | None, joint: int | None = None) -> None:
        """Choose the object at this place in `objects_of` the record."""
        raise NotImplementedError

    def set_editing(self, editing: bool, suspect: Suspect | None) -> None:
        """The joints of a `suspect` can be dragged in any case."""
        raise NotImplementedError

    def choose(self, choice: Choice | None) -> None:
        raise NotImplementedError


@dataclass(frozen=True)
class View:
    title: str
    fit: Callable[[Content], Fit]
    module: str
    """In this package. It is imported when the view is first shown."""
    widget: str
    """The name of its RecordView class."""
    plots: bool = False
    """It needs pyqtgraph."""

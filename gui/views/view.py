"""What a view of a record is."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum

from PySide6.QtWidgets import QWidget

from ...core.schema.schema import Content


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

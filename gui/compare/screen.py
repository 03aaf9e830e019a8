"""The Compare screen."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtWidgets import QWidget

from ..session import Session


class CompareScreen(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()

    def compare_with(self, paths: Sequence[str | Path]) -> None:
        """The stored files are before, and these after."""

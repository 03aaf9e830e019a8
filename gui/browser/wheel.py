"""Whole notches from a wheel or a touchpad, which turns by less."""

from __future__ import annotations

from PySide6.QtGui import QWheelEvent

_NOTCH = 120


class Notches:
    def __init__(self) -> None:
        self._turned = 0

    def of(self, event: QWheelEvent) -> int:
        self._turned += event.angleDelta().y() or event.angleDelta().x()
        notches = int(self._turned / _NOTCH)
        self._turned -= notches * _NOTCH
        return notches

"""Colours from Okabe and Ito's palette, which colour-blind people can tell apart."""

from __future__ import annotations

import zlib

from PySide6.QtGui import QColor

from ...core.sample import Side

OUTLINE = QColor(0, 0, 0, 200)
SIDE_COLOURS = {Side.LEFT: QColor("#56b4e9"), Side.RIGHT: QColor("#e69f00"), Side.CENTRE: QColor("#f2f2f2")}
WRONG = QColor("#ff4d4d")
_CLASS_COLOURS = ("#cc79a7", "#00c48f", "#f0e442", "#56b4e9", "#e69f00", "#ff7043", "#9d8cff", "#b2df8a")


def class_colour(class_id: int | None, name: str = "") -> QColor:
    number = class_id if class_id is not None else zlib.crc32(name.encode(errors="replace")) % len(_CLASS_COLOURS)
    if 0 <= number < len(_CLASS_COLOURS):
        return QColor(_CLASS_COLOURS[number])
    # Steps of the golden angle keep further classes apart from their neighbours.
    return QColor.fromHsv(number * 137 % 360, 130 + number % 3 * 50, 255 - number % 2 * 35)


def bone_colour(first: Side, second: Side) -> QColor:
    sides = {first, second} - {Side.CENTRE}
    return SIDE_COLOURS[sides.pop() if len(sides) == 1 else Side.CENTRE]

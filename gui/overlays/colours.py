"""The colours of sides, classes and people."""

from __future__ import annotations

import zlib

from PySide6.QtGui import QColor

from ...core.sample import Side
from ..look import tokens

OUTLINE = QColor(0, 0, 0, 200)
SIDE_COLOURS = {Side.LEFT: QColor(tokens.LEFT), Side.RIGHT: QColor(tokens.RIGHT), Side.CENTRE: QColor(tokens.CENTRE)}
WRONG = QColor(tokens.WRONG)


def class_colour(class_id: int | None, name: str = "") -> QColor:
    number = class_id if class_id is not None else zlib.crc32(name.encode(errors="replace")) % len(tokens.CLASS_COLOURS)
    if 0 <= number < len(tokens.CLASS_COLOURS):
        return QColor(tokens.CLASS_COLOURS[number])
    # Steps of the golden angle keep further classes apart from their neighbours.
    return QColor.fromHsv(number * 137 % 360, 130 + number % 3 * 50, 255 - number % 2 * 35)


def person_colour(row: int) -> QColor:
    return QColor(tokens.PERSON_COLOURS[row % len(tokens.PERSON_COLOURS)])


def bone_colour(first: Side, second: Side) -> QColor:
    sides = {first, second} - {Side.CENTRE}
    return SIDE_COLOURS[sides.pop() if len(sides) == 1 else Side.CENTRE]

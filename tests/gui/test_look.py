import ast
import re
from pathlib import Path

from lucide import get_icon_list
from PySide6.QtGui import QColor

from support.tour import browser_tour
from tfrecord_studio.gui.look import icons, tokens


def test_every_icon_is_in_the_family(qtbot, window, tmp_path, monkeypatch):
    asked, draw = set(), icons._drawn
    monkeypatch.setattr(icons, "_drawn", lambda name, *how: (asked.add(name), draw(name, *how))[1])
    list(browser_tour(qtbot, window, tmp_path))
    assert len(asked) > 20 and asked <= set(get_icon_list())


def test_no_colour_is_spelt_outside_the_table():
    table = Path(tokens.__file__)
    spelt = [
        (path.name, node.value)
        for path in table.parents[1].rglob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if path != table and isinstance(node, ast.Constant) and re.search(r"#[0-9a-f]{6}\b", str(node.value))
    ]
    assert spelt == []


def test_the_hues_of_left_and_right_mean_nothing_else():
    sides = [QColor(each).hslHue() for each in (tokens.LEFT, tokens.RIGHT)]
    for each in map(QColor, (*tokens.SERIES_COLOURS, *tokens.VISIBILITY_COLOURS, *tokens.CLASS_COLOURS)):
        assert each.hsvSaturation() < 70 or min(abs(each.hslHue() - side) for side in sides) > 12, each.name()

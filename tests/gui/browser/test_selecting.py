import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication

from support.catalog import picture
from support.cli import studio_json
from support.data import example, write_records
from support.window import choose, click_tile, on_show, open_dataset, press, settle, type_filter
from tfrecord_studio.core.records.framing import frame
from tfrecord_studio.gui.selection import Selection


@pytest.fixture
def session(qtbot, window, tmp_path):
    return open_dataset(qtbot, window, write_records(tmp_path / "a", [picture(n) | {"n": n} for n in range(90)]))


def selected(session):
    return session.shared(Selection).numbers.tolist()


def test_clicks_and_keys_select(qtbot, window, session):
    bar = window.browser.browse.overview.selection_bar
    click_tile(qtbot, window, 2)
    assert selected(session) == [2] and not bar.isVisible()
    press(qtbot, window, "Right")
    assert selected(session) == [3] and bar.isVisible()
    click_tile(qtbot, window, 6, Qt.ShiftModifier)
    click_tile(qtbot, window, 4, Qt.ControlModifier)
    click_tile(qtbot, window, 8, Qt.ControlModifier)
    click_tile(qtbot, window, 10, Qt.ControlModifier | Qt.ShiftModifier)
    for keys in ("Right", "Right", "Space"):
        press(qtbot, window, keys)
    assert selected(session) == [3, 5, 6, 8, 9, 10, 12] and bar.count.text() == "7 selected"
    type_filter(qtbot, window, "n % 2 = 0")
    assert selected(session) == [6, 8, 10, 12]
    press(qtbot, window, "Shift+End")
    assert selected(session) == list(range(12, 90, 2))
    press(qtbot, window, "Ctrl+A")
    assert selected(session) == list(range(0, 90, 2))
    press(qtbot, window, "Esc")
    assert selected(session) == [] and not bar.isVisible()


def test_a_filter_selects_nothing_in_place_of_what_it_hides(qtbot, window, session):
    click_tile(qtbot, window, 3)
    type_filter(qtbot, window, "n > 1")
    assert selected(session) == [3]
    type_filter(qtbot, window, "n > 5")
    assert selected(session) == []


def test_a_record_opens_and_esc_returns_to_the_same_place(qtbot, window, session):
    browse = window.browser.browse
    grid = browse.overview.grid
    grid.verticalScrollBar().setValue(777)
    position = grid.visible_positions()[8]
    click_tile(qtbot, window, position)
    qtbot.mouseDClick(grid.viewport(), Qt.LeftButton, pos=grid.cell(position).center())
    settle(qtbot, window)
    page = browse.record
    assert page.isVisible() and page.pane.content.example.features["n"].numbers.tolist() == [position]
    qtbot.mouseClick(page.strip, Qt.LeftButton, pos=page.strip.cell(position + 1).center())
    settle(qtbot, window)
    assert page.pane.content.example.features["n"].numbers.tolist() == [position + 1]
    press(qtbot, window, "Esc")
    assert grid.hasFocus() and grid.verticalScrollBar().value() == 777 and selected(session) == [position + 1]
    for keys in ("Return", "End", "Esc"):
        press(qtbot, window, keys)
    assert 89 in grid.visible_positions()
    grid.verticalScrollBar().setValue(0)
    for keys in ("Ctrl+3", "Ctrl+1"):
        press(qtbot, window, keys)
    assert grid.isVisible() and grid.verticalScrollBar().value() == 0


def test_the_table_has_the_whole_width_and_a_header_sorts(qtbot, window, tmp_path):
    rows = [{f"trip_part_{column:02}": column + n for column in range(17)} | {"fare": n * 7 % 5} for n in range(5)]
    session = open_dataset(qtbot, window, write_records(tmp_path / "taxi", rows))
    table = window.browser.browse.overview.table
    assert table.width() == window.browser.screens.width() and table.horizontalScrollBar().maximum() == 0
    header = table.horizontalHeader()
    for order in ([0, 3, 1, 4, 2], [2, 4, 1, 3, 0], [0, 1, 2, 3, 4], [0, 3, 1, 4, 2]):
        qtbot.mouseClick(header.viewport(), Qt.LeftButton, pos=QPoint(header.sectionViewportPosition(1) + 15, 10))
        assert on_show(qtbot, window) == order
    assert [table.rows.index(row, 1).data() for row in range(5)] == list("01234")
    assert table.rows.headerData(1, Qt.Horizontal) == "fare ↑" and table.rows.headerData(1, Qt.Vertical) == "3"
    for row, modifiers in ((1, Qt.NoModifier), (3, Qt.ShiftModifier)):
        qtbot.mouseClick(
            table.viewport(), Qt.LeftButton, modifiers, table.visualRect(table.rows.index(row, 1)).center()
        )
    assert selected(session) == [1, 3, 4] and table.isColumnHidden(0)
    press(qtbot, window, "2")
    assert not table.isColumnHidden(0) and table.rows.index(1, 0).data() == "relabel"


def test_a_million_filtered_records_are_selected_tagged_and_left_out(qtbot, window, tmp_path):
    path = tmp_path / "many"
    path.write_bytes((frame(example({"label": 1})) * 10 + frame(example({"label": 2}))) * 100_001)
    session = open_dataset(qtbot, window, path)
    type_filter(qtbot, window, "label = 1")
    press(qtbot, window, "Ctrl+A")
    bar = window.browser.browse.overview.selection_bar
    assert bar.count.text() == "1,000,010 selected"
    choose(qtbot, bar.tag, "relabel")
    press(qtbot, window, "Space")
    press(qtbot, window, "X")
    settle(qtbot, window)
    assert len(session.rows) == 1_000_010
    where = "list_contains(tags, 'relabel') AND list_contains(tags, 'left-out') AND label = 1"
    assert studio_json("stats", path, "--where", where)["records"] == 1_000_009


def test_the_wheel_sizes_the_tiles_with_ctrl_and_steps_on_the_strip(qtbot, window, session):
    def turn(widget, eighths, modifiers=Qt.NoModifier):
        how = QPoint(), QPoint(0, eighths), Qt.NoButton, modifiers, Qt.NoScrollPhase, False
        QApplication.sendEvent(widget, QWheelEvent(QPointF(9, 9), QPointF(9, 9), *how))

    grid = window.browser.browse.overview.grid
    before = grid.cell(0).width()
    for expected in (False, True):
        turn(grid.viewport(), 60, Qt.ControlModifier)
        assert (grid.cell(0).width() > before) == expected
    press(qtbot, window, "Return")
    turn(window.browser.browse.record.strip, -240)
    assert session.current == 2

"""On every screen each control is explained, named and within reach of the keyboard, and all fits a small display."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QGraphicsView,
    QHeaderView,
    QLineEdit,
    QPlainTextEdit,
    QPushButton,
    QRadioButton,
    QSlider,
    QTabBar,
    QTextEdit,
    QToolButton,
    QWidget,
)

from support.data import write_records
from support.tour import browser_tour, wizard_tour
from support.window import open_dataset, open_record

TEXT_EDITS = QLineEdit | QPlainTextEdit | QTextEdit
CONTROLS = TEXT_EDITS | QAbstractButton | QAbstractItemView | QAbstractSpinBox | QComboBox | QSlider | QTabBar
ROOM = 1280, 720 - 32


def is_control(widget):
    if isinstance(widget, QHeaderView) or isinstance(widget.parentWidget(), CONTROLS):
        return False  # A part that Qt has made, such as the text of a spin box.
    return isinstance(widget, CONTROLS | QGraphicsView)


def tab_stops(window):
    """What the Tab key visits before it comes round. A control that keeps the key for itself ends the list."""
    stops = []
    for _ in range(300):
        QTest.keyClick(QApplication.focusWidget() or window, Qt.Key_Tab)
        if QApplication.focusWidget() in stops:
            break
        stops.append(QApplication.focusWidget())
    return stops


def has_other_keys(control, stops):
    if isinstance(control, QRadioButton):  # The arrows move within a group.
        return any(isinstance(stop, QRadioButton) and stop.parent() is control.parent() for stop in stops)
    if isinstance(control, QAbstractItemView):  # A table of lists is worked through its lists.
        return any(map(control.isAncestorOf, stops))
    action = control.defaultAction() if isinstance(control, QToolButton) else None
    return bool(action and action.shortcuts())


def faults_of(window):
    controls = [each for each in window.findChildren(QWidget) if each.isVisible() and is_control(each)]
    if not window.isActiveWindow():
        yield "a widget was shown before it had a parent, and flashed up as a window"
    stops = tab_stops(window)
    for control in controls:
        name = f"{type(control).__name__} {control.accessibleName()!r} in {type(control.parentWidget()).__name__}"
        # Over a picture or a plot, a tooltip would hide what the pointer is reading.
        if not (control.toolTip() or (isinstance(control, QGraphicsView) and control.accessibleDescription())):
            yield f"{name} has no tooltip"
        if not control.accessibleName():
            yield f"{name} has no accessible name"
        if control.isVisible() and control.isEnabled() and control not in stops and not has_other_keys(control, stops):
            yield f"{name} is out of the keyboard's reach"
        if (
            isinstance(control, QAbstractButton)
            and control.isVisible()
            and control.width() < control.sizeHint().width()
        ):
            yield f"{name} is clipped"
    least = window.minimumSizeHint()
    if least.width() > ROOM[0] or least.height() > ROOM[1]:
        yield f"the window needs {least.width()} x {least.height()}"


@pytest.mark.parametrize("tour", [browser_tour, wizard_tour])
def test_every_screen(qtbot, window, tmp_path, tour):
    faults = {}
    for screen in tour(qtbot, window, tmp_path):
        for fault in faults_of(window):
            faults.setdefault(fault, screen)
    assert not faults, "\n".join(f"{screen}: {fault}" for fault, screen in faults.items())


def test_the_tab_key_follows_the_layout_into_a_panel_that_was_made_late(qtbot, window, tmp_path):
    open_dataset(qtbot, window, write_records(tmp_path / "data", [{"fare": 1.5}]))
    browser, pane = window.browser, open_record(qtbot, window)
    browser.rail.buttons[0].setFocus()
    stops = tab_stops(window)
    assert stops[:5] == browser.rail.buttons[1:]
    assert stops.index(pane.tabs) < stops.index(pane.features.list) < stops.index(browser.browse.navigator.field)


def test_each_kind_of_fault_is_noticed(window):
    bare = QPushButton(window)
    bare.setFocusPolicy(Qt.NoFocus)
    bare.show()
    window.centralWidget().setMinimumHeight(700)
    QApplication.processEvents()
    assert len(list(faults_of(window))) == 4

"""Use the window as a person does."""

import PySide6
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QCheckBox, QRadioButton

from support.waiting import PATIENCE_SECONDS
from tfrecord_studio.gui.runtime.task import Task

PATIENCE = 1000 * PATIENCE_SECONDS


def drop(window, *paths):
    data = QMimeData()
    data.setUrls([QUrl(path) if "://" in str(path) else QUrl.fromLocalFile(str(path)) for path in paths])
    how = Qt.CopyAction, data, Qt.LeftButton, Qt.NoModifier
    point = QPointF if PySide6.__version_info__ >= (6, 12) else QPoint
    QApplication.sendEvent(window, QDragEnterEvent(point(300, 300), *how))
    QApplication.sendEvent(window, QDropEvent(QPointF(300, 300), *how))


def is_busy(root):
    drawing = root.findChildren(QTimer, "drawing")
    return any(task.running for task in root.findChildren(Task)) or any(timer.isActive() for timer in drawing)


def settle(qtbot, root):
    """Wait until no work below `root` is running, and what it led to is painted."""
    for _ in range(2):
        with qtbot.waitCallback(timeout=PATIENCE) as turned:
            QTimer.singleShot(0, turned)
        qtbot.waitUntil(lambda: not is_busy(root), timeout=PATIENCE)


def open_dataset(qtbot, window, *paths):
    before = window.browser
    drop(window, *paths)
    settle(qtbot, window)
    assert window.browser is not before, window.banner.message.text()
    return window.browser.session


def click(qtbot, widget):
    assert widget.isVisible() and widget.isEnabled()
    # Only the box and its text answer, and the widget may be much wider.
    place = QPoint(8, widget.height() // 2) if isinstance(widget, QCheckBox | QRadioButton) else widget.rect().center()
    qtbot.mouseClick(widget, Qt.LeftButton, pos=place)


def tick(qtbot, view, item):
    """Click the box of a list's item."""
    line = view.visualItemRect(item)
    qtbot.mouseClick(view.viewport(), Qt.LeftButton, pos=QPoint(line.left() + 10, line.center().y()))


def press(qtbot, window, keys):
    QTest.keySequence(QApplication.focusWidget() or window, QKeySequence(keys))
    settle(qtbot, window)


def click_tab(qtbot, bar, title):
    index = [bar.tabText(each) for each in range(bar.count())].index(title)
    qtbot.mouseClick(bar, Qt.LeftButton, pos=bar.tabRect(index).center())


def open_tab(qtbot, window, title):
    """A tab of the browser, or a side panel."""
    for tabs in (window.browser.tabs, window.browser.browse.pane.side):
        if title in [tabs.tabText(each) for each in range(tabs.count())]:
            click_tab(qtbot, tabs.tabBar(), title)
            return (
                getattr(tabs.currentWidget(), "widget", None)
                if title not in ("Browse", "Features")
                else tabs.currentWidget()
            )
    raise AssertionError(f"there is no tab {title!r}")

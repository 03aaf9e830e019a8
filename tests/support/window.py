"""Use the window as a person does."""

import PySide6
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QCheckBox, QMenu, QRadioButton

from support.waiting import PATIENCE_SECONDS
from tfrecord_studio.gui.runtime.task import is_busy

PATIENCE = 1000 * PATIENCE_SECONDS


def drop(window, *paths):
    data = QMimeData()
    data.setUrls([QUrl(path) if "://" in str(path) else QUrl.fromLocalFile(str(path)) for path in paths])
    how = Qt.CopyAction, data, Qt.LeftButton, Qt.NoModifier
    point = QPointF if PySide6.__version_info__ >= (6, 12) else QPoint
    QApplication.sendEvent(window, QDragEnterEvent(point(300, 300), *how))
    QApplication.sendEvent(window, QDropEvent(QPointF(300, 300), *how))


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
    """A screen of the rail, a page of Health, or a side panel of the open record."""
    browser = window.browser
    if title == "Parser":
        pages = go_to(qtbot, window, "Health").pages
    elif title in [each.text() for each in browser.rail.buttons]:
        screen = go_to(qtbot, window, title)
        return screen.findings if title == "Health" else screen
    else:
        pages = browser.browse.record.pane.side
    click_tab(qtbot, pages.tabBar(), title)
    settle(qtbot, window)
    return getattr(pages.currentWidget(), "widget", pages.currentWidget())


def go_to(qtbot, window, title):
    click(qtbot, next(each for each in window.browser.rail.buttons if each.text() == title))
    settle(qtbot, window)
    screen = window.browser.screens.currentWidget()
    return getattr(screen, "widget", screen)


def open_record(qtbot, window, *paths):
    """Open a dataset, if there are paths, and press Enter. Gives the record's pane."""
    if paths:
        open_dataset(qtbot, window, *paths)
    if not window.browser.browse.shows_record:
        press(qtbot, window, "Return")
    return window.browser.browse.record.pane


def come_back(qtbot, window):
    """Without a screen, nothing gives the window its keys back after a menu or a dialog."""
    settle(qtbot, window)
    if not (QApplication.activePopupWidget() or QApplication.activeModalWidget()):
        window.activateWindow()
        qtbot.waitUntil(lambda: QApplication.focusWindow() is window.windowHandle(), timeout=PATIENCE)
        settle(qtbot, window)


def choose(qtbot, button, *titles):
    """Click a button that has a menu, and then an item of that menu, or of the submenus in turn."""
    click(qtbot, button)
    menu = button.choices
    for title in titles:
        qtbot.waitUntil(menu.isVisible, timeout=PATIENCE)
        item = next(each for each in menu.actions() if each.isVisible() and each.text().split("\t")[0] == title)
        assert item.isEnabled()
        qtbot.mouseClick(menu, Qt.LeftButton, pos=menu.actionGeometry(item).center())
        menu = next((each for each in button.findChildren(QMenu) if each.menuAction() is item), None)
    come_back(qtbot, button.window())


def click_tile(qtbot, window, position, modifiers=Qt.NoModifier):
    grid = window.browser.browse.overview.grid
    qtbot.mouseClick(grid.viewport(), Qt.LeftButton, modifiers, grid.cell(position).center())


def type_filter(qtbot, window, text):
    press(qtbot, window, "Ctrl+F")
    qtbot.keyClicks(QApplication.focusWidget(), text)
    come_back(qtbot, window)
    QTest.keyClick(QApplication.activePopupWidget() or QApplication.focusWidget(), Qt.Key_Return)
    come_back(qtbot, window)
    return on_show(qtbot, window)


def on_show(qtbot, window):
    settle(qtbot, window)
    return list(window.browser.session.rows)


def facets_of(window):
    """For each heading, the counts by title."""
    found = {}
    for line in window.browser.browse.overview.facets.lines.lines:
        if line.kind.name == "HEADING":
            found[line.title] = counts = {}
        elif line.kind.name == "VALUE":
            counts[line.title] = line.records
    return found


def click_facet(qtbot, window, title):
    facets = window.browser.browse.overview.facets
    index = facets.lines.index([line.title for line in facets.lines.lines].index(title))
    facets.scrollTo(index)
    assert facets.isVisible()
    qtbot.mouseClick(facets.viewport(), Qt.LeftButton, pos=facets.visualRect(index).center())
    return on_show(qtbot, window)

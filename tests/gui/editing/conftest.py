import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from support.window import click, come_back, press, settle


class User:
    def __init__(self, qtbot, window):
        self.qtbot, self.window = qtbot, window

    @property
    def session(self):
        return self.window.browser.session

    @property
    def page(self):
        return self.window.browser.browse.record

    @property
    def sample(self):
        return self.page.pane.content.sample

    @property
    def changes(self):
        bar = self.window.browser.changes
        return bar.count.text() if bar.count.isVisible() else ""

    def keys(self, keys):
        for key in keys.split():
            press(self.qtbot, self.window, key)

    def _at(self, place):
        canvas = self.page.pane.view.canvas
        return canvas.viewport(), canvas.point_of(*place).toPoint()

    def click_at(self, place):
        viewport, point = self._at(place)
        self.qtbot.mouseClick(viewport, Qt.LeftButton, pos=point)
        settle(self.qtbot, self.window)

    def drag(self, start, end):
        (viewport, first), (_, last) = self._at(start), self._at(end)
        self.qtbot.mousePress(viewport, Qt.LeftButton, pos=first)
        for point in ((first + last) / 2, last):
            self.qtbot.mouseMove(viewport, point)
        self.qtbot.mouseRelease(viewport, Qt.LeftButton, pos=last)
        settle(self.qtbot, self.window)

    def answer(self, *texts):
        """Type into the fields of the dialog that is open, and press Enter. Gives what it objects to."""
        settle(self.qtbot, self.window)
        dialog = QApplication.activeModalWidget()
        for field, text in zip(dialog.fields, texts, strict=True):
            field.lineEdit().selectAll()
            self.qtbot.keyClicks(field, text)
            field.completer().popup().hide()
        self.qtbot.keyClick(dialog, Qt.Key_Return)
        come_back(self.qtbot, self.window)
        return dialog.problem.message.text() if QApplication.activeModalWidget() else ""

    def begin_saving(self):
        click(self.qtbot, self.window.browser.changes.save)
        settle(self.qtbot, self.window)
        return QApplication.activeModalWidget()

    def save(self, dialog=None):
        dialog = dialog or self.begin_saving()
        folder = dialog.place.path()
        click(self.qtbot, dialog.start)
        come_back(self.qtbot, self.window)
        assert QApplication.activeModalWidget() is None, dialog.problem.message.text()
        return folder


@pytest.fixture
def user(qtbot, window):
    return User(qtbot, window)

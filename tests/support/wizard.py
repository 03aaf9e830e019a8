"""Steps through the wizard, by its buttons."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from tfrecord_studio.gui.wizard.wizard import Step

from .window import PATIENCE, click, come_back, drop, settle


def go_on(qtbot, wizard):
    qtbot.waitUntil(lambda: wizard.next_button.isVisible() and wizard.next_button.isEnabled(), timeout=PATIENCE)
    click(qtbot, wizard.next_button)


def set_up(qtbot, window, source):
    """Drop a source, and go to the second step."""
    drop(window, source)
    settle(qtbot, window)
    go_on(qtbot, window.wizard)
    assert window.wizard.step is Step.SET_UP
    window.wizard.setup_page.choices.fields["workers"].set_value(1)
    settle(qtbot, window)
    return window.wizard.setup_page


def previewed(qtbot, page):
    settle(qtbot, page)
    assert page.look is not None, page.notes.text or page.status.text()
    return page.look.preview


def field(qtbot, page, name):
    """An option's control, under Advanced if it is there."""
    if not page.choices.fields[name].isVisible() and not page.choices.advanced_button.isChecked():
        click(qtbot, page.choices.advanced_button)
        settle(qtbot, page)
    assert page.choices.fields[name].isVisible()
    return page.choices.fields[name].control


def retype(qtbot, control, text):
    qtbot.keyClick(control, Qt.Key_A, Qt.ControlModifier)
    qtbot.keyClick(control, Qt.Key_Delete)
    qtbot.keyClicks(control, text)


def finished(qtbot, wizard):
    settle(qtbot, wizard)
    assert wizard.run_page.result is not None, wizard.banner.message.text()
    return wizard.run_page.result


def build(qtbot, wizard):
    previewed(qtbot, wizard.setup_page)
    go_on(qtbot, wizard)
    return finished(qtbot, wizard)


def answer_replace(qtbot, wizard, answer):
    previewed(qtbot, wizard.setup_page)
    click(qtbot, wizard.replace_button)
    qtbot.waitUntil(lambda: QApplication.activeModalWidget() is wizard.question, timeout=PATIENCE)
    click(qtbot, next(each for each in wizard.question.buttons() if each.text() == answer))
    come_back(qtbot, wizard.window())


def open_tile(qtbot, tiles, place=0):
    qtbot.mouseClick(tiles.viewport(), Qt.LeftButton, pos=tiles.cell(place).center())
    settle(qtbot, tiles.window())

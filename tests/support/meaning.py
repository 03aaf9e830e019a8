"""Work the Meaning panel by clicks and keys."""

from PySide6.QtCore import Qt

from .window import click, open_dataset, open_tab, settle


def open_meaning(qtbot, window, path):
    """The panel, and what gives the Sample on show."""
    session = open_dataset(qtbot, window, path)
    session.reveal(0)
    settle(qtbot, window)
    panel = open_tab(qtbot, window, "Meaning")
    settle(qtbot, window)
    return panel, lambda: session.shown.content.sample


def select(qtbot, panel, key):
    (item,) = panel.list.findItems(key, Qt.MatchExactly)
    qtbot.mouseClick(panel.list.viewport(), Qt.LeftButton, pos=panel.list.visualItemRect(item).center())
    settle(qtbot, panel.window())


def choose(qtbot, panel, name, text):
    box = panel.editor.choices[name]
    assert box.isVisible()
    box.showPopup()
    box.view().setCurrentIndex(box.model().index(box.findText(text), 0))
    qtbot.keyClick(box.view(), Qt.Key_Return)
    settle(qtbot, panel.window())


def press_button(qtbot, button):
    click(qtbot, button)
    settle(qtbot, button.window())

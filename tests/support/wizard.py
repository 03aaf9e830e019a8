"""Steps through the wizard, by its buttons."""

from .window import PATIENCE, click


def go_on(qtbot, wizard):
    qtbot.waitUntil(lambda: wizard.next_button.isVisible() and wizard.next_button.isEnabled(), timeout=PATIENCE)
    click(qtbot, wizard.next_button)


def look(qtbot, wizard):
    go_on(qtbot, wizard)
    qtbot.waitUntil(lambda: wizard.preview_page.previewed is not None, timeout=PATIENCE)

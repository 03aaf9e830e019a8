"""The app's own start and end, in a process of its own."""

import subprocess
import sys

from support.data import write_records
from support.waiting import PATIENCE_SECONDS

# Each window that opens is given to the next of `steps`.
DRIVER = """
import sys
from PySide6.QtCore import QTimer
from tfrecord_studio.gui.application import run_window
from tfrecord_studio.gui.main_window import MainWindow

def show(window):
    window.setVisible(True)
    QTimer.singleShot(0, lambda: steps.pop(0)(window))

def when_open(window, act):
    act() if window.browser else QTimer.singleShot(20, lambda: when_open(window, act))

MainWindow.show = show
sys.stdout.reconfigure(encoding="utf-8")
{}
sys.exit(run_window(sys.argv[1:]))
"""


def lines_of(steps, *paths):
    command = [sys.executable, "-c", DRIVER.format(steps), *paths]
    return subprocess.check_output(command, encoding="utf-8", timeout=PATIENCE_SECONDS).splitlines()


def test_an_unexpected_exception_is_logged_and_shown_and_the_app_goes_on(own_home):
    said = lines_of("""
MainWindow.try_sample = lambda window: open("no such file")

def fail(window):
    window.start_screen.buttons[4].click()
    QTimer.singleShot(0, lambda: (print(window.banner.isVisible(), window.banner.message.text()), window.close()))

steps = [fail]
""")
    assert said[0].startswith("True An unexpected error, noted in the log: FileNotFoundError")
    assert "Traceback" in (own_home / "log" / "studio.log").read_text()


def test_reopening_changes_the_language_and_keeps_the_dataset_and_the_size(tmp_path):
    steps = """
def switch(window):
    window.resize(790, 610)
    next(each for each in window.actions() if not each.text().isascii() and each.isCheckable()).trigger()
    window.banner.action_button.click()

def tell(window):
    print(window.browser.rail.buttons[0].text(), window.browser.session.dataset.name, window.height())
    window.close()

steps = [lambda window, step=step: when_open(window, lambda: step(window)) for step in (switch, tell)]
"""
    assert lines_of(steps, write_records(tmp_path / "fares", [{"fare": 1.5}])) == ["浏览 fares 610"]

"""The app as a real process on a real X server."""

import contextlib
import subprocess
import sys
from pathlib import Path

import numpy as np
import psutil
import pytest
from PIL import ImageGrab

from support.data import image_file, photo, write_records
from support.poses import hmr_record
from support.screen import window_process, x_server, xdotool
from support.waiting import wait_for

# The app, with a build that cannot finish. It leaves a file for each step that the wizard has come to.
HELD_APP = """
import sys
from pathlib import Path

sys.path.append({tests!r})
from support.waiting import held_until_cancelled
from tfrecord_studio.core.run.workers import Workers
from tfrecord_studio.gui.wizard.wizard import Wizard
from tfrecord_studio.main import main

def go(wizard, step, go=Wizard._go):
    go(wizard, step)
    Path({signs!r}, step.name).touch()

Wizard._go = go
Workers.next_result = held_until_cancelled(Workers.next_result, Path({signs!r}, "held").touch)
sys.exit(main())
"""


@pytest.fixture
def screen():
    with x_server() as variables:
        yield variables


def focus(screen, title):
    window_process(screen, title)
    # With no window manager, keys go to the window under the pointer.
    xdotool(screen, "search", "--onlyvisible", "--name", title, "windowfocus", "mousemove", "640", "400")


@contextlib.contextmanager
def app_on(screen, title, *arguments):
    with subprocess.Popen([sys.executable, *arguments], env=screen, stderr=subprocess.PIPE, text=True) as process:
        try:
            focus(screen, title)
            yield process
        finally:
            process.kill()


def press_until(screen, keys, done):
    """A key that comes before the window can take it is lost. One too many must do no harm."""
    wait_for(lambda: done() or xdotool(screen, "key", *keys.split()))


def shows_a_large_picture(screen):
    """The record's flat grey, over more of the screen in one stretch than a thumbnail could cover."""
    grey = (np.asarray(ImageGrab.grab(xdisplay=screen["DISPLAY"])) == 90).all(axis=2)
    return np.lib.stride_tricks.sliding_window_view(grey[::10], 300, axis=1).all(axis=2).any()


def has_window(screen, title):
    with contextlib.suppress(subprocess.CalledProcessError):
        return xdotool(screen, "search", "--onlyvisible", "--name", title)


def has_ended(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


def test_quitting_with_a_picture_on_show_exits_cleanly(screen, tmp_path, own_home):
    path = write_records(tmp_path / "poses", [hmr_record()] * 50)
    with app_on(screen, "poses", "-m", "tfrecord_studio.main", path) as process:
        press_until(screen, "Return", lambda: shows_a_large_picture(screen))
        press_until(screen, "Right ctrl+q", lambda: process.poll() is not None)
        assert (process.returncode, "Traceback" in process.stderr.read()) == (0, False)
    assert "ERROR" not in (own_home / "log" / "studio.log").read_text()


def test_quitting_during_a_build_asks_and_leaves_nothing_behind(screen, tmp_path):
    folder, output = tmp_path / "photos" / "cat", tmp_path / "photos-tfrecords"
    folder.mkdir(parents=True)
    for number in range(100):
        (folder / f"{number}.png").write_bytes(image_file(photo(), "PNG"))
    recipe = tmp_path / "held.toml"
    recipe.write_text("kind = 'images'\nsource = 'photos'\n")
    app = HELD_APP.format(tests=str(Path(__file__).parents[1]), signs=str(tmp_path))
    with app_on(screen, "New dataset", "-c", app, recipe) as process:
        press_until(screen, "alt+u", (tmp_path / "BUILD").exists)
        wait_for((tmp_path / "held").exists)
        workers = psutil.Process(process.pid).children()
        assert workers and list(output.rglob("*.part"))
        press_until(screen, "ctrl+q", lambda: process.poll() is not None or has_window(screen, "^TFRecord Studio$"))
        assert process.poll() is None
        focus(screen, "^TFRecord Studio$")
        press_until(screen, "alt+y", lambda: process.poll() is not None)
        assert process.returncode == 0
    wait_for(lambda: all(map(has_ended, workers)))
    assert not list(output.rglob("*.tfrecord")) and not list(output.rglob("*.part"))

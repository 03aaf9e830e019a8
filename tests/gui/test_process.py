"""The app as a real process on a real X server."""

import contextlib
import subprocess
import sys
import time

import psutil
import pytest

from support.data import image_file, photo, write_records
from support.poses import hmr_record
from support.screen import window_process, x_server, xdotool


@pytest.fixture
def screen():
    with x_server() as variables:
        yield variables


@contextlib.contextmanager
def app_on(screen, path, title):
    command = [sys.executable, "-m", "tfrecord_studio.main", str(path)]
    with subprocess.Popen(command, env=screen, stderr=subprocess.PIPE, text=True) as process:
        try:
            window_process(screen, title)
            # With no window manager, keys go to the window under the pointer.
            xdotool(screen, "search", "--onlyvisible", "--name", title, "windowfocus", "mousemove", "640", "400")
            yield process
        finally:
            process.kill()


def press_until(screen, keys, done):
    for _ in range(300):
        if done():
            return
        xdotool(screen, "key", *keys.split())
        time.sleep(0.2)
    pytest.fail(f"{keys} had no effect")


def test_quitting_with_a_picture_on_show_exits_cleanly(screen, tmp_path, own_home):
    with app_on(screen, write_records(tmp_path / "poses", [hmr_record()] * 50), "poses") as process:
        time.sleep(1)
        press_until(screen, "Right ctrl+q", lambda: process.poll() is not None)
        assert (process.returncode, "Traceback" in process.stderr.read()) == (0, False)
    assert "ERROR" not in (own_home / "log" / "studio.log").read_text()


def test_quitting_during_a_build_asks_and_leaves_nothing_behind(screen, tmp_path):
    folder, output = tmp_path / "photos" / "cat", tmp_path / "photos-tfrecords"
    folder.mkdir(parents=True)
    (folder / "0.png").write_bytes(image_file(photo(1500, 1500), "PNG", compress_level=1))
    for number in range(1, 1000):
        (folder / f"{number}.png").hardlink_to(folder / "0.png")
    recipe = tmp_path / "slow.toml"
    recipe.write_text("kind = 'images'\nsource = 'photos'\n[options]\nsize = '8x8'\n")
    with app_on(screen, recipe, "New dataset") as process:
        xdotool(screen, "key", "Tab")  # Out of the output folder's field, where an early Alt+U would type a letter.
        press_until(screen, "alt+n alt+u", lambda: (output / "manifest.json").exists())
        workers = psutil.Process(process.pid).children()
        press_until(screen, "ctrl+q", lambda: xdotool(screen, "getwindowfocus", "getwindowname") == "TFRecord Studio")
        assert process.poll() is None
        xdotool(screen, "key", "alt+y")
        assert process.wait(30) == 0
    _, alive = psutil.wait_procs(workers, 10)
    assert [each for each in alive if each.status() != psutil.STATUS_ZOMBIE] == []
    assert not list(output.rglob("*.tfrecord")) and not list(output.rglob("*.part"))

"""A real X server, for tests that start the app as a process."""

import contextlib
import os
import shutil
import subprocess

import pytest

from support.waiting import PATIENCE_SECONDS


def needs(*programs):
    missing = [program for program in programs if not shutil.which(program)]
    if missing:
        pytest.skip(f"not installed: {', '.join(missing)}")


@contextlib.contextmanager
def x_server():
    """Yield the variables that put a process on a new screen."""
    needs("Xvfb", "xdotool")
    command = ["Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", "1280x720x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            yield {**os.environ, "DISPLAY": f":{int(server.stdout.readline())}", "QT_QPA_PLATFORM": "xcb"}
        finally:
            server.terminate()


def xdotool(variables, *arguments):
    command = ["xdotool", *arguments]
    return subprocess.check_output(command, env=variables, text=True, timeout=PATIENCE_SECONDS).strip()


def window_process(variables, title):
    """Wait for a window whose title matches, and give the id of its process."""
    return int(xdotool(variables, "search", "--sync", "--onlyvisible", "--name", title, "getwindowpid"))

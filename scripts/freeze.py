"""Build dist/tfrecord-studio/, a folder that runs without Python. TensorFlow and Dask are left out."""

from __future__ import annotations

import shutil
import subprocess
import tempfile
from pathlib import Path

from core.desktop.libraries import require_qt_libraries
from core.errors import StudioError

from .environment import ROOT, Environment, run_script, say
from .source import copy_package


def freeze() -> int:
    environment = Environment()
    environment.prepare(["app", "freeze"])
    # PyInstaller takes the libraries of the X11 plugin from this system.
    require_qt_libraries(x11=True, install=True)
    with tempfile.TemporaryDirectory() as folder:
        copy_package(Path(folder))
        shutil.copy(ROOT / "scripts" / "freeze.spec", folder)
        options = ["--noconfirm", "--log-level", "WARN", "--distpath", str(ROOT / "dist")]
        say("Collecting the app and its libraries. This takes a few minutes.")
        if subprocess.call([environment.python, "-m", "PyInstaller", *options, "freeze.spec"], cwd=folder):
            raise StudioError("PyInstaller failed; its reason is above")
    say(f"Built {ROOT / 'dist' / 'tfrecord-studio'}")
    return 0


if __name__ == "__main__":
    run_script(freeze)

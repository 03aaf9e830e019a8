"""Set up what is missing, then run the tests on two workers. Arguments go to pytest."""

from __future__ import annotations

import os
import shutil
import sys

from core.desktop.libraries import require_qt_libraries

from .environment import ROOT, Environment, run_script


def test() -> int:
    environment = Environment()
    # TensorFlow is the tests' referee, so here it is not optional.
    environment.prepare(["app", "tensorflow", "dev"], optional=["torch"])
    require_qt_libraries(x11=shutil.which("Xvfb") is not None, install=True)
    os.chdir(ROOT)
    # pip compiled nothing, so each of the tests' many processes would compile every library that it imports.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    # Each worker keeps to a run of neighbouring tests, which share fixtures, and neither idles at the end.
    environment.hand_over("-m", "pytest", "-n", "2", "--dist", "worksteal", *sys.argv[1:])


if __name__ == "__main__":
    run_script(test)

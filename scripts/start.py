"""What `python3 main.py` does in a checkout that is not installed: set up what is missing, then run the app."""

from __future__ import annotations

import sys

from core.cli.commands import names_a_command
from core.desktop.libraries import require_qt_libraries, uses_x11

from .environment import Environment, run_script


def start() -> int:
    arguments = sys.argv[1:]
    environment = Environment()
    environment.prepare(["app"], optional=["tensorflow"])
    if not names_a_command(arguments):
        require_qt_libraries(uses_x11(), install=True)
    environment.hand_over("-m", "tfrecord_studio.main", *arguments)


if __name__ == "__main__":
    run_script(start)

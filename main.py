"""The entry point: the window, or a subcommand."""

from __future__ import annotations

import importlib.util
import multiprocessing
import os
import runpy
import sys


def main() -> int:
    multiprocessing.freeze_support()
    from tfrecord_studio.core.cli.commands import UNUSABLE, names_a_command, run
    from tfrecord_studio.core.run.memory import tune_process

    arguments = sys.argv[1:]
    is_command = names_a_command(arguments)
    tune_process(has_window=not is_command)
    if is_command:
        return run(arguments)

    from tfrecord_studio.core.desktop.libraries import require_display, require_qt_libraries, uses_x11
    from tfrecord_studio.core.errors import StudioError

    try:
        require_display()
        require_qt_libraries(uses_x11(), install=False)
    except StudioError as error:
        print(f"error: {error}", file=sys.stderr)
        return UNUSABLE

    from tfrecord_studio.gui.application import run_window

    return run_window(arguments)


def _is_installed() -> bool:
    """Whether this Python's `tfrecord_studio` is this very folder, and not absent or some other copy."""
    spec = importlib.util.find_spec("tfrecord_studio") and importlib.util.find_spec("tfrecord_studio.main")
    return bool(spec and spec.origin and os.path.samefile(spec.origin, __file__))


if __name__ == "__main__":
    if getattr(sys, "frozen", False) or _is_installed():
        sys.exit(main())
    runpy.run_module("scripts.start", run_name="__main__")

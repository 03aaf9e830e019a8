"""The entry point: the window, or a subcommand."""

from __future__ import annotations

import multiprocessing
import sys


def main() -> int:
    multiprocessing.freeze_support()
    from tfrecord_studio.core.cli.commands import names_a_command, run

    arguments = sys.argv[1:]
    if names_a_command(arguments):
        return run(arguments)

    from tfrecord_studio.gui.application import run_window

    return run_window(arguments)


if __name__ == "__main__":
    sys.exit(main())

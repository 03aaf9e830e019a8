"""uninstall-launcher: undo install-launcher."""

from __future__ import annotations

import argparse

from ..desktop import uninstall
from .console import console_job, warn


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "The app itself, its settings and your datasets stay."


def run(arguments: argparse.Namespace) -> int:
    with console_job() as job:
        change = uninstall(job)
    print("Removed:" if change.places else "The launcher is not installed.", *change.places, sep="\n  ")
    for warning in change.warnings:
        warn(warning)
    return 0

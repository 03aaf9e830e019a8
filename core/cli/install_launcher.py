"""install-launcher: add the app to the desktop's menu, and open record files with it."""

from __future__ import annotations

import argparse

from ..desktop import install
from .console import console_job, warn


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "It needs no administrator. Run it again after moving the app."


def run(arguments: argparse.Namespace) -> int:
    with console_job() as job:
        change = install(job)
    print("Installed:", *change.places, sep="\n  ")
    for warning in change.warnings:
        warn(warning)
    return 0

"""What the three systems' launchers share."""

from __future__ import annotations

import os
import shlex
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ..storage.files import replacing

NAME = "TFRecord Studio"
SUMMARY = "See what is inside TFRecord files, and build them"
EXTENSIONS = ("tfrecord", "tfrecords", "tfrec", "record")


@dataclass(frozen=True)
class Change:
    """The files and registry keys that were written or removed, and what was left undone."""

    places: tuple[str, ...]
    warnings: tuple[str, ...] = ()


def resource(name: str) -> bytes:
    # By path, because a checkout's set-up imports this package while it has no parent yet.
    return (Path(__file__).parents[2] / "resources" / name).read_bytes()


def write(path: Path, content: bytes, executable: bool = False) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as part:
        part.write_bytes(content)
        if executable:
            part.chmod(0o755)


def start_script(command: Sequence[str]) -> bytes:
    return os.fsencode(f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n')


def refresh(*command: str | Path) -> tuple[str, ...]:
    """Run one of the desktop's own tools. Returns a warning if that did not work."""
    variables = dict(os.environ)
    if getattr(sys, "frozen", False):
        # The system's tools must not load the libraries in the self-contained folder.
        variables["LD_LIBRARY_PATH"] = variables.get("LD_LIBRARY_PATH_ORIG", "")
    try:
        done = subprocess.run(command, capture_output=True, errors="replace", env=variables, timeout=60)
        cause = (done.stderr.strip() or f"status {done.returncode}") if done.returncode else ""
    except FileNotFoundError:
        cause = "it is not installed"
    except subprocess.TimeoutExpired:
        cause = "it did not finish"
    return (f"{Path(command[0]).name} failed ({cause}), so file associations may be out of date",) if cause else ()

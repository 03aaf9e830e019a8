"""Starting the app from the desktop: a menu entry, an icon and file associations, for this user alone."""

from __future__ import annotations

import os
import sys
from pathlib import Path

from ..run.jobs import Job
from .entry import Change

if sys.platform == "win32":
    from . import windows as system
elif sys.platform == "darwin":
    from . import macos as system
else:
    from . import linux as system

__all__ = ["Change", "install", "uninstall"]


def install(job: Job) -> Change:
    """Can be repeated, for instance after the app has moved."""
    job.begin("Installing the launcher")
    return system.install(_start_command())


def uninstall(job: Job) -> Change:
    job.begin("Removing the launcher")
    return system.uninstall()


def _start_command() -> list[str]:
    """What opens this copy of the app, without a console on Windows."""
    frozen = getattr(sys, "frozen", False)
    # Not resolved: an environment's Python is a link, and its target knows nothing of the environment.
    program = Path(os.path.abspath(sys.executable))
    windowed = program.with_name("TFRecord Studio.exe" if frozen else "pythonw.exe")
    if windowed.exists():
        program = windowed
    # -P, or a `numpy.py` beside the opened file would be imported.
    return [str(program)] if frozen else [str(program), "-P", "-m", "tfrecord_studio.main"]

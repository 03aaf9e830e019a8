"""The source laid out as the wheel has it, for tools that cannot follow an editable install."""

from __future__ import annotations

import shutil
from pathlib import Path

from .environment import ROOT


def copy_package(folder: Path) -> None:
    package = folder / "tfrecord_studio"
    for name in ("core", "gui", "resources"):
        shutil.copytree(ROOT / name, package / name, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy2(ROOT / "main.py", package)
    (package / "__init__.py").touch()

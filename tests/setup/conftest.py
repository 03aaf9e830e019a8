import shutil
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def root():
    return Path(__file__).resolve().parents[2]


@pytest.fixture(scope="session")
def copy_checkout(root):
    def copy(folder):
        for name in ("core", "gui", "resources", "scripts"):
            shutil.copytree(root / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
        for name in ("main.py", "pyproject.toml", "README.md", "start-linux.sh", "start-macos.command"):
            shutil.copy(root / name, folder)
        return folder

    return copy

"""Where the app keeps its own files. TFRECORD_STUDIO_HOME puts all of them in one folder."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Callable
from pathlib import Path

import platformdirs

from .address import real_name


def _folder(name: str, usual: Callable[..., Path]) -> Path:
    home = os.environ.get("TFRECORD_STUDIO_HOME")
    return Path(home, name) if home else usual("tfrecord-studio", appauthor=False)


def cache_folder() -> Path:
    return _folder("cache", platformdirs.user_cache_path)


def settings_folder() -> Path:
    return _folder("settings", platformdirs.user_config_path)


def data_folder() -> Path:
    return _folder("data", platformdirs.user_data_path)


def log_folder() -> Path:
    return _folder("log", platformdirs.user_log_path)


def name_for(*paths: Path) -> str:
    """For what we keep about these files or folders of the user's."""
    return hashlib.sha256(os.fsencode("\0".join(map(real_name, paths)))).hexdigest()[:32]

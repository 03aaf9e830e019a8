"""What the window remembers between runs."""

from __future__ import annotations

import json
import logging
from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path
from typing import Any, TypeVar

from ...core.errors import without_secrets
from ...core.storage.files import replacing
from ...core.storage.home import settings_folder

T = TypeVar("T")
Choice = TypeVar("Choice", bound=StrEnum)
SETTINGS_VERSION = 1
_MAX_RECENT = 8
log = logging.getLogger(__name__)


def _load() -> dict[str, Any]:
    try:
        saved = json.loads((settings_folder() / "window.json").read_bytes())
    except (OSError, ValueError):
        return {}
    return saved if isinstance(saved, dict) else {}


def recall(name: str, default: T) -> T:
    """The default also stands in for a saved value of another type."""
    value = _load().get(name)
    return value if isinstance(value, type(default)) else default


def recall_choice(name: str, default: Choice) -> Choice:
    """The default also stands in for a saved choice that is not on offer."""
    saved = recall(name, "")
    return next((choice for choice in type(default) if choice == saved), default)


def remember(name: str, value: object) -> None:
    saved = _load()
    if saved.get(name) == value:
        return
    try:
        settings_folder().mkdir(parents=True, exist_ok=True)
        with replacing(settings_folder() / "window.json") as part:
            part.write_text(json.dumps({"version": SETTINGS_VERSION, **saved, name: value}, indent=2))
    except OSError as error:
        log.warning("Settings not saved: %s", error)


def recent() -> list[list[str]]:
    """The paths of each dataset opened lately, the newest first."""
    saved: list[Any] = recall("recent", [])
    return [[str(path) for path in paths] for paths in saved if isinstance(paths, list) and paths]


def add_recent(paths: Sequence[str]) -> None:
    """A signed address is a secret, and is of no use without its signature."""
    if any(without_secrets(each) != each for each in paths):
        return
    remember("recent", [list(paths), *(each for each in recent() if each != list(paths))][:_MAX_RECENT])


def last_folder(purpose: str) -> Path:
    return Path(recall(f"folder/{purpose}", str(Path.home())))


def set_last_folder(purpose: str, folder: Path) -> None:
    remember(f"folder/{purpose}", str(folder))

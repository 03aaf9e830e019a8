"""Tell text from other bytes."""

from __future__ import annotations

import re

_CONTROL = re.compile(r"[\x00-\x08\x0b\x0e-\x1a\x1c-\x1f\x7f]")


def as_text(data: bytes) -> str | None:
    try:
        text = data.decode()
    except UnicodeDecodeError:
        return None
    return None if _CONTROL.search(text) else text


def lenient_text(data: bytes) -> str:
    """For bytes that must be shown as text. What is not UTF-8 appears as escapes."""
    return data.decode(errors="backslashreplace")

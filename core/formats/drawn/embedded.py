"""Pictures that lie in a JSON file as base64."""

from __future__ import annotations

import base64
import re
from pathlib import Path

from ...errors import MediaError

_IMAGE_DATA = re.compile(rb'"imageData"\s*:\s*"([^"]*)"', re.IGNORECASE)


def from_base64(text: str | bytes) -> bytes:
    data = text.encode() if isinstance(text, str) else text
    try:
        return base64.b64decode(data.rpartition(b",")[2] + b"==")
    except ValueError:
        raise MediaError("it is not base64") from None


def embedded_image(path: Path) -> bytes:
    """labelme's imageData. It is ASCII, so a worker need not know how the rest of the file is encoded."""
    if not (match := _IMAGE_DATA.search(path.read_bytes().replace(b"\0", b""))):
        raise MediaError("it is gone")
    return from_base64(re.sub(rb"\\[nr]", b"", match[1]))

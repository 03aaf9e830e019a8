"""Small habits with files that every part shares."""

from __future__ import annotations

import os
import re
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .errors import StudioError, os_error


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a temporary path that takes the name `path` only if the block ends well."""
    part = path.with_name(f".{uuid.uuid4().hex}.part")
    try:
        yield part
        os.replace(part, path)
    finally:
        part.unlink(missing_ok=True)


def read_text(path: Path) -> str:
    """A text file that a person saved, in whatever encoding their editor chose, with plain newlines."""
    try:
        data = path.read_bytes()
    except OSError as error:
        raise os_error(error, path) from error
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        from charset_normalizer import from_bytes

        best = from_bytes(data, cp_isolation=["utf_16", "utf_32", "gb18030", "cp1252"]).best()
        if best is None:
            raise StudioError("the text's encoding is not known", path, advice="Save it as UTF-8.") from None
        text = str(best)
    return text.replace("\r\n", "\n").replace("\r", "\n")


def natural_key(name: str) -> tuple[str, str]:
    """A sort key that puts shard-2 before shard-10."""
    return re.sub(r"[0-9]+", lambda digits: digits[0].zfill(24), name.casefold()), name


def format_bytes(count: float) -> str:
    for unit in ("B", "kB", "MB", "GB"):
        if count < 999.5:
            return f"{count:.0f} {unit}" if unit == "B" or count >= 99.95 else f"{count:.1f} {unit}"
        count /= 1000
    return f"{count:.1f} TB"

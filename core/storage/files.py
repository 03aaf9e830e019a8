"""Small habits with files that every part shares."""

from __future__ import annotations

import os
import re
import unicodedata
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import repeat
from pathlib import Path

_DIGITS = re.compile(r"([0-9]+)")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a temporary path that takes the name `path` only if the block ends well."""
    part = path.with_name(f".{uuid.uuid4().hex}.part")
    try:
        yield part
        os.replace(part, path)
    finally:
        part.unlink(missing_ok=True)


def _seek_and_read(descriptor: int, size: int, offset: int) -> bytes:
    os.lseek(descriptor, offset, os.SEEK_SET)
    return os.read(descriptor, size)


read_at: Callable[[int, int, int], bytes] = getattr(os, "pread", _seek_and_read)
"""`os.pread`, which Windows lacks. The descriptor's position is anyone's guess afterwards."""


def natural_key(name: str) -> tuple[str, str]:
    """A sort key that puts shard-2 before shard-10."""
    return _padded(name), name


def natural_file_keys(names: Sequence[str]) -> list[str]:
    """For many names within a folder at once: strings that sort as `natural_key` does."""
    return list(map("\0".join, zip(_padded("/".join(names)).split("/"), names, strict=False)))


def _padded(text: str) -> str:
    parts = _DIGITS.split(text.casefold())
    parts[1::2] = map(str.zfill, parts[1::2], repeat(24))
    return "".join(parts)


def folded(name: str) -> str:
    """For comparing names as a file system may. macOS stores accents apart from their letters."""
    return unicodedata.normalize("NFC", name).casefold()


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}" if count else f"no {noun}s"


def first_few(names: Sequence[str], most: int) -> str:
    """As in "a, b and 3 more"."""
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def format_bytes(count: float) -> str:
    for unit in ("B", "kB", "MB", "GB"):
        if count < 999.5:
            return f"{count:.0f} {unit}" if unit == "B" or count >= 99.95 else f"{count:.1f} {unit}"
        count /= 1000
    return f"{count:.1f} TB"

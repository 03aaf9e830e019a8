"""A text file that is too large to hold, a piece at a time."""

from __future__ import annotations

from collections.abc import Generator
from functools import partial
from pathlib import Path

from ..errors import naming
from .stamp import note_read
from .text import _chosen, _doubts, decode_blocks, encoding_of

_PIECE = 1 << 20


def text_pieces(path: Path) -> Generator[str, None, None]:
    """Together they are what `read_text` gives."""
    note_read(path)
    with naming(path), path.open("rb") as file:
        encoding, doubt = encoding_of(file, _chosen.get())
        file.seek(0)
        yield from decode_blocks(iter(partial(file.read, _PIECE), b""), encoding)
    if doubt:
        _doubts.get({})[path] = doubt

"""From a saved file's bytes to its text."""

from __future__ import annotations

import codecs
import io
import re
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from itertools import chain
from pathlib import Path
from typing import BinaryIO, NamedTuple

from ..errors import StudioError, naming
from .stamp import note_read

STRAIGHT_QUOTES = {0x2018: "'", 0x2019: "'", 0x201C: '"', 0x201D: '"'}
_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_LEGACY = {"gb18030": "Chinese", "cp1252": "Western", "cp949": "Korean", "cp932": "Japanese"}
_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_SAMPLE = 200_000
_PIECE = 1 << 20
_LONGEST_WORD = 30
_FOREIGN_WORD = re.compile(rb"[@-~]{0,%d}[\x80-\xff][0-9@-\xff]*" % _LONGEST_WORD)
_chosen: ContextVar[str | None] = ContextVar("chosen", default=None)
_doubts: ContextVar[dict[Path, str]] = ContextVar("doubts")


class Decoded(NamedTuple):
    text: str
    """With plain newlines."""
    doubt: str = ""
    """A sentence that names the encoding, when it was guessed and is no form of Unicode."""


def decode_text(data: bytes, encoding: str | None = None) -> Decoded:
    taken, doubt = encoding_of(io.BytesIO(data), encoding)
    return Decoded("".join(decode_blocks([data], taken)), doubt)


def encoding_of(file: BinaryIO, chosen: str | None) -> tuple[str, str]:
    """The encoding to read all of it in, and the doubt about that. It is read as far as it is ASCII."""
    start = file.read(_SAMPLE)
    # A source's files are not all saved alike, and a byte order mark leaves no doubt.
    if chosen and not start.startswith(_MARKS):
        return chosen.strip(), ""
    before, block = b"", start
    while block and block.isascii():
        before, block = block[-_LONGEST_WORD:], file.read(_SAMPLE)
    words = _foreign_words(before + block + file.read(_SAMPLE + 1))
    taken = _detect(start, words)
    if chosen or taken not in _LEGACY or not words:
        return taken, ""
    word = words[0].decode(taken, "ignore")[:20]
    return taken, f"The text was read as {taken} ({_LEGACY[taken]}), which gives {word!r}."


def decode_blocks(blocks: Iterable[bytes], encoding: str) -> Iterator[str]:
    """With plain newlines. The bytes may be cut anywhere."""
    rest, line, is_first = iter(blocks), 1, True
    start = next(rest, b"")
    try:
        decoder = io.IncrementalNewlineDecoder(_decoder(encoding, start), translate=True)
        for block in chain(filter(None, chain([start], rest)), [b""]):
            text = decoder.decode(block, final=not block)
            yield text.removeprefix("\ufeff") if is_first else text
            line, is_first = line + block.count(b"\n"), is_first and not text
    except LookupError:
        advice = "Use a name such as utf-8, gbk or cp1252."
        raise StudioError(f"there is no text encoding called {encoding!r}", advice=advice) from None
    except UnicodeError as error:
        line += getattr(error, "object", b"").count(b"\n", 0, getattr(error, "start", 0))
        advice = "Save it as UTF-8, or give --text-encoding."
        raise StudioError(f"line {line} is not {encoding} text", advice=advice) from None


def _decoder(encoding: str, start: bytes) -> codecs.IncrementalDecoder:
    bytes(4).decode(encoding, "ignore")  # Refuses a codec that gives no text, such as hex.
    name = codecs.lookup(encoding).name
    is_unmarked = name in ("utf-16", "utf-32") and not start.startswith((*_MARKS, codecs.BOM_UTF32_BE))
    return codecs.getincrementaldecoder(f"{name}-le" if is_unmarked else name)()


def _detect(start: bytes, words: Sequence[bytes]) -> str:
    # A few names among markup and numbers are outweighed by them, so the detector sees those words alone.
    # Only the wide forms of Unicode have zero bytes, and are told by where these lie.
    sample = start if b"\0" in start else b"".join(word + b"\n" for word in words)
    # The detector would say the same of UTF-8, after loading 30 MB to tell its language.
    if b"\0" not in start and sample.decode(errors="ignore").encode() == sample:
        return "utf-8"
    import chardet

    return chardet.detect(sample, include_encodings=(*_UNICODE, *_LEGACY), compat_names=False)["encoding"] or "utf-8"


def _foreign_words(data: bytes) -> list[bytes]:
    """The first different words that are not ASCII."""
    if data.isascii() or not (first := re.search(rb"[\x80-\xff]", data)):
        return []
    start = max(first.start() - _LONGEST_WORD, 0)
    words = _FOREIGN_WORD.findall(data, start, start + _SAMPLE)
    # The last one may be cut within a letter.
    return list(dict.fromkeys(words[:-1] if len(data) > start + _SAMPLE and len(words) > 1 else words))


def read_text(path: Path) -> str:
    """A text file that a person saved, in whatever encoding their editor chose, with plain newlines."""
    note_read(path)
    with naming(path):
        return _decoded(path.read_bytes(), path)


def text_pieces(path: Path) -> Generator[str, None, None]:
    """For a file that is too large to hold. Together they are what `read_text` gives."""
    note_read(path)
    with naming(path), path.open("rb") as file:
        encoding, doubt = encoding_of(file, _chosen.get())
        file.seek(0)
        yield from decode_blocks(iter(partial(file.read, _PIECE), b""), encoding)
    if doubt:
        _doubts.get({})[path] = doubt


def decode_names(names: Sequence[bytes], path: Path) -> list[str]:
    """Short texts that a binary file holds, such as its classes. They are read as a text file's lines would be."""
    distinct = list(dict.fromkeys(names))
    with naming(path):
        # They are decoded as one, since a single word says too little about its encoding.
        lines = _decoded(b"\n".join(name.replace(b"\r", b" ").replace(b"\n", b" ") for name in distinct), path)
        if len(texts := lines.split("\n")) != max(len(distinct), 1):
            raise StudioError("its names cannot be read as text", advice="Give --text-encoding.")
    decoded = dict(zip(distinct, texts, strict=False))
    return [decoded[name] for name in names]


def _decoded(data: bytes, path: Path) -> str:
    text, doubt = decode_text(data, _chosen.get())
    if doubt:
        _doubts.get({})[path] = doubt
    return text


@contextmanager
def reading_text_as(encoding: str | None) -> Iterator[list[str]]:
    """In the block, `read_text` takes this encoding. The list then has a note for each one that it had to guess."""
    decode_text(bytes(4), encoding or "ascii")  # For no bytes, Python would not look the name up.
    doubts: dict[Path, str] = {}
    notes: list[str] = []
    tokens = _doubts.set(doubts), _chosen.set(encoding)
    try:
        yield notes
    finally:
        _doubts.reset(tokens[0])
        _chosen.reset(tokens[1])
    alike: dict[str, list[Path]] = {}
    for path, doubt in doubts.items():
        alike.setdefault(doubt.partition(",")[0], []).append(path)
    for first, *others in alike.values():
        files = f"{first.name} and {len(others):,} more" if others else first.name
        notes.append(f"{files}: {doubts[first]} If that is wrong, give --text-encoding.")

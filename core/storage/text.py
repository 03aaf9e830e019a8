"""From a saved file's bytes to its text. A few words are too little for a statistical detector, so rules go first."""

from __future__ import annotations

import codecs
import re
import unicodedata
from pathlib import Path
from typing import NamedTuple

from ..errors import StudioError, os_error

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8-sig",
}
_OTHERS = ["gb18030", "cp1252", "cp1251", "cp932", "big5", "utf_16_le", "utf_16_be"]
_WORD = re.compile(r"[A-Za-z\x80-\U0010ffff]+")
_FOREIGN = re.compile(r"[^\x00-\x7f]+")
_SAMPLE = 100_000


class Decoded(NamedTuple):
    text: str
    """With plain newlines."""
    doubt: str = ""
    """A sentence about the encoding, when the bytes did not settle it."""


def decode_text(data: bytes, encoding: str | None = None) -> Decoded:
    encoding, doubt = (encoding.strip(), "") if encoding else _guess(data)
    try:
        text = data.decode(encoding)
    except LookupError:
        advice = "Use a name such as utf-8, gbk or cp1252."
        raise StudioError(f"there is no text encoding called {encoding!r}", advice=advice) from None
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise StudioError(f"line {line} is not {encoding} text", advice="Save it as UTF-8.") from None
    return Decoded(text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n"), doubt)


def _guess(data: bytes) -> tuple[str, str]:
    for mark, encoding in _MARKS.items():
        if data.startswith(mark):
            return encoding, ""
    even, odd = data[:_SAMPLE:2].count(0), data[1:_SAMPLE:2].count(0)
    if abs(even - odd) > min(len(data), _SAMPLE) / 16 and _as(data, wide := "utf-16-be" if even > odd else "utf-16-le"):
        return wide, ""
    if data.isascii():
        return "utf-8", ""
    # GB 2312 is the everyday part of GBK, which by itself takes nearly any bytes.
    chinese, utf8 = _as(data, "gb2312"), _as(data, "utf-8")
    if utf8 is not None:
        words = _foreign_words(utf8) if chinese else []
        if not chinese or any(re.search(r"[A-Za-z]|[^\x00-\u07ff]", word) for word in words):
            return "utf-8", ""
        if all(map(_could_be_a_word, words)):
            return "utf-8", f"{_taken('UTF-8', utf8)[:-1]}; as GBK that would be {_foreign_words(chinese)[0]!r}."
        return "gb18030", _taken("GBK", chinese)
    western = _as(data, "cp1252")
    if western and all(map(_is_western, _foreign_words(western))):
        return "cp1252", _taken("cp1252", western)
    if chinese:
        return "gb18030", _taken("GBK", chinese)
    from charset_normalizer import from_bytes

    best = from_bytes(data, cp_isolation=_OTHERS).best()
    if best is None:
        raise StudioError("the text's encoding is not known", advice="Save it as UTF-8.")
    wider = _as(data, "gb18030") or ""
    letters = "".join(_foreign_words(wider))
    if letters and letters.encode("gb2312", "replace").count(b"?") <= len(_FOREIGN.findall(letters)) * 0.2:
        return "gb18030", _taken("GBK", wider)
    return best.encoding, _taken(best.encoding, str(best))


def _as(data: bytes, encoding: str) -> str | None:
    try:
        return data.decode(encoding)
    except UnicodeDecodeError:
        return None


def _foreign_words(text: str) -> list[str]:
    start = max(first.start() - 30, 0) if (first := _FOREIGN.search(text)) else 0
    return [word for word in dict.fromkeys(_WORD.findall(text, start, start + _SAMPLE)) if not word.isascii()]


def _could_be_a_word(word: str) -> bool:
    """Chinese read as UTF-8 gives phonetic signs, stray accents, unassigned codes and mixed alphabets."""
    if unicodedata.category(word[0]) == "Mn" or any(not unicodedata.name(each, "") for each in word):
        return False
    if any("\u0180" <= each <= "\u02ff" for each in word):
        return False
    return len({unicodedata.name(each).split()[0] for each in word if each.isalpha() and each not in "µªº"}) <= 1


def _is_western(word: str) -> bool:
    """Chinese read as cp1252 gives runs of accented capitals and signs."""
    longest = max(map(len, _FOREIGN.findall(word)))
    letters = "".join(each for each in word if each not in "‘’“”„«»…–—\xa0")
    cased = letters.islower() or letters.istitle() or letters.replace("ß", "S").isupper()
    return longest == 1 or (longest <= 3 and letters.isalpha() and cased and bool(re.search("[A-Za-z]", word)))


def _taken(name: str, text: str) -> str:
    return f"The text was read as {name}, which gives {next(iter(_foreign_words(text)), text[:20])[:20]!r}."


def read_text(path: Path) -> str:
    """A text file that a person saved, in whatever encoding their editor chose, with plain newlines."""
    try:
        return decode_text(path.read_bytes()).text
    except OSError as error:
        raise os_error(error, path) from error
    except StudioError as error:
        raise StudioError(error.cause, path, advice=error.advice) from None


STRAIGHT_QUOTES = {0x2018: "'", 0x2019: "'", 0x201C: '"', 0x201D: '"'}

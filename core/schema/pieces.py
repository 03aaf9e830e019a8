"""Word pieces joined into a text, as the tokenizer that made them would join them."""

from __future__ import annotations

import re
import sys
from collections.abc import Collection, Sequence
from enum import Enum
from itertools import groupby, pairwise

_SPECIAL = re.compile(r"<(?!0x..>)[^\s<>]{1,40}>_?|\[(?:[A-Z][A-Z_]+\d*|unused\d+)\]|_(?:PAD|GO|EOS|UNK)")
_BYTE = re.compile(rb"<0x([0-9A-F]{2})>")
_ESCAPE = re.compile(r"\\(u|\\|\d{1,7};)")
_FOLDED_SPECIALS = 4
_FOLDED_AT_THE_END = 8
_PRINTABLE = (*range(0x21, 0x7F), *range(0xA1, 0xAD), *range(0xAE, 0x100))
# Byte-level BPE writes each of the other bytes as a letter from U+0100 on.
_BYTE_OF = {chr(byte): bytes([byte]) for byte in _PRINTABLE} | {
    chr(0x100 + place): bytes([byte]) for place, byte in enumerate(sorted({*range(0x100)} - {*_PRINTABLE}))
}


class Joining(Enum):
    WORDS = "words"
    CHARACTERS = "characters"
    WORD_PIECE = "WordPiece"
    SENTENCE_PIECE = "SentencePiece"
    BYTE_LEVEL = "byte-level BPE"
    SUBWORD_NMT = "BPE with @@"
    END_OF_WORD = "BPE with </w>"
    TENSOR2TENSOR = "tensor2tensor"
    TFDS = "TensorFlow Datasets"


# How each marks a piece, among pieces that stand a line each, and the share of them that may look so by chance.
_MARKS = {
    Joining.SENTENCE_PIECE: ("\n▁", 0.0),
    Joining.WORD_PIECE: ("\n##", 0.0),
    Joining.SUBWORD_NMT: ("@@\n", 0.0),
    Joining.END_OF_WORD: ("</w>\n", 0.0),
    Joining.BYTE_LEVEL: ("\nĠ", 0.1),
    Joining.TENSOR2TENSOR: ("_\n", 0.25),
}


def is_special(token: str) -> bool:
    return _SPECIAL.fullmatch(token) is not None


def joining_of(tokens: Collection[str], stray: float = 0.0) -> Joining:
    """Up to the share `stray` of them may have a tokenizer's mark and be words all the same."""
    lines = "\n".join(("", *tokens, ""))
    counts = {each: lines.count(mark) for each, (mark, _) in _MARKS.items()}
    marked = [each for each, count in counts.items() if count > max(_MARKS[each][1], stray) * len(tokens)]
    if all(len(token) <= 1 or is_special(token) for token in tokens):
        return Joining.SENTENCE_PIECE if "▁" in tokens else Joining.CHARACTERS
    return max(marked, key=counts.__getitem__, default=Joining.WORDS)


def joined(tokens: Sequence[str], joining: Joining) -> str:
    """Special tokens stand apart. A long run of padding is given once, with its length."""
    runs = [(token, len(list(run))) for token, run in groupby(tokens)]
    parts: list[str] = []
    pending: list[str] = []
    for place, (token, count) in enumerate(runs, 1):
        special = is_special(token)
        if count >= _FOLDED_SPECIALS if special else place == len(runs) and count >= _FOLDED_AT_THE_END:
            apart = [f"{token.removesuffix('_')} ×{count}"]
        elif special:
            apart = [token.removesuffix("_")] * count
        else:
            pending += [token] * count
            continue
        parts += [_text(pending, joining).strip(" "), *apart]
        pending = []
    return " ".join(filter(None, (*parts, _text(pending, joining).strip(" "))))


def _text(pieces: Sequence[str], joining: Joining) -> str:
    whole = "".join(pieces)
    match joining:
        case Joining.WORDS:
            return " ".join(pieces)
        case Joining.CHARACTERS:
            return whole
        case Joining.WORD_PIECE:
            return re.sub(r" ##(?=\S)", "", " ".join(pieces))
        case Joining.SUBWORD_NMT:
            return " ".join(pieces).replace("@@ ", "")
        case Joining.END_OF_WORD:
            return whole.replace("</w>", " ")
        case Joining.SENTENCE_PIECE:
            return _with_bytes(whole.replace("▁", " "))
        case Joining.TFDS:
            return _with_bytes("".join(f"{each[:-1]} " if each.endswith("_") else each for each in pieces))
        case Joining.BYTE_LEVEL:
            return b"".join(_BYTE_OF.get(each) or each.encode() for each in whole).decode(errors="replace")
        case Joining.TENSOR2TENSOR:
            # A single space between two words is left out, and any other is a token.
            words = ["", *(_ESCAPE.sub(_unescaped, each) for each in whole.split("_") if each)]
            return "".join(" " * (last[:1].isalnum() and word[0].isalnum()) + word for last, word in pairwise(words))


def _with_bytes(text: str) -> str:
    """A letter that is not in the vocabulary is spelt as its bytes."""
    return _BYTE.sub(lambda found: bytes([int(found[1], 16)]), text.encode()).decode(errors="replace")


def _unescaped(found: re.Match[str]) -> str:
    if not found[1].endswith(";"):
        return "_" if found[1] == "u" else "\\"
    code = int(found[1][:-1])
    return chr(code) if code <= sys.maxunicode and not 0xD800 <= code < 0xE000 else found[0]

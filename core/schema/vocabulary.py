"""A tokenizer's vocabulary, in the forms in which tokenizers save one."""

from __future__ import annotations

import contextlib
import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from google.protobuf.message import DecodeError

from ..errors import StudioError, naming
from ..media.text import lenient_text
from ..records.messages import PieceModelMessage
from ..storage.files import format_bytes
from ..storage.stamp import Facts, facts_of
from ..storage.text import decode_text
from ..storage.walk import files_in
from .pieces import Joining, joined, joining_of

_FILE = re.compile(
    r"(vocab|charset|alphabet|(word|token|char)(2|_to_|_)i(d|ndex))(?!.*\.(csv|pkl|pickle|npy|py|md|gz|zip|\w*records?)\b)"
    r"|^(encoder|tokenizer)\.json$|\.(model|subwords|tokens)$",
    re.IGNORECASE,
)
_OF_CLASSES = re.compile(r"label|class|categor|(?<![a-z])(tag|slot|intent)", re.IGNORECASE)
_NUMBER = r"[-+]?(?:\d[\d.,]*(?:e[-+]?\d+)?|inf)"
_TOKEN_FIRST = re.compile(rf"(.+?)(?:\t| +|[,;])({_NUMBER})[ \t]*", re.IGNORECASE)
_NUMBER_FIRST = re.compile(r" *(\d+)[\t ,;](.+)")
_TITLES = re.compile(r"\w+([\t ,;]+\w+)+\s*")
_MOST_FILES = 8
_MOST_BYTES = 64 << 20
# A list of whole words has a few that look like pieces, such as "##th" where digits were masked.
_STRAY_MARKS = 0.02
_ADVICE = "Pick a list of tokens, a SentencePiece .model or .vocab, a vocab.json, a tokenizer.json or a .subwords file."


@dataclass(frozen=True, eq=False)
class Vocabulary:
    path: Path
    tokens: Mapping[int, str]
    joining: Joining
    numbered: bool
    """The file or its format gives the ids. Otherwise the first line is taken to be 0."""

    def text(self, ids: Sequence[int]) -> str:
        """An id that it lacks stays a number."""
        return joined([self.tokens.get(each, f"<{each}>") for each in ids], self.joining)


def is_vocabulary_name(name: str) -> bool:
    return bool(_FILE.search(name)) and not _OF_CLASSES.search(name)


def vocabularies_in(folders: Sequence[Path]) -> list[Vocabulary]:
    """Those of the nearest folder that has any."""
    found: list[Vocabulary] = []
    for folder in folders:
        with contextlib.suppress(OSError):
            for path in files_in(folder, is_vocabulary_name)[:_MOST_FILES]:
                with contextlib.suppress(StudioError):
                    found.append(read_vocabulary(path))
        if found:
            break
    return found


def read_vocabulary(path: Path) -> Vocabulary:
    with naming(path):
        return _read(path, facts_of(path.stat()))


@lru_cache(_MOST_FILES)
def _read(path: Path, facts: Facts) -> Vocabulary:
    try:
        if facts[0] > _MOST_BYTES:
            raise ValueError(f"it is larger than {format_bytes(_MOST_BYTES)}")
        vocabulary = _parse(path, path.read_bytes())
        if len(vocabulary.tokens) < 2:
            raise ValueError("it holds fewer than two tokens")
    except (ValueError, RecursionError) as error:
        raise StudioError(f"is not a vocabulary: {error}", path, advice=_ADVICE) from error
    return vocabulary


def _parse(path: Path, data: bytes) -> Vocabulary:
    def made(tokens: Mapping[int, str], numbered: bool = True, joining: Joining | None = None) -> Vocabulary:
        stray = 0 if "[CLS]" in tokens.values() else _STRAY_MARKS
        return Vocabulary(path, tokens, joining or joining_of(tokens.values(), stray), numbered)

    if data[:1] == data[2:3] == b"\n":
        with contextlib.suppress(DecodeError):
            pieces = [lenient_text(each.piece) for each in PieceModelMessage.FromString(data).pieces]
            return made(dict(enumerate(pieces)), joining=Joining.SENTENCE_PIECE)
    if path.suffix.lower() == ".model":
        raise ValueError("it is no SentencePiece model")
    text = decode_text(data).text.rstrip("\n")
    if path.suffix.lower() == ".json" or re.match(r'\s*\{\s*".*":', text):
        return made(_from_json(json.loads(text)))
    if text.count("\0") > 2:
        raise ValueError("it is not text")
    if header := re.match(r"### (Subword|Token)TextEncoder *\n### Metadata.*\n", text):
        rest = text[header.end() :]
        if header[1] == "Token":
            return made(dict(enumerate(["<pad>", *rest.split("\n"), "<unk>"])), joining=Joining.WORDS)
        in_bytes = (f"<0x{byte:02X}>" for byte in range(256))
        return made(dict(enumerate(["<pad>", *_unquoted(rest), *in_bytes])), joining=Joining.TFDS)
    if re.match(r"'.+' *\n'.+' *\n", text):
        return made(dict(enumerate(_unquoted(text))), joining=Joining.TENSOR2TENSOR)
    return made(*_from_lines(text.split("\n")))


def _unquoted(text: str) -> list[str]:
    """A token may itself be a line break."""
    return re.findall(r"^'(.*?)' *$", text, re.MULTILINE | re.DOTALL)


def _from_lines(lines: Sequence[str]) -> tuple[dict[int, str], bool]:
    """The tokens, and whether the lines give their ids."""
    for pattern, token, number in ((_TOKEN_FIRST, 1, 2), (_NUMBER_FIRST, 2, 1)):
        if sum(map(bool, map(pattern.fullmatch, some := lines[1:21]))) <= len(some) / 2:
            continue
        rows = {place: pattern.fullmatch(line) for place, line in enumerate(lines) if line.strip()}
        if not rows.get(0) and _TITLES.fullmatch(lines[0]):
            del rows[0]
        for place, row in rows.items():
            # A token that is a line break has its score on a line of its own.
            if not row and not re.fullmatch(rf"\t{_NUMBER}", lines[place]):
                raise ValueError(f"line {place + 1} is not a token with a number, as the others are")
        pairs = [(row[token].strip(" ") or " ", row[number]) if row else ("\n", "") for row in rows.values()]
        ids = {int(each): name for name, each in reversed(pairs) if each.isdecimal()}
        # Counts and scores are no ids.
        if ids and (pattern is _NUMBER_FIRST or (len(ids) == len(pairs) and max(ids) < 1.1 * len(ids) + 4)):
            return ids, True
        return dict(enumerate(name for name, _ in pairs)), False
    # An empty line has an id too, and a space is a character.
    tokens = [line.strip(" \t") or line for line in lines]
    if sum(" " in each or "\t" in each for each in tokens) > len(tokens) / 2:
        raise ValueError("most of its lines hold several words")
    return dict(enumerate(tokens)), False


def _from_json(document: Any) -> dict[int, str]:
    added = {}
    match document:
        case {"model": {"vocab": table}}:
            extras = document.get("added_tokens")
            for extra in extras if isinstance(extras, list) else ():
                match extra:
                    case {"id": int(number), "content": str(token)}:
                        added[number] = token
        case {"config": {"word_index": str(inner)}}:  # Keras
            table, added = json.loads(inner), {0: "<pad>"}
        case _:
            table = document
    if isinstance(table, list):
        pairs = [(place, each[0] if isinstance(each, list) and each else each) for place, each in enumerate(table)]
    elif isinstance(table, dict):
        pairs = [(int(a), b) if isinstance(b, str) and a.isdecimal() else (b, a) for a, b in table.items()]
    if not isinstance(table, list | dict) or not all(type(n) is int and isinstance(t, str) for n, t in pairs):
        raise ValueError("it does not give an id for each token")
    # JSON can hold half of a surrogate pair, which cannot be printed.
    return {number: token.encode(errors="replace").decode() for number, token in (*pairs, *added.items())}

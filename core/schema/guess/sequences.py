"""Tell a list that spells something from a set of classes, and from a list with a value for each object."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import TypeVar

import numpy as np

from ...media.text import as_text
from ...records.example import Kind
from ..probe import Probe
from . import names

Symbol = TypeVar("Symbol", int, str)
_FEWEST_SYMBOLS = 8
_FEWEST_CODES = 12
_OF_OBJECTS = names.BOXES | names.JOINTS | {"object", "objects", "x", "y", "xmin", "xmins", "left", "start", "area"}


def unpadded(row: Sequence[Symbol]) -> list[Symbol]:
    """Without a last value that is repeated, or that is 0 or less."""
    kept = list(row)
    if kept and (kept[-2:-1] == kept[-1:] or (isinstance(kept[-1], int) and kept[-1] <= 0)):
        while kept and kept[-1] == row[-1]:
            kept.pop()
    return kept


def is_spelt(probe: Probe, key: str, rows: Sequence[Sequence[Symbol]], are_letters: bool = False) -> bool:
    """As the characters of a word and the tokens of a sentence are. `rows` has the lists under `key`."""
    words = [unpadded(row) for row in rows]
    if max(map(len, words), default=0) < 2:
        return False
    symbols = [each for word in words for each in word]
    changes = [a != b for word in words for a, b in pairwise(word)]
    # A set has no class twice, and the classes of frames come in runs.
    repeats = any(len(set(word)) < len(word) for word in words) and sum(changes) > 0.6 * len(changes)
    if are_letters:
        spelt = repeats or (len(symbols) >= 3 * len(words) and any(word != sorted(word) for word in words))
    else:
        spelt = (repeats and len(set(symbols)) >= _FEWEST_SYMBOLS) or _are_codes(symbols)
    return (spelt or _has_transcript(probe, words)) and not is_of_objects(probe, key)


def _are_codes(symbols: Sequence[object]) -> bool:
    """Those of ASCII's letters and digits."""
    letters = [chr(each) for each in symbols if isinstance(each, int) and 32 <= each < 127]
    return len(letters) == len(symbols) >= _FEWEST_CODES and "".join(letters).replace(" ", "").isalnum()


def _has_transcript(probe: Probe, words: Sequence[Sequence[Symbol]]) -> bool:
    """Each record also has a text with one character for each of these values, the same wherever they are."""
    for key, kind in probe.kinds().items():
        if kind is Kind.BYTES and len(blobs := probe.blobs(key)) == len(words) and max(map(len, blobs)) < 1000:
            texts = [as_text(blob) or "" for blob in blobs]
            # A word's last letters may have been taken for padding.
            if all(0 < len(word) <= len(text) <= len(word) + 2 for word, text in zip(words, texts, strict=True)):
                pairs = {pair for both in zip(words, texts, strict=True) for pair in zip(*both, strict=False)}
                if 2 < len(pairs) == len(dict(pairs)) == len({letter for _, letter in pairs}):
                    return True
    return False


def is_of_objects(probe: Probe, key: str) -> bool:
    """Another feature has places, measurements or a picture for each of its values."""
    counts = np.array(probe.counts(key))
    for other, kind in probe.kinds().items():
        theirs = np.array(probe.counts(other))
        if other == key or not theirs.any() or not np.array_equal(theirs, counts * (theirs.sum() // counts.sum())):
            continue
        if names.says(other, _OF_OBJECTS) or probe.has_images(other):
            return True
        # Lists of one length are multiples of each other by chance.
        in_step = len(set(counts.tolist())) > 1 or theirs[0] == counts[0]
        fractional = (np.any(each.numbers != each.numbers.round()) for each in probe.features(other))
        if kind is Kind.FLOAT and in_step and any(fractional):
            return True
    return False

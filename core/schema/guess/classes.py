"""Whether a feature's values are classes."""

from __future__ import annotations

import re
from itertools import takewhile

import numpy as np

from ...records.example import Kind
from ..probe import Probe
from . import names

_LONGEST_NAME = 100
_MOST_VALUES = 256
# Seconds since 1970, from 2001 on.
_EARLIEST_TIME = 10**9
_NO_NAME = re.compile(
    rb"\d{4}[-/.:]\d\d[-/.:]\d\d.*|\d\d?[-/.]\d\d?[-/.]\d{4}.*|\d\d?:\d\d:\d\d.*|\d{8}[T_-]\d{4}.*"  # times
    rb"|(?=.*\d)[0-9a-f-]{16,}|\d{10,}(\.\d+)?|\S+@\w\S*\.\w+"  # ids and addresses
    rb"|-?\d+\.\d{3,}|[\[(]?(-?[\d.]+[, ]+){2,}-?[\d.]+[\])]?|\{.*\}"  # measurements and JSON
    rb"|\w+://.*|.*\.(jpe?g|png|bmp|tiff?|webp|npy|xml|json|txt|wav|mp4)",
    re.IGNORECASE | re.DOTALL,
)


def could_be_classes(probe: Probe, key: str) -> bool:
    """Nothing in the values or the name rules it out. Bytes are taken as text."""
    if names_no_class(key):
        return False
    if probe.kinds()[key] is Kind.BYTES:
        blobs = probe.blobs(key)
        some = [blob for blob in blobs[:: len(blobs) // _MOST_VALUES + 1] if blob]
        # The targets of a language task are sentences.
        if any(len(blob) > _LONGEST_NAME or blob.count(b" ") >= 6 for blob in some):
            return False
        return sum(bool(_NO_NAME.fullmatch(blob)) for blob in some) <= len(some) / 2
    numbers = np.concatenate([each.numbers for each in probe.features(key)] or [np.zeros(1)])
    return bool(np.array_equal(numbers, np.floor(numbers + 0.0)) and np.median(numbers) < _EARLIEST_TIME)


def names_no_class(key: str) -> bool:
    """The words after the last that says class decide: `user_label` is a class, and `label/user` is none."""
    words = names.words(key)
    last = list(takewhile(lambda word: word not in names.LABEL, reversed(words)))
    if not last:
        return False
    if last[0] in ("id", "ids") and not names.says(key, names.CLASS | {"type", "kind", "species", "name"}):
        return True
    # What stands before a slash is a group of features, such as `image/` or `bbox/`.
    own = last if len(last) < len(words) else names.words("/".join(key.split("/")[-2:]))
    return last[0] in ("at", "by", "on") or not names.NO_CLASS.isdisjoint(own)

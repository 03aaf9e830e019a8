"""Which features hold classes, and which only have a name that sounds so."""

from __future__ import annotations

import contextlib
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

import numpy as np

from ...errors import MediaError
from ...media.text import lenient_text
from ...records.example import Kind
from ..decode.pictures import pictures_of
from ..pieces import Joining, joining_of
from ..probe import Probe
from ..spec import FeatureSpec, Part, Role, Storage
from . import names
from .coordinates import nearly_all
from .sequences import is_spelt

_MOST_LABELS = 64
_FEWEST_WORDS = 4
_TALLEST_LINE = 200
_KINDS = frozenset({"name", "names", "text", "type", "types", "kind", "species", "classifier", "classification"})
_GESTURES = frozenset({"sign", "gloss", "gesture", "activity"})
_LONGEST_NAME = 100
_MOST_VALUES = 256
_UNMARKED = (Joining.WORDS, Joining.CHARACTERS)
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
    if _name_rules_out(probe, key):
        return False
    if probe.kinds()[key] is Kind.BYTES:
        blobs = probe.blobs(key)
        # The targets of a language task are sentences or word pieces.
        if any(len(blob) > _LONGEST_NAME or blob.count(b" ") >= 6 for blob in blobs):
            return False
        some = [blob for blob in blobs[:: len(blobs) // _MOST_VALUES + 1] if blob]
        if max(probe.counts(key)) > 1 and joining_of(list(map(lenient_text, some))) not in _UNMARKED:
            return False
        odd = sum(bool(_NO_NAME.fullmatch(blob)) for blob in some) > len(some) / 2
        repeated = len(set(some)) <= len(some) / 2
    else:
        numbers = np.concatenate([each.numbers for each in probe.features(key)] or [np.zeros(1)])
        if not np.array_equal(numbers, np.floor(numbers + 0.0)):
            return False
        odd, repeated = bool(np.median(numbers) >= _EARLIEST_TIME), len(np.unique(numbers)) <= len(numbers) / 2
    # People, products and days are classes to those who say so.
    return not odd or (repeated and not names.CLASS.isdisjoint(names.words(key)[-2:]) and max(probe.counts(key)) == 1)


def _name_rules_out(probe: Probe, key: str) -> bool:
    """The words after the last that says class decide: `user_label` is a class, and `label/user` is none."""
    words = names.words(key)
    if key.lower() == "y":
        # Beside an x with as many numbers, y is a place.
        beside = (each for each in ("x", "X") if probe.kinds().get(each) in (Kind.INT64, Kind.FLOAT))
        return any(probe.counts(x) == probe.counts(key) for x in beside)
    last = list(takewhile(lambda word: word not in names.LABEL, reversed(words)))
    if not last:
        return False
    if last[0] in ("id", "ids") and not names.says(key, names.CLASS | _KINDS):
        return True
    # What stands before a slash is a group of features, such as `image/` or `bbox/`.
    own = last if len(last) < len(words) else names.words("/".join(key.split("/")[-2:]))
    return last[0] in ("at", "by", "on") or not names.NO_CLASS.isdisjoint(own)


def guess_label(probe: Probe, spec: FeatureSpec, pictures: Sequence[FeatureSpec]) -> FeatureSpec | None:
    key = spec.key
    if spec.role not in (Role.VALUE, Role.ARRAY, Role.TEXT) or spec.vocabulary_file or spec.shape or spec.parts:
        return None
    is_gesture = key.rpartition("/")[2].lower() in _GESTURES and _is_one_number(probe, key)
    if not (names.says_label(key) or is_gesture or (key.lower() == "y" and spec.role is not Role.TEXT)):
        return None
    # A list in the group `target/` may be anything that is known of the objects.
    group, _, own = key.rpartition("/")
    only_grouped = group and not (names.says(key, names.CLASS) or names.says(own, names.LABEL | _KINDS))
    possible = could_be_classes(probe, key) if spec.storage is Storage.PLAIN else not _name_rules_out(probe, key)
    if not possible or (only_grouped and max(probe.counts(key)) > 1):
        return None
    if spec.role is Role.TEXT:
        if spec.storage is not Storage.PLAIN or max(probe.counts(key)) > _MOST_LABELS:
            return None
        if _are_transcripts(probe, [tuple(each.blobs) for each in probe.features(key)], pictures):
            return None
        return replace(spec, role=Role.LABEL, guessed=True, reason="short text under a name that says class")
    if probe.kinds()[key] is Kind.BYTES and spec.storage is Storage.PLAIN:
        return None
    return _numbered(probe, spec, pictures)


def _is_one_number(probe: Probe, key: str) -> bool:
    """The sign of a number is no class."""
    is_one = probe.kinds()[key] is Kind.INT64 and max(probe.counts(key)) == 1
    return is_one and all(each.numbers[0] >= 0 for each in probe.features(key))


def _numbered(probe: Probe, spec: FeatureSpec, pictures: Sequence[FeatureSpec]) -> FeatureSpec | None:
    arrays = [array.ravel() for _, array in probe.values(spec)]
    if not arrays or any(each.dtype.kind == "c" or not np.array_equal(each, np.floor(each + 0.0)) for each in arrays):
        return None
    lengths = {len(array) for array in arrays}
    if len(lengths) == 1 and min(lengths) > 1 and all(np.isin(array, (0, 1)).all() for array in arrays):
        if all(array.sum() == 1 for array in arrays) or (min(lengths) <= _MOST_LABELS and len(arrays) > 1):
            reason = "a 0 or a 1 for each class, under a name that says class"
            return replace(spec, role=Role.LABEL, one_hot=True, guessed=True, reason=reason)
        return None
    # The targets of a language task are also long runs of token numbers.
    varied = len(lengths) > 1 and not names.says(spec.key, {"target", "targets"})
    if max(lengths) > (_MOST_LABELS // 2 if varied else 8):
        return None
    rows = [tuple(array.tolist()) for array in arrays]
    if is_spelt(probe, spec.key, rows) or (max(lengths) > 2 and _are_transcripts(probe, rows, pictures)):
        return replace(spec, reason="numbers in the order of a word's characters or a text's tokens, and so no classes")
    return replace(spec, role=Role.LABEL, guessed=True, reason="whole numbers under a name that says class")


def _are_transcripts(probe: Probe, rows: Sequence[tuple[object, ...]], pictures: Sequence[FeatureSpec]) -> bool:
    """Hardly two are the same, and the pictures are strips, as of a line of writing."""
    if len(set(rows)) < max(_FEWEST_WORDS, 0.7 * len(rows)):
        return False
    strips = []
    for example in probe.examples[:8] if pictures else ():
        with contextlib.suppress(MediaError):
            shown = pictures_of(example, pictures[0])[:1]
            strips += [each.width >= 2 * each.height and each.height <= _TALLEST_LINE for each in shown]
    return sum(strips) > len(strips) / 2


def name_labels(probe: Probe, found: dict[str, FeatureSpec]) -> None:
    """Text that has one value for each class number is its name."""
    labels = [each for each in found.values() if each.role is Role.LABEL and not each.one_hot]
    texts = [each.key for each in labels if each.storage is Storage.PLAIN and probe.kinds()[each.key] is Kind.BYTES]
    for spec in labels:
        if probe.kinds()[spec.key] is not Kind.INT64:
            continue
        numbers = [number for each in probe.features(spec.key) for number in each.numbers.tolist()]
        for key in names.by_nearness(spec.key, (each for each in texts if each in found)):
            if probe.counts(key) != probe.counts(spec.key):
                continue
            pairs = list(zip(numbers, probe.blobs(key), strict=False))
            usual = dict(pair for pair, _ in reversed(Counter(pairs).most_common()))
            # Where hardly a number repeats, any text would fit.
            fits = nearly_all if len(pairs) >= 2 * len(usual) else all
            if len(set(usual.values())) == len(usual) and fits([usual[number] == name for number, name in pairs]):
                found[spec.key] = replace(spec, parts={Part.CLASS_NAME: key})
                del found[key]
                break

"""Which text names a record's boxes."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from ...records.example import MISSING
from ..probe import Probe
from ..spec import FeatureSpec, Part
from . import names
from .classes import could_be_classes
from .coordinates import STEPS, Numbers, nearly_all

_KINDS = frozenset(("type", "types", "kind", "kinds", "species", "breed", "tag", "tags", "object", "objects", "obj"))
_NAMES = _KINDS | {"name", "names", "text", "texts"}
_OF_FILES = frozenset(("file", "filename", "path", "format", "video", "dataset", "split", "data", "dtype", "mime"))
_NO_NAME = re.compile(rb"unspecified|frontal|rear|left|right|true|false|yes|no|none|null|nan|n/a|", re.IGNORECASE)
_NUMBERED = re.compile(rb".*\d|\d.*")


def one_each(lengths: Sequence[int], counts: Sequence[int]) -> bool:
    """The class of a whole picture fits wherever there is one box, so a single value must always fit."""
    if len(lengths) != len(counts) or max(lengths, default=0) < 2:
        return lengths == counts
    return nearly_all([length == count for length, count in zip(lengths, counts, strict=True) if length or count])


def with_names(
    probe: Probe, boxes: FeatureSpec, counts: Sequence[int], texts: Iterable[str], ids: Numbers | None
) -> FeatureSpec:
    """From the best of `texts`, if one suits. `counts` are the boxes of each run, and `ids` their class numbers."""
    ranks = {}
    for key in names.by_nearness(boxes.key, texts):
        runs = [step.blobs for each in probe.examples for step in each.steps(key)[:STEPS] or [MISSING]]
        if not (any(runs) and one_each([len(run) for run in runs], counts) and could_be_classes(probe, key)):
            continue
        values = [value for run in runs for value in run]
        if names.says_label(key) or (
            _are_names(values) and (max(counts) > 1 or _is_of_object(key, values)) and _go_with(runs, ids)
        ):
            ranks[key] = names.says_label(key), names.says(key, _NAMES), len(set(values)) > 1
    if not ranks:
        return boxes
    best = max(ranks, key=ranks.__getitem__)
    reason = f"{boxes.reason}; {best!r} has a name for each"
    return replace(boxes, parts={**boxes.parts, Part.CLASS_NAME: best}, reason=reason)


def _are_names(values: Sequence[bytes]) -> bool:
    """Not the views and flags of VOC, nor an id for each object."""
    numbered = {value for value in values if _NUMBERED.fullmatch(value)}
    others = sum(bool(_NO_NAME.fullmatch(value)) or value.isdigit() for value in values)
    return max(len(numbered), others) <= len(values) / 2


def _is_of_object(key: str, values: Sequence[bytes]) -> bool:
    """With one box in a record, every text of the record has the right length."""
    if names.says(key, _OF_FILES):
        return False
    if names.says(key, names.BOXES | {"object", "objects", "obj"}):
        return True
    repeats = len(set(values)) < len(values)
    return names.words(key)[:1] in [(each,) for each in (_NAMES - {"text", "texts"} if repeats else _KINDS)]


def _go_with(runs: Sequence[Sequence[bytes]], ids: Numbers | None) -> bool:
    """Each class number has one name, and each name one number."""
    pairs = {pair for own in zip(runs, ids.runs, strict=False) for pair in zip(*own, strict=False)} if ids else set()
    return len(pairs) == len({name for name, _ in pairs}) == len({number for _, number in pairs})

"""FeatureSpecs for the keys that no convention explains: by content first, and by name second."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np

from ...media.sound import sounds_like_audio
from ...records.example import Kind
from ..probe import Probe
from ..spec import FeatureSpec, Part, Role, Storage
from . import names
from .annotations import find_annotations
from .coordinates import Scene, nearly_all
from .masks import guess_masks
from .pictures import guess_picture, with_stated_shape
from .storage import guess_storage

_NAME = re.compile(r"(^|[/_])(file_?name|image_?name|img_?name|image_?id|example/id)$|^(name|id)$", re.IGNORECASE)
_RATE = re.compile(r"(sampl(e|ing)[_ ]?(rate|freq\w*)|(^|[/_])(sr|fs)|(^|/|audio_)rate)$", re.IGNORECASE)
_MOST_LABELS = 64
_LONGEST_CLASS_NAME = 100


def guess_specs(
    probe: Probe,
    keys: Collection[str],
    settled: Sequence[FeatureSpec] = (),
    declared: Mapping[str, FeatureSpec] | None = None,
) -> list[FeatureSpec]:
    """One spec for each of `keys` that does not become part of another's.

    `declared` are specs from a file beside the data, which say how values are stored but not all that they mean.
    """
    declared = declared or {}
    found = {key: declared.get(key) or guess_storage(probe, key) for key in probe.kinds() if key in keys}
    for key, spec in found.items():
        if spec.role is Role.ARRAY:
            spec = with_stated_shape(probe, spec)
            spec = _audio(probe, spec, named=True) or guess_picture(probe, spec) or spec
        elif spec.role is Role.TEXT and key not in declared:
            spec = guess_picture(probe, spec) or spec
        found[key] = spec
    found |= guess_masks(probe, settled, found)
    pictures = [each for each in (*settled, *found.values()) if each.role is Role.IMAGE]
    find_annotations(probe, Scene(probe, pictures), found, _parts([*settled, *found.values()]))
    taken = _parts(list(found.values()))
    found = {key: spec for key, spec in found.items() if key not in taken}
    for key, spec in found.items():
        if spec.role is Role.ARRAY:
            spec = _audio(probe, spec, named=False) or spec
        found[key] = (spec.role in (Role.VALUE, Role.ARRAY, Role.TEXT) and _label(probe, spec)) or spec
    _name_labels(probe, found)
    if not any(each.role is Role.NAME or each.storage is Storage.PATH for each in settled):
        _find_name(probe, found)
    return list(found.values())


def _parts(specs: Sequence[FeatureSpec]) -> set[str]:
    return {key for spec in specs for key in spec.further_keys}


def _audio(probe: Probe, spec: FeatureSpec, named: bool) -> FeatureSpec | None:
    key = spec.key
    if names.says(key, names.NOT_WAVEFORM) or named != names.says(key, names.AUDIO):
        return None
    arrays = [array for _, array in Probe(probe.examples[:6]).values(spec, each=1)]
    if not arrays or arrays[0].dtype.kind not in "if" or any(sorted((1, *each.shape))[-2] > 8 for each in arrays):
        return None
    rates = names.by_nearness(
        key, (each for each, kind in probe.kinds().items() if kind is not Kind.BYTES and _RATE.search(each))
    )
    if named and max(array.size for array in arrays) >= 1000:
        reason = "a long run of numbers under a name that says audio"
    elif sum(map(sounds_like_audio, arrays)) > len(arrays) / 2 and (rates or arrays[0].size >= 8000):
        reason = "a long run of numbers that swing about zero, as sound does"
    else:
        return None
    parts = {**spec.parts, **({Part.RATE: rates[0]} if rates else {})}
    return replace(spec, role=Role.AUDIO, parts=parts, guessed=True, reason=reason)


def _label(probe: Probe, spec: FeatureSpec) -> FeatureSpec | None:
    key = spec.key
    # Beside an x that is one number too, y is a place.
    is_y = key.lower() == "y" and not (
        probe.kinds().get("x") in (Kind.INT64, Kind.FLOAT) and max(probe.counts("x")) == 1
    )
    if not (names.says_label(key) or is_y) or spec.shape or spec.parts:
        return None
    if spec.role is Role.TEXT:
        blobs = probe.blobs(key)
        # The targets of a language task are sentences.
        short = all(len(blob) <= _LONGEST_CLASS_NAME and blob.count(b" ") < 6 for blob in blobs)
        if short and spec.storage is Storage.PLAIN and max(probe.counts(key)) <= _MOST_LABELS and key.lower() != "y":
            return replace(spec, role=Role.LABEL, guessed=True, reason="short text under a name that says class")
        return None
    if probe.kinds()[key] is Kind.BYTES and spec.storage is Storage.PLAIN:
        return None
    arrays = [array.ravel() for _, array in probe.values(spec)]
    if not arrays or any(
        array.dtype.kind == "c" or not np.array_equal(array, np.floor(array + 0.0)) for array in arrays
    ):
        return None
    lengths = {len(array) for array in arrays}
    if len(lengths) == 1 and min(lengths) > 1 and all(np.isin(array, (0, 1)).all() for array in arrays):
        if all(array.sum() == 1 for array in arrays) or (min(lengths) <= _MOST_LABELS and len(arrays) > 1):
            reason = "a 0 or a 1 for each class, under a name that says class"
            return replace(spec, role=Role.LABEL, one_hot=True, guessed=True, reason=reason)
        return None
    # The targets of a language task are also long runs of token numbers.
    if max(lengths) > (_MOST_LABELS // 2 if len(lengths) > 1 and not names.says(key, {"target", "targets"}) else 8):
        return None
    return replace(spec, role=Role.LABEL, guessed=True, reason="whole numbers under a name that says class")


def _name_labels(probe: Probe, found: dict[str, FeatureSpec]) -> None:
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


def _find_name(probe: Probe, found: dict[str, FeatureSpec]) -> None:
    keys = [key for key, each in found.items() if each.role is Role.TEXT and _NAME.search(key)]
    for key in sorted(keys, key=lambda each: "name" not in each.lower()):
        if max(probe.counts(key)) == 1:
            found[key] = replace(found[key], role=Role.NAME, guessed=True, reason="text under a key that says name")
            return

"""FeatureSpecs for the keys that no convention explains: by content first, and by name second."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from ...media.sound import sounds_like_audio
from ...records.example import Kind
from ..probe import Probe
from ..spec import FeatureSpec, Part, Role, Storage
from . import names
from .annotations import find_annotations
from .classes import guess_label, name_labels
from .coordinates import Scene
from .joint_arrays import guess_arranged_joints
from .masks import guess_masks
from .pictures import guess_picture, with_stated_shape
from .storage import guess_storage, with_joined_bytes
from .texts import guess_pieces, guess_tokens

_NAME = re.compile(r"(^|[/_])(file_?name|image_?name|img_?name|image_?id|example/id)$|^(name|id)$", re.IGNORECASE)
_RATE = re.compile(r"(sampl(e|ing)[_ ]?(rate|freq\w*)|(^|[/_])(sr|fs)|(^|/|audio_)rate)$", re.IGNORECASE)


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
    probe = with_joined_bytes(probe, [*settled, *found.values()])
    for key, spec in found.items():
        if spec.role is Role.ARRAY:
            spec = with_stated_shape(probe, spec)
            spec = _audio(probe, spec, named=True) or guess_picture(probe, spec) or spec
        elif spec.role is Role.TEXT and key not in declared:
            spec = guess_picture(probe, spec) or spec
        found[key] = spec
    found |= {each.key: each for each in guess_arranged_joints(probe, settled, found)}
    found |= guess_masks(probe, settled, found)
    found |= {each.key: each for each in guess_tokens(probe, found)}
    pictures = [each for each in (*settled, *found.values()) if each.role is Role.IMAGE]
    find_annotations(probe, Scene(probe, pictures), found, _parts([*settled, *found.values()]))
    # Joints that name no picture would be drawn on all, so those that belong to none name themselves.
    lone = [each for each in found.values() if pictures and each.role is Role.JOINTS and not each.image]
    found |= {each.key: replace(each, image=each.key) for each in lone if each.guessed}
    taken = _parts(list(found.values()))
    found = {key: spec for key, spec in found.items() if key not in taken}
    for key, spec in found.items():
        if spec.role is Role.ARRAY:
            spec = _audio(probe, spec, named=False) or spec
        found[key] = guess_pieces(probe, spec) or guess_label(probe, spec, pictures) or spec
    name_labels(probe, found)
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


def _find_name(probe: Probe, found: dict[str, FeatureSpec]) -> None:
    keys = [key for key, each in found.items() if each.role is Role.TEXT and _NAME.search(key)]
    for key in sorted(keys, key=lambda each: "name" not in each.lower()):
        if max(probe.counts(key)) == 1:
            found[key] = replace(found[key], role=Role.NAME, guessed=True, reason="text under a key that says name")
            return

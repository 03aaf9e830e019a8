"""Work out once what a dataset's features mean, then turn any of its records into a Sample."""

from __future__ import annotations

import hashlib
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from ..jobs import Job
from ..records.dataset import Dataset
from ..records.example import Example, Kind, RecordKind, parse
from ..records.manifest import Manifest
from ..sample import Sample
from .decode import to_sample
from .guess import guess_readings
from .layout import Probe
from .overrides import Overrides, remembered
from .reading import Reading, Role, Storage, with_fields
from .table import LAYOUTS

_MAX_VARIANTS = 256


@dataclass(frozen=True, eq=False)
class Content:
    """One record as bytes, as features and as what they mean."""

    payload: bytes
    example: Example
    sample: Sample
    readings: Sequence[Reading] = ()


class Interpreter:
    """Safe to share between threads, and small enough to send to a worker process."""

    def __init__(
        self, examples: Sequence[Example], manifest: Manifest | None = None, overrides: Overrides | None = None
    ) -> None:
        self.overrides = overrides or {}
        self._manifest = manifest
        probe = Probe(examples)
        self.kind = RecordKind.of_most(Counter(example.kind for example in examples))
        self.readings = self._work_out(probe)
        self._known = {key for key, kind in probe.kinds().items() if kind is not Kind.NONE}
        self._variants: dict[frozenset[str], tuple[Reading, ...]] = {}

    @classmethod
    def of(cls, dataset: Dataset, job: Job | None = None, overrides: Overrides | None = None) -> Interpreter:
        """Without `overrides`, those remembered for the dataset apply."""
        examples = [parse(payload) for payload in dataset.probe(job or Job())]
        return cls(examples, dataset.manifest, remembered(dataset) if overrides is None else overrides)

    @property
    def fingerprint(self) -> str:
        """The same in every process, until a reading, an override or a class name changes."""
        return hashlib.sha256(repr((self.readings, self.overrides)).encode()).hexdigest()[:32]

    def content(self, payload: bytes) -> Content:
        example = parse(payload)
        readings = self.readings_for(example)
        return Content(payload, example, to_sample(example, readings), readings)

    def readings_for(self, example: Example) -> tuple[Reading, ...]:
        """The dataset's readings, widened by those of keys that the first records did not have."""
        if self._known.issuperset(example.features) and self._known.issuperset(example.lists):
            return self.readings
        new = frozenset(key for key, kind in example.kinds().items() if kind is not Kind.NONE) - self._known
        readings = self._variants.get(new) if new else self.readings
        if readings is None:
            added = {each.key: each for each in self._work_out(Probe([example])) if each.all_keys & new}
            readings = tuple(({each.key: each for each in self.readings} | added).values())
            if len(self._variants) < _MAX_VARIANTS:
                self._variants[new] = readings
        return readings

    def _work_out(self, probe: Probe) -> tuple[Reading, ...]:
        manifest = self._manifest
        renamed = manifest.renamed if manifest else {}
        as_written = _with_keys(probe, {new: old for old, new in renamed.items()})
        found: dict[str, Reading] = {}
        for layout in sorted(LAYOUTS.values(), key=lambda each: not manifest or each.name != manifest.layout):
            for reading in layout.read(as_written):
                found.setdefault(renamed.get(reading.key, reading.key), reading.renamed(renamed))
        if manifest is not None:
            found = _with_manifest(found, manifest)
        taken = {key for reading in found.values() for key in reading.all_keys}
        return tuple(
            with_fields(each, self.overrides.get(each.key, {}))
            for each in (*found.values(), *guess_readings(probe, taken))
        )


def _with_keys(probe: Probe, names: Mapping[str, str]) -> Probe:
    return Probe(
        [
            replace(example, features={names.get(key, key): value for key, value in example.features.items()})
            for example in probe.examples
        ]
    )


def _with_manifest(found: Mapping[str, Reading], manifest: Manifest) -> dict[str, Reading]:
    readings = dict(found)
    for key, fields in manifest.readings.items():
        readings[key] = with_fields(
            readings.get(key) or Reading(key, Role.VALUE, reason="manifest.json says so"), fields
        )
    for key, reading in readings.items():
        if reading.role is Role.IMAGE and reading.storage is Storage.RAW and manifest.channel_order == "bgr":
            readings[key] = replace(reading, bgr=True)
        elif reading.role in (Role.LABEL, Role.BOXES, Role.MASK):
            readings[key] = replace(reading, class_names=manifest.classes)
    return readings

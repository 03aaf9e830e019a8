"""Work out once what a dataset's features mean, then turn any of its records into a Sample."""

from __future__ import annotations

import contextlib
import hashlib
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ..errors import MediaError, StudioError
from ..jobs import Job
from ..media.images import picture_from_bytes
from ..media.proto_tree import embedded_images
from ..records.dataset import Dataset
from ..records.example import Example, RecordKind, bytes_feature, parse
from ..records.manifest import Manifest
from ..sample import Sample
from .class_files import class_files_in, folders_of, with_chosen_classes, with_classes_beside
from .coordinates import Scene
from .decode import to_sample
from .guess import guess_readings
from .guess_pictures import candidates
from .guess_storage import guess_storage
from .overrides import Overrides, remembered
from .probe import Probe
from .reading import Part, Reading, Role, Storage, with_fields
from .skeletons import POINTS, SKELETON_NAMES, read_skeleton
from .table import LAYOUTS
from .tfds import declared_readings

WHOLE_RECORD = "record"
"""The key under which a record that is itself an image, a tensor or text appears in its Sample."""
_MAX_VARIANTS = 1024
_NUMERIC_ROLES = frozenset(Role) - {Role.LABEL, Role.NAME, Role.TEXT, Role.VALUE}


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
        self,
        examples: Sequence[Example],
        manifest: Manifest | None = None,
        overrides: Overrides | None = None,
        folders: Sequence[Path] = (),
        others: Sequence[bytes] = (),
    ) -> None:
        """`folders` may hold class names and a features.json. `others` are records that are not Examples."""
        self.overrides = overrides or {}
        self.kind = RecordKind.of_most(Counter(example.kind for example in examples))
        self.failures: list[StudioError] = []
        """Overrides that could not be carried out, such as one whose file is gone."""
        self._manifest = manifest
        self._declared = declared_readings(folders)
        self._class_files = [] if manifest or self._declared else class_files_in(folders)
        self._whole = _whole_reading(others)
        probe = Probe(examples)
        self.kinds = probe.kinds()
        self._known = {key for example in examples for key in _filled_keys(example)}
        self.readings = self._work_out(probe, probe.kinds(), ())
        self._variants: dict[frozenset[str], tuple[Reading, ...]] = {}

    @classmethod
    def of(cls, dataset: Dataset, job: Job | None = None, overrides: Overrides | None = None) -> Interpreter:
        """Without `overrides`, those remembered for the dataset apply."""
        payloads = dataset.probe(job or Job())
        examples = [parse(payload) for payload in payloads]
        others = [each for each, example in zip(payloads, examples, strict=True) if example.kind is RecordKind.OTHER]
        overrides = remembered(dataset) if overrides is None else overrides
        return cls(examples, dataset.manifest, overrides, folders_of(dataset), others)

    @property
    def fingerprint(self) -> str:
        """The same in every process, until a reading, an override or a class name changes."""
        overrides = sorted((key, sorted(fields.items())) for key, fields in self.overrides.items())
        return hashlib.sha256(repr((self.readings, self._whole, overrides)).encode()).hexdigest()[:32]

    def content(self, payload: bytes) -> Content:
        example = parse(payload)
        if example.kind is RecordKind.OTHER:
            return Content(payload, example, self._sample_of_other(payload))
        readings = self.readings_for(example)
        return Content(payload, example, to_sample(example, readings), readings)

    def readings_for(self, example: Example) -> tuple[Reading, ...]:
        """The dataset's readings, widened by those of keys that had no value in the first records."""
        if self._known.issuperset(example.features) and self._known.issuperset(example.lists):
            return self.readings
        new = frozenset(_filled_keys(example)) - self._known
        readings = self._variants.get(new) if new else self.readings
        if readings is None:
            kept = [each for each in self.readings if each.key not in new]
            added = {each.key: each for each in self._work_out(Probe([example]), new, kept) if each.all_keys & new}
            parts = {key for each in added.values() for key in each.parts.values()} & new
            merged = {each.key: each for each in self.readings if each.key not in parts} | added
            readings = tuple(merged.values())
            if len(self._variants) < _MAX_VARIANTS:
                self._variants[new] = readings
        return readings

    def _sample_of_other(self, payload: bytes) -> Sample:
        if self._whole is not None:
            return to_sample(Example({WHOLE_RECORD: bytes_feature(payload)}), [self._whole])
        found: dict[str, list[bytes]] = {}
        for key, data in embedded_images(payload):
            found.setdefault(key, []).append(data)
        images = []
        for key, files in found.items():
            for frame, data in enumerate(files):
                # With no schema, bytes that only start like an image are no fault.
                with contextlib.suppress(MediaError):
                    images.append(picture_from_bytes(key, data, frame if len(files) > 1 else None))
        return Sample(images=tuple(images))

    def _work_out(self, probe: Probe, keys: Collection[str], known: Sequence[Reading]) -> tuple[Reading, ...]:
        declared = {key: each for key, each in self._declared.items() if probe.has(*each.all_keys)}
        found = {} if declared else self._conventions(probe)
        taken = {key for reading in found.values() for key in reading.all_keys}
        settled = [*found.values(), *(each for each in known if each.key not in found)]
        readings = [*found.values(), *guess_readings(probe, set(keys) - taken, settled, declared)]
        readings = [self._with_declared_classes(probe, each) for each in _with_owners(probe, readings, known)]
        readings = with_classes_beside(probe, readings, self._class_files)
        listed = {each.key for each in readings}
        readings += [Reading(key, Role.VALUE) for key in self.overrides if key in keys and key not in listed]
        return tuple(self._overridden(probe, each, self.overrides.get(each.key, {})) for each in readings)

    def _conventions(self, probe: Probe) -> dict[str, Reading]:
        manifest = self._manifest
        renamed = manifest.renamed if manifest else {}
        as_written = _with_keys(probe, {new: old for old, new in renamed.items()}) if renamed else probe
        found: dict[str, Reading] = {}
        for layout in sorted(LAYOUTS.values(), key=lambda each: not manifest or each.name != manifest.layout):
            for reading in layout.read(as_written):
                found.setdefault(renamed.get(reading.key, reading.key), reading.renamed(renamed))
        found = found if manifest is None else _with_manifest(found, manifest)
        return {key: replace(reading, conventional=True) for key, reading in found.items()}

    def _with_declared_classes(self, probe: Probe, reading: Reading) -> Reading:
        with contextlib.suppress(StudioError):
            return with_chosen_classes(probe, reading, 0) if reading.class_file else reading
        return replace(reading, class_file="")

    def _overridden(self, probe: Probe, reading: Reading, fields: Mapping[str, Any]) -> Reading:
        if not fields:
            return reading
        reading = replace(_completed(probe, reading, fields), overridden=True, guessed=False)
        try:
            if "class_file" in fields or ("first_class" in fields and reading.class_file):
                reading = with_chosen_classes(probe, reading, fields.get("first_class"))
            if reading.skeleton_file:
                reading = replace(reading, own_skeleton=read_skeleton(Path(reading.skeleton_file)))
            if reading.skeleton not in ("", POINTS, *SKELETON_NAMES):
                known = ", ".join((*SKELETON_NAMES, POINTS))
                raise StudioError(
                    f"feature {reading.key!r} cannot have the skeleton {reading.skeleton!r}; there are {known}"
                )
        except StudioError as error:
            if str(error) not in map(str, self.failures):
                self.failures.append(error)
        return reading


def _completed(probe: Probe, before: Reading, fields: Mapping[str, Any]) -> Reading:
    """Apply the user's fields, and guess again those that depend on them and that the user left open."""
    reading = with_fields(before, fields)
    if reading.role in _NUMERIC_ROLES and reading.storage is Storage.PLAIN and probe.blobs(reading.key):
        reading = replace(reading, storage=Storage.RAW)
    sized = reading.parts.keys() & {Part.SHAPE, Part.HEIGHT} or (reading.image and not reading.shape)
    if sized or "shape" in fields or reading.storage not in (Storage.RAW, Storage.PLAIN):
        return reading
    outdated = before.guessed and reading.storage is Storage.RAW and reading.dtype != before.dtype
    if reading.role in (Role.IMAGE, Role.MASK) and (outdated or not reading.shape):
        for best in candidates(probe, replace(before, shape=()), fields.get("dtype", ""), limit=1):
            return with_fields(best, {"role": reading.role, **fields})
    return replace(reading, shape=()) if outdated else reading


def _with_owners(probe: Probe, readings: Sequence[Reading], known: Sequence[Reading]) -> list[Reading]:
    """People take a convention's keys for their annotations, and give the picture a key of their own."""
    pictures = [each for each in (*readings, *known) if each.role is Role.IMAGE]
    keys = {"", *probe.kinds(), *(each.key for each in pictures)}
    scene = Scene(probe, pictures)
    return [
        replace(each, image=scene.owner(each.key).key) if pictures and each.image not in keys else each
        for each in readings
    ]


def _filled_keys(example: Example) -> list[str]:
    return [key for key in (*example.features, *example.lists) if any(map(len, example.steps(key)))]


def _whole_reading(payloads: Sequence[bytes]) -> Reading | None:
    """A message can pass for raw numbers or for text, so only what says what it is counts."""
    probe = Probe([Example({WHOLE_RECORD: bytes_feature(payload)}) for payload in payloads])
    if not payloads:
        return None
    stored = guess_storage(probe, WHOLE_RECORD)
    if stored.role is Role.VALUE or stored.storage is Storage.RAW or payloads[0].startswith(b"\n"):
        return None
    return guess_readings(probe, [WHOLE_RECORD])[0]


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
        known = readings.get(key) or Reading(key, Role.VALUE)
        readings[key] = with_fields(replace(known, guessed=False, reason="manifest.json says so"), fields)
    for key, reading in readings.items():
        if reading.role is Role.IMAGE and reading.storage is Storage.RAW:
            bgr = reading.bgr if "bgr" in manifest.readings.get(key, {}) else manifest.channel_order == "bgr"
            # Whatever the content suggests, a build stores pixels channels last, in the type that their size implies.
            built = replace(reading, bgr=bgr, dtype="", channels_first=False, guessed=False)
            readings[key] = with_fields(built, manifest.readings.get(key, {}))
        elif reading.role in (Role.LABEL, Role.BOXES, Role.MASK):
            readings[key] = replace(reading, class_names=manifest.classes)
    return readings

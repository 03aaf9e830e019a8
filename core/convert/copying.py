"""What goes with a copy of records: its manifest, its class files, and the names that its trainer looks for."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ..errors import StudioError
from ..formats.tfrecord import TFRecordSink
from ..output.companions import CLASS_NAMES, LABEL_MAP_NAME, class_names_text, label_map
from ..output.plan import Plan, ShardPlan, safe_name
from ..output.trainers import HMR
from ..records.dataset import Dataset
from ..records.manifest import Manifest
from ..records.names import index_names
from ..records.record_file import Compression
from ..records.record_set import RecordSet
from ..schema.class_names import read_class_file
from ..schema.conventions.tfds import declared_specs
from ..schema.schema import Schema
from ..schema.spec_json import manifest_of, to_fields
from ..storage.address import path_of
from .resharding import payloads_of


def copy_plan(
    shards: Sequence[ShardPlan], records: RecordSet, dataset: Dataset, schema: Schema, compression: Compression
) -> Plan:
    """The copy is given what is known of the records' meaning, so that it reads as the original does."""
    manifest = _manifest_for(schema)
    files = {CLASS_NAMES: class_names_text(manifest.classes)} if manifest.classes else {}
    files |= _tfds_files(dataset.root, schema) | _label_map_for(schema, manifest.classes)
    # These are the signs of a build for a trainer, which must find the copy's files by the same pattern.
    apart = [each for each in records.files.values() if (each.path.parent / index_names(each.path.name)[1]).exists()]
    if apart and all(each.path.name.startswith(safe_name(each.split) + HMR.separator) for each in apart):
        shards = HMR.named_shards(shards)
    return Plan(shards, payloads_of, TFRecordSink(compression, bool(apart)), manifest, files)


def _tfds_files(root: Path, schema: Schema) -> dict[str, bytes]:
    """None once features have been renamed or dropped, since features.json would then be wrong."""
    if schema.lost_keys:
        return {}
    paths = [path for pattern in ("features.json", "*.labels.txt") for path in sorted(root.glob(pattern))]
    files = {path.name: path.read_bytes() for path in paths if path.is_file()}
    names = {each.class_key: each.class_names for each in schema.specs if each.class_names}
    for spec in (each for each in declared_specs([root]).values() if each.class_file and each.class_key in names):
        with suppress(StudioError):
            stored = read_class_file(path_of(spec.class_file)).names
            # A line's place is its number, so a class that has gone keeps its line.
            if (lines := {**stored, **names[spec.class_key]}) != stored:
                text = "".join(f"{lines.get(number, number)}\n" for number in range(max(lines) + 1))
                files[Path(spec.class_file).name] = text.encode(errors="replace")
    return files


def _label_map_for(schema: Schema, classes: Mapping[int, str]) -> dict[str, bytes]:
    """Where an original has one. It is copied, with its keypoints, if it names these classes."""
    paths = [path for each in schema.members if (path := each.place / LABEL_MAP_NAME).is_file()]
    for path in paths:
        with suppress(StudioError):
            if read_class_file(path).names == classes:
                return {LABEL_MAP_NAME: path.read_bytes()}
    return {LABEL_MAP_NAME: label_map(classes)} if paths and classes else {}


def _manifest_for(schema: Schema) -> Manifest:
    blank = Manifest(False, {})
    first, *others = (replace(each.manifest or blank, splits={}, fingerprint="", files=None) for each in schema.members)
    if all(replace(each, classes=first.classes, finished=first.finished) == first for each in others):
        return manifest_of(schema.specs, first)
    # No one layout describes them all, so each feature that they read alike is described in full.
    forms = Counter(
        (each.key, repr(to_fields(replace(each, class_names={})))) for m in schema.members for each in m.specs
    )
    alike = Counter(key for key, _ in forms)
    known = {each.key for member in schema.members for each in member.specs if each.conventional}
    specs = [
        replace(each, overridden=True) if alike[each.key] == 1 and each.key in known else each for each in schema.specs
    ]
    return manifest_of(specs, blank)

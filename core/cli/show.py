"""show: one record, as features and as what they mean."""

from __future__ import annotations

import argparse
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from ..media.text import as_text
from ..pose.skeletons import stated_names
from ..records.dataset import Dataset
from ..records.example import Feature, Kind, RecordKind
from ..records.record_file import Record
from ..sample import Pose, Sample
from ..schema.schema import Content
from ..schema.summary import brief, describe_bytes, joined_texts, json_values
from .console import add_dataset, console_job, print_json, printable, schema_for, warn

_MAX_PRINTED_BYTES = 1024
_KEY_COLUMN = 60
_QUICK_BYTES = 256 << 20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_dataset(parser)
    parser.add_argument("--record", type=int, default=0, metavar="N", help="its number, counted from 0 (default: 0)")


def run(arguments: argparse.Namespace) -> int:
    with console_job() as job:
        dataset = Dataset.open(arguments.paths, job)
        # Counts can be compared with a manifest's only in files that are indexed to their ends.
        whole = arguments.record < 0 or (dataset.manifests and dataset.size <= _QUICK_BYTES)
        if dataset.remote_size and arguments.record >= 0:
            dataset.leap_to(arguments.record, job)
        else:
            dataset.index(job, until=None if whole else arguments.record + 1)
        record = dataset.read(arguments.record)
        content = schema_for(arguments, dataset, job).content_of(record)
    for note in dataset.warnings():
        warn(note)
    for key, cause in content.sample.problems.items():
        warn(f"{record.id}: {key}: {cause}")
    if arguments.json:
        print_json(_document(record, content))
    else:
        print(*map(printable, _lines(record, content)), sep="\n")
    return 0


def _document(record: Record, content: Content) -> dict[str, Any]:
    example = content.example
    return {
        "record": record.number,
        "file": str(record.id.path),
        "kind": example.kind,
        "features": {
            key: _feature(kind, example.steps(key), key in example.lists)
            for key, kind in sorted(example.kinds().items())
        },
        **_meaning(content.sample),
    }


def _feature(kind: Kind, steps: Sequence[Feature], is_list: bool) -> dict[str, object]:
    if is_list:
        return {"type": kind, "length": len(steps), "steps": [_values(step) for step in steps]}
    return {"type": kind, "length": len(steps[0]), "values": _values(steps[0])}


def _values(feature: Feature) -> list[object]:
    """Long binary values are given by their size alone."""
    if any(len(blob) > _MAX_PRINTED_BYTES and as_text(blob) is None for blob in feature.blobs):
        return [{"bytes": len(blob)} for blob in feature.blobs]
    return json_values(feature)


def _meaning(sample: Sample) -> dict[str, list[dict[str, Any]]]:
    return {
        "images": [
            {
                "key": p.key,
                "width": p.width,
                "height": p.height,
                "channels": p.channels,
                "dtype": p.dtype,
                "frame": p.frame,
            }
            for p in sample.images
        ],
        "masks": [{"key": mask.picture.key, "frame": mask.frame} for mask in sample.masks],
        "boxes": [{"xyxy": b.scaling.told(*b.xyxy), "label": b.label, "frame": b.frame} for b in sample.boxes],
        "skeletons": [
            {"name": p.skeleton.name, "joints": stated_names(p.skeleton), "points": _points(p), "frame": p.frame}
            for p in sample.poses
        ],
        "labels": [{"key": label.origin.key, "id": label.id, "name": label.name} for label in sample.labels],
        "arrays": [{"key": key, "shape": a.shape, "dtype": a.dtype.name} for key, a in sample.arrays.items()],
        "texts": [{"key": key, "text": text} for key, texts in sample.texts.items() for text in texts],
        "sounds": [{"key": s.key, "samples": len(s.samples), "rate": s.rate} for s in sample.sounds],
        "problems": [{"key": key, "message": cause} for key, cause in sample.problems.items()],
    }


def _points(pose: Pose) -> list[list[float]]:
    """The third number is the record's own flag."""
    flags = np.where(pose.visibility > 0, pose.visibility if pose.flags is None else pose.flags, 0)
    return [
        [*pose.scaling.told(x, y), int(flag) if flag.is_integer() else flag]
        for (x, y), flag in zip(pose.points.tolist(), flags.astype(float).tolist(), strict=True)
    ]


def _lines(record: Record, content: Content) -> Iterator[str]:
    example, sample = content.example, content.sample
    yield f"Record {record.number}: number {record.id.number} of {record.id.path}, {len(record.payload):,} bytes"
    if example.kind is RecordKind.OTHER:
        yield f"Not an Example: {describe_bytes(record.payload)}"
    kinds = example.kinds()
    width = min(max((len(printable(key)) for key in kinds), default=0), _KEY_COLUMN)
    for key, kind in sorted(kinds.items()):
        steps = example.steps(key)
        length = f"{len(steps)} steps" if key in example.lists else len(steps[0])
        yield f"  {printable(key):<{width}}  {kind:<5} {length:>8}  {brief(steps)[:100]}"
    for key in dict.fromkeys(picture.key for picture in sample.images):
        first, *more = (picture for picture in sample.images if picture.key == key)
        frames = f", {len(more) + 1} frames" if more else ""
        yield f"Image {key}: {first.width} x {first.height} x {first.channels}, {first.dtype}, {first.format}{frames}"
    for key, texts in joined_texts(content).items():
        yield from (f"Text {key}: {text}" for text in texts)
    for label in sample.labels:
        yield f"Label {label.origin.key}: {label}"
    for mask in sample.masks:
        yield f"Mask {mask.picture.key}: {mask.picture.width} x {mask.picture.height} {mask.label}".rstrip()
    for box in sample.boxes:
        yield f"Box {box.label}: {', '.join(box.scaling.written(*box.xyxy))}"
    for pose in sample.poses:
        labelled = np.count_nonzero(pose.visibility)
        yield f"Skeleton {pose.skeleton.name}: {labelled} of {len(pose.points)} joints labelled"

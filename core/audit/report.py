"""The health check's findings as one HTML file that needs nothing else."""

from __future__ import annotations

import base64
import os
from collections.abc import Iterator
from html import escape
from pathlib import Path

import cv2
import numpy as np

from ..errors import StudioError, naming
from ..media.images import encode_image, pixels_of
from ..records.dataset import Dataset, short_name
from ..run.jobs import Job
from ..sample import Array, Picture, Sample, Visibility, belongs_to
from ..schema.schema import Schema
from ..storage.files import replacing
from .findings import Code, Finding, Health, place_of, summary

_ROWS = 500
_THUMBNAILS = 24
_SIDE = 144
# Room round the picture, in which a box that leaves it can be seen.
_MARGIN = 12
# In the units and colours that mail programs and simple viewers understand too.
_STYLE = """
:root { color-scheme: light dark; font: 15px/1.45 system-ui, sans-serif; }
body { max-width: 1024px; margin: 32px auto; padding: 0 16px; overflow-wrap: break-word; }
h2 { margin: 36px 0 5px; } table { border-collapse: collapse; width: 100%; }
th, td { text-align: left; padding: 6px 12px 6px 0; border-top: 1px solid rgba(136, 136, 136, 0.3); }
th { white-space: nowrap; } img { display: block; } a { color: inherit; }
.error, .warning { border-radius: 4px; padding: 2px 8px; font-size: 13px; font-weight: 600; }
.error { background: rgba(224, 72, 61, 0.3); } .warning { background: rgba(230, 159, 0, 0.3); }
"""


def save_report(
    path: Path, health: Health, dataset: Dataset | None, schema: Schema | None, job: Job, spec: str = ""
) -> None:
    """`spec` tells how a feature spec fared."""
    inputs = [] if dataset is None else [shard.file.path for shard in dataset.shards]
    inputs += [Path(each.file) for each in health.findings.about_files()]
    if path.exists() and any(each.exists() and os.path.samefile(path, each) for each in inputs):
        raise StudioError("the report would replace a file of the dataset", path, advice="Choose another name.")
    job.begin("Writing the report")
    page = "\n".join(_page(health, dataset, schema, spec, job))
    with naming(path), replacing(path) as part:
        part.write_bytes(page.encode(errors="backslashreplace"))


def _page(health: Health, dataset: Dataset | None, schema: Schema | None, spec: str, job: Job) -> Iterator[str]:
    title = escape("Health check" if dataset is None else f"Health check of {dataset.name}")
    yield f'<!doctype html><html lang="en"><meta charset="utf-8"><title>{title}</title><style>{_STYLE}</style>'
    yield f"<h1>{title}</h1><p>{summary(health)}</p>"
    unfinished = [] if health.complete else ["The check had not finished, so there may be more."]
    yield from (f"<p>{escape(note)}</p>" for note in (*unfinished, *health.notes))
    groups = health.findings.groups()
    yield "<table>"
    for code, span in groups.items():
        yield f'<tr><td>{_badge(code)}<td><a href="#{code}">{code.heading}</a><td><code>{code}</code><td>{len(span):,}'
    yield "</table>"
    for code, span in groups.items():
        yield f'<h2 id="{code}">{code.heading} {_badge(code)}</h2><p>{escape(code.fix)}</p>'
        yield "<table><tr><th>File<th>Record<th>Cause<th>"
        for place, index in enumerate(span[:_ROWS]):
            job.check()
            finding = health.findings[index]
            file, record = place_of(finding, dataset)
            file = short_name(file, dataset)
            picture = _thumbnail(finding, dataset, schema) if place < _THUMBNAILS else ""
            yield f"<tr><td>{escape(file)}<td>{'' if record is None else record}<td>{escape(finding.text)}<td>{picture}"
        yield "</table>"
        if len(span) > _ROWS:
            yield f"<p>And {len(span) - _ROWS:,} more. <code>tfrecord-studio check --json</code> lists them all.</p>"
    if spec:
        yield f"<h2>The feature spec</h2><pre>{escape(spec.strip())}</pre>"
    yield "</html>"


def _badge(code: Code) -> str:
    return f'<span class="{code.severity}">{code.severity}</span>'


def _thumbnail(finding: Finding, dataset: Dataset | None, schema: Schema | None) -> str:
    if finding.number is None or dataset is None or schema is None:
        return ""
    try:
        sample = schema.content_of(dataset.read(finding.number)).sample
        picture = next(iter([each for each in sample.images if each.key == finding.key] or sample.images), None)
        if picture is None:
            return ""
        data = encode_image(_drawn(sample, picture), "jpeg", 85)
    except StudioError:  # The finding says why there is nothing to see.
        return ""
    return f'<img alt="The record\'s image" src="data:image/jpeg;base64,{base64.b64encode(data).decode()}">'


def _drawn(sample: Sample, picture: Picture) -> Array:
    pixels = pixels_of(picture, _SIDE)
    pixels = pixels[:, :, :3] if pixels.shape[2] >= 3 else pixels[:, :, [0, 0, 0]]
    if pixels.dtype != np.uint8:
        values = np.nan_to_num(pixels.real.astype(np.float64), posinf=0, neginf=0)
        pixels = ((values - values.min()) * (255 / (np.ptp(values) or 1))).astype(np.uint8)
    scale = _SIDE / max(picture.width, picture.height)
    size = max(round(picture.width * scale), 1), max(round(picture.height * scale), 1)
    small = cv2.resize(np.ascontiguousarray(pixels), size, interpolation=cv2.INTER_AREA)
    canvas = np.pad(small, ((_MARGIN, _MARGIN), (_MARGIN, _MARGIN), (0, 0)), constant_values=128)

    def point(x: float, y: float) -> tuple[int, int]:
        column, row = np.clip(np.array([x, y]) * scale + _MARGIN, -_SIDE, 3 * _SIDE)
        return round(column), round(row)

    for box in sample.boxes:
        if belongs_to(box, picture) and np.isfinite(box.xyxy).all():
            cv2.rectangle(canvas, point(*box.xyxy[:2]), point(*box.xyxy[2:]), (255, 200, 0), 2)
    for pose in (each for each in sample.poses if belongs_to(each, picture)):
        for x, y in pose.points[pose.visibility == Visibility.VISIBLE]:
            cv2.circle(canvas, point(x, y), 2, (0, 200, 255), -1)
    return canvas

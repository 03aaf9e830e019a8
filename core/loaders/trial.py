"""Run a generated module in a child process, and bring its first batch back as NumPy arrays."""

from __future__ import annotations

import importlib
import importlib.util
import os
import time
import traceback
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from typing import Any

import numpy as np

from ..errors import StudioError
from ..records.example import Example, Feature, bytes_feature, float_feature
from ..run.jobs import Job
from ..run.workers import run_apart
from ..sample import Array, Sample
from ..schema.decode.record import to_sample
from ..schema.spec import FeatureSpec, Part, Role, Storage, Wrapping
from .blueprint import Blueprint
from .dialects import Framework
from .survey import PICTURES

SHOWN_RECORDS = 16
_NAMES = {Framework.TENSORFLOW: "TensorFlow", Framework.TORCH: "PyTorch"}
_SIZE_PARTS = (Part.HEIGHT, Part.WIDTH, Part.CHANNELS, Part.SHAPE)


@dataclass(frozen=True)
class Column:
    """One key of the first batch, or of the first record when nothing is batched."""

    key: str
    dtype: str
    shape: str
    values: str


@dataclass(frozen=True)
class Trial:
    version: str
    seconds: float
    columns: Sequence[Column]
    records: Sequence[dict[str, Any]]
    """The first few, as arrays or lists of arrays."""


def run_module(source: str, framework: Framework, batched: bool, job: Job) -> Trial:
    name = _NAMES[framework]
    if importlib.util.find_spec(framework.value) is None:
        raise StudioError(f"{name} is not installed beside this app", advice="Save the module and run it where it is.")
    job.begin(f"Running {name}")
    return run_apart(partial(first_batch, source, framework, batched), job)


def first_batch(source: str, framework: Framework, batched: bool, job: Job) -> Trial:
    """Only for a process that does nothing else: neither framework can be unloaded."""
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "2")
    module: dict[str, Any] = {"__name__": "loader"}
    try:
        library = importlib.import_module(framework.value)
        started = time.monotonic()
        exec(compile(source, "loader.py", "exec"), module)
        dataset = module["make_loader" if framework is Framework.TORCH else "make_dataset"]()
        items = list(islice(dataset, 1 if batched else SHOWN_RECORDS))
    except Exception as error:
        cause = getattr(error, "message", "") or "".join(traceback.format_exception_only(error))
        raise StudioError(f"the module failed: {cause.strip()[:600]}") from None
    if not items:
        raise StudioError("the module ran, and there is no record to show")
    columns = [_column(key, value) for key, value in sorted(items[0].items())]
    if batched:
        first = next(iter(items[0].values()))
        count = min(int(first.nrows()) if hasattr(first, "nrows") else len(first), SHOWN_RECORDS)
        items = [{key: value[index] for key, value in items[0].items()} for index in range(count)]
    records = [{key: plain(value) for key, value in item.items()} for item in items]
    return Trial(f"{_NAMES[framework]} {library.__version__}", time.monotonic() - started, columns, records)


def plain(value: Any) -> Any:
    """An array, or a list of them where rows differ in length."""
    if hasattr(value, "nrows"):
        dense = value.to_tensor()
        if np.prod(dense.shape) == np.prod(value.flat_values.shape):
            return dense.numpy()
        return [plain(row) for row in value]
    if isinstance(value, list | tuple):
        all_bytes = all(isinstance(each, bytes) for each in value)
        return np.array(value, object) if all_bytes else [plain(each) for each in value]
    content = value.numpy() if hasattr(value, "numpy") else value
    return np.asarray(content, object if isinstance(content, bytes) else None)


def _flat(value: Any) -> Array:
    if isinstance(value, list):
        rows = [row for row in map(_flat, value) if row.size]
        return np.concatenate(rows) if rows else np.empty(0)
    flat: Array = value.ravel()
    return flat


def _column(key: str, value: Any) -> Column:
    flat = _flat(plain(getattr(value, "flat_values", value)))
    if hasattr(value, "shape"):
        shape = " × ".join("?" if size is None else str(size) for size in value.shape) or "scalar"
    else:
        shape = "scalar" if isinstance(value, bytes) else f"list of {len(value)}"
    if flat.dtype == object:
        values = ", ".join(repr(each[:40]) + "…" * (len(each) > 40) for each in flat[:4]) + ", …" * (len(flat) > 4)
    elif flat.size > 8 and flat.dtype.kind != "c":
        values = f"{flat.min().item():.4g} … {flat.max().item():.4g}"
    else:
        values = ", ".join(f"{each:.4g}" if isinstance(each, float) else str(each) for each in flat[:8].tolist())
    return Column(key, "bytes" if flat.dtype == object else flat.dtype.name if flat.size else "", shape, values)


def as_sample(record: dict[str, Any], plan: Blueprint) -> Sample:
    """A record that the module gave, for drawing with its annotations."""
    features: dict[str, Feature] = {}
    lists: dict[str, list[Feature]] = {}
    specs = []
    for key, field in plan.fields.items():
        value, spec = record[key], field.facts.spec
        if field.picture and spec:
            pixels = np.asarray(value)
            if not pixels.size:
                continue
            if plan.framework is Framework.TORCH:
                pixels = pixels[..., None] if pixels.ndim < len(field.shape) else np.moveaxis(pixels, -3, -1)
            shape = pixels.shape[-3:]
            features[spec.key] = bytes_feature([frame.tobytes() for frame in pixels.reshape(-1, *shape)])
            specs.append(replace(_decoded(spec), storage=Storage.RAW, dtype=pixels.dtype.name, shape=shape))
            continue
        if field.is_list:
            lists[key] = [_feature(step) for step in value]
        else:
            features[key] = _feature(value)
        if spec and spec.role not in (*PICTURES, Role.ARRAY, Role.AUDIO):
            specs.append(_decoded(spec))
    return to_sample(Example(features, lists), specs)


def _decoded(spec: FeatureSpec) -> FeatureSpec:
    parts = {part: key for part, key in spec.parts.items() if part not in _SIZE_PARTS}
    plain_spec = replace(spec, storage=Storage.PLAIN, wrapping=Wrapping.NONE, dtype="", shape=(), parts=parts)
    return replace(plain_spec, channels_first=False, slices=False, objects_last=False, bgr=False)


def _feature(value: Any) -> Feature:
    flat = _flat(value if isinstance(value, list) else np.asarray(value, object if isinstance(value, bytes) else None))
    return bytes_feature(flat.tolist()) if flat.dtype == object else float_feature(flat.real)

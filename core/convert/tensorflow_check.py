"""Have TensorFlow read a dataset that we wrote, in a process of its own."""

from __future__ import annotations

import importlib.util
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from google.protobuf.message import DecodeError

from ..errors import StudioError
from ..records.dataset import Dataset
from ..records.record_file import Compression, RecordFile
from ..run.jobs import Job
from ..run.workers import run_apart
from ..schema.schema import Schema
from ..schema.spec import Role, Storage

_MOST_PROBLEMS = 100


@dataclass(frozen=True)
class Verdict:
    version: str
    records: int
    images: int
    problems: Sequence[str]


def check_with_tensorflow(files: Sequence[Path], records: int, job: Job) -> Verdict:
    """Parse every record and decode every encoded image. `records` is how many there should be."""
    if importlib.util.find_spec("tensorflow") is None:
        if getattr(sys, "frozen", False):
            raise StudioError(
                "this copy of the app comes without TensorFlow", advice="The one that pip installs has it."
            )
        raise StudioError("TensorFlow is not installed", advice="Install it with `pip install tensorflow`.")
    dataset = Dataset.open(files, job)
    pictured = [each for each in Schema.of(dataset, job, {}).specs if each.role in (Role.IMAGE, Role.MASK)]
    keys = [each.key for each in pictured if each.storage is Storage.ENCODED]
    job.begin("Checking with TensorFlow", records, "records")
    return run_apart(partial(read_with_tensorflow, [shard.file for shard in dataset.shards], keys, records), job)


def read_with_tensorflow(files: Sequence[RecordFile], keys: Sequence[str], expected: int, job: Job) -> Verdict:
    """Only for a process that does nothing else: TensorFlow takes seconds to load and cannot be unloaded."""
    try:
        tf = importlib.import_module("tensorflow")
    except ImportError as error:
        raise StudioError(f"TensorFlow cannot be loaded: {error}") from error
    records, images = 0, 0
    problems: list[str] = []
    spec = {key: tf.io.VarLenFeature(tf.string) for key in keys}
    for file in files:
        kind = "" if file.compression is Compression.NONE else file.compression.upper()
        try:
            for number, payload in enumerate(tf.data.TFRecordDataset(str(file.path), compression_type=kind)):
                records += 1
                try:
                    tf.train.Example.FromString(payload.numpy())
                    for values in tf.io.parse_single_example(payload, spec).values() if spec else ():
                        for data in values.values:
                            tf.io.decode_image(data)
                            images += 1
                except (tf.errors.OpError, DecodeError) as error:
                    problems.append(f"{file.path.name}, record {number}: {getattr(error, 'message', error)}")
                job.advance()
        except tf.errors.OpError as error:
            problems.append(f"{file.path.name}: {error.message}")
    if records != expected:
        problems.insert(0, f"TensorFlow read {records:,} records, and {expected:,} were written.")
    return Verdict(tf.__version__, records, images, problems[:_MOST_PROBLEMS])

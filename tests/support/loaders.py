"""Execute generated loader modules, in one child process a framework, and judge what they give."""

import importlib
import multiprocessing
import os
import subprocess
import sys
import warnings
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from unittest import mock

import numpy as np
from ruff import find_ruff_bin

from tfrecord_studio.core.loaders.blueprint import Blueprint
from tfrecord_studio.core.loaders.dialects import Framework
from tfrecord_studio.core.loaders.generate import write_module
from tfrecord_studio.core.loaders.options import Options
from tfrecord_studio.core.loaders.survey import take_survey
from tfrecord_studio.core.loaders.trial import as_sample, plain
from tfrecord_studio.core.media.images import mask_values, pixels_of
from tfrecord_studio.core.pose.skeletons import mirrored_order
from tfrecord_studio.core.records.dataset import Dataset
from tfrecord_studio.core.run.jobs import Job
from tfrecord_studio.core.schema.schema import Schema

from .cli import studio
from .data import write_records

SIZE = (40, 24)


def _execute(source, factory, arguments, limit):
    os.environ["TF_CPP_MIN_LOG_LEVEL"] = "3"
    module = {"__name__": "loader"}
    exec(source, module)
    items = []
    try:
        for item in module[factory](**arguments):
            items.append({key: plain(value) for key, value in item.items()})
            if len(items) == limit:
                break
    except Exception as error:
        raise RuntimeError(f"{type(error).__name__}: {error}\n{source}") from None
    return items


def epochs_of(path, key, workers, context, arguments):
    """The dataset's length, the values of `key` in two epochs, and the frameworks that were imported."""
    import torch

    sys.path.insert(0, str(Path(path).parent))
    dataset = importlib.import_module(Path(path).stem).make_dataset(**arguments)
    loader = torch.utils.data.DataLoader(
        dataset, 3, num_workers=workers, multiprocessing_context=context, persistent_workers=True
    )
    epochs = [[value for batch in loader for value in batch[key].tolist()] for _ in range(2)]
    return len(dataset), epochs, "tensorflow" in sys.modules


class Child:
    def __init__(self, framework):
        self.framework = Framework(framework)
        self.pool = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))

    def run(self, source, limit=None, **arguments):
        factory = "make_loader" if self.framework is Framework.TORCH and arguments else "make_dataset"
        return self.pool.submit(_execute, source, factory, arguments, limit).result(120)

    def channels_last(self, image):
        return np.moveaxis(image, -3, -1) if self.framework is Framework.TORCH else image


def numbered(path, numbers, pack=bytes):
    write_records(path, [{"n": number} for number in numbers])
    path.write_bytes(pack(path.read_bytes()))
    return path


def module(child, *arguments):
    outcome = studio("loader", *arguments, "--for", child.framework)
    assert outcome.status == 0, outcome.err
    return outcome.out


def numbers(records):
    return [record["n"].item() for record in records]


def batches_by_rank(source, ranks, workers, arguments):
    """The values of "n" in each rank's batches, the lengths that the ranks state, and whether any was warned."""
    import torch.distributed

    made, batches, lengths = {"__name__": "loader"}, [], []
    exec(source, made)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        for rank in range(ranks):
            group = {
                "is_initialized": lambda: True,
                "get_rank": lambda rank=rank: rank,
                "get_world_size": lambda: ranks,
            }
            with mock.patch.multiple(torch.distributed, **group):
                loader = made["make_loader"](2, workers=workers, **arguments)
            loader.multiprocessing_context = "fork" if workers else None
            batches.append([batch["n"].tolist() for batch in loader])
            lengths.append(len(loader.dataset))
    return batches, lengths, any("even=True" in str(each.message) for each in caught)


def always_flipping(source):
    assert "< 0.5" in source
    return source.replace("< 0.5", "< 2")


def lint(source):
    """What ruff, with this project's rules, has against a module."""
    options = "--config", Path(__file__).parents[2] / "pyproject.toml", "--no-cache", "--quiet", "-"
    runs = [
        subprocess.run([find_ruff_bin(), *command, *options], input=source, capture_output=True, encoding="utf-8")
        for command in (["check"], ["format", "--diff"])
    ]
    return "".join(each.stdout + each.stderr for each in runs)


def verify(child, path, overrides=None, limit=None):
    """The module gives what the browser shows: as stored, and then resized, flipped and batched."""
    dataset = Dataset.open([path])
    dataset.index(Job())
    schema = Schema.of(dataset, overrides=overrides or {})
    plan = Blueprint(dataset, take_survey(dataset, schema, Job()), child.framework, Options())
    source = write_module(plan)
    assert lint(source) == ""
    records = child.run(source, limit)
    assert len(records) == min(len(dataset), limit or len(dataset))
    contents = [schema.content(dataset.read(number).payload) for number in range(len(records))]
    for record, content in zip(records, contents, strict=True):
        if not plan.examples:
            assert {key: value.item() for key, value in record.items()} == {"record": content.payload}
            continue
        assert set(content.example.kinds()) <= set(record)
        _same_values(record, content, plan)
        _same_pictures(as_sample(record, plan), content.sample, plan)
    count = min(len(dataset), 4)
    if not plan.pictures:
        (batch,) = child.run(source, 1, batch_size=4)
        assert {len(value) for value in batch.values()} == {count}
        return plan
    (batch,) = child.run(always_flipping(source), 1, batch_size=4, size=SIZE[::-1], flip=True)
    for number in range(count):
        moved = as_sample({key: value[number] for key, value in batch.items()}, plan)
        _mirrored(moved, contents[number].sample)
    return plan


def _flat(value):
    return [item for row in value for item in _flat(row)] if isinstance(value, list) else value.ravel().tolist()


def _by_key(items):
    return sorted(items, key=lambda each: getattr(each, "origin", each).key)


def _masks(sample):
    return _by_key(each.picture for each in sample.masks)


def _same_values(record, content, plan):
    for key, field in plan.fields.items():
        steps = content.example.steps(key)
        if key in content.sample.arrays:
            np.testing.assert_array_equal(_flat(record[key]), content.sample.arrays[key].ravel(), key)
        elif not field.picture and (field.kind != "bytes" or not field.lines):
            stored = [value for step in steps for value in (*step.blobs, *step.numbers.tolist())]
            np.testing.assert_equal(_flat(record[key]), stored, key)


def _same_pictures(given, shown, plan):
    assert not (plan.pictures and given.problems)
    decoded = {each.named_by or each.key for each in plan.pictures}
    for ours, theirs in zip(
        _by_key(given.images), _by_key(each for each in shown.images if each.key in decoded), strict=True
    ):
        pixels, expected = ours.array.astype(float), pixels_of(theirs).astype(float)
        if pixels.shape[2] == 3:
            expected = expected[..., :3] if theirs.channels > 2 else expected[..., [0, 0, 0]]
        assert pixels.shape == expected.shape
        assert np.abs(pixels - expected).mean() <= (0.1 if theirs.format == "jpeg" else 0)
    for ours, theirs in zip(_masks(given), _masks(shown), strict=True):
        np.testing.assert_array_equal(ours.array[..., 0], mask_values(theirs))


def _mirrored(moved, shown):
    assert not moved.problems
    if not shown.images:
        return
    scale = np.divide(SIZE, (shown.images[0].width, shown.images[0].height))
    assert {(each.width, each.height) for each in moved.images} == {SIZE}
    for ours, theirs in zip(_by_key(moved.boxes), _by_key(shown.boxes), strict=True):
        left, top, right, bottom = np.multiply(theirs.xyxy, np.tile(scale, 2))
        np.testing.assert_allclose(ours.xyxy, (SIZE[0] - right, top, SIZE[0] - left, bottom), atol=1e-3)
    for ours, theirs in zip(_by_key(moved.poses), _by_key(shown.poses), strict=True):
        twins = mirrored_order(theirs.skeleton)
        seen = theirs.visibility[twins] == 2
        np.testing.assert_array_equal(ours.visibility == 2, seen)
        expected = theirs.points[twins] * scale * (-1, 1) + (SIZE[0], 0)
        np.testing.assert_allclose(ours.points[seen], expected[seen], atol=1e-3)
    for ours, theirs in zip(_masks(moved), _masks(shown), strict=True):
        values = mask_values(theirs)
        rows, columns = (
            ((np.arange(new) + 0.5) * old / new).astype(int) for new, old in zip(SIZE[::-1], values.shape, strict=True)
        )
        assert np.mean(ours.array[:, ::-1, 0] == values[rows][:, columns]) > 0.97

"""An epoch of a generated loader against one of a plain loader: shuffled, flipped, normalised and in batches."""

import importlib
import json
import statistics
import subprocess
import sys
from functools import partial
from pathlib import Path

import numpy as np

from . import data, plain_loaders
from .measure import cached_by_system, measure

JOBS = "loader_tensorflow", "loader_torch"
HEADING = "job", "data", "ours", "plain loader", "ratio", "floor"
_FLOOR = 0.95
_SIZES = {"faces": None, "people": None, "photos": (224, 224)}
_MAKERS = {
    "faces": lambda path: data.write(path, data.face_payloads(20_000)),
    "people": lambda path: data.write(path, data.people_payloads(12_000)),
    "photos": lambda path: data.photos(path, 2000),
}
# The libraries round a resized pixel differently, by a level at most.
_LEVEL = 1.01 / min(plain_loaders.DEVIATION)


def rows(names, folder, repeats):
    for job in (each for each in JOBS if each in names):
        for name in _MAKERS:
            yield _row(job, _prepared(folder / "loaders" / name, job.removeprefix("loader_")), folder, repeats)


def _prepared(place, framework):
    path, size = place / "train.tfrecord", _SIZES[place.name]
    if not path.exists():
        place.mkdir(parents=True, exist_ok=True)
        _MAKERS[place.name](place / "part")
        (place / "part").replace(path)
    options = ["--normalize", "imagenet", "--batch", str(plain_loaders.BATCH)]
    options += ["--size", f"{size[1]}x{size[0]}"] if size else []
    if place.name == "people":
        # Its joints lie at random, so no skeleton can be guessed.
        overrides = {"version": 1, "features": {plain_loaders.X: {"skeleton": "coco-17"}}}
        (place / "overrides.json").write_text(json.dumps(overrides))
        options += ["--overrides", place / "overrides.json"]
    command = [sys.executable, Path(__file__).parents[2] / "main.py", "loader", path, "--for", framework, *options]
    source = subprocess.run(command, check=True, capture_output=True).stdout
    (place / "generated.py").write_bytes(source)
    (place / "always_flipping.py").write_bytes(source.replace(b"< 0.5", b"< 2"))
    return cached_by_system(path)


def _row(job, path, folder, repeats):
    run = partial(measure, source=path, folder=folder, watched=False)
    run(f"loaders.same_{job}")
    rounds = [(run(f"loaders.our_{job}"), run(f"loaders.plain_{job}")) for _ in range(repeats)]
    if len({each.result for pair in rounds for each in pair}) > 1:
        raise RuntimeError(f"{job}: the contenders disagree about the number of records")
    ratios = sorted(plain.seconds / our.seconds for our, plain in rounds)
    ratio = statistics.median(ratios)
    return (
        job,
        path.parent.name,
        *(
            f"{statistics.median(each.result / each.seconds for each in side):,.0f} records/s"
            for side in zip(*rounds, strict=True)
        ),
        f"{ratio:.2f}x ({ratios[0]:.2f} to {ratios[-1]:.2f})",
        f"{_FLOOR:g}x{'' if ratio >= _FLOOR else ' (missed)'}",
    )


def _ours(framework, path, module="generated"):
    sys.path.insert(0, str(path.parent))
    module = importlib.import_module(module)
    return (
        module.make_dataset if framework == "tensorflow" else partial(module.make_loader, workers=plain_loaders.WORKERS)
    )


def _plain(framework, path):
    for module in (framework, "PIL.Image"):
        importlib.import_module(module)
    name = path.parent.name
    return partial(getattr(plain_loaders, f"with_{framework}"), path, plain_loaders.FEATURES[name], _SIZES[name])


def _epoch(make):
    return sum(len(next(iter(batch.values()))) for batch in make())


def _require_same_batches(framework, path):
    ours, plain = _ours(framework, path, "always_flipping"), _plain(framework, path)
    for flip in (False, True):
        one, other = next(iter(ours(flip=flip))), next(iter(plain(float(flip), False)))
        assert one.keys() == other.keys()
        for key in one:
            given, expected = np.asarray(one[key]), np.asarray(other[key])
            assert (given.shape, given.dtype) == (expected.shape, expected.dtype), key
            if given.dtype.kind == "f":
                np.testing.assert_allclose(given, expected, atol=_LEVEL if given.ndim == 4 else 1e-6, err_msg=key)
            else:
                np.testing.assert_array_equal(given, expected, key)


def _contenders(framework):
    return (
        lambda path, out: partial(_require_same_batches, framework, path),
        lambda path, out: partial(_epoch, partial(_ours(framework, path), augment=True)),
        lambda path, out: partial(_epoch, partial(_plain(framework, path), 0.5, True)),
    )


same_loader_tensorflow, our_loader_tensorflow, plain_loader_tensorflow = _contenders("tensorflow")
same_loader_torch, our_loader_torch, plain_loader_torch = _contenders("torch")

"""How many planted faults `check` finds in poses, and what the search adds to its time."""

import json
import tempfile
import time
from contextlib import redirect_stdout
from functools import partial
from io import StringIO
from pathlib import Path

from support import made_poses, planted
from support.data import example
from tfrecord_studio.core.run.memory import tune_process

from .data import MAKERS, data_path, jpegs, write
from .measure import cached_by_system, measure

HEADING = "poses", *planted.KINDS, "untouched flagged", "sure: sides restored", "sure: untouched altered"
_SEEDS = 5
_TIMED = 100_000
_REAL = Path(__file__).parents[3] / "shared/corpus/cases/poses/mpii-1479.npz"


def accuracy(folder):
    """Each kind's share found with the right kind, and in brackets with any, when 8% of the poses have a fault."""
    yield "target", *(f"{each:.0%}" for each in planted.TARGETS.values()), "2%", "70%", "1%"
    makers = {"MPII, 1,479 real": lambda seed: made_poses.mpii(_REAL)} if _REAL.exists() else {}
    for maker, count in (
        (made_poses.animals, 1500),
        (made_poses.animals, 300),
        (made_poses.flies, 1000),
        (made_poses.people, 1500),
        (made_poses.faces, 600),
        (made_poses.whole_bodies, 600),
    ):
        makers[f"{maker.__name__.replace('_', ' ')}, {count:,} made"] = partial(maker, count)
    for name, maker in makers.items():
        with tempfile.TemporaryDirectory(dir=folder) as place:
            trials = [planted.trial(Path(place, f"{seed}.tfrecord"), *maker(seed), seed) for seed in range(_SEEDS)]
        shares = planted.shares(trials)
        yield (
            name,
            *(
                f"{shares[kind]:.0%} ({shares[f'{kind} flagged']:.0%}){_verdict(shares[kind] >= target)}"
                for kind, target in planted.TARGETS.items()
            ),
            f"{shares['untouched']:.1%}{_verdict(shares['untouched'] <= 0.02)}",
            f"{shares['restored']:.0%}{_verdict(shares['restored'] >= 0.7)}",
            f"{shares['altered']:.1%}{_verdict(shares['altered'] < 0.01)}",
        )


def _verdict(is_met):
    return "" if is_met else " (missed)"


def _records(maker, with_pictures, path):
    skeleton, points = maker(_TIMED)
    records = (planted.record(skeleton, each) for each in planted.plant(skeleton, points)[0])
    if with_pictures:
        pool = jpegs(500, 160, 120, 5000)
        records = (each | {"image/encoded": pool[number % 500]} for number, each in enumerate(records))
    write(path, map(example, records))


_TIMED_SETS = {
    "people-poses": ("people, a third of their joints unlabelled, no pictures", made_poses.people, False),
    "fly-poses": ("flies, every joint labelled, no pictures", made_poses.flies, False),
    "people-poses-pictured": ("people, with pictures of 5 kB", made_poses.people, True),
}
MAKERS |= {name: partial(_records, *rest) for name, (_, *rest) in _TIMED_SETS.items()}


def timed_check(source, out):
    """The seconds of the search, and of the workers' share in it, which is measured on a sample afterwards."""
    tune_process(has_window=False)
    from tfrecord_studio.core.audit import health, pose_search
    from tfrecord_studio.core.cli.commands import run

    spent = []

    class Timed(pose_search.PoseSearch):
        def __init__(self, *arguments):
            start = time.perf_counter()
            super().__init__(*arguments)
            spent.append(time.perf_counter() - start)

    def work():
        health.PoseSearch, start = Timed, time.perf_counter()
        with redirect_stdout(StringIO()) as printed:
            run(["check", str(source), "--json"])
        total = time.perf_counter() - start
        assert any(each["code"] == "odd-pose" for each in json.loads(printed.getvalue())["findings"])
        return total, sum(spent) + _in_workers(source)

    return work


def _in_workers(source, count=2000):
    import pyarrow as pa

    from tfrecord_studio.core.audit.checks import odd_poses
    from tfrecord_studio.core.audit.checks.subject import Subject
    from tfrecord_studio.core.records.dataset import Dataset
    from tfrecord_studio.core.records.record_set import RecordSet
    from tfrecord_studio.core.run.jobs import Job
    from tfrecord_studio.core.run.workers import usable_cores
    from tfrecord_studio.core.schema.schema import Schema

    dataset = Dataset.open([source])
    dataset.index(Job())
    schema, blocks = Schema.of(dataset, Job()), RecordSet.of(dataset, range(count)).blocks([], Job().check)
    subjects = [Subject(schema.content(payload)) for block in blocks for payload in block.payloads()]
    start = time.perf_counter()
    pa.Table.from_pylist(list(map(odd_poses.columns_of, subjects)), pa.schema(odd_poses.COLUMNS))
    return (time.perf_counter() - start) * len(dataset) / count / usable_cores()


def cost(folder):
    for name, (what, *_) in _TIMED_SETS.items():
        source = cached_by_system(data_path(folder, name))
        total, search = measure("odd_poses.timed_check", source, folder, watched=False).result
        added = search / (total - search)
        figure = f"{added:.0%} ({search:.1f} s of {total:.1f} s)"
        yield f"odd poses add to check: {_TIMED:,} {what}", figure, f"25%{_verdict(added <= 0.25)}"

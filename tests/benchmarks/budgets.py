"""What must hold whatever the peers do. Each function yields rows: what was measured, the figure and its budget."""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import zlib
from contextlib import contextmanager
from functools import partial

import psutil

from tfrecord_studio.core.records.dataset import Dataset
from tfrecord_studio.core.records.example import float_feature, int_feature, serialize
from tfrecord_studio.core.run.jobs import Job
from tfrecord_studio.core.storage.home import cache_folder

from . import budgets_limits, large_coco, outputs
from .data import MAKERS, data_path, face_payloads, frame, write
from .measure import cached_by_system, dropped_by_system, measure

HEADING = "what", "figure", "budget"
_MB = 10**6


def _faces_gzip(path):
    deflate = zlib.compressobj(1, wbits=31)
    with open(path, "wb") as file:
        file.writelines(deflate.compress(frame(payload)) for payload in face_payloads(50_000))
        file.write(deflate.flush())


def _table(columns, path):
    def row(number):
        cells = (int_feature(number * n % 97) if n % 2 else float_feature([number / (n + 1)]) for n in range(columns))
        return serialize({f"column {n}": cell for n, cell in enumerate(cells)})

    write(path, map(row, range(200)))


MAKERS |= {f"columns-{count}": partial(_table, count) for count in (100, 1000)}
MAKERS |= {"coco": large_coco.make}
MAKERS |= {"faces-gzip": _faces_gzip, "hostile": budgets_limits.make_hostile, "large": budgets_limits.make_large}


def _row(what, figure, budget, unit, note="", digits=0):
    verdict = "" if figure <= budget else " (missed)"
    return what, f"{figure:,.{digits}f}{unit}{note}", f"{budget:,}{unit}{verdict}"


def _late_rows(run, data):
    for phase, (usual, worst) in run.result["late"].items():
        if phase == "opening":
            yield _row(f"longest stall: opening {data}", worst * 1000, 250, " ms")
        else:
            note = f" (worst {worst * 1000:.0f})"
            yield _row(f"lateness, 99th percentile: {phase} {data}", usual * 1000, 50, " ms", note)


def _in_window(script, source, folder):
    return measure(f"budgets_window.{script}", source, folder)


@contextmanager
def _open_files(count):
    """Children inherit the limit. Windows has none to set."""
    if os.name == "nt":
        yield
        return
    import resource

    before = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (count, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, before)


def _ten_times(script, data, folder, prepare=cached_by_system):
    """One run at each size, under a limit of 256 open files. Linear time is 10x, and a tenth is allowed for noise.

    Lateness is that of the larger run. Memory is the peak of `own_bytes`, sampled ten times a second.
    """
    with _open_files(256):
        usual, large = (_in_window(script, prepare(data_path(folder, name)), folder) for name in (data, f"{data}-x10"))
    yield from _late_rows(large, f"{data}-x10")
    short, long = usual.result["seconds"], large.result["seconds"]
    yield _row(f"time, {data}-x10 over {data}", long / short, 11, "x", f" ({long:.1f} s, {short:.1f} s)", 1)
    yield _row(f"the window's memory, {data}-x10", large.own_memory / _MB, 600, " MB")
    return usual, large


def ten_times(folder):
    """From opening a dataset in the window until it is charted, filtered and sorted."""
    for data in ("faces", "small", "shards"):
        yield from _ten_times("explore", data, folder)


def million_items(folder):
    """A build in the wizard. A worker's memory is the peak of the largest child process.

    Both sizes start from the disk, since a system does not keep a million files in memory for long.
    """
    usual, large = yield from _ten_times("build", "digits", folder, dropped_by_system)
    sizes = f" ({large.worker_memory / _MB:.0f} MB, {usual.worker_memory / _MB:.0f} MB)"
    yield _row(
        "a worker's memory, digits-x10 over digits", large.worker_memory / usual.worker_memory, 1.1, "x", sizes, 2
    )


def scrolling(folder):
    """The grid of faces, people and photos, and the table of small. A record that was being read may be finished."""
    for data in ("faces", "people", "photos", "small"):
        run = _in_window("scroll", data_path(folder, data), folder)
        yield from _late_rows(run, data)
        yield _row(f"records read after they scrolled away, {data}", run.result["stale"], 1, "")


def jumps(folder):
    """The median time to read a record of the last tenth over that of the first, 100 of each taken in turn.

    Reopening counts the bytes that this process reads to open and index the file again, the cache's own included.
    """
    process = psutil.Process()
    for data in ("faces", "faces-gzip"):
        path = data_path(folder, data)
        shutil.rmtree(cache_folder(), ignore_errors=True)
        for state in ("opened", "reopened"):
            before = process.io_counters()
            dataset = Dataset.open([path])
            dataset.index(Job())
            if state == "reopened":
                counted = "read_chars" if hasattr(before, "read_chars") else "read_bytes"
                read = getattr(process.io_counters(), counted) - getattr(before, counted)
                yield _row(f"read on reopening {data}", 100 * read / dataset.size, 1, "% of the file", digits=2)
            times, tenth = ([], []), len(dataset) // 10
            for step in range(100):
                for own, first in zip(times, (0, 9 * tenth), strict=True):
                    started = time.perf_counter()
                    dataset.read(first + tenth * step // 100)
                    own.append(time.perf_counter() - started)
            start, end = (statistics.median(each) * 1000 for each in times)
            yield _row(f"a jump, end over start, {data} {state}", end / start, 1.5, "x", f" ({end:.2f} ms)", 2)


def leaks(folder):
    """Growth of the window's process once its caches are full. 20 MB is 1 kB a record, or 100 kB a dataset."""
    for what, script, data in (
        ("20,000 records", "browse_records", "faces"),
        ("200 datasets", "open_datasets", "shards-x10"),
    ):
        memory, threads, handles = _in_window(script, data_path(folder, data), folder).result
        yield _row(f"memory gained over {what}", memory / _MB, 20, " MB", digits=1)
        yield _row(f"threads gained over {what}", threads, 0, "")
        yield _row(f"file handles gained over {what}", handles, 0, "")


def _cap_memory():
    import resource

    resource.setrlimit(resource.RLIMIT_AS, (2 * 10**9, 2 * 10**9))


def limits(folder):
    """The slowest of each case's commands, start-up included, with the address space capped at 2 GB (Linux only).

    A crash, a traceback or output without the expected words is a miss.
    """
    for what, (commands, words) in budgets_limits.CASES.items():
        slowest, said, sound = 0, "", True
        for command in commands:
            with tempfile.TemporaryDirectory(dir=folder) as out:
                started = time.perf_counter()
                ended = subprocess.run(
                    [sys.executable, "-m", "tfrecord_studio.main", *(each.format(out=out) for each in command.split())],
                    cwd=data_path(folder, "hostile"),
                    env=os.environ | {"TFRECORD_STUDIO_HOME": f"{out}/home"},
                    preexec_fn=_cap_memory if sys.platform == "linux" else None,
                    capture_output=True,
                    text=True,
                    timeout=120,
                )
                slowest, said = max(slowest, time.perf_counter() - started), said + ended.stdout + ended.stderr
                sound &= ended.returncode in (0, 1, 2) and "Traceback" not in said
        if sound and words in said:
            yield _row(what, slowest, 20, " s", digits=1)
        else:
            yield what, f"said {said[-200:]!r}", f"says {words!r} (missed)"


def large_records(folder):
    """The longest that the event loop stands still while the record opens and each of its views is shown."""
    for path in sorted(data_path(folder, "large").iterdir()):
        result = _in_window("large_record", path, folder).result
        opened = f" (open in {result['seconds']:.1f} s)"
        yield _row(f"longest stall, {path.name}", result["late"]["opening"][1] * 1000, 250, " ms", opened)


def _seconds(arguments, path, folder):
    with tempfile.TemporaryDirectory(dir=folder) as home:
        started = time.perf_counter()
        command = [sys.executable, "-m", "tfrecord_studio.main", *arguments.split(), path]
        subprocess.run(command, env=os.environ | {"TFRECORD_STUDIO_HOME": home}, capture_output=True, check=True)
        return time.perf_counter() - started


def wide_tables(folder):
    """Whole commands on 200 rows of numbers, with their start and an empty cache. The median of three runs."""
    for command in ("stats", "stats --json", "check"):
        paths = [data_path(folder, f"columns-{count}") for count in (100, 1000)]
        narrow, wide = (statistics.median(_seconds(command, path, folder) for _ in range(3)) for path in paths)
        yield _row(f"{command}, 1,000 columns", wide, 5, " s", digits=1)
        yield _row(f"{command}, 1,000 columns over 100", wide / narrow, 4, "x", digits=1)


def coco_memory(folder):
    """`build coco` at the size of train2017: the peak of all its processes together."""
    masks = []
    run = measure(
        "ours.coco", data_path(folder, "coco"), folder, inspect=lambda out: masks.append(outputs.count_masks(out))
    )
    if (run.result, *masks) != (large_coco.IMAGES, large_coco.ANNOTATIONS):
        raise RuntimeError(f"coco_memory: {run.result} records were written, with {masks[0]} masks")
    yield _row("memory of build coco, 118,000 images", run.memory / _MB, 800, " MB", f" ({run.since_launch:.0f} s)")


BUDGETS = {
    each.__name__: each
    for each in (scrolling, jumps, ten_times, million_items, leaks, limits, large_records, wide_tables, coco_memory)
}

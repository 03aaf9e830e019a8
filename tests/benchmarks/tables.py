"""`build csv` on a plain table: its time against a `csv` loop with TensorFlow's writer, and its memory."""

import csv
import random
import statistics
import zlib

from .measure import cached_by_system, measure

JOBS = "table", "table_memory"
HEADING = "job", "rows", "ours", "peer", "ratio", "floor", "our memory", "budget"
_ROWS, _FLOOR, _BUDGET = 1_000_000, 5, 400
_KINDS = {"id": int, "age": int, "visits": int, "price": float, "score": float, "ratio": float}
_KINDS |= {"city": str, "comment": str, "label": str}
_CITIES = "Berlin", "São Paulo", "New York", "Paris, TX", "Oslo"
_WORDS = "the", "order", "came", "late", "early", "fine", "good", "bad", "item", "shipped", "returned", "box", "was"


def table_path(folder, count):
    """About 80 bytes a row, saved as a spreadsheet would."""
    path, draw = folder / "tables" / f"table-{count}.csv", random.Random(0)
    if not path.exists():
        print(f"Making {path.name}...", flush=True)
        path.parent.mkdir(exist_ok=True)
        with open(part := path.with_suffix(".part"), "w", encoding="utf-8", newline="") as file:
            rows = csv.writer(file)
            rows.writerow(_KINDS)
            for number in range(count):
                whole = number, draw.randrange(18, 90), draw.randrange(5000)
                fractions = f"{draw.uniform(1, 999):.2f}", f"{draw.gauss():.4f}", f"{draw.random():.6f}"
                comment = " ".join(draw.choices(_WORDS, k=draw.randrange(2, 9)))
                rows.writerow([*whole, *fractions, draw.choice(_CITIES), comment, draw.choice(("cat", "dog", "bird"))])
        part.replace(path)
    return cached_by_system(path)


def ours(source, out):
    from .ours import _command

    return _command("build", "csv", source, "-o", out / "built", "--columns", "label=label", key="written")


def peer(source, out):
    import tensorflow as tf

    feature = {
        int: lambda cell: tf.train.Feature(int64_list=tf.train.Int64List(value=[int(cell)])),
        float: lambda cell: tf.train.Feature(float_list=tf.train.FloatList(value=[float(cell)])),
        str: lambda cell: tf.train.Feature(bytes_list=tf.train.BytesList(value=[cell.encode()])),
    }
    makers = {key: feature[kind] for key, kind in _KINDS.items()}

    def work():
        count = 0
        with (
            open(source, encoding="utf-8", newline="") as file,
            tf.io.TFRecordWriter(str(out / "a.tfrecord")) as writer,
        ):
            for row in csv.DictReader(file):
                features = tf.train.Features(feature={key: make(row[key]) for key, make in makers.items()})
                writer.write(tf.train.Example(features=features).SerializeToString())
                count += 1
        return count

    return work


def _digest(out):
    """Of the records that TensorFlow reads, in any order of records and of keys."""
    import tensorflow as tf

    batches = tf.data.TFRecordDataset(list(map(str, out.rglob("*.tfrecord")))).batch(4096).as_numpy_iterator()
    examples = (tf.train.Example.FromString(payload) for batch in batches for payload in batch)
    return sum(zlib.crc32(each.SerializeToString(deterministic=True)) for each in examples)


def _memory(run):
    return f"{run.memory / 1e6:,.0f} MB", f"{_BUDGET} MB{'' if run.memory < _BUDGET * 1e6 else ' (missed)'}"


def rows(names, folder, repeats):
    if "table" in names:
        yield _ratio(table_path(folder, _ROWS), folder, repeats)
    for count in (_ROWS, 10 * _ROWS) if "table_memory" in names else ():
        run = measure("tables.ours", table_path(folder, count), folder)
        if run.result != count:
            raise RuntimeError(f"table_memory: {run.result} of {count} rows were written")
        yield "table_memory", f"{count:,}", f"{run.since_launch:.2f} s", "", "", "", *_memory(run)


def _ratio(source, folder, repeats):
    """Our time is from the launch of the process, and the peer's from after its imports."""
    first, digests, pairs = measure("tables.ours", source, folder), [], []
    for number in range(repeats):
        look = None if number else lambda out: digests.append(_digest(out))
        pairs.append(
            [measure(f"tables.{each}", source, folder, inspect=look, watched=False) for each in ("ours", "peer")]
        )
    if len(set(digests)) > 1 or any(run.result != _ROWS for pair in pairs for run in pair):
        raise RuntimeError("table: the contenders disagree about the result")
    times = [(our.since_launch, other.seconds) for our, other in pairs]
    ratios = sorted(other / our for our, other in times)
    ratio = statistics.median(ratios)
    return (
        "table",
        f"{_ROWS:,}",
        *(f"{statistics.median(each):.2f} s" for each in zip(*times, strict=True)),
        f"{ratio:.2f}x ({ratios[0]:.1f} to {ratios[-1]:.1f})",
        f"{_FLOOR}x{'' if ratio >= _FLOOR else ' (missed)'}",
        *_memory(first),
    )

"""Tables of many batches, which are made tiny here."""

import pickle
import random
import subprocess
import sys
import tempfile

import pytest

from tfrecord_studio.core.convert.append.appending import plan_append
from tfrecord_studio.core.convert.bad_list import rejected_samples
from tfrecord_studio.core.convert.executors import worker_modules
from tfrecord_studio.core.convert.planner import plan_build, run_build
from tfrecord_studio.core.convert.preview import preview
from tfrecord_studio.core.convert.recipe import make_recipe
from tfrecord_studio.core.errors import Cancelled, StudioError
from tfrecord_studio.core.output.runner import Existing
from tfrecord_studio.core.run.jobs import Job
from tfrecord_studio.core.run.workers import InProcess

COUNT = 240
KINDS = "cat", "dog", "dog"


@pytest.fixture(autouse=True)
def tiny_batches(monkeypatch):
    sizes = {
        "formats.csv.delimited._BLOCK": 500,
        "formats.common.rows._HELD_BYTES": 3000,
        "formats.common.rows._LEAST_FRAGMENT": 1,
        "output.items._RUN": 50,
        "output.splits._RUN": 50,
        "storage.blob_file._IN_MEMORY": 1000,
    }
    for name, size in sizes.items():
        monkeypatch.setattr(f"tfrecord_studio.core.{name}", size)


class Elsewhere(InProcess):
    """As on a cluster, a task is pickled and may run twice. It is cancelled after some tasks."""

    repeats = True

    def __init__(self, most=1000):
        super().__init__()
        self.left = most

    def submit(self, task):
        if (left := self.left) == 0:
            raise Cancelled
        self.left = left - 1
        super().submit(pickle.loads(pickle.dumps(task)))


@pytest.fixture
def recipe(tmp_path):
    def recipe(values=None, count=COUNT, end="\n", **options):
        """Row n is on line n + 2. `values` has the cells of `value` that are not 1.5."""
        rows = (f"{n},{(values or {}).get(n, 1.5)},{KINDS[n % 3]}" for n in range(count))
        (tmp_path / "data.csv").write_bytes(end.join(["n,value,kind", *rows]).encode())
        return make_recipe("csv", tmp_path / "data.csv", options)

    return recipe


@pytest.fixture
def read(tf, tmp_path):
    def read(pattern="*", key="n"):
        files = sorted(map(str, (tmp_path / "out").glob(f"{pattern}.tfrecord")))
        records = tf.data.TFRecordDataset(files).as_numpy_iterator()
        found = [tf.train.Example.FromString(each).features.feature[key] for each in records]
        return [getattr(each, each.WhichOneof("kind")).value[0] for each in found]

    return read


def build(recipe, tmp_path, executor=None, existing=Existing.REFUSE):
    return run_build(plan_build(recipe, Job()), tmp_path / "out", executor or Elsewhere(), Job(), existing)


def shuffled(values, seed):
    random.Random(seed).shuffle(values := list(values))
    return values


def test_rows_are_split_and_shuffled_across_batches_as_a_list_would_be(recipe, read, tmp_path):
    build(recipe(split="a=0.5,b=0.5", shards=2, seed=7), tmp_path)
    drawn = shuffled(range(COUNT), "split 7")
    for split, members in (("a", drawn[::2]), ("b", drawn[1::2])):
        assert read(f"{split}-*") == shuffled(sorted(members), f"order 7 {split}")
        assert len(read(f"{split}-00001-of-00002")) == COUNT // 4


def test_classes_are_shared_out_renamed_and_dropped_across_batches(recipe, read, tmp_path):
    options = {"columns": {"kind": "label"}, "split": "a=0.75,b=0.25", "stratify": True}
    build(recipe(**options), tmp_path)
    assert sorted(read("b-*", "kind")) == [b"cat"] * 20 + [b"dog"] * 40
    build(recipe(**options, rename_class=["dog=wolf"], drop_class=["cat"], limit=8), tmp_path, None, Existing.OVERWRITE)
    assert read("*", "kind") == [b"wolf"] * 8 and len(read("b-*")) == 2 and all(n % 3 for n in read())


@pytest.mark.parametrize(
    ("values", "warning"),
    [
        ({230: "soon"}, "The column value is text because of 'soon' on line 232"),
        ({100: "?", 230: "NA"}, "In value, cells such as '?' count as missing: 2."),
        ({3: "2.500", 230: "2.5"}, "2.5 and 2.500 become one number"),
        ({100: "1.1234567", 230: "1.123456789"}, "1.123456789 becomes 1.1234568"),
        ({100: "1e-30", 230: "1e-50"}, "1e-50 becomes 0"),
        ({100: "1e38", 230: "9e38"}, "The column value is text, as 9e38 would lose"),
        ({100: "09", 230: "07"}, "The column value is text, as 07 would lose"),
    ],
)
def test_a_cell_in_any_batch_counts_for_its_whole_column(recipe, values, warning):
    (found,) = plan_build(recipe(values), Job()).warnings
    assert warning in found


def test_a_row_of_totals_is_added_up_over_all_batches(tmp_path):
    rows = "name,count\n" + "".join(f"row {n},{n % 7}\n" for n in range(700))
    for total, rejects in ((2100, ["line 702"]), (2101, [])):
        (tmp_path / "data.csv").write_text(f"{rows}Total,{total}\n")
        planned = plan_build(make_recipe("csv", tmp_path / "data.csv", {}), Job())
        assert [each.item for each in planned.plan.rejects] == rejects


@pytest.mark.parametrize(("end", "lines"), [("\n", [7, 233]), ("\r\r\n", [13, 464])])
def test_bad_rows_are_listed_by_their_lines(recipe, read, tmp_path, end, lines):
    made = recipe({5: "x", 100: '"2\n"', 230: "y"}, end=end, columns={"value": "float"}, shuffle=False)
    rejects = build(made, tmp_path).rejects
    assert [(each.item, each.reason) for each in rejects] == [
        (f"line {line}", f"{cell!r} in value is not a number") for line, cell in zip(lines, "xy", strict=True)
    ]
    assert read() == [n for n in range(COUNT) if n not in (5, 230)]
    assert [each for each, _ in rejected_samples(plan_build(made, Job()), rejects, Job())] == rejects


def test_a_preview_tries_rows_of_every_batch(recipe):
    seen = preview(plan_build(recipe({25: "x"}, 45, columns={"value": "float"}), Job()), Job())
    assert (seen.splits, seen.left_out, seen.is_exact) == ({"train": 44}, 1, True)


def test_a_stopped_build_resumes_and_then_takes_only_new_and_mended_rows(recipe, read, tmp_path):
    options = {"columns": {"value": "float"}, "shards": 4}
    made = recipe({9: "x", 11: "y"}, **options)
    with pytest.raises(Cancelled):
        build(made, tmp_path, Elsewhere(5))
    assert 0 < len(read()) < COUNT - 2
    build(made, tmp_path, None, Existing.RESUME)
    assert read() == [n for n in shuffled(range(COUNT), "order 0 train") if n not in (9, 11)]
    addition = plan_append(recipe({11: "y"}, COUNT + 30, **options), tmp_path / "out", Job())
    run_build(addition, tmp_path / "out", Elsewhere(), Job(), Existing.APPEND)
    assert sorted(read("train-added1-*")) == [9, *range(COUNT, COUNT + 30)]


def test_a_byte_that_is_no_text_is_found_by_its_line_in_a_late_batch(recipe):
    made = recipe({230: "~"}, text_encoding="utf-8")
    made.source.write_bytes(made.source.read_bytes().replace(b"~", b"\xff"))
    with pytest.raises(StudioError, match="line 232 is not utf-8 text"):
        plan_build(made, Job())


def test_a_temporary_folder_that_cannot_be_written_is_named(recipe, tmp_path, monkeypatch):
    made = recipe()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "absent"))
    with pytest.raises(StudioError, match=r"absent.*cannot hold the source's data.*TMPDIR"):
        plan_build(made, Job())


def test_the_workers_of_a_plain_table_load_no_library_for_pictures(recipe):
    made = recipe(count=3)
    script = (
        f"import sys, pickle, {', '.join(worker_modules(made))}; pickle.load(sys.stdin.buffer); print(*sys.modules)"
    )
    task = pickle.dumps(plan_build(made, Job()).plan.produce)
    loaded = subprocess.run([sys.executable, "-c", script], input=task, capture_output=True, check=True).stdout.split()
    assert b"pyarrow" in loaded and not {b"cv2", b"PIL"} & set(loaded)

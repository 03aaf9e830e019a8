"""`build parquet` and `build jsonl`, on files that `datasets` and pyarrow wrote. TensorFlow is the referee."""

import base64
import csv
import datetime
import decimal
import gzip
import json
import math

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from support.catalog import detected
from support.cli import studio, studio_json
from support.data import example, image_file, photo, write_records
from support.hub import hub, write_parquet
from tfrecord_studio.core.formats.registry import recognise

pytestmark = pytest.mark.usefixtures("no_worker_processes")
JPEGS = [image_file(photo(40, 20, seed)) for seed in range(6)]


@pytest.fixture
def build(tmp_path, tf):
    def run(kind, source, *options, out="out"):
        outcome = studio("build", kind, source, "-o", tmp_path / out, "--no-shuffle", *options)
        assert outcome.status == 0, outcome.err
        run.said = outcome.out + outcome.err
        with open(tmp_path / out / "rejected.csv", encoding="utf-8-sig") as file:
            run.rejected = [" ".join(row) for row in csv.reader(file)][1:]
        splits = {}
        for path in sorted((tmp_path / out).glob("*.tfrecord")):
            splits.setdefault(path.name.partition("-")[0], []).extend(map(values, payloads(path)))
        return splits

    def values(payload):
        features = tf.train.Example.FromString(payload).features.feature
        return {key: list(getattr(each, each.WhichOneof("kind")).value) for key, each in features.items()}

    run.values = values
    return run


def payloads(path):
    data = path.read_bytes()
    while data:
        size = int.from_bytes(data[:8], "little")
        yield data[12 : 12 + size]
        data = data[16 + size :]


def saved(path, columns, **features):
    path.parent.mkdir(parents=True, exist_ok=True)
    hub().Dataset.from_dict(columns, hub().Features(features)).to_parquet(path)
    return path


def lines(path, rows, encoding="utf-8"):
    path.parent.mkdir(parents=True, exist_ok=True)
    texts = [row if isinstance(row, str) else json.dumps(row, ensure_ascii=False) for row in rows]
    path.write_text("\n".join(texts) + "\n", encoding)
    return path


def inside(*seeds):
    return [{"bytes": JPEGS[seed], "path": f"{seed}.jpg"} for seed in seeds]


def pets(folder, name, seeds, labels):
    columns = {"img": inside(*seeds), "label": labels, "age": list(seeds)}
    kinds = {"img": hub().Image(), "label": hub().ClassLabel(names=["dog", "cat", "eel"]), "age": hub().Value("int8")}
    return saved(folder / "data" / f"{name}.parquet", columns, **kinds)


def classes_of(folder):
    return json.loads((folder / "manifest.json").read_text("utf-8"))["classes"]


def test_a_hub_dataset_keeps_its_bytes_class_numbers_and_splits(tmp_path, build):
    pets(tmp_path / "in", "train-00000-of-00001", [0, 1], [1, 0])
    pets(tmp_path / "in", "unsupervised-00000-of-00001-a1b2", [2], [-1])
    assert recognise(tmp_path / "in") == "parquet"
    built = build("parquet", tmp_path / "in")
    assert built["train"][0] == {
        "image/encoded": [JPEGS[0]], "image/format": [b"jpeg"], "image/height": [20], "image/width": [40],
        "image/filename": [b"0.jpg"], "image/class/label": [1], "image/class/text": [b"cat"], "age": [0],
    }  # fmt: skip
    assert "image/class/label" not in built["unsupervised"][0]
    assert classes_of(tmp_path / "out") == {"0": "dog", "1": "cat", "2": "eel"}


def test_class_options_limit_and_the_recipe(tmp_path, build):
    pets(tmp_path / "in", "train-00000-of-00001", range(6), [0, 1, 2, 0, 1, 2])
    (tmp_path / "names.txt").write_text("eel\ncat\ndog\n")
    options = "--classes", tmp_path / "names.txt", "--drop-class", "cat", "--columns", "age=ignore"
    built = build("parquet", tmp_path / "in", *options)["train"]
    assert [(each["image/class/label"], each["image/class/text"]) for each in built] == [
        ([2], [b"dog"]), ([0], [b"eel"])] * 2  # fmt: skip
    assert "age" not in built[0]
    studio_json("build", "--recipe", tmp_path / "out" / "recipe.toml", "-o", tmp_path / "again")
    name = "train-00000-of-00001.tfrecord"
    assert (tmp_path / "again" / name).read_bytes() == (tmp_path / "out" / name).read_bytes()
    few = build("parquet", tmp_path / "in", "--limit-per-class", 1, out="few")["train"]
    assert sorted(each["image/class/label"] for each in few) == [[0], [1], [2]]


@pytest.mark.parametrize("kind", ["parquet", "jsonl"])
def test_append_adds_only_the_new_rows(tmp_path, build, kind):
    def write(seeds):
        if kind == "parquet":
            return pets(tmp_path / "in", "train", seeds, [seed % 2 for seed in seeds])
        return lines(tmp_path / "in" / "train.jsonl", [{"age": seed} for seed in seeds])

    build(kind, write([0, 1]))
    assert [each["age"] for each in build(kind, write([3, 0, 1, 2]), "--append")["train"]] == [[0], [1], [3], [2]]


def test_every_type_of_column(tmp_path, build):
    moment = datetime.datetime(2024, 5, 6, 7, 8, 9, tzinfo=datetime.timezone(datetime.timedelta(hours=2)))
    table = {
        "big": [2**63 - 1, None], "huge": pa.array([2**64 - 1, 1], pa.uint64()), "flag": [True, False],
        "x": [math.pi, None], "half": pa.array(np.float16([0.5, 2])), "word": pa.array(["猫", ""]).dictionary_encode(),
        "blob": [b"\xff\0", None], "when": pa.array([moment, None], pa.timestamp("ms", "+02:00")),
        "day": [moment.date(), None], "price": [decimal.Decimal("1.10"), None], "none": [None, None],
        "span": pa.array([5, None], pa.duration("s")), "fixed": pa.array([[1, 2], [3, 4]], pa.list_(pa.int8(), 2)),
        "gaps": [[1.5, None], []], "meta": [{"a": {"b": 1}, "tags": ["p", "q"]}, None],
        "ragged": [[[1], [2, 3]], None], "people": [[{"id": 1, "at": [1, 2]}, {"id": 2, "at": [3, 4]}], []],
        "map": pa.array([[("k", 7)], []], pa.map_(pa.string(), pa.int32())),
        "long": pa.array(["a", "b"], "large_string"),
    }  # fmt: skip
    pq.write_table(pa.table(table), tmp_path / "a.parquet")
    [[first, second]] = build("parquet", tmp_path / "a.parquet").values()
    assert first.pop("gaps")[0] == 1.5
    assert first == {
        "big": [2**63 - 1], "huge": [b"18446744073709551615"], "flag": [1], "x": [np.float32(math.pi)], "half": [0.5],
        "word": ["猫".encode()], "blob": [b"\xff\0"], "when": [b"2024-05-06 05:08:09.000Z"], "day": [b"2024-05-06"],
        "price": [b"1.10"], "span": [b"5 s"], "fixed": [1, 2], "meta/a/b": [1], "meta/tags": [b"p", b"q"],
        "ragged": [1, 2, 3], "ragged/lengths": [1, 2], "people/id": [1, 2], "people/at": [1, 2, 3, 4],
        "map/key": [b"k"], "map/value": [7], "long": [b"a"],
    }  # fmt: skip
    assert {key for key in second if second[key]} == {"huge", "flag", "half", "word", "fixed", "long"}
    assert "rounds those of x" in build.said and "people/at (of 2 each)" in build.said


def test_splits_come_from_a_column_and_columns_from_folder_names(tmp_path, build):
    table = pa.table({"n": [1, 2, 3], "split": ["train", "Test", "train"], "year": [2020, 2020, 2021]})
    pq.write_to_dataset(table, tmp_path / "in", partition_cols=["year"])
    assert build("parquet", tmp_path / "in") == {
        "train": [{"n": [1], "year": [2020]}, {"n": [3], "year": [2021]}],
        "test": [{"n": [2], "year": [2020]}],
    }


@pytest.mark.parametrize(("boxes", "options"), [
    ([[20, 10, 10, 5], [0, 0, 40, 20]], ()),
    ([[20, 10, 30, 15], [0, 0, 40, 20]], ()),
    ([[0.5, 0.5, 0.75, 0.75], [0, 0, 1, 1]], ("--columns", "objects/bbox=boxes_yxyx")),
])  # fmt: skip
def test_objects_become_the_detection_layout(tmp_path, build, boxes, options):
    real, value = hub(), hub().Value
    objects = [{"bbox": boxes, "category": [1, 0], "id": [7, 8]}, {"bbox": [], "category": [], "id": []}]
    fields = {"bbox": real.List(real.List(value("float32"), 4)), "id": real.List(value("int64")),
              "category": real.List(real.ClassLabel(names=["cup", "mask"]))}  # fmt: skip
    path = saved(
        tmp_path / "train.parquet", {"image": inside(0, 1), "objects": objects}, image=real.Image(), objects=fields
    )
    full, empty = build("parquet", path, *options)["train"]
    corners = [full[f"image/object/bbox/{side}"] for side in ("xmin", "ymin", "xmax", "ymax")]
    assert corners == [[0.5, 0], [0.5, 0], [0.75, 1], [0.75, 1]]
    assert (full["image/object/class/label"], full["image/object/class/text"]) == ([2, 1], [b"mask", b"cup"])
    assert (full["image/encoded"], empty["image/object/class/label"]) == ([JPEGS[0]], [])
    assert "no place for: objects/id" in build.said
    fewer = build("parquet", path, *options, "--drop-class", "cup", out="fewer")["train"][0]
    assert (fewer["image/object/class/text"], fewer["image/object/bbox/xmax"]) == ([b"mask"], [0.75])
    assert "cup" not in (tmp_path / "fewer" / "label_map.pbtxt").read_text()


@pytest.mark.parametrize(("ids", "written"), [([7, 5], [b"7", b"5"]), ([7, 7], [b"1", b"2"])])
def test_model_garden_gets_different_whole_ids(tmp_path, build, ids, written):
    rows = {"image": JPEGS[:2], "image_id": ids, "bbox": [[[20, 10, 10, 5]]] * 2}
    built = build("parquet", write_parquet(tmp_path / "train.parquet", **rows), "--for", "model-garden")
    assert [each["image/source_id"][0] for each in built["train"]] == written


def test_a_mask_follows_its_picture(tmp_path, build, tf):
    mask = {"bytes": image_file(np.repeat([[0, 7]], 20, 0).repeat(20, 1).astype(np.uint8), "PNG"), "path": None}
    kinds = {"annotation": hub().Image(), "image": hub().Image()}
    path = saved(tmp_path / "train.parquet", {"annotation": [mask], "image": inside(0)}, **kinds)
    [one] = build("parquet", path, "--size", "4x2")["train"]
    assert tf.io.decode_png(one["annotation"][0]).numpy()[..., 0].tolist() == [[0, 0, 7, 7]] * 2
    assert one["image/width"] == [4]


def test_a_broken_picture_row_group_or_file_is_one_reject(tmp_path, build):
    (tmp_path / "in").mkdir()
    table = pa.table({"photo": [JPEGS[0], JPEGS[1][:-200], None, b"words", *JPEGS[2:]]})
    pq.write_table(
        table, path := tmp_path / "in" / "a.parquet", row_group_size=6, compression="none", write_page_checksum=True
    )
    data = path.read_bytes()
    path.write_bytes(data.replace(JPEGS[5], JPEGS[5][::-1], 1))
    (tmp_path / "in" / "b.parquet").write_bytes(data[:500])
    [built] = build("parquet", tmp_path / "in").values()
    assert [each["image/encoded"] for each in built] == [[JPEGS[0]], [JPEGS[2]], [JPEGS[3]]]
    wanted = "b.parquet its footer", "rows 7 to 8", "row 2", "row 3 it has no image", "row 4 its photo cannot be read"
    assert [sum(part in row for row in build.rejected) for part in wanted] == [1] * 5, build.rejected


def test_a_cut_picture_with_a_name_is_listed_by_its_row(tmp_path, build):
    cut = {"bytes": JPEGS[1][:-20], "path": "b.jpg"}
    build("parquet", saved(tmp_path / "a.parquet", {"image": [*inside(0), cut]}, image=hub().Image()))
    assert build.rejected == [f"{tmp_path / 'a.parquet'} row 2 the JPEG data is cut short"]


def test_pictures_in_json_in_every_form(tmp_path, build):
    coded = base64.b64encode(JPEGS[0]).decode()
    (tmp_path / "a.jpg").write_bytes(JPEGS[0])
    forms = [coded, f"data:image/jpeg;base64,{coded}", base64.urlsafe_b64encode(JPEGS[0]).decode(), "a.jpg",
             {"bytes": coded, "path": "b.jpg"}, {"bytes": None, "path": "a.jpg"}, "gone.jpg"]  # fmt: skip
    path = lines(tmp_path / "in.jsonl", [{"image": each, "labels": ["b", "a"]} for each in forms])
    [built] = build("jsonl", path).values()
    assert [(each["image/encoded"], each["image/class/label"]) for each in built] == [([JPEGS[0]], [1, 0])] * 6
    assert len(build.rejected) == 1 and "line 7 the image gone.jpg was not found" in build.rejected[0]


def test_an_imagefolder_with_its_metadata(tmp_path, build):
    for seed, split in enumerate(("train", "test")):
        row = {"file_name": "a.jpg", "objects": [{"bbox": [20, 10, 10, 5], "label": "猫"}]}
        lines(tmp_path / "in" / split / "metadata.jsonl", [row])
        (tmp_path / "in" / split / "a.jpg").write_bytes(JPEGS[seed])
    assert recognise(tmp_path / "in") == "jsonl"
    built = build("jsonl", tmp_path / "in")
    assert [built[split][0]["image/encoded"] for split in ("train", "test")] == [[JPEGS[0]], [JPEGS[1]]]
    assert built["test"][0]["image/object/class/text"] == ["猫".encode()]
    assert built["test"][0]["image/object/bbox/xmax"] == [0.75]


def test_one_json_list_counts_its_entries(tmp_path, build):
    [built] = build("jsonl", lines(tmp_path / "a.json", ['[\n{"a": 1},\n\n5, {"a": 2}]'])).values()
    assert built == [{"a": [1]}, {"a": [2]}] and "entry 2 it is not a JSON object" in build.rejected[0]


def test_a_log_beside_class_folders_is_no_source(tmp_path):
    lines(tmp_path / "log.jsonl", [{"loss": 1}, {"loss": 2}])
    (tmp_path / "cat").mkdir()
    (tmp_path / "cat" / "a.jpg").write_bytes(JPEGS[0])
    assert (recognise(tmp_path), recognise(tmp_path / "log.jsonl")) == ("images", "jsonl")


def test_broken_lines_and_types_that_change_late(tmp_path, build, monkeypatch):
    monkeypatch.setattr("tfrecord_studio.core.formats.typed.json_lines._BATCH_LETTERS", 1)
    rows = [{"a": 1, "b": 1, "c": 1, "d": "NaN"}, '{"a": ', "", "[1]", '{"b": "\\ud800"}', {"c": [1, None]},
            {"a": 0.5, "b": "x", "c": [2, 3], "d": "y", "e": 2**64, "f": None}]  # fmt: skip
    [built] = build("jsonl", path := lines(tmp_path / "a.jsonl", rows)).values()
    assert built == [
        {"a": [1.0], "b": [b"1"], "c": [1], "d": [b"NaN"]},
        {"a": [0.5], "b": [b"x"], "c": [2, 3], "d": [b"y"], "e": [b"18446744073709551616"]},
    ]
    assert [[n for n in range(1, 8) if f"line {n} " in row] for row in build.rejected] == [[2], [4], [5], [6]]
    [numbers] = build("jsonl", path, "--columns", "b=int64,c=ignore", out="numbers").values()
    assert numbers[0]["b"] == [1] and "line 7 'x' in b is not a number" in build.rejected[-1]


@pytest.mark.parametrize(
    ("encoding", "options"), [("utf-8-sig", ()), ("utf-16", ()), ("gbk", ("--text-encoding", "gbk"))]
)
def test_lines_saved_in_other_encodings(tmp_path, build, encoding, options):
    path = lines(tmp_path / "a.jsonl", [{"名": "小猫\u2028".encode(encoding, "ignore").decode(encoding)}] * 2, encoding)
    [built] = build("jsonl", path, *options).values()
    assert [each["名"][0].decode().strip() for each in built] == ["小猫"] * 2


@pytest.mark.parametrize("kind", ["parquet", "jsonl"])
def test_our_own_export_comes_back_as_it_was(tmp_path, build, kind):
    def record(seed):
        boxes = {f"image/object/bbox/{side}": [0.1 + 0.2 * place] * (seed + 1)
                 for place, side in enumerate(("xmin", "ymin", "xmax", "ymax"))}  # fmt: skip
        return example({
            "image/encoded": JPEGS[seed], "image/filename": f"{seed}.jpg", "image/class/label": seed + 1, **boxes,
            "image/class/text": "abc"[seed], "id": -(2**63) + seed, "raw": b"\xff\0" * seed, "split": "test",
            "far": [math.inf, 0.1], **({"rare": 1.0} if seed == 1 else {}),
        })  # fmt: skip

    splits = {"train": [record(0), record(1)], "val": [record(2)]}
    for name, records in splits.items():
        write_records(tmp_path / "in" / f"{name}.tfrecord", records)
    studio_json("export", tmp_path / "in", "-o", tmp_path / "table", "--to", kind)
    assert recognise(tmp_path / "table") == kind
    assert build(kind, tmp_path / "table") == {name: list(map(build.values, each)) for name, each in splits.items()}
    refused = studio("build", kind, tmp_path / "table", "-o", tmp_path / "no", "--rename-class", "1=z", "--size", 8)
    assert refused.status == 2 and "--layout classification" in refused.err
    no_boxes = ",".join(f"image/object/bbox/{side}=ignore" for side in ("xmin", "ymin", "xmax", "ymax"))
    options = "--layout", "classification", "--size", 8, "--columns", no_boxes
    small = build(kind, tmp_path / "table", *options, out="small")["val"][0]
    assert (small["image/width"], small["image/class/label"], small["image/class/text"]) == ([8], [3], [b"c"])


def test_class_names_of_a_table_without_pictures_reach_the_manifest(tmp_path, build):
    kinds = {"text": hub().Value("string"), "label": hub().ClassLabel(names=["neg", "pos"])}
    path = saved(tmp_path / "train.parquet", {"text": ["good", "bad"], "label": [1, 0]}, **kinds)
    assert build("parquet", path)["train"] == [{"text": [b"good"], "label": [1]}, {"text": [b"bad"], "label": [0]}]
    assert "pos" in studio("show", tmp_path / "out").out


def test_files_that_do_not_belong_together_are_refused(tmp_path):
    pq.write_table(pa.table({"a": [1]}), tmp_path / "a.parquet")
    pq.write_table(pa.table({"b": [1]}), tmp_path / "b.parquet")
    refused = studio("build", "parquet", tmp_path, "-o", tmp_path.parent / "never")
    assert refused.status == 2 and "its columns differ from those of a.parquet" in refused.err


def test_gzipped_lines_are_read_once_and_other_archives_are_named(tmp_path, build):
    (folder := tmp_path / "set").mkdir()
    (folder / "test.jsonl").write_text('{"n": 1}\n')
    for name, number in (("test", 1), ("train", 2)):
        (folder / f"{name}.jsonl.gz").write_bytes(gzip.compress(b'{"n": %d}\n' % number))
    assert build("jsonl", folder) == {"test": [{"n": [1]}], "train": [{"n": [2]}]}
    cut = gzip.compress(b'{"n": 3}\n')[:-9]
    for name, data, cause in (("val.jsonl.gz", cut, "cut short"), ("dev.jsonl.zst", b"\x28\xb5\x2f\xfd", "Unpack")):
        (folder / name).write_bytes(data)
        outcome = studio("build", "jsonl", folder, "-o", tmp_path / "refused")
        assert outcome.status == 2 and name in outcome.err and cause in outcome.err


@pytest.mark.parametrize("lists", [[[0, 1, 1, 0], [1, 0, 0, 0]], [[8, 12, 12], [3]], [[0, 1], [1, 0]]])
def test_lists_that_are_no_sets_of_classes_stay_as_they_are(tmp_path, build, lists):
    path = write_parquet(tmp_path / "train.parquet", image=JPEGS[:2], labels=lists)
    assert [each["labels"] for each in build("parquet", path)["train"]] == lists


def test_a_repeated_class_is_told_of(tmp_path, build):
    path = write_parquet(tmp_path / "train.parquet", image=JPEGS[:1], labels=[[4, 4, 2]])
    assert build("parquet", path, "--columns", "labels=label")["train"][0]["image/class/label"] == [4, 2]
    assert "repeats in labels was written once" in build.said


@pytest.mark.parametrize(("given", "written"), [([0, 2, 10], [1, 3, 11]), ([3, 7, 7], [3, 7, 7])])
def test_numbered_objects_keep_their_gaps(tmp_path, build, given, written):
    objects = [{"bbox": [[20, 10, 10, 5]] * 3, "category": given}]
    (record,) = build("parquet", write_parquet(tmp_path / "train.parquet", image=JPEGS[:1], objects=objects))["train"]
    assert (record["image/object/class/label"], "numbered from 1" in build.said) == (written, given != written)


def test_coordinates_are_not_left_behind_by_a_resize_in_silence(tmp_path, build):
    studio_json("export", write_records(tmp_path / "a.tfrecord", [detected(0)]), "-o", tmp_path / "hub", "--to=parquet")
    outcome = studio("build", "parquet", tmp_path / "hub", "-o", tmp_path / "o", "--layout=classification", "--size=9")
    assert outcome.status == 2 and "would no longer fit" in outcome.err
    path = write_parquet(tmp_path / "train.parquet", image=JPEGS[:1], keypoints=[[3.0, 4.0]])
    assert build("parquet", path, "--size", "9")["train"][0]["keypoints"] == [3, 4]
    assert "keypoints were written as they are" in build.said


def test_the_hubs_folders_of_splits_stay_apart(tmp_path, build):
    names = {"train", "validation_matched", "validation_mismatched", "unsupervised"}
    for name in names:
        write_parquet(tmp_path / "set" / "default" / name / "0000.parquet", n=[1])
    assert build("parquet", tmp_path / "set").keys() == names


def test_a_named_index_of_pandas_is_a_column(tmp_path, build):
    import pandas as pd

    frame = pd.DataFrame({"x": [5, 6, 7]}, pd.RangeIndex(10, 16, 2, name="pid"))
    frame.to_parquet(tmp_path / "train.parquet", row_group_size=2)
    built = build("parquet", tmp_path / "train.parquet")["train"]
    assert [each["pid"] + each["x"] for each in built] == [[10, 5], [12, 6], [14, 7]]


def test_whole_numbers_that_join_floats_are_told_of_when_rounded(tmp_path, build):
    write_parquet(tmp_path / "set" / "a.parquet", n=[16777217])
    write_parquet(tmp_path / "set" / "b.parquet", n=[0.5])
    build("parquet", tmp_path / "set")
    assert "rounds those of n, such as 16777217" in build.said

import csv
import gzip
import random
import tempfile
from itertools import accumulate
from pathlib import Path

from hypothesis import example, given, settings
from hypothesis import strategies as st

from support.cli import studio, studio_json
from support.data import image_file, photo, write_records
from tfrecord_studio.core.convert.export import repair
from tfrecord_studio.core.records.dataset import Dataset
from tfrecord_studio.core.records.framing import frame
from tfrecord_studio.core.run.jobs import Job
from tfrecord_studio.core.schema.schema import Schema


def payloads_in(tf, files):
    return [each.numpy() for each in tf.data.TFRecordDataset([str(file) for file in files])] if files else []


HARMS = st.tuples(
    st.sampled_from(["flip", "zero", "remove", "insert", "cut"]), st.integers(0, 4000), st.integers(1, 150)
)


@settings(max_examples=150)
@given(sizes=st.lists(st.integers(1, 300), min_size=2, max_size=12), harms=st.lists(HARMS, min_size=1, max_size=4))
@example(sizes=[10, 200, 20, 30], harms=[("remove", 60, 36)])
@example(sizes=[10, 200, 20], harms=[("remove", 60, 36)])
def test_exactly_the_untouched_records_are_recovered(sizes, harms):
    draw = random.Random(repr((sizes, harms)))
    records = [frame(bytes([number]) + draw.randbytes(size - 1)) for number, size in enumerate(sizes)]
    data = bytearray(b"".join(records))
    for kind, place, size in harms:
        at = place % (len(data) or 1)
        if kind == "flip" and data:
            data[at] ^= 1 << size % 8
        elif kind == "zero":
            data[at : at + size] = bytes(len(data[at : at + size]))
        elif kind == "insert":
            data[at:at] = draw.randbytes(size)
        else:
            del data[at : at + size if kind == "remove" else None]
    untouched = [record for record in records if record in data]
    if not untouched:
        return
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "a.tfrecord")).write_bytes(data)
        result = repair(Dataset.open([path]), Schema([]), Path(folder, "out"), Job())
        assert result.files[0].read_bytes() == b"".join(untouched)
        assert result.written == len(untouched) and bool(result.rejects) == (data != b"".join(untouched))
        assert path.read_bytes() == data


def test_records_inside_a_damaged_payload_are_not_taken_for_the_files_own(tf, tmp_path):
    path = write_records(tmp_path / "in/a.tfrecord", [b"first", b"x" + frame(b"inner"), b"last"])
    path.write_bytes(path.read_bytes().replace(b"x" + frame(b"inner"), b"y" + frame(b"inner")))
    assert payloads_in(tf, studio_json("repair", path, "-o", tmp_path / "out")["files"]) == [b"first", b"last"]


def test_files_keep_their_names_and_losses_are_listed(tf, tmp_path):
    payloads = [random.Random(number).randbytes(3000) for number in range(40)]
    whole = b"".join(map(frame, payloads))
    ends = list(accumulate(len(frame(each)) for each in payloads))
    (tmp_path / "in").mkdir()
    (tmp_path / "in/train.record-00000-of-00002").write_bytes(whole[: ends[2] + 20])
    (tmp_path / "in/train.record-00001-of-00002").write_bytes(whole[: ends[1]])
    (tmp_path / "in/val.tfrecord.gz").write_bytes(gzip.compress(whole)[:-1000])
    (tmp_path / "in/test.tfrecord").write_text("<html>Sign in</html>")
    result = studio_json("repair", tmp_path / "in", "-o", tmp_path / "out")
    names = ["train.record-00000-of-00002", "train.record-00001-of-00002", "val.tfrecord"]
    assert [Path(file).name for file in result["files"]] == names
    assert payloads_in(tf, result["files"]) == payloads[:3] + payloads[:2] + payloads[:39]
    assert len(list((tmp_path / "out").glob("*.tfindex"))) == 3
    lost = [(Path(each["file"]).name, each["record"], each["code"]) for each in result["lost"]]
    assert lost == [
        ("test.tfrecord", None, "not-tfrecord"),
        (names[0], 3, "truncated"),
        ("val.tfrecord.gz", 39, "truncated"),
    ]
    assert len((tmp_path / "out/rejected.csv").read_text().splitlines()) == 4


def test_records_with_chosen_findings_are_left_out(tmp_path):
    pictures = [image_file(photo(seed=seed)) for seed in range(4)]
    pictures[2] = pictures[2][:300]
    path = write_records(tmp_path / "a.tfrecord", [{"image/encoded": each} for each in pictures])
    result = studio_json("repair", path, "-o", tmp_path / "out", "--leave-out", "bad-image, bad-box")
    assert result["written"] == 3 and [(each["record"], each["code"]) for each in result["lost"]] == [(2, "bad-image")]
    outcome = studio("repair", path, "-o", tmp_path / "other", "--leave-out", "ugly")
    assert outcome.status == 2 and "bad-image" in outcome.err and not (tmp_path / "other").exists()


def test_the_faulty_files_of_the_corpus(tf, corpus, tmp_path):
    with open(corpus / "faulty/EXPECTED.tsv") as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if row["finding"] != "not-tfrecord"]
    for row in rows:
        result = studio_json("repair", corpus / "faulty" / row["file"], "-o", tmp_path / row["file"])
        assert len(payloads_in(tf, result["files"])) == result["written"] == int(row["readable records"])

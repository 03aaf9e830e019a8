import pytest

from support.annotations import coco, put
from support.cli import studio, studio_json
from support.conversions import parse_all, write_pair_tree
from support.videos import write_video

pytestmark = pytest.mark.usefixtures("no_worker_processes")
NAME = "image/filename"


def split_again(tf, tmp_path, kind, key, *options):
    studio_json("build", kind, tmp_path / "source", "-o", tmp_path / "built", *options)
    outcome = studio("export", tmp_path / "built", "--split", "train=0.7,test=0.3", "-o", tmp_path / "out")
    assert outcome.status == 0, outcome.err
    spec = {key: tf.io.FixedLenFeature([], tf.string)}
    files = (sorted((tmp_path / "out").glob(f"{split}-*.tfrecord")) for split in ("train", "test"))
    return *([each[key] for each in parse_all(tf, own, spec)] if own else [] for own in files), outcome.err


@pytest.mark.parametrize("renamed", [False, True])
def test_an_original_s_pairs_stay_together(tf, tmp_path, renamed):
    write_pair_tree(tmp_path / "source", originals=10, copies=3)
    options = ["--rename", "img=first"] if renamed else []
    train, test, said = split_again(tf, tmp_path, "pairs", "first" if renamed else "img", *options)
    assert (len(train), len(test)) == (21, 9) and not set(train) & set(test) and "10 groups" in said


def test_a_clip_s_frames_stay_together(tf, tmp_path):
    (tmp_path / "source").mkdir()
    for number in range(10):
        write_video(tmp_path / "source" / f"take_{number}.mp4", 4)
    train, test, _ = split_again(tf, tmp_path, "videos", NAME)
    clips = [{name.rpartition(b"_")[0] for name in names} for names in (train, test)]
    assert (len(train), len(test), len(clips[0]), len(clips[1])) == (28, 12, 7, 3)


def test_one_clip_cannot_fill_two_splits(tf, tmp_path):
    (tmp_path / "source").mkdir()
    write_video(tmp_path / "source" / "only.mp4", 6)
    train, test, said = split_again(tf, tmp_path, "videos", NAME)
    assert (len(train), test) == (6, []) and "none for test" in said


def test_frames_that_do_not_name_their_clips_get_a_warning(tf, tmp_path):
    (tmp_path / "source").mkdir()
    write_video(tmp_path / "source" / "a.mp4", 6)
    *_, said = split_again(tf, tmp_path, "videos", "image_raw", "--layout", "simple", "--encoding", "raw")
    assert "do not name their clips" in said


def test_an_image_s_people_stay_together(tf, tmp_path):
    person = {
        "category_id": 1,
        "bbox": [5, 5, 60, 40],
        "keypoints": [v for n in range(17) for v in (9 + 3 * n, 8 + 2 * n, 2)],
    }
    images = {f"{number}.jpg": [person] * 3 for number in range(10)}
    for name in images:
        put(tmp_path / "source" / name)
    put(tmp_path / "source" / "a.json", coco(images, [{"id": 1, "name": "person"}]))
    train, test, _ = split_again(tf, tmp_path, "coco", NAME, "--layout", "hmr")
    assert (len(train), len(test)) == (21, 9) and not set(train) & set(test)


def test_a_table_s_rows_are_not_grouped_by_a_column_of_names(tmp_path):
    table = put(tmp_path / "t.csv", "filename,x\n" + "".join(f"{n % 2}.wav,{n}\n" for n in range(100)))
    studio_json("build", "csv", table, "-o", tmp_path / "built")
    studio_json("export", tmp_path / "built", "--split", "train=0.9,test=0.1", "-o", tmp_path / "out")
    assert [each["records"] for each in studio_json("info", tmp_path / "out")["files"]] == [90, 10]

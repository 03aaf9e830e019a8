"""The same picture, resized or compressed again."""

import cv2
import numpy as np
import pytest
from PIL import Image

from support.bodies import as_lsp, in_picture, person
from support.catalog import found_in, health_of
from support.data import image_file, photo, write_records

ORIGINAL = photo(200, 150, 100)
COPIES = {
    "half": image_file(cv2.resize(ORIGINAL, (100, 75), interpolation=cv2.INTER_AREA)),
    "square": image_file(cv2.resize(ORIGINAL, (128, 128))),
    "enlarged": image_file(np.asarray(Image.fromarray(ORIGINAL).resize((333, 250), Image.Resampling.LANCZOS))),
    "nearest": image_file(cv2.resize(ORIGINAL, (100, 75), interpolation=cv2.INTER_NEAREST), "PNG"),
    "quality 30": image_file(ORIGINAL, quality=30),
    "png": image_file(ORIGINAL, "PNG"),
}


def stored(data, **more):
    return {"image/encoded": data} | more


def photos(count=8):
    return [stored(image_file(ORIGINAL)), *(stored(image_file(photo(200, 150, seed))) for seed in range(count - 1))]


def filmed(count, step=1, start=0):
    """A camera that stands still, with a little noise and something small that moves."""
    for number in range(start, start + count):
        frame = np.clip(ORIGINAL + np.random.default_rng(number).normal(0, 1.5, ORIGINAL.shape), 0, 255)
        yield cv2.circle(frame.astype(np.uint8), (20 + step * number, 70), 6, (255, 255, 255), -1)


@pytest.mark.parametrize("copy", COPIES)
def test_a_copy_names_its_original(tmp_path, copy):
    [finding] = health_of(write_records(tmp_path / "a.tfrecord", [*photos(), stored(COPIES[copy])])).findings
    assert (finding.code, finding.number, finding.twin, finding.key) == ("near-duplicate", 8, 0, "image/encoded")
    assert finding.message.endswith("otherwise that of record 0")
    assert ("100 × 75 and not 200 × 150" in finding.message) == (copy in ("half", "nearest"))


def test_a_copy_of_the_same_size_and_quality(tmp_path):
    again = image_file(cv2.resize(cv2.resize(ORIGINAL, (100, 75)), (200, 150)))
    assert found_in(write_records(tmp_path / "a.tfrecord", [*photos(), stored(again)])) == [("near-duplicate", 8)]


def test_across_splits_it_is_a_leak(tmp_path):
    write_records(tmp_path / "train.tfrecord", photos())
    write_records(tmp_path / "val.tfrecord", [stored(image_file(photo(seed=50))), stored(COPIES["half"])])
    [finding] = health_of(tmp_path).findings
    assert (finding.code, finding.number, finding.twin) == ("split-leak", 9, 0)
    assert finding.message == "nearly the same image is in train, as record 0 of train.tfrecord"


def test_trainval_may_hold_what_train_does(tmp_path):
    write_records(tmp_path / "train.tfrecord", photos())
    write_records(tmp_path / "trainval.tfrecord", [stored(COPIES["half"])])
    assert found_in(tmp_path) == []


def test_an_exact_repeat_is_told_once(tmp_path):
    records = [*photos(2), *[stored(COPIES["half"])] * 6]
    expected = [*(("duplicate", number) for number in range(3, 8)), ("near-duplicate", 2)]
    assert found_in(write_records(tmp_path / "a.tfrecord", records)) == expected


@pytest.mark.parametrize("step", [0, 1, 4])
@pytest.mark.parametrize("shuffled", [False, True])
def test_frames_of_a_camera_that_stands_still(tmp_path, step, shuffled):
    records = [stored(image_file(frame)) for frame in filmed(30, step)] + photos(20)[1:]
    order = np.random.default_rng(0).permutation(len(records)) if shuffled else range(len(records))
    assert found_in(write_records(tmp_path / "a.tfrecord", [records[n] for n in order])) == []


@pytest.mark.parametrize(
    "keys",
    [lambda n: {"image/filename": f"walk_{n:04}.jpg"}, lambda n: {"frame_id": n}, lambda n: {"video_name": "walk"}],
    ids=["numbered names", "frame numbers", "the clip's name"],
)
def test_two_frames_far_apart_in_the_file(tmp_path, keys):
    first, second = (stored(image_file(frame)) | keys(n) for n, frame in enumerate(filmed(2, 0)))
    others = [each | keys(100 * n) for n, each in enumerate(photos()[1:], 1)]
    assert found_in(write_records(tmp_path / "a.tfrecord", [first, *others, second])) == []


@pytest.mark.parametrize(("start", "expected"), [(1, [("split-leak", 1)]), (60, [])])
def test_across_splits_the_next_frame_leaks_and_the_same_room_does_not(tmp_path, start, expected):
    for split, at in (("train", 0), ("val", start)):
        frames = [stored(image_file(frame), frame_id=at, video_name="walk") for frame in filmed(1, 1, at)]
        write_records(tmp_path / f"{split}.tfrecord", frames)
    assert found_in(tmp_path) == expected


def test_strokes_that_are_alike_by_chance(tmp_path):
    random, seen = np.random.default_rng(0), {}
    for _ in range(300):
        top, bottom = ((int(random.normal(14, 1) * 16), y * 16) for y in (5, 23))
        stroke = cv2.line(np.zeros((448, 448), np.uint8), top, bottom, 255, int(random.integers(30, 50)))
        seen[top[0] // 6, bottom[0] // 6] = cv2.resize(stroke, (28, 28), interpolation=cv2.INTER_AREA)
    records = [stored(image_file(each, "PNG")) for each in seen.values()]
    write_records(tmp_path / "train.tfrecord", records[::2])
    write_records(tmp_path / "test.tfrecord", records[1::2])
    assert found_in(tmp_path) == []


def test_blank_pictures_of_two_sizes_are_only_blank(tmp_path):
    records = [stored(image_file(np.full((side, side, 3), 90, np.uint8))) for side in (40, 80)]
    assert found_in(write_records(tmp_path / "a.tfrecord", records)) == [("blank-image", 0), ("blank-image", 1)]


@pytest.mark.parametrize(("shift", "expected"), [(0, [("near-duplicate", 1)]), (20, [])])
def test_with_one_person_a_record_only_the_same_person_repeats(tmp_path, shift, expected):
    x, y = in_picture(as_lsp(person(0)[0])).T
    records = [
        stored(data) | {"image/x": (xs * scale).tolist(), "image/y": (y * scale).tolist(), "image/visibility": [1] * 14}
        for data, xs, scale in ((image_file(ORIGINAL), x, 1), (COPIES["half"], x + shift, 0.5))
    ]
    assert found_in(write_records(tmp_path / "a.tfrecord", records)) == expected

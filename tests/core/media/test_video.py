import sys
from pathlib import Path

import av
import cv2
import numpy as np
import pytest

from support.data import photo
from support.videos import encode_video, erase_frame, number_in, write_video
from tfrecord_studio.core.errors import StudioError
from tfrecord_studio.core.media.video import AFTER_DAMAGE, UNDECODABLE, read_frames


def seen(path, *wanted):
    return {frame.number: frame.problem or number_in(frame.bgr) for frame in read_frames(path, *wanted)}


@pytest.mark.parametrize("name", ["a.mp4", "视频 100%d.MP4", "a.mkv", "a.avi"])
def test_wanted_frames_come_with_their_numbers(tmp_path, name):
    assert seen(write_video(tmp_path / name, 10), lambda number: number % 4 == 1) == {1: 1, 5: 5, 9: 9}


@pytest.mark.parametrize("lost", [0, 3, 7])
def test_a_lost_frame_does_not_shift_the_rest(tmp_path, lost):
    path = write_video(tmp_path / "a.avi", 8, "MJPG")
    erase_frame(path, lost)
    assert seen(path) == {number: UNDECODABLE if number == lost else number for number in range(8)}


def test_frames_that_lean_on_a_lost_one_are_withheld_until_the_next_key_frame(tmp_path):
    # A picture that only drifts keeps the encoder from making every frame a key frame.
    path = write_video(tmp_path / "a.mp4", [np.roll(photo(), number, axis=1) for number in range(20)])
    erase_frame(path, 5)
    problems = [frame.problem for frame in read_frames(path)]
    assert problems == [""] * 5 + [UNDECODABLE] + [AFTER_DAMAGE] * 6 + [""] * 8


def test_a_file_cut_short_lists_its_missing_frames(tmp_path):
    path = write_video(tmp_path / "a.avi", 20, "MJPG")
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 2 // 3])
    found = seen(path)
    assert (list(found), found[1], found[19]) == (list(range(20)), 1, UNDECODABLE)


@pytest.mark.parametrize(("data", "cause"), [(b"", "empty"), (b"no video" * 99, "damaged"), (None, "No such file")])
def test_an_unreadable_file_is_named(tmp_path, data, cause):
    if data is not None:
        (tmp_path / "a.mp4").write_bytes(data)
    with pytest.raises(StudioError, match=rf"a\.mp4: .*{cause}"):
        seen(tmp_path / "a.mp4")


def holes_in(data, path):
    for turn, share in enumerate(np.linspace(0.2, 0.85, 24)):
        at, size = int(share * len(data)), (40, 300, 700)[turn % 3]
        path.write_bytes(data[:at] + bytes(size) + data[at + size :])
        yield list(read_frames(path))


def test_damage_among_reordered_frames_shifts_none(tmp_path):
    # These are 40 frames of grey level 6 x their number, from x264 with three B-frames.
    data = Path(__file__).with_name("numbered-h264.mp4").read_bytes()
    for frames in holes_in(data, tmp_path / "a.mp4"):
        assert [frame.number for frame in frames] == list(range(40))
        last = [frame for frame in frames if frame.bgr is not None][-1]
        assert round(np.median(last.bgr) / 6) == last.number


def test_a_stretch_that_matroska_jumps_over_is_listed(tmp_path):
    path = write_video(tmp_path / "a.mkv", 24)
    data = path.read_bytes()
    at = len(data) // 3
    path.write_bytes(data[:at] + bytes(1500) + data[at + 1500 :])
    found = seen(path)
    assert (list(found), found[23], UNDECODABLE in found.values()) == (list(range(24)), 23, True)


@pytest.mark.parametrize("name", ["a.mkv", "a.mp4", "a.avi"])
@pytest.mark.parametrize("codec", ["libx264", "mpeg4"])
@pytest.mark.parametrize(
    "times", [range(20), [*range(8), *range(40, 52)], [n + n // 3 for n in range(20)]], ids=["even", "pause", "uneven"]
)
def test_time_without_a_frame_takes_no_number(tmp_path, name, codec, times):
    assert seen(encode_video(tmp_path / name, times, codec)) == {number: number for number in range(20)}


def test_sound_that_outlasts_the_picture_is_no_loss(tmp_path):
    assert list(seen(encode_video(tmp_path / "a.mkv", range(5), seconds_of_sound=3)).values()) == [0, 1, 2, 3, 4]


def test_frames_that_an_edit_list_hides_are_not_counted(tmp_path):
    assert seen(encode_video(tmp_path / "a.mp4", range(-3, 9))) == {number: number + 3 for number in range(9)}


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv"])
def test_a_cut_among_reordered_frames_shifts_none(tmp_path, name):
    path = encode_video(tmp_path / name, range(24), movflags="faststart")
    data = path.read_bytes()
    for share in np.linspace(0.5, 0.8, 12):
        path.write_bytes(data[: int(share * len(data))])
        found = seen(path)
        assert list(found) == list(range(24)) and (found[0], found[23]) == (0, UNDECODABLE)
        assert all(shown in (number, UNDECODABLE, AFTER_DAMAGE) for number, shown in found.items())


def test_an_avi_of_reordered_frames_finds_its_count_again_at_a_key_frame(tmp_path):
    path = encode_video(tmp_path / "a.avi", range(24))
    with av.open(str(path)) as container:
        packet = [bytes(each) for each in container.demux()][10]
    path.write_bytes(path.read_bytes().replace(packet, bytes(len(packet))))
    found = seen(path)
    assert [found[number] for number in range(16, 24)] == list(range(16, 24)) and UNDECODABLE in found.values()
    assert all(shown in (number, UNDECODABLE, AFTER_DAMAGE) for number, shown in found.items())


def test_frames_behind_a_hole_in_an_uneven_beat_are_left_out(tmp_path):
    times = [number + number // 3 for number in range(24)]
    path = encode_video(tmp_path / "a.mkv", times, "mpeg4", cluster_size_limit="500")
    data = path.read_bytes()
    at = len(data) // 2
    path.write_bytes(data[:at] + bytes(1500) + data[at + 1500 :])
    found = list(seen(path).values())
    assert (found[:4], found[-3:]) == ([0, 1, 2, 3], [UNDECODABLE] * 3)


@pytest.mark.parametrize("turn", [0, 90, 180, -90])
def test_pixels_and_their_turn_are_as_opencv_gives_them(tmp_path, turn):
    path = encode_video(tmp_path / "a.mp4", range(3), turn=turn)
    capture = cv2.VideoCapture(str(path))
    capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
    expected = [capture.read()[1] for _ in range(3)]
    assert expected[0].shape == ((64, 48, 3) if turn % 180 else (48, 64, 3))
    np.testing.assert_allclose([frame.bgr for frame in read_frames(path)], expected, atol=3)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems have no such names")
def test_a_name_that_is_not_valid_text(tmp_path):
    assert seen(write_video(tmp_path / "caf\udce9.mp4", 2)) == {0: 0, 1: 1}

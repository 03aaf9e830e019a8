import pytest

from tfrecord_studio.core.errors import StudioError
from tfrecord_studio.core.formats.common.clips import lists_in, read_lists
from tfrecord_studio.core.run.jobs import Job


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "line",
    [
        "my clips/猫 1.MP4 high jump",
        "my clips\\猫 1.MP4,high jump,",
        "my clips/猫 1.MP4\thigh jump",
        '"my clips/猫 1.MP4"; "high jump"',
        '"my clips/猫 1.MP4" "high jump"',
        "('my clips/猫 1.MP4', 'high jump'),",
        "high jump | ./my clips/猫 1.MP4",
    ],
)
def test_a_list_reads_the_same_however_it_is_saved(tmp_path, line, encoding):
    (tmp_path / "Val.txt").write_text(f"Clips of 2020\r\nvideo,label\r\n\r\n{line}\r\n,,\r\n", encoding, newline="")
    (found,) = read_lists(lists_in(tmp_path), Job())
    assert (found.video, found.rest, found.split) == (tmp_path / "my clips/猫 1.MP4", ("high jump",), "val")


def test_repeats_and_lines_without_a_video_are_listed(tmp_path):
    (tmp_path / "all.csv").write_text("a.mp4,1\n# a note\nb.mp,2\na.mp4,3\n")
    _, *rejects = read_lists([tmp_path / "all.csv"], Job())
    assert [(each.item, each.reason) for each in rejects] == [
        ("line 3", "the line names no video"),
        ("line 4", "a.mp4 is on line 1 already"),
    ]


def test_two_folds_of_one_split_are_not_merged(tmp_path):
    for name in ("trainlist01.txt", "trainlist02.txt"):
        (tmp_path / name).write_text("a.avi 1\n")
    with pytest.raises(StudioError, match="both list the train split"):
        list(read_lists(lists_in(tmp_path), Job()))


@pytest.mark.parametrize("delimiter", [",", "\t"])
def test_a_header_picks_the_class_and_the_split_among_other_columns(tmp_path, delimiter):
    (tmp_path / "all.csv").write_text(",path,Label,frames,split\n0,a.mp4,walk,30,Test\n".replace(",", delimiter))
    (found,) = read_lists([tmp_path / "all.csv"], Job())
    assert (found.video.name, found.rest, found.split) == ("a.mp4", ("walk",), "test")


def test_a_slip_on_the_first_line_is_not_taken_for_a_title(tmp_path):
    (tmp_path / "all.txt").write_text("```\nrun0/a.mp run0/a_info.mat\nb.mp4 120 3\0\n```\n")
    slip, found = read_lists([tmp_path / "all.txt"], Job())
    assert (slip.item, slip.reason, found.rest) == ("line 2", "the line names no video", ("120", "3"))


def test_several_clips_on_one_line_are_refused(tmp_path):
    (tmp_path / "all.txt").write_text("[('a.mp4', 'a_info.mat'), ('b.mp4', 'b_info.mat')]\n")
    with pytest.raises(StudioError, match="line 1 names several videos"):
        list(read_lists([tmp_path / "all.txt"], Job()))

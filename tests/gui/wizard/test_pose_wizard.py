import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog

from support.data import image_file, photo
from support.surreal import LEAVING, clip, read_as_hmr
from support.videos import write_video
from support.window import click, click_tab
from support.wizard import build, field, open_tile, previewed, retype, set_up

pytestmark = pytest.mark.usefixtures("in_process")


def test_surreal_converts_by_clicks_and_a_bad_frame_can_be_seen(qtbot, window, tf, tmp_path):
    clip(tmp_path / "surreal", scene=LEAVING, frames=12)
    page, wizard = set_up(qtbot, window, tmp_path / "surreal"), window.wizard
    qtbot.keyClick(mirror := field(qtbot, page, "mirror"), Qt.Key_End)
    previewed(qtbot, page)
    assert "Left and right are exchanged" in page.notes.text
    open_tile(qtbot, page.grid, 1)
    exchanged = page.inspector.pane.content.sample.poses[0].points
    qtbot.keyClick(mirror, Qt.Key_Home)
    previewed(qtbot, page)
    np.testing.assert_array_equal(page.inspector.pane.content.sample.poses[0].points[[6, 11]], exchanged[[11, 6]])

    written = len(read_as_hmr(tf, (result := build(qtbot, wizard)).files))
    assert 0 < written == 12 - result.rejected_frames < 12
    open_tile(qtbot, next(iter(wizard.run_page.bad_frames.cards.values())).tiles)
    shown = wizard.run_page.inspector.pane.content.sample
    assert (shown.name.endswith(f"_{written}"), shown.images[0].width) == (True, 320)
    assert shown.poses[0].points[:, 0].max() >= 320


def test_class_folders_of_videos_convert_by_clicks(qtbot, window, tmp_path):
    write_video(tmp_path / "clips/walk/a.mp4", 6), write_video(tmp_path / "clips/jump/b.mp4", 4)
    page = set_up(qtbot, window, tmp_path / "clips")
    assert not any(page.choices.fields[name].isVisible() for name in ("min_confidence", "min_visible"))
    retype(qtbot, field(qtbot, page, "every"), "2")
    assert {str(content.sample.labels[0]) for content in previewed(qtbot, page).contents} == {"walk", "jump"}
    assert build(qtbot, window.wizard).written == 5
    assert "confidence" not in window.wizard.run_page.outcome.command.text()


def test_a_confidence_is_proposed_and_people_are_never_squashed(qtbot, window, tmp_path):
    write_video(tmp_path / "clips/a.mp4", 3)
    joints = np.column_stack([10 + np.arange(14), 8 + 2 * np.arange(14), [0.1, *[0.9] * 13]])
    np.save(tmp_path / "clips/a.npy", [joints] * 3)
    page = set_up(qtbot, window, tmp_path / "clips")
    ways = page.choices.pictures.ways
    assert (field(qtbot, page, "min_confidence").text(), ways.tabText(ways.currentIndex())) == ("0.3", "Crop to person")
    click_tab(qtbot, ways, "As they are")
    (pose,) = previewed(qtbot, page).contents[0].sample.poses
    assert pose.visibility.tolist() == [0] + [2] * 13 and pose.points[1].tolist() == [11, 10]
    click_tab(qtbot, ways, "Resize")
    sample = previewed(qtbot, page).contents[0].sample
    across, down = sample.poses[0].points[13] - sample.poses[0].points[1]
    assert (sample.images[0].width, sample.images[0].height, down / across) == (224, 224, pytest.approx(2, rel=0.01))


def test_folders_to_pair_are_picked_by_clicks(qtbot, window, tmp_path, monkeypatch):
    for name in ("lr", "hr"):
        (tmp_path / "data" / name).mkdir(parents=True)
        (tmp_path / "data" / name / "a.jpg").write_bytes(image_file(photo(16, 16)))
    page, answers = set_up(qtbot, window, tmp_path / "data"), ["lr", "hr"]
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda _parent, _title, start: f"{start}/{answers.pop(0)}")
    for _ in range(2):
        click(qtbot, field(qtbot, page, "folders").add_button)
    seen = previewed(qtbot, page)
    assert list(seen.build.recipe.options["folders"]) == ["lr", "hr"]
    assert {picture.key for picture in seen.contents[0].sample.images} == {"lr", "hr"}

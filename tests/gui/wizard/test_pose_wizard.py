import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QPushButton

from support.data import image_file, photo
from support.surreal import LEAVING, clip, read_as_hmr
from support.videos import write_video
from support.window import PATIENCE, click, drop, settle
from tfrecord_studio.gui.wizard.wizard import Step


def go_on(qtbot, wizard, step):
    click(qtbot, wizard.next_button)
    qtbot.waitUntil(lambda: wizard.step is step and wizard.next_button.isEnabled(), timeout=PATIENCE)


def dropped(qtbot, window, source):
    drop(window, source)
    settle(qtbot, window)
    go_on(qtbot, window.wizard, Step.OPTIONS)
    window.wizard.options_page.workers.set_value(1)
    return window.wizard


def test_surreal_converts_by_clicks_and_a_bad_frame_can_be_seen(qtbot, window, tf, tmp_path):
    clip(tmp_path / "surreal", scene=LEAVING, frames=12)
    wizard = dropped(qtbot, window, tmp_path / "surreal")
    mirror, page = wizard.options_page.fields["mirror"].control, wizard.preview_page

    qtbot.keyClick(mirror, Qt.Key_End)
    go_on(qtbot, wizard, Step.PREVIEW)
    page.strip.setCurrentRow(1)
    exchanged = page.pane.content.sample.poses[0].points
    notes = " ".join(note.message.text() for note in page.notes)
    assert ("Left and right are exchanged" in notes, "face points are stored as hidden" in notes) == (True, True)
    switch = page.comparison.fields["mirror"].control
    switch.setFocus()
    qtbot.keyClick(switch, Qt.Key_Home)
    qtbot.waitUntil(lambda: page.previewed is not None, timeout=PATIENCE)
    assert (mirror.currentText(), wizard.focusWidget()) == ("relabel", switch)
    np.testing.assert_array_equal(page.pane.content.sample.poses[0].points[[6, 11]], exchanged[[11, 6]])

    go_on(qtbot, wizard, Step.RESULT)
    bad, written = wizard.run_page.bad_items, len(read_as_hmr(tf, wizard.run_page.result.files))
    assert 0 < written == 12 - bad.table.model().rowCount() < 12
    first = bad.table.model().index(0, 0)
    assert first.data().endswith(f"01_01_c0001.mp4, frame {written}")
    qtbot.mouseClick(bad.table.viewport(), Qt.LeftButton, pos=bad.table.visualRect(first).center())
    settle(qtbot, window)
    shown = bad.pane.content.sample
    assert (shown.name.endswith(f"_{written}"), shown.images[0].width) == (True, 320)
    assert shown.poses[0].points[:, 0].max() >= 320


def test_class_folders_of_videos_convert_by_clicks(qtbot, window, tmp_path):
    write_video(tmp_path / "clips/walk/a.mp4", 6), write_video(tmp_path / "clips/jump/b.mp4", 4)
    wizard = dropped(qtbot, window, tmp_path / "clips")
    every = wizard.options_page.fields["every"].control
    qtbot.keyClick(every, Qt.Key_A, Qt.ControlModifier)
    qtbot.keyClicks(every, "2")
    go_on(qtbot, wizard, Step.PREVIEW)
    assert {str(content.sample.labels[0]) for content in wizard.preview_page.previewed.preview.contents} == {
        "walk",
        "jump",
    }
    go_on(qtbot, wizard, Step.RESULT)
    assert wizard.run_page.result.written == 5


def test_folders_to_pair_are_picked_by_clicks(qtbot, window, tmp_path, monkeypatch):
    for name in ("lr", "hr"):
        (tmp_path / "data" / name).mkdir(parents=True)
        (tmp_path / "data" / name / "a.jpg").write_bytes(image_file(photo(16, 16)))
    wizard, answers = dropped(qtbot, window, tmp_path / "data"), ["lr", "hr"]
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda _parent, _title, start: f"{start}/{answers.pop(0)}")
    for _ in range(2):
        click(qtbot, wizard.options_page.fields["folders"].findChild(QPushButton))
    go_on(qtbot, wizard, Step.PREVIEW)
    assert list(wizard.preview_page.previewed.preview.build.recipe.options["folders"]) == ["lr", "hr"]
    assert {picture.key for picture in wizard.preview_page.pane.content.sample.images} == {"lr", "hr"}

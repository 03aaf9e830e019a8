"""The guesses about strangers' files, corrected in the Meaning panel."""

import numpy as np
from PySide6.QtWidgets import QFileDialog

from support.annotations import put
from support.cli import studio_json
from support.data import image_file, photo, write_records
from support.meaning import choose, open_meaning, press_button, select


def test_points_that_fit_no_skeleton_are_offered_the_likely_ones(qtbot, window, tmp_path):
    points = np.random.default_rng(0).uniform(10, 90, (14, 2))
    record = {"image": image_file(photo(100, 100)), "keypoints": points.ravel()}
    panel, sample = open_meaning(qtbot, window, path := write_records(tmp_path / "a.tfrecord", [record]))
    select(qtbot, panel, "keypoints")
    offered = {each.text(): each for each in panel.grid.buttons if each.isVisible()}
    assert sample().poses[0].skeleton.name == "points" and offered["Bare points"].isChecked()
    assert len([name for name in offered if name.endswith("-14")]) > 1
    press_button(qtbot, offered["lsp-14"])
    assert sample().poses[0].skeleton.name == "lsp-14"
    assert studio_json("show", path)["skeletons"][0]["joints"][0] == "right ankle"


def test_a_picked_folder_brings_the_pictures_that_records_name(qtbot, window, tmp_path, monkeypatch):
    put(tmp_path / "elsewhere/cats/a.jpg", size=(30, 20))
    path = write_records(tmp_path / "set/a.tfrecord", [{"path": "D:\\photos\\cats\\a.jpg"}])
    panel, sample = open_meaning(qtbot, window, path)
    assert not sample().images and "names pictures" in panel.reason.text()
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(tmp_path / "elsewhere"))
    choose(qtbot, panel, "picture_folder", "Choose a folder…")
    assert sample().images[0].width == 30 and panel.editor.choices["picture_folder"].currentText() == "elsewhere"
    choose(qtbot, panel, "picture_folder", "The dataset's folder")
    assert not sample().images


def test_a_picked_vocabulary_turns_ids_into_words(qtbot, window, tmp_path, monkeypatch):
    words = put(tmp_path / "model/words.txt", "[PAD]\n[CLS]\nplay\n##ing\ncats\n")
    panel, sample = open_meaning(qtbot, window, write_records(tmp_path / "set/a.tfrecord", [{"x": [1, 4, 2, 3]}]))
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(words), ""))
    choose(qtbot, panel, "vocabulary_file", "Choose a file…")
    assert sample().texts == {"x": ("[CLS] cats playing",)}


def test_pieces_can_be_told_apart_again(qtbot, window, tmp_path):
    path = write_records(tmp_path / "a.tfrecord", [{"tokens": ["▁two", "▁cat", "s"]}])
    panel, sample = open_meaning(qtbot, window, path)
    assert sample().texts == {"tokens": ("two cats",)}
    choose(qtbot, panel, "pieces", "Separate texts")
    assert sample().texts == {"tokens": ("▁two", "▁cat", "s")}

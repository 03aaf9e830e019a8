"""Getting loader code from the Code tab."""

import importlib.util
import re

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication

from support.data import image_file, photo, write_records
from support.window import click, open_dataset, open_tab, settle
from tfrecord_studio.core.schema.schema import Schema
from tfrecord_studio.gui.widgets import dialogs


@pytest.fixture
def path(tmp_path):
    records = [{"image/encoded": image_file(photo(30 + number)), "image/label": number} for number in range(5)]
    return write_records(tmp_path / "data" / "faces.tfrecord", records)


@pytest.fixture
def tab(qtbot, window, path):
    open_dataset(qtbot, window, path)
    tab = open_tab(qtbot, window, "Code")
    settle(qtbot, window)
    return tab


def test_a_batch_asks_for_a_resize_and_then_runs(qtbot, window, tab):
    if importlib.util.find_spec("torch") is None:
        pytest.skip("PyTorch is not installed")
    qtbot.keyClick(tab.form.fields["for"].control, Qt.Key_Down)
    qtbot.keyClicks(tab.form.fields["batch"].control, "32")
    assert "resize" in tab.banner.message.text() and not tab.run_button.isEnabled()
    click(qtbot, tab.banner.action_button)
    click(qtbot, tab.run_button)
    settle(qtbot, window)
    rows = [tab.batch.table.topLevelItem(number) for number in range(2)]
    assert [[row.text(column) for column in range(3)] for row in rows] == [
        ["image/encoded", "uint8", "5 × 3 × 224 × 224"],
        ["image/label", "int64", "5"],
    ]
    assert tab.batch.pictures.isVisible() and tab.batch.pictures.count() == 5


def test_a_run_can_be_stopped(qtbot, window, tab):
    click(qtbot, tab.run_button)
    assert tab.run_button.text() == "Stop"
    click(qtbot, tab.run_button)
    settle(qtbot, window)
    assert tab.run_button.text() == "Run it" and not tab.batch.table.isVisible()


def test_copy_save_and_index_files(qtbot, window, tab, path, tmp_path, monkeypatch):
    click(qtbot, tab.form.fields["flip"].control)
    click(qtbot, tab.copy_button)
    assert "flip=True" in QGuiApplication.clipboard().text()
    before = path.read_bytes()
    for target in (path, tmp_path / "faces.py"):
        monkeypatch.setattr(dialogs, "ask_save_path", lambda *_, target=target: target)
        click(qtbot, tab.save_button)
    assert (tmp_path / "faces.py").read_text() == tab.module.toPlainText() and path.read_bytes() == before
    monkeypatch.setattr(dialogs, "ask_folder", lambda *_: tmp_path / "indexes")
    click(qtbot, tab.index_button)
    settle(qtbot, window)
    assert len((tmp_path / "indexes" / "faces.tfindex").read_text().splitlines()) == 5
    assert list(path.parent.iterdir()) == [path]


def test_the_code_follows_an_override(qtbot, window, tab):
    assert "decode_jpeg" in tab.module.toPlainText()
    session = window.browser.session
    session.set_schema(Schema.of(session.dataset, overrides={"image/encoded": {"role": "value"}}))
    settle(qtbot, window)
    assert "make_dataset" in tab.module.toPlainText() and "decode_jpeg" not in tab.module.toPlainText()
    assert not tab.form.fields["flip"].control.isVisible()


def test_a_wrong_size_is_named_until_it_is_right(qtbot, tab):
    size = tab.form.fields["size"].control
    qtbot.keyClicks(size, "64x")
    assert "size cannot be '64x'" in tab.banner.message.text() and not tab.copy_button.isEnabled()
    qtbot.keyClicks(size, "48")
    assert tab.banner.isHidden() and "size=(48, 64)" in tab.module.toPlainText()


def tab_of_files(qtbot, window, folder, *names):
    for name in names:
        write_records(folder / f"{name}.tfrecord", [{"fare": 1.5}])
    open_dataset(qtbot, window, folder)
    tab = open_tab(qtbot, window, "Code")
    settle(qtbot, window)
    return tab


def test_each_split_can_be_chosen_and_so_can_the_files_without_one(qtbot, window, tmp_path):
    tab = tab_of_files(qtbot, window, tmp_path / "data", "train", "fares")
    split, defaults = tab.form.fields["split"].control, {}
    for _ in range(3):
        defaults[split.currentText()] = re.search(r"make_dataset\(split=(.*?),", tab.module.toPlainText())[1]
        qtbot.keyClick(split, Qt.Key_Down)
    assert defaults == {"All": "None", "train": '"train"', "(no split)": '""'}


def test_augmenting_asks_for_the_training_split(qtbot, window, tmp_path):
    tab = tab_of_files(qtbot, window, tmp_path / "data", "train", "val")
    click(qtbot, tab.form.fields["augment"].control)
    assert "augment=True" in tab.module.toPlainText() and 'needs the split "train"' in tab.banner.message.text()
    qtbot.keyClick(tab.form.fields["split"].control, Qt.Key_Down)
    assert tab.banner.isHidden()

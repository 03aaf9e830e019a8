import multiprocessing
import threading

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QApplication, QPushButton

from support.annotations import contents_of
from support.data import image_file, photo
from support.waiting import held_until_cancelled
from support.window import PATIENCE, click, click_tab, settle
from support.wizard import answer_replace, build, field, finished, go_on, open_tile, previewed, retype, set_up
from tfrecord_studio.core.convert.scan import rescanning
from tfrecord_studio.core.output.causes import Cause
from tfrecord_studio.core.records.manifest import read_manifest
from tfrecord_studio.core.run.workers import Workers
from tfrecord_studio.gui.widgets.banner import Tone
from tfrecord_studio.gui.wizard.wizard import Step


def add_photo(path, side=64, seed=0):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(image_file(photo(side, seed=seed)))


@pytest.fixture
def page(window, qtbot, tmp_path):
    """The second step, with a source of two sizes and one bad file."""
    for number in range(8):
        add_photo(path := tmp_path / "pets" / ("cat", "狗")[number % 2] / f"{number}.jpg", 64 if number else 32, number)
    (path.parent / "half.jpg").write_bytes(path.read_bytes()[:-100])
    return set_up(qtbot, window, tmp_path / "pets")


def class_lines(page):
    model = page.choices.classes.table.model()
    return [[model.index(row, column).data() for column in (0, 1)] for row in range(model.rowCount())]


def test_a_folder_converts_by_clicks_and_tensorflow_agrees(page, window, qtbot):
    wizard = window.wizard
    assert wizard.source_page.card.used.text() == page.card.used.text() == "Used: 9 images"
    assert (page.grid.count, class_lines(page)) == (8, [["cat", "4"], ["狗", "5"]])
    assert "differ in size" in page.notes.text
    click(qtbot, page.notes.banners[0].action_button)
    assert {(each.sample.images[0].width) for each in previewed(qtbot, page).contents} == {64} and not page.notes.text
    assert build(qtbot, wizard).written == 8
    outcome = wizard.run_page.outcome
    assert "--size 64x48" in outcome.command.text() and "--fit pad" in outcome.command.text()
    open_tile(qtbot, wizard.run_page.bad_frames.cards[Cause.UNREADABLE].tiles)
    assert wizard.run_page.inspector.pane.content.sample.name == "狗/half.jpg"
    qtbot.keyClick(window.focusWidget(), Qt.Key_Escape)
    click(qtbot, outcome.check_button)
    qtbot.waitUntil(lambda: outcome.verdict.tone is not Tone.NOTE, timeout=PATIENCE)
    assert "Records read: 8. Images decoded: 8." in outcome.verdict.message.text()
    go_on(qtbot, wizard)
    qtbot.waitUntil(lambda: "pets-tfrecords" in window.windowTitle(), timeout=PATIENCE)


def test_a_stopped_build_is_offered_for_resuming_and_replacing_asks_first(page, window, qtbot, tmp_path):
    wizard, out, others = window.wizard, tmp_path / "pets-tfrecords", set(multiprocessing.active_children())
    with pytest.MonkeyPatch.context() as patch:
        reached = threading.Event()
        patch.setattr(Workers, "next_result", held_until_cancelled(Workers.next_result, reached.set))
        go_on(qtbot, wizard)
        qtbot.waitUntil(reached.is_set, timeout=PATIENCE)
        click(qtbot, wizard.stop_button)
        qtbot.waitUntil(lambda: not wizard.building, timeout=PATIENCE)
    assert set(multiprocessing.active_children()) <= others and not read_manifest(out).finished
    click(qtbot, wizard.back_button)
    previewed(qtbot, page)
    assert wizard.next_button.accessibleName() == "Resume"
    (file,) = build(qtbot, wizard).files
    click_tab(qtbot, wizard.steps, "2  Set up")
    qtbot.keyClicks(field(qtbot, page, "shards"), "2")
    answer_replace(qtbot, wizard, "Keep it")
    assert wizard.step is Step.SET_UP and not wizard.next_button.isVisible() and file.exists()
    answer_replace(qtbot, wizard, "Replace")
    assert finished(qtbot, wizard).files == sorted(out.glob("*.tfrecord")) and not file.exists()


def test_new_photos_are_added_to_a_finished_build(page, window, qtbot, tmp_path, in_process):
    wizard = window.wizard
    retype(qtbot, page.choices.splits.boxes["test"], "25")
    first = build(qtbot, wizard)
    before = {each.read_bytes() for each in first.files}
    add_photo(tmp_path / "pets/ant/new.jpg", seed=20)
    page = set_up(qtbot, window, tmp_path / "pets")
    click(qtbot, page.notes.banners[0].action_button)
    assert [each.sample.name for each in previewed(qtbot, page).contents] == ["ant/new.jpg"]
    result = build(qtbot, wizard)
    assert (result.written, result.total) == (1, 9) and before <= {each.read_bytes() for each in result.whole.files}
    assert read_manifest(result.folder).classes == {0: "cat", 1: "狗", 2: "ant"}
    assert wizard.run_page.outcome.command.text().endswith("--append")


def test_classes_are_merged_and_left_out_in_their_list(page, window, qtbot, tmp_path, in_process):
    add_photo(tmp_path / "pets/a=b, c/0.jpg")
    page = set_up(qtbot, window, tmp_path / "pets")
    table = page.choices.classes.table
    places = [table.visualRect(table.model().index(row, 0)) for row in range(3)]
    qtbot.mouseClick(table.viewport(), Qt.LeftButton, pos=QPoint(places[2].left() + 14, places[2].center().y()))
    qtbot.mouseClick(table.viewport(), Qt.LeftButton, pos=places[0].center())
    qtbot.mouseDClick(table.viewport(), Qt.LeftButton, pos=places[0].center())
    qtbot.keyClicks(QApplication.focusWidget(), "cat")
    qtbot.keyClick(QApplication.focusWidget(), Qt.Key_Return)
    previewed(qtbot, page)
    lines = class_lines(page)
    assert lines == [["a=b, c → cat", "1"], ["cat", "4"], ["狗", "5"]]
    result = build(qtbot, window.wizard)
    assert [tuple(each.sample.labels[0][:2]) for each in contents_of(result.folder)] == [(0, "cat")] * 5
    window.wizard.start(result.folder / "recipe.toml")
    previewed(qtbot, page)
    assert (class_lines(page), window.wizard.next_button.accessibleName()) == (lines, "Open dataset")


def test_the_splits_on_show_are_those_that_are_written(page, window, qtbot, tmp_path, in_process):
    (tmp_path / "pets/狗/half.jpg").unlink()
    page = set_up(qtbot, window, tmp_path / "pets")
    splits = page.choices.splits
    retype(qtbot, splits.boxes["val"], "25")
    retype(qtbot, splits.boxes["test"], "80")
    settle(qtbot, window)
    assert splits.fault.isVisible() and not window.wizard.next_button.isEnabled()
    retype(qtbot, splits.boxes["test"], "0")
    previewed(qtbot, page)
    assert splits.counts.text() == "train 6  ·  val 2"
    assert build(qtbot, window.wizard).splits == {"train": 6, "val": 2}


def test_a_source_s_own_splits_are_shown_and_cannot_be_typed_over(window, qtbot, tmp_path):
    for name in ("train/cat/1.jpg", "train/cat/2.jpg", "test/cat/3.jpg"):
        add_photo(tmp_path / "pets" / name)
    splits = set_up(qtbot, window, tmp_path / "pets").choices.splits
    assert "train 2" in splits.counts.text() and "own splits" in splits.counts.text()
    assert not splits.boxes["val"].isVisible()


def test_an_error_shows_at_its_field_as_it_is_typed_and_a_recipe_comes_back(page, window, qtbot, tmp_path):
    wizard, faults = window.wizard, page.choices.form.faults
    click_tab(qtbot, page.choices.pictures.ways, "Resize")
    retype(qtbot, field(qtbot, page, "size"), "12x")
    assert faults["size"].isVisible() and "such as 224x224" in faults["size"].text()
    settle(qtbot, window)
    assert not wizard.next_button.isEnabled()
    qtbot.keyClicks(field(qtbot, page, "size"), "34")
    assert not faults["size"].isVisible()
    renames = field(qtbot, page, "rename")
    click(qtbot, renames.add_button)
    qtbot.keyClicks(renames.rows[0].text, "y")
    assert "y" in previewed(qtbot, page).contents[0].example.kinds()
    chosen = page.recipe(), page.output
    wizard.save_recipe(tmp_path / "saved.toml")
    wizard.start(tmp_path / "saved.toml")
    previewed(qtbot, page)
    assert (page.recipe(), page.output) == chosen and page.choices.fields["size"].isVisible()
    assert (chosen[0].options["size"], chosen[0].options["rename"]) == ((12, 34), {"image/class/label": "y"})


def test_a_folder_within_the_source_is_refused_at_its_field(page, window, qtbot, tmp_path):
    retype(qtbot, page.output_field.control, str(tmp_path / "pets/out"))
    previewed(qtbot, page)
    assert "lies inside the source" in page.output_fault.text() and not window.wizard.next_button.isEnabled()
    assert page.grid.count == 8


def test_the_source_is_not_listed_again_for_a_choice_that_cannot_change_the_list(page, qtbot, monkeypatch):
    scans, scan = [], rescanning.scan_source
    monkeypatch.setattr(rescanning, "scan_source", lambda *given: scans.append(1) or scan(*given))
    click_tab(qtbot, page.choices.pictures.ways, "Resize")
    assert (previewed(qtbot, page).contents[0].sample.images[0].width, scans) == (224, [])
    qtbot.keyClicks(field(qtbot, page, "text_encoding"), "gbk")
    previewed(qtbot, page)
    assert scans == [1]


def test_no_button_takes_the_key_of_a_menu(window, page):
    menus = {QKeySequence.mnemonic(menu.text()).toString() for menu in window.menuBar().actions()}
    taken = {QKeySequence.mnemonic(button.text()).toString() for button in window.wizard.findChildren(QPushButton)}
    assert menus & taken <= {""}


def test_a_path_can_be_typed_as_soon_as_the_wizard_opens(window):
    window.show_wizard()
    assert window.focusWidget() is window.wizard.source_page.path_edit

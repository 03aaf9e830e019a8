import multiprocessing
import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QPushButton

from support.data import image_file, photo
from support.waiting import held_until_cancelled
from support.window import PATIENCE
from support.wizard import go_on, look
from tfrecord_studio.core.records.manifest import read_manifest
from tfrecord_studio.core.run.workers import Workers
from tfrecord_studio.gui.widgets.banner import Tone
from tfrecord_studio.gui.wizard.wizard import Step


@pytest.fixture
def wizard(window, qtbot, tmp_path):
    """On the options step, with a source of two sizes and one bad file."""
    for number in range(8):
        path = tmp_path / "pets" / ("cat", "狗")[number % 2] / f"{number}.jpg"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(image_file(photo(64 if number else 32, seed=number)))
    (path.parent / "half.jpg").write_bytes(path.read_bytes()[:-100])
    window.show_wizard(tmp_path / "pets")
    go_on(qtbot, window.wizard)
    return window.wizard


def click(qtbot, button):
    qtbot.waitUntil(lambda: button.isVisible() and button.isEnabled(), timeout=PATIENCE)
    qtbot.mouseClick(button, Qt.MouseButton.LeftButton)


def finish(qtbot, wizard):
    qtbot.waitUntil(lambda: wizard.step is Step.RESULT, timeout=PATIENCE)
    return wizard.run_page.result


def test_a_folder_converts_by_clicks_and_tensorflow_agrees(wizard, qtbot, tmp_path):
    look(qtbot, wizard)
    page = wizard.preview_page
    assert page.strip.count() == 8
    assert [page.counts.topLevelItem(2).text(column) for column in range(3)] == ["狗", "1", "5"]
    assert "differ in size" in page.notes[0].message.text()
    click(qtbot, page.notes[0].action_button)
    qtbot.waitUntil(lambda: page.previewed is not None, timeout=PATIENCE)
    assert not page.notes
    go_on(qtbot, wizard)
    assert finish(qtbot, wizard).written == 8
    assert "--size 64x48" in wizard.run_page.command.text()
    bad = wizard.run_page.bad_items
    cell = bad.table.visualRect(bad.table.model().index(0, 0))
    qtbot.mouseClick(bad.table.viewport(), Qt.MouseButton.LeftButton, pos=cell.center())
    qtbot.waitUntil(lambda: bool(bad.pane.content) and bad.pane.content.sample.name == "狗/half.jpg", timeout=PATIENCE)
    click(qtbot, wizard.run_page.check_button)
    qtbot.waitUntil(lambda: wizard.run_page.verdict.tone is not Tone.NOTE, timeout=PATIENCE)
    assert "Records read: 8. Images decoded: 8." in wizard.run_page.verdict.message.text()
    go_on(qtbot, wizard)
    qtbot.waitUntil(lambda: "pets-tfrecords" in wizard.window().windowTitle(), timeout=PATIENCE)


def test_a_cancelled_build_is_offered_for_resuming_and_replaced_only_on_request(wizard, qtbot, tmp_path):
    out, others = tmp_path / "pets-tfrecords", set(multiprocessing.active_children())
    look(qtbot, wizard)
    with pytest.MonkeyPatch.context() as patch:
        reached = threading.Event()
        patch.setattr(Workers, "next_result", held_until_cancelled(Workers.next_result, reached.set))
        go_on(qtbot, wizard)
        qtbot.waitUntil(reached.is_set, timeout=PATIENCE)
        click(qtbot, wizard.cancel_button)
        qtbot.waitUntil(lambda: not wizard.building, timeout=PATIENCE)
    assert set(multiprocessing.active_children()) <= others and not read_manifest(out).finished
    click(qtbot, wizard.back_button)
    look(qtbot, wizard)
    assert wizard.next_button.accessibleName() == "Resume"
    go_on(qtbot, wizard)
    assert finish(qtbot, wizard).written == 8
    click(qtbot, wizard.back_button)
    qtbot.keyClicks(wizard.options_page.fields["shards"].control, "2")
    look(qtbot, wizard)
    assert not wizard.next_button.isEnabled()
    click(qtbot, wizard.replace_button)
    assert finish(qtbot, wizard).files == sorted(out.glob("*.tfrecord"))


def test_a_wrong_option_is_named_and_a_recipe_comes_back(wizard, qtbot, tmp_path):
    qtbot.keyClicks(wizard.options_page.fields["size"].control, "12x")
    go_on(qtbot, wizard)
    assert wizard.step is Step.OPTIONS and "size cannot be" in wizard.banner.message.text()
    qtbot.keyClicks(wizard.options_page.fields["size"].control, "34")
    chosen = wizard.options_page.form.values(), wizard.options_page.output
    wizard.save_recipe(tmp_path / "saved.toml")
    wizard.start(tmp_path / "saved.toml")
    assert (wizard.options_page.form.values(), wizard.options_page.output) == chosen
    assert chosen[0]["size"] == "12x34"


def test_no_button_takes_the_key_of_a_menu(window, wizard):
    menus = {QKeySequence.mnemonic(menu.text()).toString() for menu in window.menuBar().actions()}
    taken = {QKeySequence.mnemonic(button.text()).toString() for button in wizard.findChildren(QPushButton)}
    assert menus & taken <= {""}


def test_a_path_can_be_typed_as_soon_as_the_wizard_opens(window):
    window.show_wizard()
    assert window.focusWidget() is window.wizard.source_page.path_edit

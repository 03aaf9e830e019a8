import numpy as np
from PySide6.QtCore import Qt

from support.data import image_file, photo
from support.window import PATIENCE
from support.wizard import go_on
from tfrecord_studio.gui.wizard.wizard import Step


def roles(wizard):
    return [choice.currentText() for choice in wizard.options_page.columns.choices]


def test_a_column_is_given_another_role_by_keys(window, qtbot, tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.jpg").write_bytes(image_file(photo(32)))
    (tmp_path / "pets.csv").write_text("file;class;coat, mainly\na.jpg;cat;black\nb.jpg;cat;white\n")
    window.show_wizard(tmp_path / "pets.csv")
    wizard = window.wizard
    go_on(qtbot, wizard)
    qtbot.waitUntil(lambda: roles(wizard) == ["image", "label", "text"], timeout=PATIENCE)
    qtbot.keyClicks(wizard.options_page.columns.choices[2], "l")
    qtbot.waitUntil(lambda: roles(wizard) == ["image", "text", "label"], timeout=PATIENCE)
    go_on(qtbot, wizard)
    go_on(qtbot, wizard)
    qtbot.waitUntil(lambda: wizard.step is Step.RESULT, timeout=PATIENCE)
    assert (tmp_path / "pets-tfrecords/labels.txt").read_text() == "0:black\n1:white\n"
    assert "#3=label" in wizard.run_page.command.text()


def test_a_wrong_number_of_workers_is_refused_before_the_preview(window, qtbot, tmp_path):
    np.savez(tmp_path / "digits.npz", x=np.zeros((4, 28, 28), np.uint8))
    window.show_wizard(tmp_path / "digits.npz")
    wizard = window.wizard
    go_on(qtbot, wizard)
    qtbot.keyClicks(wizard.options_page.workers.control, "000")
    go_on(qtbot, wizard)
    assert wizard.step is Step.OPTIONS and "workers cannot be" in wizard.banner.message.text()


def test_arrays_are_recognised_and_the_cluster_field_decides_where_they_are_built(window, qtbot, tmp_path):
    np.savez(tmp_path / "digits.npz", x=np.zeros((4, 28, 28), np.uint8), y=np.arange(4))
    window.show_wizard(tmp_path / "digits.npz")
    wizard, page = window.wizard, window.wizard.options_page
    go_on(qtbot, wizard)
    qtbot.waitUntil(lambda: roles(wizard) == ["image", "label"], timeout=PATIENCE)
    qtbot.keyClicks(page.scheduler.control, "no port")
    assert not page.workers.isEnabled()
    go_on(qtbot, wizard)
    go_on(qtbot, wizard)
    qtbot.waitUntil(lambda: "not a scheduler's address" in wizard.banner.message.text(), timeout=PATIENCE)
    qtbot.mouseClick(wizard.back_button, Qt.MouseButton.LeftButton)
    page.scheduler.control.clear()
    go_on(qtbot, wizard)
    go_on(qtbot, wizard)
    qtbot.waitUntil(lambda: wizard.step is Step.RESULT, timeout=PATIENCE)
    assert wizard.run_page.result.written == 4


def test_options_for_images_come_only_with_a_column_of_images(window, qtbot, tmp_path):
    (tmp_path / "people.csv").write_text("who,age\nAda,36\nAlan,41\n")
    window.show_wizard(tmp_path / "people.csv")
    wizard, page = window.wizard, window.wizard.options_page
    go_on(qtbot, wizard)
    qtbot.waitUntil(lambda: roles(wizard) == ["text", "int64"], timeout=PATIENCE)
    names = "separator", "size", "layout", "bad_boxes"
    assert [page.fields[name].isVisible() for name in names] == [True, False, False, False]
    qtbot.keyClicks(page.columns.choices[0], "im")
    qtbot.waitUntil(lambda: [page.fields[n].isVisible() for n in names] == [True, True, True, False], timeout=PATIENCE)

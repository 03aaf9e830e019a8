import numpy as np

from support.data import image_file, photo
from support.window import PATIENCE, click, settle
from support.wizard import build, field, go_on, previewed, set_up


def roles(page):
    return [choice.currentText() for choice in page.columns.choices]


def test_a_column_is_given_another_role_by_keys(window, qtbot, tmp_path, in_process):
    for name in "ab":
        (tmp_path / f"{name}.jpg").write_bytes(image_file(photo(32)))
    (tmp_path / "pets.csv").write_text("file;class;coat, mainly\na.jpg;cat;black\nb.jpg;cat;white\n")
    page = set_up(qtbot, window, tmp_path / "pets.csv")
    qtbot.waitUntil(lambda: roles(page) == ["image", "label", "text"], timeout=PATIENCE)
    qtbot.keyClicks(page.columns.choices[2], "l")
    qtbot.waitUntil(lambda: roles(page) == ["image", "text", "label"], timeout=PATIENCE)
    build(qtbot, window.wizard)
    assert (tmp_path / "pets-tfrecords/labels.txt").read_text() == "0:black\n1:white\n"
    assert "#3=label" in window.wizard.run_page.outcome.command.text()


def test_arrays_are_recognised_and_the_cluster_field_decides_where_they_are_built(window, qtbot, tmp_path):
    np.savez(tmp_path / "digits.npz", x=np.zeros((4, 28, 28), np.uint8), y=np.arange(4))
    page, wizard = set_up(qtbot, window, tmp_path / "digits.npz"), window.wizard
    qtbot.waitUntil(lambda: roles(page) == ["image", "label"], timeout=PATIENCE)
    qtbot.keyClicks(field(qtbot, page, "scheduler"), "no port")
    assert not page.choices.fields["workers"].isEnabled()
    previewed(qtbot, page)
    go_on(qtbot, wizard)
    qtbot.waitUntil(lambda: "not a scheduler's address" in wizard.banner.message.text(), timeout=PATIENCE)
    field(qtbot, page, "scheduler").clear()
    assert build(qtbot, wizard).written == 4


def test_options_for_images_come_only_with_a_column_of_images(window, qtbot, tmp_path):
    (tmp_path / "people.csv").write_text("who,age\nAda,36\nAlan,41\n")
    page = set_up(qtbot, window, tmp_path / "people.csv")
    click(qtbot, page.choices.advanced_button)
    settle(qtbot, window)
    assert roles(page) == ["text", "int64"]
    shown = page.choices.pictures, *(page.choices.fields[name] for name in ("separator", "layout", "bad_boxes"))
    assert [each.isVisible() for each in shown] == [False, True, False, False]
    qtbot.keyClicks(page.columns.choices[0], "im")
    qtbot.waitUntil(lambda: [each.isVisible() for each in shown] == [True, True, True, False], timeout=PATIENCE)

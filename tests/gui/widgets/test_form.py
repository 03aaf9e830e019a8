import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from support.window import click, tick
from tfrecord_studio.core.errors import StudioError
from tfrecord_studio.core.options import Form, Option, Section
from tfrecord_studio.gui.widgets.form import OptionsForm

OPTIONS = (
    Option("drink", "Drink", "?", Form.CHOICE, "tea", ("tea", "ale"), titles={"ale": "Beer"}, notes={"ale": "<b>Cold"}),
    Option("cups", "Cups", "?", Form.INTEGER, 1, only_for=("drink", "tea"), section=Section.FILES),
    Option("large", "Large", "?", Form.FLAG, False),
    Option("extras", "Extras", "?", Form.WORDS, (), ("ice", "lime", "mint")),
)


@pytest.fixture
def form(qtbot):
    qtbot.addWidget(made := OptionsForm(OPTIONS))
    made.show()
    return made


def shown(form, kind):
    return [each for each in form.findChildren(kind) if each.isVisible()]


def test_clicks_and_keys_become_checked_values(qtbot, form):
    assert form.chosen() == {"drink": "tea", "cups": 1, "large": False, "extras": ()}
    qtbot.keyClicks(form.fields["cups"].control, "2")
    click(qtbot, form.fields["large"].control)
    extras = form.fields["extras"].control
    for line in (0, 2):
        tick(qtbot, extras, extras.item(line))
    assert form.chosen() == {"drink": "tea", "cups": 12, "large": True, "extras": ("ice", "mint")}


def test_an_option_without_effect_is_hidden_and_does_not_count(qtbot, form):
    qtbot.keyClicks(form.fields["cups"].control, "x")
    with pytest.raises(StudioError, match="cups cannot be '1x'"):
        form.chosen()
    assert form.faults["cups"] in shown(form, QLabel) and "whole number" in form.faults["cups"].text()
    qtbot.keyClick(form.fields["drink"].control, Qt.Key_Down)
    assert not form.fields["cups"].isVisible() and not form.faults["cups"].isVisible()
    assert (form.chosen()["cups"], form.values()["cups"]) == (1, "1x")


def test_a_choice_has_its_title_and_its_note_as_plain_text(qtbot, form):
    qtbot.keyClicks(form.fields["drink"].control, "Beer")
    (note,) = (each for each in shown(form, QLabel) if each.text() == "<b>Cold")
    assert form.chosen()["drink"] == "ale" and note.textFormat() is Qt.PlainText


def test_new_titles_keep_the_ticks_and_the_place_in_the_list(qtbot, form):
    extras = form.fields["extras"]
    extras.control.setCurrentRow(1)
    qtbot.keyClick(extras.control, Qt.Key_Space)
    with qtbot.assertNotEmitted(form.changed):
        extras.offer({"ice": "Ice", "lime": "Lime", "mint": "Mint"})
    assert (extras.control.currentItem().text(), form.chosen()["extras"]) == ("Lime", ("lime",))

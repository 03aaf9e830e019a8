"""Two builds in one window, in which class 0 has two names."""

import pytest

from support.annotations import put
from support.cli import studio_json
from support.window import click, open_dataset, open_tab, settle


@pytest.fixture
def builds(tmp_path, no_worker_processes):
    for name in ("cat", "ant"):
        put(tmp_path / name / name / "a.jpg")
        studio_json("build", "images", tmp_path / name, "-o", tmp_path / "built" / name)
    return tmp_path / "built" / "cat", tmp_path / "built" / "ant"


def test_the_browser_warns_and_the_code_tab_refuses(window, qtbot, builds):
    open_dataset(qtbot, window, *builds)
    assert window.browser.banner.isVisible() and "class 0 is" in window.browser.banner.message.text()
    tab = open_tab(qtbot, window, "Code")
    settle(qtbot, window)
    assert "class 0 is" in tab.banner.message.text() and not tab.run_button.isEnabled()


def test_an_export_is_refused_until_the_classes_are_renumbered(window, qtbot, builds):
    open_dataset(qtbot, window, *builds)
    tab = open_tab(qtbot, window, "Export")
    click(qtbot, tab.start_button)
    settle(qtbot, tab)
    assert tab.result is None and "class 0 is" in tab.banner.message.text()
    click(qtbot, tab.output.form.fields["renumber_classes"].control)
    click(qtbot, tab.start_button)
    settle(qtbot, tab)
    assert "from 0 to 1" in tab.banner.message.text()
    assert len((tab.result.folder / "labels.txt").read_text().split()) == 2


def test_one_build_is_offered_no_renumbering(window, qtbot, builds):
    open_dataset(qtbot, window, builds[0])
    assert not open_tab(qtbot, window, "Export").output.form.fields["renumber_classes"].isVisible()

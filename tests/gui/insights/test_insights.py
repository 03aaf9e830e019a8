import pytest
from PySide6.QtCore import Qt

from support.catalog import BOX, classified, detected, picture
from support.data import write_records
from support.window import PATIENCE, choose, click, click_tab, on_show, open_dataset, open_tab, settle
from support.wizard import build, set_up
from tfrecord_studio.core.catalog.charts import Topic
from tfrecord_studio.gui.insights import health_tab
from tfrecord_studio.gui.widgets.banner import Tone


@pytest.fixture
def session(qtbot, window, tmp_path):
    records = [classified(n, label, 30 + n // 5) for n, label in enumerate([0, 1, 0, 2, 0, 1])]
    return open_dataset(qtbot, window, write_records(tmp_path / "pets.tfrecord", records))


def test_the_window_takes_the_meanings_that_the_scan_has_settled(qtbot, window, tmp_path):
    records = [*map(picture, range(40)), *map(detected, range(40, 44))]
    session = open_dataset(qtbot, window, write_records(tmp_path / "late.tfrecord", records))
    open_tab(qtbot, window, "Statistics")
    assert BOX + "xmin" in {spec.key for spec in session.schema.specs}


def test_a_bar_filters_the_browser_and_the_charts_follow(qtbot, window, session):
    tab = open_tab(qtbot, window, "Statistics")
    plot = tab.overview.cards[Topic.CLASSES, ""].plot
    assert [(bar.label, bar.count) for bar in plot.bars] == [("cat", 3), ("dog", 2), ("emu", 1)]
    qtbot.mouseClick(plot.viewport(), Qt.LeftButton, pos=plot.centre_of(1).toPoint())
    assert on_show(qtbot, window) == [1, 5] and window.browser.browse.isVisible()
    open_tab(qtbot, window, "Statistics")
    assert not plot.isVisible() and "always dog" in tab.overview.facts.text()
    choose(qtbot, window.browser.header.box.menu_button, "Show all")

    click_tab(qtbot, tab.modes, "Features")
    tab.table.setFocus()
    qtbot.keyClicks(tab.table, "image/w")
    settle(qtbot, window)
    widths = tab.detail.cards[Topic.VALUES, ""].plot
    widths.setFocus()
    qtbot.keyClick(widths, Qt.Key_Right)
    qtbot.keyClick(widths, Qt.Key_Return)
    assert on_show(qtbot, window) == [5]
    click(qtbot, window.browser.header.box.chips[0].cross)
    assert on_show(qtbot, window) == list(range(6))


@pytest.mark.parametrize(("share", "records"), [(0.2, [0, 3]), (0.6, [1]), (0.85, [2]), (0.99, [2])])
def test_each_part_of_a_joint_s_bar_leads_to_its_own_records(qtbot, window, tmp_path, share, records):
    def posed(number, flag):
        lists = {"x": [0.3, 0.2, 0.6] * 2, "y": [0.2, 0.4, 0.6] * 2, "visibility": [flag, 2, 2] * 2}
        return detected(number) | {f"image/object/keypoint/{key}": each for key, each in lists.items()}

    poses = [posed(number, flag) for number, flag in enumerate([2, 1, 0, 2])]
    open_dataset(qtbot, window, write_records(tmp_path / "a.tfrecord", poses))
    plot = open_tab(qtbot, window, "Statistics").overview.cards[Topic.JOINTS, ""].plot
    qtbot.mouseClick(plot.viewport(), Qt.LeftButton, pos=plot.centre_of(0, share).toPoint())
    assert on_show(qtbot, window) == records


def test_a_finding_leads_to_its_record_and_the_report_is_saved(qtbot, window, tmp_path, monkeypatch):
    records = [detected(n) for n in range(4)]
    records[2][BOX + "xmax"] = [0.4, 1.5]
    session = open_dataset(qtbot, window, write_records(tmp_path / "boxes.tfrecord", records))
    tab = open_tab(qtbot, window, "Health")
    assert tab.verdict.message.text() == "Errors: 1. Warnings: 0. Readable records: 4."
    monkeypatch.setattr(health_tab, "ask_save_path", lambda *_: tmp_path / "report.html")
    click(qtbot, tab.save)
    settle(qtbot, window)
    assert "Impossible box" in (tmp_path / "report.html").read_text(encoding="utf-8")
    qtbot.mouseClick(tab.table.viewport(), Qt.LeftButton, pos=tab.table.visualRect(tab.model.index(0, 2)).center())
    assert (session.current, session.highlighted_key) == (2, BOX + "xmax") and window.browser.browse.isVisible()
    click(qtbot, open_tab(qtbot, window, "Health").browse)
    assert on_show(qtbot, window) == [2]


def test_a_pasted_spec_is_diagnosed(qtbot, window, session):
    tab = open_tab(qtbot, window, "Parser")
    qtbot.keyClicks(tab.spec, "'image/width': FixedLenFeature([], tf.string)")
    qtbot.waitUntil(lambda: tab.faults.count() == 1, timeout=PATIENCE)
    assert tab.verdict.message.text() == "This spec fails on 6 of 6 records."
    assert "'image/width': tf.io.FixedLenFeature([], tf.int64)" in tab.corrected.toPlainText()
    qtbot.mouseClick(tab.faults.viewport(), Qt.LeftButton, pos=tab.faults.visualItemRect(tab.faults.item(0)).center())
    assert len(on_show(qtbot, window)) == len(session.filter) == 6 and session.highlighted_key == "image/width"


def test_the_wizard_checks_what_it_has_built(qtbot, window, tmp_path):
    for number, seed in enumerate([0, 1, 1]):
        path = tmp_path / "pets" / "cat" / f"{number}.jpg"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(picture(seed)["image/encoded"])
    set_up(qtbot, window, tmp_path / "pets")
    assert build(qtbot, window.wizard).written == 3
    health = window.wizard.run_page.outcome.health
    assert health.tone is Tone.WARNING, health.message.text()
    assert health.isVisible() and "image" in health.message.text()


def test_what_one_line_can_say_is_no_chart_and_x_and_y_are_apart(qtbot, window, tmp_path):
    poses = [
        picture(n) | {"keypoints": [each for k in range(17) for each in (31.0 + k % 8, 3.0 + k)], "id": f"p{n}"}
        for n in range(12)
    ]
    open_dataset(qtbot, window, write_records(tmp_path / "a.tfrecord", poses))
    tab = open_tab(qtbot, window, "Statistics")
    assert not any(card.isVisible() for card in tab.overview.cards.values())
    for fact in ("always 40 × 30", "always jpeg", "all 17 are visible"):
        assert fact in tab.overview.facts.text()
    assert tab.summary.text().startswith("12 records") and "B" not in tab.summary.text()
    click_tab(qtbot, tab.modes, "Features")
    for key in ("id", "keypoints"):
        tab.table.setCurrentItem(*tab.table.findItems(key, Qt.MatchExactly))
        settle(qtbot, window)
        assert ("12 values, each once" in tab.detail.facts.text()) == (key == "id")
    spans = {part: card.plot.bars[0].span[0] for (_, part), card in tab.detail.cards.items() if card.isVisible()}
    assert spans == {"x": 31, "y": 3}

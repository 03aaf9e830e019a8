import json

import numpy as np
import pytest
from PySide6.QtCore import Qt

from support.cli import studio_json
from support.conversions import write_insightface, write_pair_tree
from support.data import image_file, photo, write_records
from support.window import PATIENCE, click, open_dataset, open_tab, press, settle, tick, type_filter
from support.wizard import build, previewed, set_up
from tfrecord_studio.core.run.jobs import Progress


@pytest.fixture
def path(tmp_path):
    return write_records(tmp_path / "in/numbers.tfrecord", [{"n": number} for number in range(10)])


def control(tab, name):
    return tab.output.form.fields[name].control


def run(qtbot, tab):
    click(qtbot, tab.start_button)
    settle(qtbot, tab)
    return tab.result


def test_the_filtered_or_the_selected_records_go_out_less_those_left_out(window, qtbot, path):
    open_dataset(qtbot, window, path)
    assert type_filter(qtbot, window, "n in (2, 4, 7, 8)") == [2, 4, 7, 8]
    for keys in ("Down", "X", "Shift+Down"):
        press(qtbot, window, keys)
    tab = open_tab(qtbot, window, "Export")
    qtbot.keyClicks(control(tab, "to"), "JSON")

    def written():
        return [json.loads(line)["n"] for line in run(qtbot, tab).files[0].read_text().splitlines()]

    assert written() == [0, 1, 2, 3, 5, 6, 7, 8, 9]
    click(qtbot, tab.records.filtered)
    assert written() == [2, 7, 8]
    click(qtbot, tab.records.left_out)
    assert written() == [2, 4, 7, 8]
    press(qtbot, window, "Ctrl+1")
    click(qtbot, window.browser.browse.overview.selection_bar.export)
    assert tab.isVisible() and written() == [4, 7]
    type_filter(qtbot, window, "n = 2")
    assert run(qtbot, tab) is None and tab.banner.message.text() == "No record is selected."


def test_the_proposed_folder_is_outside_the_one_that_was_opened(window, qtbot, tmp_path):
    write_records(tmp_path / "set/name/1.0.0/train-00000-of-00001", [{"n": 1}])
    open_dataset(qtbot, window, tmp_path / "set")
    assert open_tab(qtbot, window, "Export").folder.text() == str(tmp_path / "set-tfrecord")


def test_only_the_findings_that_there_are_can_be_left_out_and_a_look_at_one_changes_nothing(window, qtbot, path):
    open_dataset(qtbot, window, path)
    records = open_tab(qtbot, window, "Export").records
    assert not records.findings.isVisible() and "found no record" in records.findings_note.text()
    open_dataset(qtbot, window, write_records(path, [{"x": value} for value in (0.5, np.nan, 1.5)]))
    click(qtbot, open_tab(qtbot, window, "Health").browse)
    records = open_tab(qtbot, window, "Export").records
    assert records.everything.isChecked() and records.filtered.text() == "Filtered (1)"
    assert [each.text() for each in records.findings.control.findItems("", Qt.MatchContains)] == [
        "NaN or infinity  (1)"
    ]


def test_records_with_a_ticked_finding_are_left_out(window, qtbot, path):
    write_records(path, [{"x": value} for value in (0.5, np.nan, 1.5)])
    open_dataset(qtbot, window, path)
    tab = open_tab(qtbot, window, "Export")
    findings = tab.records.findings.control
    (item,) = findings.findItems("NaN", Qt.MatchContains)
    tick(qtbot, findings, item)
    assert run(qtbot, tab).written == 2 and tab.lost.topLevelItem(0).text(0) == "1"


def test_only_what_is_shown_counts(window, qtbot, tmp_path):
    for split in ("train", "test"):
        write_records(tmp_path / f"in/{split}.tfrecord", [{"n": number} for number in range(4)])
    open_dataset(qtbot, window, tmp_path / "in")
    tab = open_tab(qtbot, window, "Export")

    def written():
        return sorted(file.name.partition("-")[0] for file in run(qtbot, tab).files)

    qtbot.keyClicks(control(tab, "split"), "a=0.5,b=0.5")
    assert written() == ["a", "b"]
    click(qtbot, control(tab, "merge"))
    assert not control(tab, "split").isVisible() and written() == ["data"]
    qtbot.keyClicks(control(tab, "to"), "JSON")
    assert not control(tab, "merge").isVisible() and written() == ["test.jsonl", "train.jsonl"]


def test_a_damaged_file_is_repaired_and_the_result_opens(window, qtbot, path):
    path.write_bytes(path.read_bytes()[:-3])
    open_dataset(qtbot, window, path)
    tab = open_tab(qtbot, window, "Export")
    assert tab.start_button.text() == "Repair" and run(qtbot, tab).written == 9
    assert tab.lost.topLevelItem(0).text(0) == "9"
    click(qtbot, tab.banner.action_button)
    qtbot.waitUntil(lambda: "numbers-repaired" in window.windowTitle(), timeout=PATIENCE)


def test_a_wrong_value_is_named_and_cancelling_leaves_nothing(window, qtbot, path, tmp_path):
    session = open_dataset(qtbot, window, path)
    tab = open_tab(qtbot, window, "Export")
    qtbot.keyClicks(control(tab, "shards"), "2x")
    assert run(qtbot, tab) is None and "shards cannot be" in tab.banner.message.text()
    qtbot.keyClick(control(tab, "shards"), Qt.Key_Backspace)
    session.indexer.progress = Progress()  # An export waits for indexing, so it cannot end before the click.
    click(qtbot, tab.start_button)
    click(qtbot, tab.cancel_button)
    settle(qtbot, tab)
    session.indexer.progress = None
    assert "Cancelled" in tab.banner.message.text() and list(tmp_path.iterdir()) == [path.parent]
    assert len(run(qtbot, tab).files) == 2


@pytest.mark.parametrize(("write", "records", "images"), [(write_pair_tree, 20, 2), (write_insightface, 12, 1)])
def test_dropped_pairs_and_recordio_convert_by_clicks(window, qtbot, tmp_path, write, records, images):
    write(tmp_path / "source")
    assert set_up(qtbot, window, tmp_path / "source").grid.count
    assert build(qtbot, window.wizard).written == records
    click(qtbot, window.wizard.next_button)
    qtbot.waitUntil(lambda: bool(window.browser and window.browser.session.shown), timeout=PATIENCE)
    assert len(window.browser.session.shown.content.sample.images) == images


def test_records_go_out_as_parquet_and_come_back_when_the_folder_is_dropped(window, qtbot, path):
    open_dataset(qtbot, window, path)
    tab = open_tab(qtbot, window, "Export")
    qtbot.keyClicks(control(tab, "to"), "Parquet")
    result = run(qtbot, tab)
    assert [each.name for each in result.files] == ["train-00000-of-00001.parquet"]
    assert set_up(qtbot, window, result.folder).choices.source.kind == "parquet"
    assert build(qtbot, window.wizard).written == 10


def test_pictures_that_come_back_as_they_are_get_no_offer_to_resize(window, qtbot, tmp_path):
    records = [{"image/encoded": image_file(photo(side, side))} for side in (20, 30)]
    studio_json("export", write_records(tmp_path / "in/a.tfrecord", records), "-o", tmp_path / "hub", "--to", "parquet")
    seen = previewed(qtbot, set_up(qtbot, window, tmp_path / "hub"))
    assert len(seen.contents) == 2 and not seen.mixtures

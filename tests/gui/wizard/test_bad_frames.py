import numpy as np
import pytest
from PySide6.QtCore import Qt

from support.cli import studio_json
from support.videos import write_video
from support.window import click, click_tab, press, settle
from support.wizard import answer_replace, build, field, finished, open_tile, previewed, retype, set_up
from tfrecord_studio.core.output.causes import Cause
from tfrecord_studio.core.output.plan import Reject
from tfrecord_studio.gui.widgets.banner import Tone
from tfrecord_studio.gui.wizard.wizard import Step

pytestmark = pytest.mark.usefixtures("in_process")


@pytest.fixture
def clips(tmp_path):
    """Of 24 frames, 3 have no person, 2 have one outside, and 6 have too few joints. A clip of 600 is dead."""
    write_video(tmp_path / "clips/walk/a.mp4", 24)
    joints = np.ones((24, 14, 3))
    joints[:, :, :2] = np.column_stack([10 + np.arange(14), 8 + 2 * np.arange(14)])
    joints[[2, 3, 10]] = 0
    joints[5:7, :, 0] += 5000
    for frames, count in ((slice(12, 13), 9), (slice(13, 16), 7), (slice(20, 22), 4)):
        joints[frames, count:] = 0
    np.save(tmp_path / "clips/walk/a.npy", joints)
    (tmp_path / "clips/walk/dead.mp4").write_bytes(b"no video" * 50)
    np.save(tmp_path / "clips/walk/dead.npy", np.repeat(joints[:1], 600, axis=0))
    return tmp_path / "clips"


def corners(card):
    return [card.tiles.at(place).badge for place in range(card.tiles.count)]


def test_bad_frames_are_grouped_by_cause_in_runs_and_add_up(window, qtbot, clips):
    set_up(qtbot, window, clips)
    result, page = build(qtbot, window.wizard), window.wizard.run_page
    assert {cause: corners(card) for cause, card in page.bad_frames.cards.items()} == {
        Cause.NO_PERSON: ["2–3", "10"],
        Cause.OUTSIDE: ["5–6"],
        Cause.FEW_JOINTS: ["12–15", "20–21"],
        Cause.UNREADABLE: ["×600"],
    }
    assert (result.written, result.rejected, result.rejected_frames) == (13, 12, 611)
    figures = page.figures
    assert [each.number.text() for each in (figures.written, figures.left_out)] == ["13", "611"]
    assert "624" in figures.time.caption.text() and page.outcome.health.tone is not Tone.SUCCESS
    printed = studio_json("build", "videos", clips, "-o", clips.with_name("again"), "--workers", "1")
    assert (printed["written"], printed["rejected"], printed["rejected_frames"]) == (13, 12, 611)


def test_a_run_has_a_thumbnail_and_opens_with_its_joints(window, qtbot, clips):
    set_up(qtbot, window, clips)
    build(qtbot, window.wizard)
    page = window.wizard.run_page
    card = page.bad_frames.cards[Cause.FEW_JOINTS]
    card.tiles.grab()
    settle(qtbot, window)
    assert card.tiles.at(1).tile.image is not None
    open_tile(qtbot, card.tiles, 1)
    assert page.inspector.pane.content.sample.poses[0].visibility.tolist() == [2] * 4 + [0] * 10
    press(qtbot, window, "Left")
    assert "frame 15: too few visible joints: 7" in page.inspector.reason.message.text()
    press(qtbot, window, "Esc")
    assert window.focusWidget() is card.tiles and card.isVisible()


@pytest.mark.parametrize(
    ("cause", "promise", "option", "gained"),
    [
        (Cause.FEW_JOINTS, "6 frames in 2 runs  ·  7 joints would keep 4 of them", "min_visible", 4),
        (Cause.NO_PERSON, "3 frames in 2 runs  ·  storing them whole would keep 3, and 2 others", "no_person", 5),
    ],
)
def test_the_remedy_keeps_as_many_as_it_promises(window, qtbot, tf, clips, cause, promise, option, gained):
    page, wizard = set_up(qtbot, window, clips), window.wizard
    before = build(qtbot, wizard).written
    card = wizard.run_page.bad_frames.cards[cause]
    assert card.detail.text() == promise
    click(qtbot, card.remedy_button)
    assert wizard.step is Step.SET_UP and window.focusWidget() is page.choices.fields[option].control
    answer_replace(qtbot, wizard, "Replace")
    files = [str(each) for each in finished(qtbot, wizard).files]
    assert sum(1 for _ in tf.data.TFRecordDataset(files)) == before + gained


def test_what_will_be_left_out_is_shown_beforehand_and_follows_the_limit(window, qtbot, clips):
    (clips / "walk/dead.mp4").unlink()
    page = set_up(qtbot, window, clips)
    assert page.choices.splits.counts.text() == "train 13"
    click_tab(qtbot, page.sides, "Will be left out  ·  11 (46%)")
    badges = {page.grid.at(place).badge for place in range(page.grid.count)}
    assert badges == {"No person found", "Outside the picture", "Too few joints"}
    retype(qtbot, field(qtbot, page, "min_visible"), "4")
    assert (previewed(qtbot, page).records, page.grid.count, page.summary.text().split("  ·")[0]) == (
        19,
        5,
        "19 records",
    )


def test_a_build_that_would_write_nothing_cannot_be_started(window, qtbot, clips):
    page = set_up(qtbot, window, clips)
    retype(qtbot, field(qtbot, page, "min_visible"), "15")
    assert previewed(qtbot, page).records == 0 and not window.wizard.next_button.isEnabled()


def test_adding_keeps_a_changed_limit_and_says_what_it_cannot_reach(window, qtbot, clips):
    page = set_up(qtbot, window, clips)
    build(qtbot, window.wizard)
    click(qtbot, window.wizard.run_page.bad_frames.cards[Cause.FEW_JOINTS].remedy_button)
    previewed(qtbot, page)
    click(qtbot, page.notes.banners[0].action_button)
    assert previewed(qtbot, page).build.recipe.options["min_visible"] == 7
    assert "Not tried again" in page.notes.text and page.choices.pictures.ways.currentIndex() == 1


def test_a_hundred_thousand_bad_frames_cost_only_the_tiles_on_show(window, qtbot, clips):
    set_up(qtbot, window, clips)
    build(qtbot, window.wizard)
    view = window.wizard.run_page.bad_frames
    view.add([Reject("a", f"frame {n}", "?", origin="a", cause=Cause.COUNTS, frame=2 * n) for n in range(100_000)])
    settle(qtbot, window)
    tiles, asked = view.cards[Cause.COUNTS].tiles, set()
    shown = tiles.at
    tiles.at = lambda place: asked.add(place) or shown(place)
    qtbot.keyClick(tiles, Qt.Key_End)
    tiles.grab()
    assert tiles.count == 100_000 and max(asked) == 99_999 and len(asked) < 15

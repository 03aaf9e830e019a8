import numpy as np
import pytest
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from support.cli import studio_json
from support.edits import differences, payloads_in, read_with, write_poses
from support.made_poses import people
from support.planted import plant
from support.window import choose, click, facets_of, on_show, open_dataset, settle
from tfrecord_studio.gui.browser.badges import Badges
from tfrecord_studio.gui.insights.state import Insights

KNEES = [13, 14]


@pytest.fixture
def wrong_knee(tmp_path):
    """The path, the right records' path, and the record whose knees are exchanged."""
    skeleton, points = people(400)
    # Facing us, with hips, knees and ankles all well apart.
    apart = (points[:, 11::2, 0] - points[:, 12::2, 0]).min(axis=1) / np.ptp(points[:, 5:, 1], axis=1)
    number = int(np.nanargmax(apart))
    right = write_poses(tmp_path / "right" / "a.tfrecord", skeleton, points)
    points[number, KNEES] = points[number, KNEES[::-1]]
    return write_poses(tmp_path / "data" / "a.tfrecord", skeleton, points), right, number


@pytest.fixture
def faulty(tmp_path):
    skeleton, points = people(800)
    return write_poses(tmp_path / "data" / "a.tfrecord", skeleton, plant(skeleton, points)[0])


def odd_in(path):
    return [each["record"] for each in studio_json("check", path)["findings"] if each["code"] == "odd-pose"]


def test_a_wrong_knee_is_found_fixed_and_saved_and_tensorflow_reads_just_that(qtbot, window, user, tf, wrong_knee):
    path, right, number = wrong_knee
    before = path.read_bytes()
    session = open_dataset(qtbot, window, path)
    assert session.shared(Badges).of(number)[0].text == "knee pair exchanged?"
    click(qtbot, window.browser.edit_banner.action_button)
    settle(qtbot, window)
    assert session.current == number and window.browser.browse.shows_record
    suspect = user.page.pane.objects.rows.suspect
    assert sorted(suspect.joints) == KNEES
    assert np.array_equal(suspect.fixed.points[KNEES], user.sample.poses[0].points[KNEES[::-1]])

    user.keys("A")
    assert user.changes == "1 change, not saved" and not session.shared(Badges).of(number)
    folder = user.save()
    assert user.changes == "1 change, saved" and path.read_bytes() == before
    assert read_with(tf, folder) == read_with(tf, right)
    pairs = zip(payloads_in(tf, path), payloads_in(tf, folder), strict=True)
    assert [place for place, (old, new) in enumerate(pairs) if old != new] == [number]

    click(qtbot, window.browser.edit_banner.other_button)
    settle(qtbot, window)
    assert window.browser.screens.currentWidget().title == "Compare"
    assert studio_json("diff", path, folder, status=1)["changed"] == [
        {"a": number, "b": number, "keys": ["image/x", "image/y"]}
    ]


def test_a_suspects_joints_can_be_dragged_at_once(qtbot, window, user, tf, wrong_knee):
    path, _, number = wrong_knee
    open_dataset(qtbot, window, path)
    click(qtbot, window.browser.edit_banner.action_button)
    settle(qtbot, window)
    user.drag(user.sample.poses[0].points[13], (30, 170))
    old, new = read_with(tf, path)[number], read_with(tf, user.save())[number]
    assert differences(old, new).keys() == {"image/x", "image/y"}
    assert [slot for slot in range(17) if old["image/x"][slot] != new["image/x"][slot]] == [13]
    assert (new["image/x"][13], new["image/y"][13]) == pytest.approx((30, 170), abs=0.5)


@pytest.mark.parametrize("hurried", [False, True])
def test_each_odd_pose_takes_one_key(qtbot, window, user, faulty, hurried):
    session = open_dataset(qtbot, window, faulty)
    waiting = len(odd := odd_in(faulty))
    assert waiting >= 50 and facets_of(window)["Findings"]["Odd pose"] == len(set(odd))
    choose(qtbot, window.browser.browse.edit_button, "Review odd poses")
    seen = []
    for turn in range(waiting):
        seen.append(session.current)
        QTest.keySequence(QApplication.focusWidget(), QKeySequence("N" if turn % 8 == 0 else "A"))
        if not hurried and turn < 6:
            settle(qtbot, window)
    assert sorted(seen) == sorted(odd)
    assert user.changes == f"{waiting - len(range(0, waiting, 8))} changes, not saved"
    assert window.browser.edit_banner.message.text().startswith("No odd pose is left")


def test_it_is_right_is_remembered_by_the_window_and_the_commands_until_it_is_taken_back(
    qtbot, window, user, wrong_knee
):
    path, _, number = wrong_knee
    open_dataset(qtbot, window, path)
    click(qtbot, window.browser.edit_banner.action_button)
    settle(qtbot, window)
    click(qtbot, user.page.findings.answers[1])
    user.keys("Ctrl+Z")
    assert user.session.current == number and user.page.findings.suspicion and number in odd_in(path)
    user.keys("N F5")
    assert not user.changes and not user.session.shared(Insights).findings.of(number)
    report = studio_json("check", path)
    assert number not in odd_in(path) and "1 odd pose that you have marked as right" in str(report["notes"])
    fixed = path.parent.parent / "fixed"
    studio_json("edit", path, "-o", fixed, "--fix", "odd-pose", "--where", f"record = {number}")
    assert (fixed / path.name).read_bytes() == path.read_bytes()
    choose(qtbot, window.browser.browse.edit_button, "Ask again about right poses")
    assert number in odd_in(path)


def test_the_most_unusual_come_first_and_a_selection_is_fixed_at_once(qtbot, window, user, faulty):
    open_dataset(qtbot, window, faulty)
    odd = set(odd_in(faulty))
    choose(qtbot, window.browser.browse.overview.sort, "Most unusual pose")
    assert set(on_show(qtbot, window)[: len(odd)]) == odd
    user.keys("Ctrl+A")
    click(qtbot, window.browser.browse.overview.selection_bar.fix)
    settle(qtbot, window)
    assert user.changes == f"{len(odd)} changes, not saved"
    assert facets_of(window).get("Findings", {}).get("Odd pose", 0) < len(odd) / 4
    user.keys("Ctrl+Z")
    assert not user.changes and facets_of(window)["Findings"]["Odd pose"] == len(odd)


def test_a_record_that_is_mended_by_hand_stays_and_an_undone_fix_is_asked_about_at_once(qtbot, window, user, faulty):
    session = open_dataset(qtbot, window, faulty)
    choose(qtbot, window.browser.browse.edit_button, "Review odd poses")
    first, second = on_show(qtbot, window)[:2]
    pose = user.sample.poses[0]
    user.drag(pose.points[pose.visibility > 0][0], (5, 5))
    assert session.current == first and user.changes == "1 change, not saved"
    user.keys("Ctrl+Z A")
    assert session.current == second
    QTest.keySequence(QApplication.focusWidget(), QKeySequence("Ctrl+Z"))
    assert session.current == first and session.shared(Insights).findings.of(first)

import numpy as np
import pytest
from scipy.io import savemat

from support.annotations import put
from support.cli import studio
from support.pose_sources import joints, lsp_person, write_lsp
from tfrecord_studio.core.convert.recipe import make_recipe
from tfrecord_studio.core.convert.scan.scanning import scan_source
from tfrecord_studio.core.formats.registry import recognise
from tfrecord_studio.core.run.jobs import Job


@pytest.mark.parametrize(("original", "name"), [(True, "im{:04}.jpg"), (False, "IM{:05}.PNG")])
def test_the_two_sets_mean_the_opposite_by_a_flag(build, root, original, name):
    people = np.array([lsp_person(not original, shift) for shift in range(3)])
    people[1, :2, 2] = original
    people[1, 0, :2] = 0, -26
    write_lsp(root, people, original)
    for number in (1, 2, 3):
        put(root / "images" / name.format(number))
        put(root / "visualized" / name.format(number), size=(9, 9))
    assert recognise(root) == "lsp"
    built = build("lsp")
    sample = built.samples[name.format(2)]
    (pose,) = sample.poses
    assert built.splits == {"train": 3} and sample.images[0].width == 100
    assert pose.visibility.tolist() == [0, 1] + [2] * 12 and pose.points[1:] == pytest.approx(joints(14, 1)[1:])
    crops = build("lsp", "--layout", "hmr")
    assert crops.features[name.format(2)]["image/visibility"].numbers.tolist() == [0, 0] + [1] * 12


def test_the_second_thousand_of_the_original_are_its_test_split(root):
    write_lsp(root, [lsp_person(0)] * 2000, original=True)
    for number in (1, 1000, 1001, 2000):
        put(root / f"images/im{number:04}.jpg")
    found = scan_source(make_recipe("lsp", root), Job())
    assert [item.split for item in found.items] == ["train", "train", "test", "test"]
    assert len(found.rejects) == 1996 and {each.cause for each in found.rejects} == {"missing"}


def test_numbers_with_gaps_are_matched_in_order(build, root):
    write_lsp(root, [lsp_person(1), lsp_person(1, 7)])
    for number in (3, 10):
        put(root / f"im{number:05}.png")
    built = build("lsp")
    assert built.samples["im00010.png"].poses[0].points == pytest.approx(joints(14, 7)) and "gaps" in built.warnings


def test_one_stray_photo_shifts_no_other(build, root):
    write_lsp(root, [lsp_person(1), lsp_person(1), lsp_person(1, 7)])
    for number in (1, 3, 4):
        put(root / f"im{number:05}.png")
    assert build("lsp").samples["im00003.png"].poses[0].points == pytest.approx(joints(14, 7))


def test_photos_without_joints_are_named(build, root):
    write_lsp(root, [lsp_person(1), np.zeros((14, 3))])
    for number in (1, 2, 3):
        put(root / f"images/im{number:05}.jpg")
    built = build("lsp")
    assert built.reasons == ["images/im00002.jpg: no joint is labelled"]
    assert "has no joints for: 1, such as images/im00003.jpg" in built.warnings


@pytest.mark.parametrize(
    ("variables", "cause"),
    [({"other": 1}, "no variable called joints"), ({"joints": np.ones((3, 16, 2))}, "are 3 x 16 x 2"), (None, "not a")],
)
def test_another_file_of_that_name_is_refused(root, tmp_path, variables, cause):
    put(root / "im0001.jpg")
    savemat(root / "joints.mat", variables) if variables else put(root / "joints.mat", "damaged")
    outcome = studio("build", "lsp", root, "-o", tmp_path / "out")
    assert outcome.status == 2 and "joints.mat" in outcome.err and cause in outcome.err


def test_joints_beside_other_pictures_are_not_taken_for_lsp(root):
    write_lsp(root, [lsp_person(1)])
    put(root / "cat/a.jpg")
    assert recognise(root) == "images"

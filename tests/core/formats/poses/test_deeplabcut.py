import shutil

import pytest

from support.annotations import put
from support.cli import studio
from support.pose_sources import write_labels
from tfrecord_studio.core.formats.registry import recognise

CELLS = (10.5, 20, 30, 21.25, "", "")


@pytest.fixture
def run(root):
    put(root / "config.yaml", "scorer: Ann\nskeleton:\n- - snout\n  - rightear\n")
    for name in ("run/img0.png", "run/img1.png", "walk/img0.png", "run_labeled/img0_bodypart.png"):
        put(root / "labeled-data" / name)
    return root / "labeled-data/run"


@pytest.mark.parametrize(
    ("name", "separator", "cells"),
    [
        ("labeled-data/run/img0.png", ",", CELLS),
        (("labeled-data", "run", "img0.png"), ",", CELLS),
        ("labeled-data\\run\\img0.png", "\t", (*CELLS[:4], "NaN", "NaN")),
        ("labeled-data/run/img0.png", ";", ("10,5", 20, 30, "21,25", "", "")),
    ],
)
def test_one_animal_however_the_table_was_saved(build, root, run, name, separator, cells):
    write_labels(run, [(name, *cells)], separator=separator)
    assert recognise(root) == "deeplabcut"
    built = build("deeplabcut")
    (sample,) = built.samples.values()
    (pose,) = sample.poses
    assert sample.images[0].encoded == (run / "img0.png").read_bytes()
    assert pose.points[:2].ravel() == pytest.approx(CELLS[:4]) and pose.visibility.tolist() == [2, 2, 0]
    assert [side.value for side in pose.skeleton.sides] == ["centre", "left", "right"]
    assert pose.skeleton.bones == ((0, 2),)
    assert "no usable row in a table: 2, such as labeled-data/run/img1.png" in built.warnings


@pytest.mark.parametrize("part", ["", "config.yaml", "labeled-data", "labeled-data/run/CollectedData_Ann.csv"])
def test_any_part_of_the_project_is_a_source_and_joined_tables_are_not_read(build, root, run, part):
    table = write_labels(run, [("labeled-data/run/img0.png", *CELLS)])
    joined = root / "training-datasets/iteration-0/set"
    joined.mkdir(parents=True)
    shutil.copy(table, joined)
    built = build("deeplabcut", source=root / part)
    (sample,) = built.samples.values()
    assert built.result["written"] == 1 and not built.reasons and sample.poses[0].skeleton.bones == ((0, 2),)


def test_several_animals_and_the_points_of_the_scene(build, run):
    heads = ["scorer" + ",Ann" * 6, "individuals,tom,tom,jerry,jerry,single,single"]
    heads += ["bodyparts,snout,snout,snout,snout,corner,corner", "coords,x,y,x,y,x,y"]
    rows = ["labeled-data/run/img0.png,10,11,20,21,30,31", "labeled-data/run/img1.png,,,22,23,,"]
    put(run / "CollectedData_Ann.csv", "\n".join(heads + rows))
    built = build("deeplabcut")
    first, second = (built.samples[f"labeled-data/run/img{n}.png"] for n in (0, 1))
    assert [box.label for box in first.boxes] == ["animal", "animal", "single"]
    assert [pose.visibility.tolist() for pose in first.poses] == [[2, 0], [2, 0], [0, 2]]
    assert first.poses[2].points[1] == pytest.approx([30, 31])
    assert [pose.points[0].round().tolist() for pose in second.poses] == [[22, 23]]
    assert "animals' names were not written" in built.warnings and "bones to 'rightear'" in built.warnings


def test_bad_rows_are_listed_and_counted(build, root, run):
    rows = [("img0", *CELLS), ("img0", *CELLS), ("img1", *[""] * 6), ("gone", *CELLS), ("img1", "oops", *CELLS[1:])]
    write_labels(run, [(f"labeled-data/run/{name}.png", *cells) for name, *cells in rows])
    put(root / "labeled-data/walk/CollectedData_Ann.csv", "a,b\n1,2\n")
    built = build("deeplabcut")
    causes = ("no rows that start with bodyparts", "'oops'", "line 5 lists it again", "no joint is", "was not found")
    assert all(cause in reason for cause, reason in zip(causes, built.reasons, strict=True))
    assert (built.result["written"], built.result["rejected_frames"]) == (1, 4)


def test_the_table_of_the_projects_scorer_is_chosen(build, run):
    for scorer, x in (("Abe", 50), ("Ann", 10)):
        write_labels(run, [("labeled-data/run/img0.png", x, *CELLS[1:])], scorer=scorer)
    built = build("deeplabcut")
    assert built.samples["labeled-data/run/img0.png"].poses[0].points[0] == pytest.approx([10, 20])
    assert "CollectedData_Ann.csv was used, as it is by the scorer in config.yaml" in built.warnings


def test_labels_that_are_only_in_h5(build, root, run, tmp_path):
    put(root / "labeled-data/walk/CollectedData_Ann.h5", "")
    outcome = studio("build", "deeplabcut", root, "-o", tmp_path / "refused")
    assert recognise(root) == "deeplabcut" and outcome.status == 2 and "only in .h5 files" in outcome.err
    write_labels(run, [("labeled-data/run/img0.png", *CELLS)])
    put(run / "CollectedData_Ann.h5", "")
    (reason,) = build("deeplabcut").reasons
    assert reason.startswith("walk/CollectedData_Ann.h5: only the CSV form")

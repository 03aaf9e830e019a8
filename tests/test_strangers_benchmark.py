"""The benchmark of other people's records tells right from incomplete and wrong."""

from dataclasses import replace

import numpy as np
from benchmarks.strangers.figures import MPII
from benchmarks.strangers.joints_on_pictures import hourglass_mpii
from benchmarks.strangers.judge import Verdict, misses
from benchmarks.strangers.kind import Box, Truth

from support.cli import studio_json


def test_each_difference_from_the_truth_gets_its_verdict(tmp_path):
    truth = hourglass_mpii.write(tmp_path, count=3)[0]
    (pose,), shown = truth.poses, studio_json("show", tmp_path)
    points = [[x, y, int(x >= 0)] for x, y in np.nan_to_num(pose.points, nan=-1).tolist()]

    def verdicts(names=MPII, labels=(), **changes):
        skeleton = {"name": "made", "joints": names, "points": points}
        found = misses(shown | {"skeletons": [skeleton], "labels": labels}, replace(truth, **changes))
        return {verdict for verdict, _ in found}

    assert verdicts() == set()
    assert verdicts(names=[""] * 16) == {Verdict.UNNAMED}
    assert verdicts(names=[""] * 16, poses=[replace(pose, known=False)]) == set()
    for more in ({"texts": ["a dog"]}, {"boxes": [Box((1, 2, 3, 4))]}, {"masks": {"m": 1}}, {"classes": {"c": 1}}):
        assert verdicts(**more) == {Verdict.INCOMPLETE}
    assert verdicts(names=[name.replace("left", "right") for name in MPII]) == {Verdict.WRONG}
    assert verdicts(labels=[{"key": "image/depth", "id": 3, "name": ""}]) == {Verdict.WRONG}
    assert verdicts(pictures={"image/encoded": np.zeros((9, 9, 3))}) == {Verdict.WRONG}
    assert Verdict.WRONG in verdicts(poses=[replace(pose, points=pose.points + 2)])
    assert {verdict for verdict, _ in misses(shown, Truth())} == {Verdict.WRONG}

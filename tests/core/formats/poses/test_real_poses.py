import numpy as np
import pytest

from support.cli import studio_json
from tfrecord_studio.core.formats.registry import recognise


@pytest.mark.parametrize(
    ("name", "kind", "records", "joints", "crops"),
    [
        ("mpii", "mpii", 5, 16, 5),
        ("lsp-extended", "lsp", 200, 14, None),
        ("deeplabcut", "deeplabcut", 8, 4, None),
        ("coco-wholebody", "coco", 4, 133, 12),
        ("h36m", "coco", 4, 17, 4),
        ("fly", "coco", 2, 32, None),
        ("face-300w", "coco", 2, 68, None),
    ],
)
def test_real_sets_give_their_joints_and_no_false_finding(build, corpus, name, kind, records, joints, crops):
    source = corpus / "cases/poses" / name
    assert recognise(source) == kind
    built = build(kind, source=source)
    poses = [pose for sample in built.samples.values() for pose in sample.poses]
    assert built.result["written"] == records and {len(pose.points) for pose in poses} == {joints}
    assert np.mean([pose.visibility == 2 for pose in poses]) > 0.25
    assert sum(len(sample.poses_3d) for sample in built.samples.values()) == (records if name == "h36m" else 0)
    codes = {each["code"] for each in studio_json("check", built.folder)["findings"]}
    assert codes <= ({"odd-pose"} if kind == "lsp" else set())
    if crops:
        built = build(kind, "--layout", "hmr", source=source)
        assert built.result["written"] == crops and not studio_json("check", built.folder)["findings"]


def test_a_whole_bodys_face_and_hands_are_on_the_sides_of_its_body(build, corpus):
    built = build("coco", source=corpus / "cases/poses/coco-wholebody")
    compared = 0
    for pose in (pose for sample in built.samples.values() for pose in sample.poses):
        at = {
            name: xy
            for name, xy, state in zip(pose.skeleton.joints, pose.points, pose.visibility, strict=True)
            if state
        }
        for part, own in (("face 36", "eye"), ("face 55", "eye"), ("face 65", "eye"), ("hand wrist", "wrist")):
            names = f"left {part}", f"right {part}", f"left_{own}", f"right_{own}"
            if all(name in at for name in names):
                compared += 1
                assert (at[names[0]] - at[names[1]]) @ (at[names[2]] - at[names[3]]) > 0
    assert compared > 8

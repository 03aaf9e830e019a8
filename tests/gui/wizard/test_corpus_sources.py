import pytest

from support.cli import studio_json
from support.wizard import build, set_up

KINDS = {
    "sources/class-folders": "images",
    "sources/coco-animalpose": "coco",
    "sources/coco-keypoints": "coco",
    "sources/odd-images": "images",
    "sources/split-class-folders": "csv",
    "sources/voc-datumaro": "voc",
    "sources/voc-raccoon": "voc",
    "sources/yolo-roboflow": "yolo",
    "cases/build/labelme": "labelme",
    "cases/build/cvat": "cvat",
    "cases/build/multi-label": "csv",
    "cases/build/label-studio": "images",
    "cases/build/mask-painted-128": "masks",
    **{
        f"cases/build/{name}": "captions"
        for name in ("captions-list", "captions-beside", "captions-jsonl", "coco-captions")
    },
}
WITH_JOINTS = {
    "cases/poses/mpii": "mpii",
    "cases/poses/lsp-extended": "lsp",
    "cases/poses/deeplabcut": "deeplabcut",
    **{f"cases/poses/{name}": "coco" for name in ("coco-wholebody", "h36m", "fly", "face-300w")},
    **{
        f"cases/build/clip-{name}": "videos"
        for name in ("openpose", "deeplabcut", "yolo-pose", "mediapipe-xyzv", "mediapipe-xyz", "low-confidence")
    },
}


@pytest.mark.parametrize(("name", "kind"), (KINDS | WITH_JOINTS).items())
def test_a_real_source_converts_by_clicks_into_a_healthy_dataset(
    window, qtbot, corpus, tmp_path, in_process, name, kind
):
    # The wizard suggests a folder beside the source, and the corpus is not ours to write in.
    (link := tmp_path / "source").symlink_to(corpus / name, target_is_directory=True)
    page = set_up(qtbot, window, link)
    assert page.choices.source.kind == kind
    assert name not in WITH_JOINTS or all(each.sample.poses for each in page.look.preview.contents)
    result = build(qtbot, window.wizard)
    assert studio_json("check", result.folder)["records"] == result.written > 0

import numpy as np
import pytest

from support.annotations import coco, put, voc_xml
from support.cli import studio
from support.videos import numbered_frame, write_video
from tfrecord_studio.core.convert.recipe import make_recipe
from tfrecord_studio.core.convert.scan import unused
from tfrecord_studio.core.convert.scan.scanning import scan_source
from tfrecord_studio.core.convert.scan.unused import UnusedWarning
from tfrecord_studio.core.run.jobs import Job

COCO = coco({"a.jpg": [{"category_id": 1, "bbox": [1, 1, 9, 9]}]}, [{"id": 1, "name": "cat"}])
CAPTIONS = coco({"a.jpg": [{"caption": "a cat asleep"}]}, [])
MPII = [{"image": "a.jpg", "joints": [[5 + n, 9 + n] for n in range(16)], "joints_vis": [1] * 16}]
LABELME = {"version": "5", "shapes": [], "imagePath": "a.jpg", "imageData": None}
CVAT = '<annotations><version>1.1</version><image id="0" name="a.jpg" width="100" height="50"/></annotations>'
LABEL_STUDIO = [{"data": {"image": "/upload/3f-a.jpg"}, "annotations": [{"id": 1, "result": []}]}]
DEEPLABCUT = "scorer,me,me\nbodyparts,nose,nose\ncoords,x,y\ncat/a.jpg,4,5\n"
OPENPOSE = {"version": 1.3, "people": [{"pose_keypoints_2d": [5, 5, 1] * 25}]}


def scanned(kind, source, **options):
    return scan_source(make_recipe(kind, source, options), Job())


def found(kind, source, **options):
    inventory = scanned(kind, source, **options)
    assert sum(isinstance(each, UnusedWarning) for each in inventory.warnings) == len(inventory.unused)
    return sorted((list(each.files), each.form, each.kind) for each in inventory.unused)


@pytest.mark.parametrize(
    ("name", "content", "form", "kind"),
    [
        ("all.JSON", COCO, "COCO", "coco"),
        ("all.json", CAPTIONS, "COCO captions", "captions"),
        ("all.json", MPII, "MPII", "mpii"),
        ("cat/a.json", LABELME, "labelme", "labelme"),
        ("all.xml", CVAT, "CVAT", "cvat"),
        ("notes/a.xml", voc_xml("a.jpg", []), "Pascal VOC", "voc"),
        ("project.json", LABEL_STUDIO, "Label Studio", ""),
        ("cat/CollectedData_me.csv", DEEPLABCUT, "DeepLabCut", "deeplabcut"),
        ("labels/a.txt", "0 0.5 0.5 0.1 0.1", "YOLO", "yolo"),
        ("out/a_000000000000_keypoints.json", OPENPOSE, "OpenPose", ""),
        ("cat/a.jpg.txt", "a cat asleep", "captions", "captions"),
        ("captions.txt", "image,caption\nphotos/a.jpg,a cat asleep on a mat", "captions", "captions"),
        ("train.txt", "cat/a.jpg 3", "table", "csv"),
        ("ages.csv", "Our cats\nid;age\nA;3", "table", "csv"),
        ("cat/a.json", {"tags": ["asleep"]}, "", ""),
        ("tags.json", {"a.jpg": ["asleep"]}, "", ""),
        ("cat/a.pts", "version: 1", "", ""),
        ("imagelabels.mat", "MATLAB", "", ""),
        ("cat/a.npz", "PK", "", ""),
        ("results.json", [{"image_id": "0.jpg", "keypoints": [1, 2, 0.5]}], "AlphaPose", ""),
    ],
)
def test_annotations_beside_image_folders_are_named_once(tmp_path, name, content, form, kind):
    put(tmp_path / "cat/a.jpg"), put(tmp_path / name, content)
    assert found("images", tmp_path) == [([name], form, kind)]
    (warning,) = (each for each in scanned("images", tmp_path).warnings if name in each)
    assert warning.startswith(f"{name} holds annotations and is not used")
    assert (f"choose the source {kind}." in warning) == bool(kind)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gb18030"])
def test_a_table_is_found_however_it_was_saved(tmp_path, encoding):
    put(tmp_path / "cat/小猫睡觉.jpg")
    (tmp_path / "t.csv").write_bytes("图片;类别\r\ncat\\小猫睡觉.JPG;猫\r\n".encode(encoding))
    assert found("images", tmp_path) == [(["t.csv"], "table", "csv")]


def test_papers_lists_and_settings_are_no_annotations(tmp_path):
    put(tmp_path / "cat/a.jpg"), put(tmp_path / "cat/b c.jpg")
    quiet = {
        "README.txt": "a.jpg is a cat",
        "LICENSE": "free",
        "classes.txt": "cat\ndog",
        "train.txt": "cat/a.jpg\ncat/b c.jpg",
        "data.yaml": "names: [cat]",
        "settings.json": {"logo": "other.png"},
        "sample_submission.csv": "id,label\na.jpg,0",
    }
    for name, content in quiet.items():
        put(tmp_path / name, content)
    assert scanned("images", tmp_path).warnings == []
    put(tmp_path / "parts.csv", "image,split\na.jpg,train"), put(tmp_path / "parts.json", {"train": ["a.jpg"]})
    put(tmp_path / "results.json", [{"image_id": 1, "bbox": [1, 1, 2, 2], "score": 0.5}])
    assert scanned("images", tmp_path).warnings == ["Passed over 3 that are not images, such as parts.csv."]


def test_each_of_two_forms_names_the_other_unless_its_file_was_chosen(tmp_path):
    put(tmp_path / "a.jpg"), put(tmp_path / "people.json", MPII), put(tmp_path / "things.json", COCO)
    assert found("mpii", tmp_path) == [(["things.json"], "COCO", "coco")]
    assert found("coco", tmp_path) == [(["people.json"], "MPII", "mpii")]
    assert found("coco", tmp_path / "things.json") == []


def test_what_is_on_the_bad_list_is_not_named_again(tmp_path):
    put(tmp_path / "images/a.jpg"), put(tmp_path / "images/b.jpg"), put(tmp_path / "labels/a.txt", "0 .5 .5 .1 .1")
    put(tmp_path / "labels/b.txt", "0 a"), put(tmp_path / "labels/gone.txt", "0 .5 .5 .1 .1")
    assert found("yolo", tmp_path) == []


def test_masks_are_named_whether_they_are_passed_over_or_taken_for_pictures(tmp_path):
    put(tmp_path / "images/a.jpg"), put(tmp_path / "masks/a.png", np.tri(50, 100, dtype=np.uint8))
    assert found("masks", tmp_path) == []
    assert found("images", tmp_path) == [(["masks/a.png"], "masks", "masks")]
    assert "written as pictures" in scanned("images", tmp_path).warnings[0]
    put(tmp_path / "things.json", COCO)
    assert found("coco", tmp_path) == [(["masks/a.png"], "masks", "masks")]


def test_joints_beside_a_video(tmp_path):
    write_video(tmp_path / "ski.mp4", [numbered_frame(0), numbered_frame(1)])
    np.save(tmp_path / "ski.npy", np.arange(2 * 17 * 2.0).reshape(2, 17, 2) % 40)
    put(tmp_path / "a.jpg")
    assert found("videos", tmp_path) == []
    assert [each[0] for each in found("videos", tmp_path, joints=False)] == [["ski.npy"]]
    put(tmp_path / "ski/ski_000000000000_keypoints.json", OPENPOSE)
    assert [(files[0], kind) for files, _, kind in found("images", tmp_path)] == [
        ("ski.npy", "videos"),
        ("ski/ski_000000000000_keypoints.json", "videos"),
    ]


def test_few_of_many_alike_are_opened_and_the_odd_one_is_found(tmp_path, monkeypatch):
    picture = put(tmp_path / "images/0.jpg").read_bytes()
    for number in range(200):
        (tmp_path / f"images/{number}.jpg").write_bytes(picture)
        put(tmp_path / f"labels/{number}.txt", "0 0.5 0.5 0.1 0.1" if number % 3 else "")
        put(tmp_path / f"logs/run{number}.json", {"seconds": number})
    put(tmp_path / "logs/things.json", COCO)
    opened, form_of = [], unused.form_of
    monkeypatch.setattr(unused, "form_of", lambda path, pictured: opened.append(path) or form_of(path, pictured))
    monkeypatch.setattr(unused, "walk", None)
    counts = [(len(files), form) for files, form, _ in found("images", tmp_path)]
    assert counts == [(200, "YOLO"), (1, "COCO")]
    assert len(opened) < 20


def test_the_command_warns(tmp_path, no_worker_processes):
    put(tmp_path / "in/cat/a.jpg"), put(tmp_path / "in/cat/CollectedData_me.csv", DEEPLABCUT)
    outcome = studio("build", "images", tmp_path / "in", "-o", tmp_path / "out")
    assert "is not used (DeepLabCut). To use it, choose the source deeplabcut." in outcome.err


@pytest.mark.parametrize(
    ("kind", "folder", "expected"),
    [
        ("images", "build/label-studio", [(["project-1.json"], "Label Studio", "")]),
        ("mpii", "poses/mpii", [(["test_mpii_trb.json"], "COCO", "coco")]),
        ("coco", "poses/mpii", [(["test_mpii.json"], "MPII", "mpii")]),
        ("images", "poses/lsp-extended", [(["joints.mat"], "LSP", "lsp")]),
        ("deeplabcut", "poses/deeplabcut", []),
        ("videos", "build/clip-openpose", []),
        ("captions", "build/captions-beside", []),
    ],
)
def test_the_corpus(corpus, kind, folder, expected):
    assert found(kind, corpus / "cases" / folder) == expected

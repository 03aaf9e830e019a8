"""Every command in the manual is run on small data of the kind that it names, and every link leads somewhere."""

import pickle
import re
import shlex
import shutil
from pathlib import Path

import numpy as np
import pytest

from support import smpl
from support.annotations import coco, put, voc_xml
from support.catalog import detected
from support.cli import studio
from support.conversions import write_insightface, write_pair_tree
from support.data import image_file, photo, write_records
from support.hub import write_parquet
from support.pose_sources import mpii_person
from support.surreal import clip
from support.videos import write_video

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
COMMANDS = [
    line
    for page in PAGES
    for line in re.findall(r"^(?:tfrecord-studio|python3 main\.py) ([a-z]+ .*)$", page.read_text("utf-8"), re.MULTILINE)
]
JPEG = image_file(photo())
MASK = np.eye(50, 100, dtype=np.uint8)


def records(folder):
    for name in ("data", "faces", "path/to/records"):
        write_records(folder / name / "train-0", [detected(seed) | {"label": seed % 4} for seed in range(10)])


def images(folder):
    for number in range(10):
        put(folder / "photos" / ("cat", "dog")[number % 2] / f"{number}.jpg")
    recipe = re.search(r"```toml\n(.*?)```", (ROOT / "docs" / "recipes.md").read_text("utf-8"), re.DOTALL)[1]
    put(folder / "photos.toml", recipe)


def tables(folder):
    put(folder / "photos" / "a.jpg")
    put(folder / "labels.csv", "image,label\na.jpg,cat\n")
    put(folder / "patients.csv", "age,zip,notes\n40,10115,none\n")


def arrays(folder):
    np.savez(folder / "mnist.npz", x_train=np.zeros((2, 28, 28), np.uint8), y_train=[1, 2])
    (folder / "cifar-100-python").mkdir()
    batch = {"data": np.zeros((2, 3072), np.uint8), "fine_labels": [50, 51], "coarse_labels": [1, 2]}
    (folder / "cifar-100-python" / "train").write_bytes(pickle.dumps(batch, 2))


def coco_tree(folder):
    put(folder / "coco" / "val2017" / "a.jpg")
    content = coco({"a.jpg": [{"category_id": 1, "bbox": [1, 2, 30, 40]}]}, [{"id": 1, "name": "cat"}])
    put(folder / "coco" / "annotations" / "instances_val2017.json", content)


def voc(folder):
    put(folder / "VOCdevkit" / "VOC2012" / "JPEGImages" / "a.jpg")
    put(folder / "VOCdevkit" / "VOC2012" / "Annotations" / "a.xml", voc_xml("a.jpg", [("cat", 1, 2, 30, 40)]))


def yolo(folder):
    put(folder / "helmets" / "images" / "train" / "a.jpg")
    put(folder / "helmets" / "labels" / "train" / "a.txt", "0 0.5 0.5 0.2 0.2\n")
    put(folder / "helmets" / "data.yaml", "train: images/train\nnames: [helmet]\n")


def masks(folder):
    put(folder / "cityscapes" / "leftImg8bit" / "train" / "ulm" / "ulm_1_leftImg8bit.png")
    put(folder / "cityscapes" / "gtFine" / "train" / "ulm" / "ulm_1_gtFine_labelIds.png", MASK)


def pairs(folder):
    write_pair_tree(folder / "data", originals=2)
    for name, content in (("blurred", None), ("sharp", None), ("regions", MASK)):
        put(folder / "data" / name / "a.png", content)


def surreal(folder):
    clip(folder / "SURREAL" / "data" / "cmu", frames=2)
    smpl.write_npz(folder / "smpl" / "models" / "SMPL_NEUTRAL.npz", smpl.model_arrays())


SOURCES = {
    "images": images,
    "--recipe": images,
    "csv": tables,
    "parquet": lambda folder: write_parquet(folder / "pets" / "train.parquet", image=[JPEG], label=["cat"]),
    "jsonl": lambda folder: put(folder / "reviews.jsonl", '{"text": "good", "stars": 5}\n'),
    "arrays": arrays,
    "coco": coco_tree,
    "voc": voc,
    "captions": lambda folder: put(put(folder / "flickr8k" / "a.jpg").with_suffix(".txt"), "a cat on a mat"),
    "labelme": lambda folder: put(put(folder / "drawings" / "a.jpg").with_suffix(".json"), {"shapes": []}),
    "cvat": lambda folder: put(
        put(folder / "task" / "a.jpg").with_suffix(".xml"), '<annotations><image name="a.jpg"/></annotations>'
    ),
    "mpii": lambda folder: put(put(folder / "mpii" / "a.jpg").with_name("train.json"), [mpii_person()]),
    "yolo": yolo,
    "masks": masks,
    "pairs": pairs,
    "surreal": surreal,
    "videos": lambda folder: write_video(folder / "clips" / "walk" / "a.mp4", 6),
    "recordio": lambda folder: write_insightface(folder / "faces"),
}


def served_here(address, folder, request):
    """The manual's addresses are examples, so a server on loopback stands in for each."""
    scheme, _, _, path = address.split("/", 3)
    if scheme.startswith("http"):
        web = request.getfixturevalue("web")
        shutil.copy(folder / "train-0", web.folder / path)
        return f"{web.url}/{path}"
    bucket = request.getfixturevalue("bucket")
    bucket.upload(folder, folder.name)
    return f"{scheme}//{bucket.name}/{path}"


@pytest.mark.parametrize("command", [each for each in COMMANDS if "--scheduler" not in each])
def test_a_documented_command_works(command, tmp_path, monkeypatch, request):
    """The one for a cluster names an example address. test_cluster.py runs its like against a local scheduler."""
    words = shlex.split(re.sub(r" > \S+$", "", command), comments=True)
    (SOURCES[words[1]] if words[0] == "build" else records)(tmp_path)
    words = [served_here(word, tmp_path / "data", request) if "://" in word else word for word in words]
    monkeypatch.chdir(tmp_path)
    outcome = studio(*words, *(["--workers", "1"] if words[0] == "build" else []))
    assert outcome.status == 0, outcome.err
    assert outcome.out and not outcome.out.startswith("Wrote no ")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)$", linked.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []

import json

import pytest

from support.annotations import coco, put
from support.cli import studio
from support.tables import features_in
from tfrecord_studio.core.convert.recipe import make_recipe
from tfrecord_studio.core.convert.scan.scanning import scan_source
from tfrecord_studio.core.formats.registry import recognise
from tfrecord_studio.core.output.causes import Cause
from tfrecord_studio.core.run.jobs import Job

FIRST, SECOND, THIRD = '"Stop" says a sign , in red .', "A cat sits, and waits for 2 mice", "Two dogs run on the grass"
WANTED = {"a.jpg": (FIRST, SECOND), "b.jpg": (THIRD,)}
ROWS = [("a.jpg", 0, FIRST), ("b.jpg", 0, THIRD), ("a.jpg", 1, SECOND)]


def lines(form, header=""):
    return header + "".join(form.format(name, n, text, text.replace('"', '""')) + "\n" for name, n, text in ROWS)


def captions(built):
    assert not any(sample.labels for sample in built.samples.values())
    return {name: sample.texts.get("image/caption", ()) for name, sample in built.samples.items()}


@pytest.fixture
def images(root):
    for name in WANTED:
        put(root / "Images" / name)


LISTS = {
    "captions.txt": lines('{0},"{3}"', "image,caption\n"),
    "unquoted.csv": lines("{0},{2}", "Image,Caption\n"),
    "semicolons.csv": lines("{0};{2};;", "Our photos;;;\n\nFILE;CAPTION;;\n"),
    "Flickr8k.token.txt": lines("{0}#{1}\t{2}"),
    "results_20130124.token": lines("{0}#{1} {2}"),
    "results.csv": lines("{0}| {1}| {2}", "image_name| comment_number| comment\n").replace("1| A", "1   A"),
    "checked.txt": lines("{0}#{1}\t{2}\tchecked"),
    "bare.txt": lines("{0}\t{2}"),
    "turned.csv": lines('"{3}",{0}', "text,file_name\n"),
    "wide.tsv": f"image\tcaption_1\tcaption_2\na.jpg\t{FIRST}\t{SECOND}\nb.jpg\t{THIRD}\t\n",
}
JSON = {
    "metadata.jsonl": "\n".join(json.dumps({"file_name": name, "text": text}) for name, _, text in ROWS),
    "lines.json": "\n\n".join(json.dumps({"Image": name, "CAPTIONS": texts}) for name, texts in WANTED.items()),
    "list.json": json.dumps([{"image": f"Images\\{name}", "caption": text} for name, _, text in ROWS]),
    "coco.json": json.dumps(coco({name: [{"caption": t} for t in texts] for name, texts in WANTED.items()}, [])),
    "karpathy.json": json.dumps(
        {"images": [{"filename": name, "sentences": [{"raw": t} for t in texts]} for name, texts in WANTED.items()]}
    ),
}


@pytest.mark.parametrize("name", [*LISTS, *JSON])
def test_every_form_gives_each_image_with_its_captions(build, root, images, name):
    for encoding, newline in (("utf-8", "\n"), ("utf-16", "\r\n")):
        (root / name).write_text((LISTS | JSON)[name], encoding, newline=newline)
        assert recognise(root) == recognise(root / name) == "captions"
        built = build("captions")
        assert {name.removeprefix("Images/"): texts for name, texts in captions(built).items()} == WANTED
        assert not built.reasons


@pytest.mark.parametrize("name", [name for name in LISTS if name != "wide.tsv"])
def test_the_csv_source_gives_the_same(build, root, images, name):
    put(root / name, LISTS[name])
    assert captions(build("csv")) == WANTED


def test_a_table_with_one_row_an_image_keeps_its_own_key(build, root, images):
    put(root / "a.csv", f"image,caption\na.jpg,{THIRD}\nb.jpg,{THIRD}\n")
    sample = build("csv").samples["a.jpg"]
    assert sample.texts["caption"] == (THIRD,) and not sample.labels
    assert captions(build("csv", "--columns", "caption=caption"))["b.jpg"] == (THIRD,)


def test_text_files_beside_the_images_as_tensorflow_reads_them(build, root, tf):
    for name in ("train/a.jpg", "train/bare.jpg", "val/a.jpg"):
        put(root / name)
    put(root / "train/A.TXT", f"{FIRST}\n\n{SECOND}\n")
    (root / "val/a.jpg.txt").write_bytes("一只猫坐在花园里的草地上".encode("gbk"))
    put(root / "train/lost.txt", THIRD)
    put(root / "train/README.txt", "These are our photos")
    assert recognise(root) == "captions"
    built = build("captions")
    assert built.splits == {"train": 1, "val": 1}
    assert [record["image/caption"] for record in features_in(tf, built.result["files"])] == [
        [FIRST.encode(), SECOND.encode()],
        ["一只猫坐在花园里的草地上".encode()],
    ]
    lost, bare = scan_source(make_recipe("captions", root), Job()).rejects
    assert (lost.cause, bare.cause, bare.remedy) == (Cause.MISSING, Cause.UNANNOTATED, {"unannotated": "keep"})
    assert captions(build("captions", "--unannotated", "keep"))["bare.jpg"] == ()


def test_bad_lines_of_json_are_listed_and_other_fields_named(build, root):
    put(root / "test/a.jpg")
    entries = [{"file_name": "a.jpg", "text": THIRD, "score": 1}, {"text": "x"}, {"file_name": "a.jpg", "text": 3}]
    text = "\n".join([*map(json.dumps, entries), '{"file_name": "a', '{"file_name": "z.jpg", "text": "x"}'])
    put(root / "test/metadata.jsonl", text)
    built = build("captions")
    assert captions(built) == {"a.jpg": (THIRD,)} and built.splits == {"test": 1} and "score" in built.warnings
    starts = ("line 2: it has no file_name", "line 3: its text is", "line 4: it is not valid JSON", "z.jpg: the image")
    assert all(map(str.startswith, built.reasons, starts)) and len(built.reasons) == 4


@pytest.mark.parametrize(
    "files",
    [
        {"Images/a.txt": "0 0.5 0.5 0.2 0.2", "Images/b.txt": "1 0.5 0.5 0.2 0.2"},
        {"Images/a.txt": "Car 0.00 0 -1.57 599.41 156.40 629.75 189.25", "Images/b.txt": "1,2,3,4,5,6,7,8,Main Street"},
        {"Images/a.txt": "cat", "Images/b.txt": "dog"},
        {"classes.txt": "golden retriever\nsiamese cat", "notes.txt": "We took a.jpg in the garden last week"},
        {"about.json": {"image": "a.jpg", "description": "Photos of our cats"}},
        {"list.txt": "a.jpg golden retriever\nb.jpg siamese cat"},
        {"list.csv": f"image,price,description\na.jpg,3,{THIRD}\nb.jpg,4,A hat of green felt"},
        {"list.csv": f"image,label,caption\na.jpg,dog,{THIRD}"},
        {"all.json": coco({"a.jpg": [{"caption": "a cat", "category_id": 1, "bbox": [1, 2, 3, 4]}]}, [])},
    ],
)
def test_other_texts_are_not_captions(root, images, files):
    for name, content in files.items():
        put(root / name, content)
    assert recognise(root) not in ("captions", None)


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("notes.md", "", "no captions were found"),
        ("Images/a.txt", "0 0.5 0.5 0.2 0.2", "hold numbers"),
        ("a.csv", "image,label\na.jpg,cat", "--columns NAME=image,NAME=caption"),
        ("a.jsonl", '{"file_name": "z.jpg", "text": "a"}', "a.jsonl: none of its images"),
        ("a.json", '[{"image": "a.jpg", "caption": "a"', "a.json: is not valid JSON"),
    ],
)
def test_a_source_without_usable_captions_is_refused(root, images, tmp_path, name, content, said):
    put(root / name, content)
    outcome = studio("build", "captions", root, "-o", tmp_path / "out")
    assert outcome.status == 2 and said in outcome.err


@pytest.mark.parametrize(
    ("name", "count", "first"),
    [
        ("captions-list", 5, "A raccoon 0 view 0 ."),
        ("captions-beside", 1, "a raccoon number 0 in a garden"),
        ("captions-jsonl", 1, "a raccoon 0"),
        ("coco-captions", 1, "a figure, take 0"),
    ],
)
def test_the_cases(build, corpus, name, count, first):
    source = corpus / "cases/build" / name
    assert recognise(source) == "captions"
    found = captions(build("captions", source=source))
    assert len(found) == len(list(source.rglob("*.jpg")))
    assert found["0.jpg"][0] == first and set(map(len, found.values())) == {count}

import numpy as np
import pytest

from support.annotations import put
from support.cli import studio_json
from support.data import image_file, photo
from support.tables import Built, features_in
from tfrecord_studio.core.convert.planner import plan_build
from tfrecord_studio.core.convert.recipe import make_recipe
from tfrecord_studio.core.errors import StudioError
from tfrecord_studio.core.formats.registry import recognise
from tfrecord_studio.core.run.jobs import Job

PLAIN = "id,name,count,price\n007,猫咪,9007199254740993,1234.5\n012,NA,,0.25\n130,狗,-3,\n"
RECORDS = [
    {"id": [b"007"], "name": ["猫咪".encode()], "count": [9007199254740993], "price": [1234.5]},
    {"id": [b"012"], "name": [b"NA"], "price": [0.25]},
    {"id": [b"130"], "name": ["狗".encode()], "count": [-3]},
]
GERMAN = PLAIN.replace(",", ";").replace(".", ",")
CORNERS = [f"image/object/bbox/{name}" for name in ("xmin", "ymin", "xmax", "ymax")]


@pytest.fixture
def build(tf, tmp_path, tmp_path_factory):
    def build(text, **options):
        (tmp_path / "data.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
        return Built(tf, "csv", tmp_path / "data.csv", tmp_path_factory.mktemp("out"), **options)

    return build


@pytest.fixture
def images(tmp_path):
    """64 x 48 each."""
    (tmp_path / "images").mkdir()
    for name in "abc":
        (tmp_path / "images" / f"{name}.jpg").write_bytes(image_file(photo(64, seed=ord(name))))


@pytest.mark.parametrize(
    "saved",
    [
        PLAIN,
        PLAIN.encode("gbk"),
        PLAIN.replace("\n", "\r\n").encode("utf-8-sig"),
        PLAIN.replace(",", "\t").encode("utf-16"),
        GERMAN,
        "sep=;\n" + GERMAN.replace("1234,5", "1.234,5"),
        PLAIN.replace("1234.5", '"1,234.5"'),
        PLAIN.replace("1234.5", "１２３４．５"),
        "Stock,,,\nExported,2024-01-02,,\n,,,\n" + PLAIN + ",,,\n",
        "# a comment\n" + PLAIN.replace("\n", ",,\n"),
        PLAIN.replace(",", " , "),
        PLAIN.replace("NA,,", "NA,#DIV/0!,"),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(build, saved):
    built = build(saved)
    assert (built.records, built.rejects) == (RECORDS, [])


def test_rows_that_are_no_records_are_listed(build):
    header, *rows = PLAIN.splitlines()
    built = build("\n".join([header, ",,pcs,$", *rows[:2], header, "1,a,b,2,3", rows[2], "Total,,5,6", "by Ann"]))
    assert built.records == RECORDS
    assert sorted(item for item, _ in built.rejects) == [f"line {n}" for n in (2, 5, 6, 8, 9)]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["9223372036854775807", "-9223372036854775808"], [2**63 - 1, -(2**63)]),
        (["9223372036854775808", "1"], [b"9223372036854775808", b"1"]),
        (["12345678901.0", "2.0"], [12345678901, 2]),
        (["+15551234567", "+4930123456"], [b"+15551234567", b"+4930123456"]),
        (["1e300", "1"], [b"1e300", b"1"]),
        (["1.125", "2"], [1.125, 2.0]),
    ],
)
def test_no_digit_is_lost(build, cells, values):
    found = [each[0] for each in build("n,m\n" + "".join(f"{cell},1\n" for cell in cells)).column("n")]
    assert found == values and list(map(type, found)) == list(map(type, values))


def test_what_changes_a_column_is_said_and_its_kind_can_be_chosen(build):
    text = "n,x\n1,48.85661234\n2,1\nabout 3,1\n4,1\n"
    built = build(text)
    assert "'about 3' on line 4" in built.warnings and "48.85661234 becomes 48.856613" in built.warnings
    built = build(text, columns="N=int64,#2=text")
    assert built.column("n") == [[1], [2], [4]] and built.column("x")[0] == [b"48.85661234"]
    assert built.rejects == [("line 4", "'about 3' in n is not a number")]


def test_an_ambiguity_is_named_and_an_option_settles_it(build):
    text = "a;b\nx;1,250\n"
    with pytest.raises(StudioError, match=r"line 2: 1,250 in b .* --decimal"):
        build(text)
    assert [build(text, decimal=mark).column("b") for mark in ("comma", "point")] == [[[1.25]], [[1250]]]
    assert "gb18030 (Chinese), which gives '狗'" in build("n,name\n1,狗\n".encode("gbk")).warnings
    cat = "n,name\n1,猫\n".encode("gbk")
    assert build(cat, text_encoding="gbk").column("name") == [["猫".encode()]]
    assert build("a,b\nc,d\n", header_line=0).column("column_1") == [[b"a"], [b"c"]]


@pytest.mark.parametrize(
    ("text", "message"),
    [('a,b\n1,"open\n2,x\n', "line 2 has a quote"), ("a,b\n", "no rows"), (b"PK\x03\x04", "Save or unpack it as CSV")],
)
def test_a_file_that_cannot_be_read_says_why(build, text, message):
    with pytest.raises(StudioError, match=message):
        build(text)


def test_headers_that_are_missing_numeric_or_repeated(build):
    assert build("5.5,3,setosa\n4.5,2,setosa\n").column("column_1") == [[5.5], [4.5]]
    assert build("land,2019,2020\nx,1,2\n").records == [{"land": [b"x"], "2019": [1], "2020": [2]}]
    assert build(",a,a\n0,1,2\n").records == [{"column_1": [0], "a": [1], "a_2": [2]}]
    assert build('text\tn\n"Hi" he said\t1\nsay "x\t2\n').column("text") == [[b'"Hi" he said'], [b'say "x']]


def test_images_with_labels_splits_and_further_columns(build, images, tmp_path):
    built = build(
        "File Name,Class,Split,age\nC:\\x\\A.PNG,dog,TRAIN,3\nb.jpg,cat,TRAIN,\nz.jpg,cat,test,1\nc,,test,2\n"
    )
    assert built.column("image/encoded") == [[(tmp_path / f"images/{name}.jpg").read_bytes()] for name in "abc"]
    assert built.column("image/class/label") == [[1], [0], None]
    assert built.column("age") == [[3], None, [2]]
    assert built.result.splits == {"train": 2, "test": 1}
    assert built.rejects == [("line 4", "the image z.jpg was not found")]
    assert recognise(tmp_path) == recognise(tmp_path / "data.csv") == "csv"


@pytest.mark.parametrize(
    "text", ["id,breed\na,4\nb,2\nc,4\n", "a.jpg 4\nb.jpg 2\nc.jpg 4\n", "a.jpg;4\nb.jpg;2\nc.jpg;4.0"]
)
def test_lists_without_extensions_or_headers(build, images, text):
    assert build(text, layout="minimal").column("label") == [[4], [2], [4]]


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("filename,width,height,class,xmin,ymin,xmax,ymax\na.jpg,64,48,cat,16,12,48,24\nb.jpg,64,48,,,,,", {}),
        ("image,label,x,y,width,height\na.jpg,cat,16,12,32,12\nb.jpg,,,,,", {}),
        ("image;label;cx;cy;w;h\na.jpg;cat;0,5;0,375;0,5;0,25\nb.jpg;;;;;", {}),
        ("ImageID,LabelName,XMin,XMax,YMin,YMax\na,cat,.25,.75,.25,.5\nb,,,,,", {}),
        ("a.jpg,16,12,48,24,cat\nb.jpg,,,,,", {}),
        ("p,q,r,s,t,u\na.jpg,12,16,24,48,cat\nb.jpg,,,,,", {"columns": "q=ymin,r=xmin,s=ymax,t=xmax"}),
    ],
)
def test_every_form_of_box_gives_the_same_corners(build, images, text, options):
    built = build(text, **options)
    assert [[record[key] for key in CORNERS] for record in built.records] == [[[0.25], [0.25], [0.75], [0.5]], [[]] * 4]
    assert built.column("image/object/class/text") == [[b"cat"], []] and not built.rejects


def test_row_numbers_are_not_taken_for_pictures_that_happen_to_lie_near(build, tmp_path):
    for number in range(30):
        (tmp_path / f"{number}.jpg").touch()
    assert build("id,x\n" + "".join(f"{number},1\n" for number in range(120))).records[7] == {"id": [7], "x": [1]}


def test_odd_boxes_are_listed_and_their_image_is_kept(build, images):
    built = build("file,class,x1,y1,x2,y2\na.jpg,cat,32,0,70,48\na.jpg,dog,?,1,2,3\na.jpg,Cat,0,0,16,12\n")
    assert built.column(CORNERS[2]) == [[1, 0.25]]
    assert "line 2 (cat)" in built.rejects[0][1] and "not a number" in built.rejects[1][1]
    assert "nearly the same" in built.warnings


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"columns": "nope=label"}, "no column 'nope'"),
        ({"columns": "n=xmin"}, "do not make one box"),
        ({"columns": "n=image,file=image"}, "only one column"),
        ({"layout": "detection"}, "has no boxes"),
    ],
)
def test_choices_that_cannot_work_are_refused(build, images, options, message):
    with pytest.raises(StudioError, match=message):
        build("file,n\na.jpg,1\n", **options)


def test_a_folder_of_tables_gives_the_splits(tf, tmp_path, tmp_path_factory):
    (tmp_path / "train.csv").write_text("x,y\n1,0\n2,1\n")
    (tmp_path / "test.csv").write_text("X\n3.5\n")
    built = Built(tf, recognise(tmp_path), tmp_path, tmp_path_factory.mktemp("out"))
    assert built.result.splits == {"train": 2, "test": 1}
    assert built.records == [{"x": [1], "y": [0]}, {"x": [2], "y": [1]}, {"x": [3.5]}]


def test_the_raccoon_table_gives_the_boxes_of_the_real_records(tf, corpus, tmp_path):
    def boxes(files):
        return sorted(
            (record["image/filename"][0], name, *corners)
            for record in features_in(tf, files)
            for name, *corners in zip(record["image/object/class/text"], *map(record.get, CORNERS), strict=True)
        )

    result = studio_json("build", "csv", corpus / "sources/voc-raccoon/data/test_labels.csv", "-o", tmp_path)
    ours, theirs = boxes(result["files"]), boxes([corpus / "records/od-raccoon/test.record"])
    assert len(ours) == 44 and [each[:2] for each in ours] == [each[:2] for each in theirs]
    np.testing.assert_allclose([each[2:] for each in ours], [each[2:] for each in theirs], atol=1e-6)


def test_a_real_list_whose_paths_start_elsewhere(tf, corpus, tmp_path):
    built = Built(tf, "csv", corpus / "sources/split-class-folders/data.csv", tmp_path)
    assert built.result.splits == {"train": 2, "test": 2, "validation": 2}
    assert built.column("image/class/text") == [[b"cat"], [b"goat"]] * 3


def test_a_table_beside_the_splits_is_passed_over_and_dev_is_a_split(tmp_path):
    for name, text in {"train": "a,b\n1,2\n", "dev": "a\n3\n", "Meta": "x,y,z\n1,2,3\n"}.items():
        put(tmp_path / f"set/{name}.csv", text)
    build = plan_build(make_recipe("csv", tmp_path / "set"), Job())
    assert {shard.split for shard in build.plan.shards} == {"train", "dev"}
    assert build.warnings[0].startswith("Passed over Meta.csv")


def test_a_note_on_other_files_does_not_make_class_folders_a_table(tmp_path):
    put(tmp_path / "cat/a.jpg"), put(tmp_path / "dog/b.jpg")
    put(tmp_path / "notes.csv", "file,why\nold.jpg,removed\n")
    assert recognise(tmp_path) == "images"
    put(tmp_path / "notes.csv", "file,age\nC:\\cat\\A.png,3\n")
    assert recognise(tmp_path) == "csv"


def test_boxes_packed_into_one_cell_are_not_passed_off_as_boxes(tmp_path):
    put(tmp_path / "a.jpg"), put(tmp_path / "a.csv", 'file,bbox\na.jpg,"[1.0, 2.0, 30.0, 40.0]"\n')
    assert "boxes in bbox were written as text" in plan_build(make_recipe("csv", tmp_path), Job()).warnings[0]

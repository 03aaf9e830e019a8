"""The one reader of class-name files."""

import re

import pytest

from tfrecord_studio.core.errors import StudioError
from tfrecord_studio.core.schema.class_names import read_class_file


@pytest.fixture
def notes():
    return []


@pytest.fixture
def read(tmp_path, notes):
    def read(text, name="classes.txt", **how):
        (tmp_path / name).write_text(text, "utf-8")
        return read_class_file(tmp_path / name, notes, **how)

    return read


@pytest.mark.parametrize(
    "text",
    [
        "item { id: 1 name: 'cat' }\nitem { id: 10 name: '狗' }",
        'item {\n name: "/m/1",\n id: 1,\n display_name: "cat"\n},\nitem: < id: 10; name: "\\347\\213\\227" >',
        "# it's {\nitem { id: 1 # id: 3\n name: 'c' \"at\" frequency: RARE, ids: [4, 5] }\nitem{name:'狗' id:10}",
        "item { id: 1 keypoints { id: 7 label: 'id: 3 }' } name: 'cat' }\nversion: 2\nitem { id: 10 name: '狗' }",
        "item { id 1 name 'cat' } // it's tame\nitem { id: 10 // the last\n name: '狗' url: 'a://b' }",
        "My pets\n// saved today\nitem { id: '1' name: cat }\nitem { id: 010 name: 狗 }\n```",
    ],
)
def test_label_maps(read, text):
    assert read(text, "map.pbtxt").names == {1: "cat", 10: "狗"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("# pets\n\nitem {\n id: 1\n name: 'cat\n}", "names: 5:"),
        ("item { id: 1 name: 'cat'", 'Expected "}"'),
        ("item { id: one name: 'cat' }", "'one' and 'cat' are not a number and a name"),
        ("item { id: 1 name: 'cat' }\nitem { id: 1 name: 'dog' }", "class 1 is both 'cat' and 'dog'"),
    ],
)
def test_a_broken_label_map_is_named_with_its_cause(read, text, cause):
    with pytest.raises(StudioError, match=rf"map\.pbtxt.*{cause}"):
        read(text, "map.pbtxt")


@pytest.mark.parametrize("by_line", [False, True])
@pytest.mark.parametrize("numbers", [(0, 1, 2), (2, 0, 1), (1, 2, 3), (3, 1, 2), (0, 7, 255)])
@pytest.mark.parametrize(
    "line",
    [
        *(f"{{0}}{between}{{1}}" for between in (": ", ":", " = ", ". ", ".", ") ", " - ", " – ", " -> ", "|", "：")),
        *(f"{{0}}{between}{{1}}" for between in ("、", ",", ";", "\t", " ", "  ")),
        *(f"{{1}}{between}{{0}}" for between in (": ", "=", " - ", ",", " ")),
        *("[{0}] {1}", "({0}) {1}", "{0:02}: '{1}'"),
    ],
)
def test_numbered_lines(read, line, numbers, by_line):
    names = dict(zip(numbers, ("cat", "teddy bear", "fish 2 go"), strict=True))
    file = read("\n".join(line.format(*pair) for pair in names.items()), by_line=by_line)
    assert file.numbered and file.names == names


@pytest.mark.parametrize("by_line", [False, True])
@pytest.mark.parametrize(
    "names",
    [
        ["3D printer", "7up", "4x4"],
        ["7 up", "cola", "3 musketeers"],
        ["1 euro", "2 euros"],
        ["0 fingers", "1 finger", "2 fingers"],
        ["1 cent", "2 cent", "1 euro"],
        ["20 km/h", "30 mph"],
        ["0.5 l", "1.5 kg"],
        ["1,000 won", "5,000 won"],
        ["Grade - 1", "Grade - 2"],
        ["0-9", "10-19"],
        ["1-propanol", "2-butanol"],
        ["0_normal", "1_tumour"],
        ["#", "# ", '"', ",", "1"],
    ],
)
def test_a_name_that_begins_with_a_digit_stays_whole(read, names, by_line):
    file = read("\n".join(names), by_line=by_line)
    assert not file.numbered and list(file.names.values()) == [name.strip() for name in names]


@pytest.mark.parametrize(
    ("text", "by_line", "names", "note"),
    [
        ("0 cat\n1 dog", False, {0: "cat", 1: "dog"}, ""),
        ("1: 7 up\n2: 3D", False, {1: "7 up", 2: "3D"}, ""),
        ("1 cat\n2 dog", True, {1: "cat", 2: "dog"}, "'1 cat', taken as a number and a name"),
        ("7 up\n3 kings", False, {0: "7 up", 1: "3 kings"}, "'7 up', taken as a whole name"),
        ("3 car\n6 bus\n8 van", False, {3: "car", 6: "bus", 8: "van"}, "taken as a number and a name"),
        ("3 car\n6 bus\n8 van", True, {0: "3 car", 1: "6 bus", 2: "8 van"}, "taken as a whole name"),
        ("0 - 9\n10 - 19", True, {0: "0 - 9", 1: "10 - 19"}, "taken as a whole name"),
        ("Limit: 20\nMinimum: 40", True, {0: "Limit: 20", 1: "Minimum: 40"}, "taken as a whole name"),
        ("101 - stop\n205 - yield", True, {0: "101 - stop", 1: "205 - yield"}, "taken as a whole name"),
        ("1:1\n4:3\n16:9", True, {0: "1:1", 1: "4:3", 2: "16:9"}, "taken as a whole name"),
        ("# of items\ntotal", True, {0: "# of items", 1: "total"}, ""),
        ("type 1", True, {0: "type 1"}, "taken as a whole name"),
        ("1 cat", False, {1: "cat"}, "taken as a number and a name"),
        ('"name"\n"cat, tame"\n"dog"', False, {0: "cat, tame", 1: "dog"}, "taken as a title"),
        ("name\nborn", False, {0: "born"}, "'name', which was taken as a title"),
        ("name\nborn", True, {0: "name", 1: "born"}, ""),
        ("names:\n  0: cat\n  1: dog", True, {0: "cat", 1: "dog"}, "passed over: 1, such as 'names:'"),
        ("id name\n0 cat\n1 dog", True, {0: "cat", 1: "dog"}, "passed over: 1, such as 'id name'"),
        ("# pets\ncat\n\ndog", False, {0: "cat", 1: "dog"}, "empty line before 'dog', which is taken as class 1"),
        ("name,r,g,b\n,(8 bit),,\nsky,0,0,255", False, {0: "sky"}, "without a colour.*8 bit"),
        ("id,name,train,val,test\n1,cat,9,1,1\n2,dog,9000,1,1000", False, {1: "cat", 2: "dog"}, ""),
        ("sky:0,0,255\ncar:red\nsea:0,9,9", False, {0: "sky", 1: "sea"}, "without a colour.*'car:red'"),
    ],
)
def test_what_could_be_read_another_way_is_named(read, notes, text, by_line, names, note):
    assert read(text, by_line=by_line).names == names
    assert [bool(re.match(rf"classes\.txt .*{note}", each)) for each in notes] == ([True] if note else [])


@pytest.mark.parametrize(
    ("text", "sky", "car"),
    [
        ("# label:color_rgb:parts:actions\n#sea:0,9,9::\nsky:0,0,255::\nred car:255,0,0::", 0, 1),
        ("name,r,g,b\nsky, 0, 0, 255\nred car,255,0,0", 0, 1),
        ('object;colour\n"sky";"0,0,255"\n"red car";"255,0,0"', 0, 1),
        ("0 0 255\tsky\n255 0 0\t\tred car", 0, 1),
        ("Blue;Name;Green;Red;Count;\n255.0;sky;0;0;9;\n0;red car;0;255;3;", 0, 1),
        ('name,colour\nsky,"0,0,255"\nred car,"255,0,0"', 0, 1),
        ("sky,0,0,255,\nred car,255,0,0,", 0, 1),
        ("0,0,255,sky\n255,0,0,red car", 0, 1),
        ("id,name,r,g,b\n7,sky,0,0,255\n2,red car,255,0,0", 7, 2),
        ("2,sky,0,0,255\n1,red car,255,0,0", 2, 1),
        ("2: sky: 0 0 255\n1: red car: 255 0 0", 2, 1),
    ],
)
def test_colours(read, text, sky, car):
    file = read(text)
    assert file.names == {sky: "sky", car: "red car"} and file.colours == {0x0000FF: sky, 0xFF0000: car}


@pytest.mark.parametrize(
    ("text", "names", "note"),
    [
        ("name,r,g,b\nsky,0,90,200\nroof,200,0,100\nTotal,200,90,300", {0: "sky", 1: "roof"}, "taken as totals"),
        ("name,r,g,b\nsky,0,90,200\nroof,200,0,100\nTotal,9,9,9", {0: "sky", 1: "roof", 2: "Total"}, ""),
        ("id,name,images\n1,cat,5\n2,dog,7\nTotal,,12", {1: "cat", 2: "dog"}, "taken as totals"),
        ("name,id\nshop,1\ndate,2\ntotal,3", {1: "shop", 2: "date", 3: "total"}, ""),
        ("id,name,images\n-,-,-\n1,cat,5\n2,dog,7", {1: "cat", 2: "dog"}, "row of units"),
    ],
)
def test_units_and_totals_are_no_classes(read, notes, text, names, note):
    assert read(text).names == names
    assert [note in each for each in notes] == ([True] if note else [])

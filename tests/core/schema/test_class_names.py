"""The one reader of class-name files."""

import pytest

from tfrecord_studio.core.errors import StudioError
from tfrecord_studio.core.schema.class_names import read_class_file


@pytest.fixture
def read(tmp_path):
    def read(text, name="classes.txt", **how):
        (tmp_path / name).write_text(text, "utf-8")
        return read_class_file(tmp_path / name, **how)

    return read


@pytest.mark.parametrize(
    "text",
    [
        "item { id: 1 name: 'cat' }\nitem { id: 10 name: '狗' }",
        'item {\n name: "/m/1",\n id: 1,\n display_name: "cat"\n},\nitem: < id: 10; name: "\\347\\213\\227" >',
        "# it's {\nitem { id: 1 # id: 3\n name: 'c' \"at\" frequency: RARE, ids: [4, 5] }\nitem{name:'狗' id:10}",
        "item { id: 1 keypoints { id: 7 label: 'id: 3 }' } name: 'cat' }\nversion: 2\nitem { id: 10 name: '狗' }",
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

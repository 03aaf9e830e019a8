"""Every source that takes a file of class names reads it alike."""

import numpy as np
import pytest

from support.annotations import Built, put, voc_xml

pytestmark = pytest.mark.usefixtures("no_worker_processes")


@pytest.fixture
def build(tmp_path):
    """Gives the classes that were written, and the warnings."""
    root = tmp_path / "source"

    def build(kind, data, chosen=False, rows=(0,)):
        put(root / "images/a.jpg")
        if kind == "yolo":
            put(root / "labels/a.txt", "".join(f"{number} .5 .5 .2 .2\n" for number in rows))
        elif kind == "voc":
            put(root / "images/a.xml", voc_xml("a.jpg", []))
        elif kind == "masks":
            put(root / "masks/a.png", np.eye(50, 100, dtype=np.uint8))
        else:
            (root / "data_batch_1.bin").write_bytes(bytes(2 * 3073))
        path = tmp_path / "mine" if chosen else root / ("batches.meta.txt" if kind == "arrays" else "classes.txt")
        path.write_bytes(data if isinstance(data, bytes) else data.encode())
        built = Built(kind, root, tmp_path / "out", *(["--classes", path] if chosen else []))
        labels = built.folder / "labels.txt"
        return labels.read_text("utf-8").splitlines() if labels.exists() else [], " ".join(built.warnings.split())

    return build


SOURCES = [("yolo", False, 1), ("yolo", True, 1), ("voc", True, 1), ("masks", False, 0), ("masks", True, 0)]
every_source = pytest.mark.parametrize(("kind", "chosen", "first"), [*SOURCES, ("arrays", False, 0)])


@every_source
@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("0: cat\n1: dog\n", ["cat", "dog"]),
        ("1\tteddy bear\r\n0\tcat\r\n", ["cat", "teddy bear"]),
        ("3D printer\n7 up\n", ["3D printer", "7 up"]),
        ("ɪ\nʤ\n", ["ɪ", "ʤ"]),
    ],
)
def test_names(build, kind, chosen, first, text, names):
    classes, warnings = build(kind, text, chosen)
    assert sorted(classes) == [f"{number}:{name}" for number, name in enumerate(names, first)]
    assert "classes.txt" not in warnings and "was read as" not in warnings


@every_source
def test_a_guessed_encoding_is_named(build, kind, chosen, first):
    classes, warnings = build(kind, "고양이\n강아지\n".encode("cp949"), chosen)
    assert classes[0] == f"{first}:고양이" and "read as cp949 (Korean), which gives '고양이'" in warnings


@every_source
def test_names_numbered_from_one_and_their_doubt(build, kind, chosen, first):
    classes, warnings = build(kind, "2 dog\n1 cat\n", chosen)
    assert sorted(classes) == ["1:cat", "2:dog"] and "'2 dog', taken as a number and a name" in warnings


@pytest.mark.parametrize(
    ("text", "rows", "chosen", "expected", "shifted"),
    [
        ("1: cat\n2: dog", [0, 1], False, ["1:cat", "2:dog"], True),
        ("1: cat\n2: dog", [1, 2], False, ["2:cat", "3:dog"], False),
        ("1: cat\n2: dog", [1, 2], True, ["2:cat", "3:dog"], False),
        ("1: cat\n2: dog", [1], False, ["2:cat", "3:dog"], False),
        ("1: cat\n2: dog", [1], True, ["1:cat", "2:dog"], True),
        ("5: cat\n7: dog", [7], True, ["6:cat", "8:dog"], False),
        ("-1: void\n0: cat", [0], True, ["1:cat"], False),
    ],
)
def test_yolo_rows_settle_where_the_names_start(build, text, rows, chosen, expected, shifted):
    classes, warnings = build("yolo", text, chosen, rows)
    assert classes == expected and ("so 0 is 'cat'" in warnings) == shifted


@pytest.mark.parametrize("kind", ["yolo", "masks", "arrays"])
@pytest.mark.parametrize(("text", "cause"), [("", "holds no class names"), ("0: a\n0: b", "class 0 is both")])
def test_a_found_file_that_cannot_be_read_is_passed_over_aloud(build, kind, text, cause):
    _, warnings = build(kind, text)
    assert "Passed over" in warnings and cause in warnings


def test_cifar_names_on_one_line(build):
    assert build("arrays", "cat dog")[0] == ["0:cat", "1:dog"]

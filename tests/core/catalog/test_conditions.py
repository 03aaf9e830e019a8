import pytest

from support.cli import studio, studio_json
from support.data import write_records


@pytest.fixture
def path(tmp_path):
    return write_records(tmp_path / "a.tfrecord", [{"name": name, "group": 1} for name in ("cat", "dog", "it’s")])


@pytest.mark.parametrize("condition", ["WHERE name = 'cat';", "“name” = ‘cat’", "name = 'it’s'"])
def test_conditions_as_they_are_pasted(path, condition):
    assert studio_json("stats", path, "--where", condition)["records"] == 1


@pytest.mark.parametrize(
    ("condition", "advice"),
    [
        ("group = 1", 'double quotes: "group"'),
        ("record > 0 && record < 2", "AND and OR"),
        ("record > 0 LIMIT 1", "Leave out ORDER BY and LIMIT"),
        ("finding = 'bad-boxes'", "no finding called 'bad-boxes'"),
        ("record = nan", "isnan"),
    ],
)
def test_mistakes_get_advice(path, condition, advice):
    outcome = studio("stats", path, "--where", condition)
    assert outcome.status == 2 and advice in outcome.err

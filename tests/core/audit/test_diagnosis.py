import pytest

from support.catalog import catalog_of
from support.data import example, int_feature, write_records
from tfrecord_studio.core.audit.diagnosis import diagnose
from tfrecord_studio.core.audit.parser_spec import parse_spec
from tfrecord_studio.core.errors import StudioError
from tfrecord_studio.core.records.example import MISSING
from tfrecord_studio.core.run.jobs import Job

VALUES = [[1], [1, 2], [1, 2, 3, 4], int_feature([]), MISSING, [0.5], b"x"]
RECORDS = [example({"a": value, "b": 1}) for value in VALUES] + [example({"b": 1})]


def refused_by(tf, parse, records):
    refused = []
    for number, record in enumerate(records):
        try:
            parse(record)
        except (tf.errors.InvalidArgumentError, ValueError, TypeError):
            refused.append(number)
    return refused


def test_the_failing_records_are_those_that_tensorflow_refuses(tmp_path, tf):
    catalog = catalog_of(write_records(tmp_path / "a.tfrecord", RECORDS))
    for entry in (
        "FixedLenFeature([], tf.int64)",
        "FixedLenFeature((), tf.int64, default_value=0)",
        "FixedLenFeature(shape=[2, 1 + 1], dtype=tf.int64)",
        "FixedLenFeature([], tf.string, '')",
        "FixedLenFeature([], tf.int32)",
        "FixedLenFeature([None], tf.int64)",
        "VarLenFeature(tf.int64)",
        "RaggedFeature(tf.float32)",
        "FixedLenSequenceFeature([2], tf.int64, allow_missing=True)",
        "FixedLenSequenceFeature([], tf.int64)",
    ):
        text = f"{{'a': tf.io.{entry}}}"
        spec = eval(text)
        expected = refused_by(tf, lambda record, spec=spec: tf.io.parse_single_example(record, spec), RECORDS)
        assert diagnose(catalog, parse_spec(text), Job()).failing.tolist() == expected, entry


def test_the_corrected_spec_parses_every_record(tmp_path, tf):
    records = [
        example({"image/label": n, "v": [0.5] * (n + 1), **({"name": ["a", "b"]} if n else {})}, {"s": [[1, n]] * n})
        for n in range(3)
    ]
    text = "\n".join(f"'{key}': tf.FixedLenFeature([], tf.string)," for key in ("label", "v", "name", "s"))
    diagnosis = diagnose(catalog_of(write_records(tmp_path / "a.tfrecord", records)), parse_spec(text), Job())
    (_, first), *_, (_, last) = diagnosis.causes
    assert "did you mean 'image/label'" in first
    assert "feature list" in last
    made = {"tf": tf}
    exec(diagnosis.corrected, made)
    for record in records:
        context, lists = tf.io.parse_single_sequence_example(record, made["features"], made["sequence_features"])
        assert (set(context), set(lists)) == ({"image/label", "v", "name"}, {"s"})


def test_a_description_of_the_tfrecord_package(tmp_path):
    catalog = catalog_of(write_records(tmp_path / "a.tfrecord", RECORDS))
    diagnosis = diagnose(catalog, parse_spec('description = {"a": "int", "b": "int"}'), Job())
    assert diagnosis.failing.tolist() == [4, 5, 6, 7]
    assert "'b': 'int'," in diagnosis.corrected


def test_pasted_code_is_read_and_never_run(tmp_path):
    text = f"""
        open({str(tmp_path / "ran")!r}, "w")
        SIDE = 28
        def parse(record):
            spec = dict(a=FixedLenFeature([SIDE * SIDE], tf.float32))
            spec[“b”] = tf.io.FixedLenFeature([config.size], tf.int64)
    """
    assert {(each.key, each.count) for each in parse_spec(text.replace("\n", "\r\n"))} == {("a", 784), ("b", None)}
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("text", ["", "{'a': 1}", "{'a': ", "(" * 5000, "\0"])
def test_text_that_is_no_spec(text):
    with pytest.raises(StudioError):
        parse_spec(text)


@pytest.mark.parametrize(
    "text",
    [
        "```python\n{'a': VarLenFeature(tf.int64), 'b': VarLenFeature(tf.int64)}\n```",
        ">>> spec = {'a': VarLenFeature(tf.int64),\n...     'b': VarLenFeature(tf.int64)}",
        "!pip install tensorflow\nKEYS = ['a', 'b']\nspec = {key: VarLenFeature(tf.int64) for key in KEYS}",
        "for key in ('a', 'b'):\n    spec[key] = VarLenFeature(tf.int64)",
    ],
)
def test_specs_as_they_are_pasted(text):
    assert [each.key for each in parse_spec(text)] == ["a", "b"]


def test_a_computed_key_is_not_passed_over_in_silence(tmp_path):
    spec = parse_spec("{'b': FixedLenFeature([], tf.int64),\n fields.image: FixedLenFeature([], tf.string)}")
    diagnosis = diagnose(catalog_of(write_records(tmp_path / "a.tfrecord", RECORDS)), spec, Job())
    [((key, cause), records)] = diagnosis.causes.items()
    assert key == "line 2" and "not checked" in cause and not len(records)

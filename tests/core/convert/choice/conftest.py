import pytest

from support.annotations import Built, put
from support.cli import studio


@pytest.fixture
def root(tmp_path):
    return tmp_path / "source"


@pytest.fixture
def build(root, tmp_path, no_worker_processes):
    return lambda kind, *options, source=root: Built(kind, source, tmp_path / "out", *options)


@pytest.fixture
def refusal(root, tmp_path, no_worker_processes):
    def refuse(kind, *options):
        outcome = studio("build", kind, root, "-o", tmp_path / "refused", *options)
        assert outcome.status and not (tmp_path / "refused").exists()
        return outcome.err

    return refuse


@pytest.fixture
def folders(root):
    def write(counts):
        for folder, count in counts.items():
            for number in range(count):
                put(root / folder / f"{number}.jpg", size=(16, 16))

    return write


@pytest.fixture
def written(tf):
    """Each record's features as lists, by TensorFlow's own parser."""

    def values(feature):
        return list(getattr(feature, feature.WhichOneof("kind") or "int64_list").value)

    def read(built):
        payloads = (each for file in built.result["files"] for each in tf.compat.v1.io.tf_record_iterator(file))
        return [{k: values(f) for k, f in tf.train.Example.FromString(p).features.feature.items()} for p in payloads]

    return read

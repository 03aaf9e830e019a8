import io
import pickle

import pytest

from tfrecord_studio.core.errors import FileChangedError
from tfrecord_studio.core.storage.source import LocalFile, SourceStream

DATA = bytes(range(200))


@pytest.fixture
def source(tmp_path):
    (tmp_path / "a").write_bytes(DATA)
    return LocalFile.at(tmp_path / "a")


def test_ranges_also_after_a_trip_to_a_worker(source):
    copy, target = pickle.loads(pickle.dumps(source)), bytearray(5)
    assert (copy.size, copy.version, copy.read(190, 50)) == (200, source.version, DATA[190:])
    with copy.reading() as read_into:
        assert read_into(memoryview(target), 7) == 5 and target == DATA[7:12]
    stream = SourceStream(copy)
    assert (stream.seek(-3, io.SEEK_END), stream.read(9)) == (197, DATA[-3:])


@pytest.mark.parametrize("change", [lambda path: path.write_bytes(bytes(300)), lambda path: path.unlink()])
def test_the_bytes_of_another_version_are_never_given(source, change):
    change(source.path)
    for attempt in (source.check_unchanged, lambda: source.read(0, 4)):
        with pytest.raises(FileChangedError):
            attempt()


def test_a_file_that_has_grown_still_gives_what_it_held(source):
    with source.path.open("ab") as file:
        file.write(b"more")
    assert source.read(198, 10) == DATA[198:] and LocalFile.at(source.path).version != source.version

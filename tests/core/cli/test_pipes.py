import os
import subprocess
import sys

import pytest

from support.cli import studio_json
from support.data import write_records


def status_with_no_reader(*arguments, errors_too=False):
    """As in `COMMAND | true`, with the reader gone before the command starts."""
    reading, writing = os.pipe()
    os.close(reading)
    command = [sys.executable, "-m", "tfrecord_studio.main", *map(str, arguments)]
    ended = subprocess.run(command, stdout=writing, stderr=writing if errors_too else subprocess.PIPE, text=True)
    os.close(writing)
    assert "pipe" not in (ended.stderr or "").lower().replace(str(arguments[1]).lower(), "")
    return ended.returncode


@pytest.fixture
def cut(tmp_path):
    path = write_records(tmp_path / "cut.tfrecord", [{"x": float("inf")}] * 200)
    path.write_bytes(path.read_bytes()[:-3])
    return path


@pytest.mark.parametrize("options", [["--quick"], ["--json"]], ids=["little output", "more than a buffer"])
def test_check_tells_of_errors_when_nobody_reads_them(cut, options):
    assert status_with_no_reader("check", cut, *options) == 1


def test_a_sound_file_gives_0_and_a_missing_one_2(tmp_path):
    assert status_with_no_reader("check", write_records(tmp_path / "a.tfrecord", [{"x": 1}]), "--quick") == 0
    assert status_with_no_reader("info", tmp_path / "absent", errors_too=True) == 2


def test_a_warning_that_nobody_reads_does_not_stop_the_work(tmp_path):
    (tmp_path / "table.csv").write_text("a,b\n1,2\n3,4,5\n6,7\n")
    assert status_with_no_reader("build", "csv", tmp_path / "table.csv", "-o", tmp_path / "out", errors_too=True) == 0
    assert studio_json("check", tmp_path / "out")["records"] == 2

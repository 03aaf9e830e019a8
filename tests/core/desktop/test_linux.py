import os
import signal
import subprocess
import sys

import pytest

from support.cli import studio
from support.data import write_records
from support.screen import needs, window_process, x_server
from support.waiting import PATIENCE_SECONDS
from tfrecord_studio.core.desktop import linux

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the launcher of Linux")
ENTRY = "applications/tfrecord-studio.desktop"


@pytest.fixture
def data(tmp_path, monkeypatch):
    folder = tmp_path / '用户 "a" 100% $HOME \\ it\'s' / "share"
    monkeypatch.setenv("XDG_DATA_HOME", str(folder))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    return folder


@pytest.fixture
def desktop_tools():
    needs("desktop-file-validate", "update-desktop-database", "update-mime-database", "gio")


def test_the_entry_is_valid_and_passes_awkward_paths_on(data, desktop_tools, tmp_path):
    linux.install(["printf", "%s\n", "程序 'one'"])
    checked = subprocess.run(["desktop-file-validate", data / ENTRY], capture_output=True, text=True)
    assert (checked.returncode, checked.stdout) == (0, "")
    record = write_records(tmp_path / "训练 50% `a`.tfrecord", [b"x"])
    printed = subprocess.check_output(["gio", "launch", data / ENTRY, record], text=True, timeout=PATIENCE_SECONDS)
    assert printed.splitlines() == ["程序 'one'", str(record)]


def test_record_files_get_our_type_whatever_they_hold(data, desktop_tools, tmp_path):
    assert studio("install-launcher").err == ""
    ours = ["a.tfrecord", "a.tfrecords", "a.tfrec", "a.record", "A.TFRECORD", "a.record-00000-of-00010"]
    for name in [*ours, "a.txt"]:
        (tmp_path / name).write_bytes(b"\x1f\x8b\x08\0\0\0")
        found = subprocess.check_output(["gio", "info", "-a", "standard::content-type", tmp_path / name], text=True)
        assert ("application/x-tfrecord" in found) == (name in ours), name


def test_opening_a_file_shows_it_in_the_window(data, desktop_tools, tmp_path):
    assert studio("install-launcher").status == 0
    record = write_records(tmp_path / "数据 集" / "my birds.tfrecord", [{"label": 1}])
    with x_server() as variables:
        subprocess.run(["gio", "open", record], env=variables, check=True, timeout=PATIENCE_SECONDS)
        os.kill(window_process(variables, "my birds.*TFRecord Studio"), signal.SIGKILL)


def test_uninstalling_leaves_no_trace_and_spares_other_apps(data):
    other = data / "applications" / "other.desktop"
    other.parent.mkdir(parents=True)
    other.write_text("[Desktop Entry]\nType=Application\nName=Other\nExec=true\n")
    for _ in range(2):
        assert str(data / ENTRY) in studio("install-launcher").out
    assert str(data / ENTRY) in studio("uninstall-launcher").out
    for path in data.rglob("*"):
        assert "tfrec" not in path.name
        assert path.is_dir() or b"tfrec" not in path.read_bytes(), path
    assert other.exists()
    assert "not installed" in studio("uninstall-launcher").out


def test_a_missing_desktop_tool_is_a_warning(data, monkeypatch):
    monkeypatch.setenv("PATH", "")
    outcome = studio("install-launcher")
    assert outcome.status == 0
    assert "update-mime-database failed (it is not installed)" in outcome.err


def test_a_folder_that_cannot_be_written_is_named(data):
    data.parent.mkdir()
    data.touch()
    outcome = studio("install-launcher")
    assert outcome.status == 2
    assert str(data) in outcome.err

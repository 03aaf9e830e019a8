import uuid

import pytest

winreg = pytest.importorskip("winreg", reason="the launcher of Windows")


@pytest.fixture
def windows(tmp_path, monkeypatch):
    """The launcher, writing under a registry key and into folders of the test's own."""
    from tfrecord_studio.core.desktop import windows

    monkeypatch.setattr(windows, "CLASSES", rf"Software\TFRecordStudioTest-{uuid.uuid4().hex}")
    for name in ("APPDATA", "LOCALAPPDATA"):
        monkeypatch.setenv(name, str(tmp_path / "用户 one" / name))
    yield windows
    # Refused while any key is left below it.
    winreg.DeleteKey(winreg.HKEY_CURRENT_USER, windows.CLASSES)


def test_the_shortcut_and_the_associations_come_and_go(windows, tmp_path):
    def default(key):
        return winreg.QueryValue(winreg.HKEY_CURRENT_USER, rf"{windows.CLASSES}\{key}")

    winreg.SetValue(winreg.HKEY_CURRENT_USER, rf"{windows.CLASSES}\.record", winreg.REG_SZ, "Other.App")
    program = tmp_path / "程序 one" / "pythonw.exe"
    program.parent.mkdir()
    program.touch()
    change = windows.install([str(program), "-m", "app"])

    (shortcut,) = tmp_path.rglob("TFRecord Studio.lnk")
    for text in ("程序 one", "-m app"):
        assert text.encode("utf-16-le") in shortcut.read_bytes()
    assert default(default(".tfrecord") + r"\shell\open\command") == f'"{program}" -m app "%1"'
    assert [warning.split()[0] for warning in change.warnings] == [".record"]

    windows.uninstall()
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == [program]
    assert default(".record") == "Other.App"
    winreg.DeleteKey(winreg.HKEY_CURRENT_USER, rf"{windows.CLASSES}\.record")

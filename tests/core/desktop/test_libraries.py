import sys

import pytest

from tfrecord_studio import main
from tfrecord_studio.core.desktop import libraries
from tfrecord_studio.core.errors import StudioError

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux needs system libraries")


@pytest.fixture
def calls(tmp_path, monkeypatch):
    """A system that lacks one library, with an apt-get that only writes down how it was called."""
    monkeypatch.setitem(libraries.X11, "libabsent.so.1", libraries.Package("libabsent1", "", "", ""))
    monkeypatch.setattr(libraries, "_has_font", lambda: True)
    monkeypatch.setenv("PATH", f"{tmp_path}:/usr/bin:/bin")
    (tmp_path / "apt-get").write_text(f'#!/bin/sh\necho "$@" >> "{tmp_path}/calls"\n')
    (tmp_path / "apt-get").chmod(0o755)
    return tmp_path / "calls"


def test_without_the_right_to_install_the_command_is_printed(calls, monkeypatch):
    monkeypatch.setattr(libraries, "_as_administrator", lambda: None)
    with pytest.raises(StudioError, match=r"sudo apt-get update && sudo apt-get install -y .*libabsent1"):
        libraries.require_qt_libraries(x11=True, install=True)
    assert not calls.exists()


def test_with_the_right_it_installs_says_so_and_looks_again(calls, monkeypatch, capsys):
    monkeypatch.setattr(libraries, "_as_administrator", list)
    with pytest.raises(StudioError, match=r"libabsent\.so\.1"):
        libraries.require_qt_libraries(x11=True, install=True)
    assert calls.read_text().startswith("update\ninstall -y")
    assert "libabsent1" in capsys.readouterr().err


def test_x11_libraries_are_not_asked_for_under_wayland(calls, monkeypatch):
    monkeypatch.delenv("QT_QPA_PLATFORM")
    monkeypatch.setenv("WAYLAND_DISPLAY", "wayland-0")
    libraries.require_qt_libraries(libraries.uses_x11(), install=True)
    assert not calls.exists()


def test_no_display_is_a_message_and_not_an_abort(monkeypatch, capsys):
    for name in libraries.DISPLAY_VARIABLES:
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(sys, "argv", ["tfrecord-studio"])
    # Later tests need the pandas that `main` hides.
    monkeypatch.setattr(sys, "meta_path", sys.meta_path.copy())
    assert main.main() == 2
    assert "no display" in capsys.readouterr().err

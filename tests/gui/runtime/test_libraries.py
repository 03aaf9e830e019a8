import sys
import threading

from support.window import PATIENCE
from tfrecord_studio.gui.runtime.libraries import Libraries


def test_a_library_is_imported_off_the_windows_thread(window, qtbot, tmp_path, monkeypatch):
    (tmp_path / "slow_library.py").write_text("import threading\nTHREAD = threading.get_ident()")
    monkeypatch.syspath_prepend(tmp_path)
    libraries = Libraries(window)
    with qtbot.waitSignal(libraries.succeeded, timeout=PATIENCE):
        assert not libraries.have(["slow_library"])
    assert libraries.have(["slow_library"])
    assert threading.get_ident() != sys.modules.pop("slow_library").THREAD

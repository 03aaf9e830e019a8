"""`python main.py` in a bare checkout, with tiny local wheels in place of the real packages and the real app."""

import json
import os
import subprocess
import sys
import tarfile
import zipfile

import pytest

from support.screen import needs

APP = """
import json, sys, pinned
print(json.dumps([pinned.VERSION, *sys.argv[1:]]))
sys.exit(7)
"""
BACKEND = """
import os, shutil
def build_editable(folder, *_, **__):
    return os.path.basename(shutil.copy("tfrecord_studio-1-py3-none-any.whl", folder))
build_wheel = build_editable
"""


def wheel(folder, name, version, files):
    about = f"{name}-{version}.dist-info"
    files = {
        **files,
        f"{about}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n",
        f"{about}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    }
    with zipfile.ZipFile(folder / f"{name}-{version}-py3-none-any.whl", "w") as archive:
        for path, text in files.items():
            archive.writestr(path, text)
        archive.writestr(f"{about}/RECORD", "".join(f"{path},,\n" for path in [*files, f"{about}/RECORD"]))


@pytest.fixture
def checkout(tmp_path, copy_checkout, monkeypatch):
    folder = copy_checkout(tmp_path / "新 下载")
    (folder / "pyproject.toml").write_text('[build-system]\nrequires=[]\nbuild-backend="backend"\nbackend-path=["."]')
    (folder / "backend.py").write_text(BACKEND)
    wheel(folder, "tfrecord_studio", 1, {"tfrecord_studio/main.py": APP})
    (folder / "scripts/pins/app.txt").write_text("pinned==1\n")
    monkeypatch.delenv("PYTHONPATH", raising=False)
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", tmp_path.as_uri())
    return folder


def start(checkout):
    # -S: a Python with nothing but its standard library.
    command = [sys.executable, "-S", checkout / "main.py", "info", "数据 one"]
    return subprocess.run(command, capture_output=True, errors="replace", timeout=300)


def test_a_package_without_a_wheel_is_not_compiled(checkout, tmp_path):
    (source := tmp_path / "source").mkdir()
    (source / "pyproject.toml").write_bytes((checkout / "pyproject.toml").read_bytes())
    (source / "backend.py").write_text(f"open({str(tmp_path / 'compiled')!r}, 'w').close()")
    with tarfile.open(tmp_path / "pinned-1.tar.gz", "w:gz") as archive:
        archive.add(source, "pinned-1")
    assert start(checkout).returncode == 2
    assert not (tmp_path / "compiled").exists()


def test_a_failed_set_up_resumes_then_starts_at_once_until_the_pins_change(checkout, tmp_path):
    failed = start(checkout)
    assert failed.returncode == 2
    assert 'could not install the "app" packages' in failed.stderr

    # What a killed pip leaves behind: half a package, which claims to be installed.
    (packages,) = checkout.glob(".environment/**/site-packages")
    (packages / "pinned.py").write_text("VERS")
    (packages / "pinned-1.dist-info").mkdir()
    (packages / "pinned-1.dist-info/METADATA").write_text("Metadata-Version: 2.1\nName: pinned\nVersion: 1\n")
    wheel(tmp_path, "pinned", 1, {"pinned.py": "VERSION = 1"})
    resumed = start(checkout)
    assert (resumed.returncode, json.loads(resumed.stdout)) == (7, [1, "info", "数据 one"])
    assert "TensorFlow could not be installed" in resumed.stderr
    assert "Setting up" not in resumed.stderr

    again = start(checkout)
    assert (again.stdout, again.stderr) == (resumed.stdout, "")

    wheel(tmp_path, "pinned", 2, {"pinned/__init__.py": "VERSION = 2"})
    (checkout / "scripts/pins/app.txt").write_text("pinned==2\n")
    assert json.loads(start(checkout).stdout)[0] == 2
    assert not (packages / "pinned.py").exists()


@pytest.mark.skipif(os.name == "nt", reason="needs a shell")
@pytest.mark.parametrize("launcher", ["start-linux.sh", "start-macos.command"])
def test_a_launcher_keeps_a_failure_on_the_screen(checkout, launcher):
    import pty

    needs("python3")
    (checkout / "main.py").write_text("import sys; sys.exit('broken: ' + sys.argv[1])")
    ours, theirs = pty.openpty()
    with subprocess.Popen([checkout / launcher, "a b"], stdin=theirs, stdout=theirs, stderr=theirs) as process:
        os.close(theirs)
        shown = b""
        while b"Press Enter" not in shown:
            shown += os.read(ours, 1000)
        assert process.poll() is None
        os.write(ours, b"\n")
    os.close(ours)
    assert b"broken: a b" in shown
    assert process.returncode == 1

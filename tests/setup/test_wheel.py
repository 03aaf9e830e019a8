"""The built wheel, installed away from the checkout."""

import json
import os
import subprocess
import sys
import sysconfig
import venv
import zipfile

import pytest

from support.data import image_file, photo, write_records
from support.screen import window_process, x_server


def pip(*arguments):
    offline = ["--quiet", "--no-deps", "--no-index"]
    subprocess.run([sys.executable, "-m", "pip", *arguments, *offline], check=True, timeout=300)


@pytest.fixture(scope="module")
def source(tmp_path_factory, copy_checkout):
    return copy_checkout(tmp_path_factory.mktemp("source"))


@pytest.fixture(scope="module")
def wheel(source):
    pip("wheel", "--no-build-isolation", "--wheel-dir", source / "dist", source)
    return next(source.glob("dist/*.whl"))


@pytest.fixture(scope="module")
def command(wheel, tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed") / "环境 one"
    venv.create(folder, symlinks=os.name != "nt")
    programs = folder / ("Scripts" if os.name == "nt" else "bin")
    pip("--python", folder, "install", "--no-compile", wheel)
    # This borrows the libraries but not the editable install, which needs a .pth file of its own to be read.
    borrow = f"import sys; sys.path.append({sysconfig.get_path('purelib')!a})"
    (next(folder.glob("**/site-packages")) / "libraries.pth").write_text(borrow)
    return programs / "tfrecord-studio"


def test_the_wheel_holds_every_module_and_resource_and_nothing_else(source, wheel):
    files = [path for name in ("core", "gui", "resources") for path in (source / name).rglob("*") if path.is_file()]
    expected = {f"tfrecord_studio/{path.relative_to(source).as_posix()}" for path in [*files, source / "main.py"]}
    with zipfile.ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if ".dist-info/" not in name} == expected


def test_the_installed_command_converts_a_folder_with_two_workers(command, tmp_path, tf):
    for number in range(6):
        path = tmp_path / "照片 one" / "ab"[number % 2] / f"{number}.jpg"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(image_file(photo(seed=number)))
    arguments = ["build", "images", "照片 one", "-o", tmp_path / "out", "--workers", "2", "--shards", "2", "--json"]
    built = json.loads(subprocess.check_output([command, *arguments], cwd=tmp_path, timeout=120))
    assert built["written"] == len(list(tf.data.TFRecordDataset(built["files"]))) == 6


def test_the_installed_command_opens_a_file_in_the_window(command, tmp_path):
    record = write_records(tmp_path / "birds.tfrecord", [{"image/encoded": image_file(photo())}])
    with x_server() as variables, subprocess.Popen([command, record], env=variables, cwd=tmp_path) as process:
        try:
            assert window_process(variables, "birds.*TFRecord Studio") == process.pid
        finally:
            process.kill()

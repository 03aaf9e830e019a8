"""Only main.py and a worker's entry point tune the process."""

import io
import os
import subprocess
import sys

import pytest
from PIL import Image

from support.data import example, image_file, photo, write_records
from tfrecord_studio.core.errors import MediaError
from tfrecord_studio.core.media.images import read_header

IMPORT_ALL = """
import csv, gc, importlib, os, pkgutil, signal, sys
import cv2, numpy, PIL.Image
import tfrecord_studio.core, tfrecord_studio.gui

def settings():
    return (
        dict(os.environ), gc.get_threshold(), gc.isenabled(), sys.getswitchinterval(), sys.getrecursionlimit(),
        signal.getsignal(signal.SIGINT), csv.field_size_limit(), numpy.geterr(), PIL.Image.MAX_IMAGE_PIXELS,
        cv2.getNumThreads(), getattr(cv2.utils, "logging", cv2).getLogLevel(),
    )

before = settings()
for package in (tfrecord_studio.core, tfrecord_studio.gui):
    for module in pkgutil.walk_packages(package.__path__, package.__name__ + "."):
        if not module.name.endswith("desktop.windows"):
            importlib.import_module(module.name)
            assert settings() == before, module.name
assert not {"av", "chardet", "pycocotools"} & set(sys.modules)
"""


def python(*arguments):
    variables = {name: value for name, value in os.environ.items() if name != "OPENCV_LOG_LEVEL"}
    return subprocess.run([sys.executable, *arguments], capture_output=True, text=True, env=variables)


def test_importing_changes_no_setting():
    result = python("-c", IMPORT_ALL)
    assert result.returncode == 0, result.stderr


def test_a_command_keeps_opencv_quiet(tmp_path):
    path = tmp_path / "a.tfrecord"
    write_records(path, [example({"image/encoded": image_file(photo(), "BMP")[:200]})])
    result = python("-c", "from tfrecord_studio.main import main; main()", "check", str(path))
    assert "the BMP data is damaged" in result.stdout and not result.stderr


def test_a_command_does_not_load_the_pandas_that_is_installed(tmp_path):
    path = write_records(tmp_path / "a.tfrecord", [{"label": 1}])
    arrow = "import sys, pyarrow; pyarrow.array([1]); print('pandas' in sys.modules)"
    assert python("-c", arrow).stdout == "True\n"
    result = python("-c", f"from tfrecord_studio.main import main; main(); {arrow}", "stats", str(path))
    assert "label" in result.stdout and result.stdout.endswith("False\n") and not result.stderr


def test_the_limit_on_pixels_is_ours_and_not_pillows(monkeypatch):
    def gif(side):
        stream = io.BytesIO()
        Image.new("P", (1, 1)).save(stream, "GIF")
        return stream.getvalue()[:6] + side.to_bytes(2, "little") * 2 + stream.getvalue()[10:]

    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 1000)
    assert read_header(gif(15_000)).width == 15_000
    with pytest.raises(MediaError, match="256 megapixels"):
        read_header(gif(17_000))

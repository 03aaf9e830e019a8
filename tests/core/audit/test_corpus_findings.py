"""Real poses and photos."""

from pathlib import Path

import cv2
import pytest

from support.catalog import found_in, health_of
from support.cli import studio
from support.data import write_records

CORPUS = Path(__file__).resolve().parents[4] / "shared" / "corpus"
pytestmark = pytest.mark.skipif(not CORPUS.is_dir(), reason="the corpus is absent")
CODES = {"odd-pose", "bad-projection", "near-duplicate", "split-leak"}


def test_mirrored_and_not_renamed():
    found = found_in(CORPUS / "cases/check/mirrored-not-renamed.tfrecord")
    assert found == [("odd-pose", 4), ("odd-pose", 13), ("odd-pose", 27)]


def test_joints_upside_down():
    [finding] = health_of(CORPUS / "cases/check/joints-3d-upside-down.tfrecord").findings
    assert (finding.code, finding.number) == ("bad-projection", None)
    assert finding.message.endswith("they fit when y is negated")


@pytest.mark.parametrize(
    "name",
    ["made/pose-hmr.tfrecord", "made/pose-detection.record", "made/faces-jpeg.tfrecords", "records/mnist-floats"],
)
def test_sound_sets(name):
    assert CODES.isdisjoint(code for code, _ in found_in(CORPUS / name))


@pytest.mark.parametrize("name", ["sources/coco-animalpose", "cases/poses/coco-wholebody", "cases/poses/h36m"])
@pytest.mark.usefixtures("no_worker_processes")
def test_sound_builds(tmp_path, name):
    assert studio("build", "coco", CORPUS / name, "-o", tmp_path / "out").status == 0
    assert CODES.isdisjoint(code for code, _ in found_in(tmp_path / "out"))


def test_photos_at_half_size_and_low_quality(tmp_path):
    files = sorted(CORPUS.glob("cases/poses/mpii/*.jpg"))
    halves = (cv2.resize(cv2.imread(str(file)), None, fx=0.5, fy=0.5) for file in files)
    copies = [cv2.imencode(".jpg", half, [cv2.IMWRITE_JPEG_QUALITY, 30])[1].tobytes() for half in halves]
    path = write_records(tmp_path / "a.tfrecord", [{"image": each} for each in [*map(Path.read_bytes, files), *copies]])
    found = [(each.code, each.number, each.twin) for each in health_of(path).findings]
    assert found == [("near-duplicate", len(files) + n, n) for n in range(len(files))]

import pytest

from support.annotations import put
from tfrecord_studio.core.errors import StudioError
from tfrecord_studio.core.formats.annotation.finder import ImageFinder
from tfrecord_studio.core.run.jobs import Job

FILES = (
    *("img/Cat 1.JPG", "img/b.jpg", "img/b.jpeg", "img/v1.2.png", "img/cafe\u0301.jpg", "SegmentationClass/gone.png"),
    *("train/1.jpg", "val/1.jpg", "val/2.jpg", "cats/9.jpg", "dogs/9.jpg", "dogs/8.jpg"),
)


@pytest.fixture
def finder(root):
    for name in FILES:
        put(root / name, "")
    return ImageFinder(root, Job())


@pytest.mark.parametrize(
    ("stated", "annotation", "file", "slip"),
    [
        ("b.jpg", "a.xml", "img/b.jpg", ""),
        ("v1.2", "a.xml", "img/v1.2.png", ""),
        ("1", "labels/val/1.txt", "val/1.jpg", ""),
        ("Cat 1.png", "a.xml", "img/Cat 1.JPG", "extension"),
        ("cat 1.jpg", "a.xml", "img/Cat 1.JPG", "letter case"),
        ("caf\u00e9.jpg", "a.xml", "img/cafe\u0301.jpg", "letter case"),
        ("dogs\\9.jpg", "a.xml", "dogs/9.jpg", "slashes"),
        ("C:\\Users\\me\\cats\\9.jpg", "a.xml", "cats/9.jpg", "slashes and root"),
        ("/data/upload/Cat%201.JPG", "a.xml", "img/Cat 1.JPG", "root"),
    ],
)
def test_the_image_is_found_and_the_slip_is_told(finder, root, stated, annotation, file, slip):
    found = finder.find(stated, root / annotation)
    assert (root / found.relative).samefile(root / file)
    assert [f"wrong {slip}," in warning for warning in finder.warnings()] == [True] * bool(slip)


@pytest.mark.parametrize(
    ("stated", "annotation", "cause"),
    [
        ("b.png", "a.xml", "could be img/b.jpeg or img/b.jpg"),
        ("1.jpg", "a.xml", "could be train/1.jpg or val/1.jpg"),
        ("2.jpg", "train/2.xml", "val/2.jpg has its name"),
        ("cats/8.jpg", "a.xml", "dogs/8.jpg has its name"),
        ("gone.jpg", "a.xml", "not found"),
    ],
)
def test_it_does_not_guess(finder, root, stated, annotation, cause):
    with pytest.raises(StudioError, match=cause):
        finder.find(stated, root / annotation)

from support.data import image_file, photo
from tfrecord_studio.core.convert.recipe import make_recipe
from tfrecord_studio.core.convert.scan.files_used import FileGroup, files_used
from tfrecord_studio.core.convert.scan.scanning import scan_source
from tfrecord_studio.core.run.jobs import Job


def scanned(kind, source):
    return scan_source(make_recipe(kind, source), Job())


def test_the_files_that_are_read_are_counted_by_what_they_are(tmp_path):
    for name in ("v1.0/a.jpg", "v1.0/b.PNG", "v1.0/c", "dog/d.jpg"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(image_file(photo()))
    (tmp_path / "README.md").write_text("Pets")
    pictures = [FileGroup("images", 3, "dog/d.jpg"), FileGroup("", 1, "v1.0/c")]
    assert files_used(scanned("images", tmp_path), tmp_path) == pictures
    assert files_used(scanned("images", tmp_path)) == pictures

    (table := tmp_path / "pets.CSV").write_text("image,label\ndog/d.jpg,dog\nv1.0/a.jpg,cat\ngone.jpg,cat\n")
    expected = [FileGroup("images", 2, "dog/d.jpg"), FileGroup(".csv", 1, "pets.CSV")]
    assert files_used(scanned("csv", table), table) == expected

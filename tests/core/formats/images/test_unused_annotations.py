import pytest

from support.annotations import put


@pytest.mark.parametrize(
    ("name", "content", "annotates"),
    [
        ("project.json", [{"data": {"image": "/upload/3f-a.jpg"}, "annotations": [{"result": []}]}], True),
        ("cat/a.json", {"tags": ["asleep"]}, True),
        ("cat/a.jpg.txt", "a cat", True),
        ("captions.txt", "image,caption\nphotos/a.jpg,a cat", True),
        ("README.txt", "Pictures such as a.jpg", False),
        ("settings.json", {"logo": "other.png"}, False),
    ],
)
def test_annotations_beside_image_folders_are_named(build, root, name, content, annotates):
    put(root / "cat/a.jpg"), put(root / name, content), put(root / "LICENSE", "free")
    warnings = build("images").warnings
    assert (f"{name} holds annotations and is not used" in warnings) == annotates
    assert ("Passed over LICENSE" if annotates else "Passed over 2") in warnings

import numpy as np
import pytest
from PIL import Image

from support.annotations import contents_of, put
from tfrecord_studio.core.formats.registry import recognise
from tfrecord_studio.core.media.images import mask_values

IDS = np.zeros((50, 100), np.uint8)
IDS[8:24, 16:48], IDS[32:, 64:] = 1, 2


def ids_of(built, name):
    return mask_values(built.samples[name].masks[0].picture)


def test_tensorflow_decodes_palette_indices(build, root, tf):
    ids = np.where(np.arange(100) == 0, 255, IDS).astype(np.uint8)
    mask = Image.fromarray(ids)
    mask.putpalette([value for index in range(256) for value in (255 - index, 90, index)])
    put(root / "masks/a.png", mask)
    put(root / "images/a.jpg")
    put(root / "classes.txt", "ground\ncat\ndog\n")
    built = build("masks")
    (data,) = built.features["a.jpg"]["image/segmentation/class/encoded"].blobs
    assert np.array_equal(tf.io.decode_png(data, channels=1)[:, :, 0], ids)
    assert built.samples["a.jpg"].masks[0].class_names == {0: "ground", 1: "cat", 2: "dog"}
    assert np.array_equal(ids_of(build("masks", "--size", "50x25"), "a.jpg"), ids[1::2, 1::2])


@pytest.mark.parametrize(
    ("image", "masks", "split"),
    [
        ("images/validation/a.jpg", ["annotations/validation/a.png", "annotations/training/a.png"], "validation"),
        ("train/a.png", ["train_labels/a_L.png"], "train"),
        ("test/a.png", ["testannot/A.png"], "test"),
        ("7_sat.jpg", ["7_mask.png"], "train"),
        ("img/img_07.png", ["gt/mask_07.png"], "train"),
        ("images/shirt_m.jpg", ["masks/shirt_m.png", "masks/shirt.png"], "train"),
        (
            "leftImg8bit/val/ulm/ulm_1_leftImg8bit.png",
            [f"gtFine/val/ulm/ulm_1_gtFine_{kind}.png" for kind in ("labelIds", "color", "instanceIds")],
            "val",
        ),
    ],
)
def test_trees_and_suffixes(build, root, image, masks, split):
    name = put(root / image).name
    for number, mask in enumerate(masks):
        put(root / mask, IDS + number)
    assert recognise(root) == "masks"
    built = build("masks")
    assert built.splits == {split: 1} and np.array_equal(ids_of(built, name), IDS)


def test_class_folders_about_masks_are_not_masks(root):
    for folder in ("mask", "no_mask"):
        put(root / folder / "1.png")
    assert recognise(root) == "images"


@pytest.mark.parametrize("suffix", ["png", "jpg"])
def test_black_and_white_becomes_0_and_1(build, root, suffix):
    put(root / "images/a.jpg")
    put(root / f"masks/a.{suffix}", (IDS > 0).astype(np.uint8) * 255)
    built = build("masks")
    assert np.array_equal(ids_of(built, "a.jpg"), IDS > 0) and "black and white" in built.warnings
    if suffix == "png":
        assert ids_of(build("masks", "--mask-values", "ids"), "a.jpg").max() == 255


@pytest.mark.parametrize(
    ("colours", "table", "ids"),
    [
        ([(0, 0, 0), (192, 128, 128), (224, 224, 192)], "", [0, 15, 255]),
        ([(9, 9, 9), (3, 3, 3), (7, 7, 7)], "", [9, 3, 7]),
        ([(0, 0, 0), (255, 0, 0), (0, 0, 255)], "", [0, 2, 1]),
        ([(0, 0, 0), (255, 0, 0), (0, 0, 255)], "# label:rgb\nsky:0,0,255::\nno:0,0,0::\ncar:255,0,0::", [1, 2, 0]),
        ([(0, 0, 0), (255, 0, 0), (0, 0, 255)], "name,r,g,b\nsky, 0, 0, 255\nno,0,0,0\ncar,255,0,0", [1, 2, 0]),
    ],
)
def test_colours_become_ids(build, root, colours, table, ids):
    put(root / "images/a.jpg")
    put(root / "masks/a.png", np.array(colours, np.uint8)[IDS])
    if table:
        put(root / "labelmap.txt", table)
    assert np.array_equal(ids_of(build("masks"), "a.jpg"), np.array(ids)[IDS])


def test_what_does_not_pair_up_is_listed(build, root):
    for name in ("half", "lonely", "square", "twice"):
        put(root / f"photos/{name}.jpg")
    masks = {
        "half.png": IDS[::2, ::2],
        "orphan.png": IDS,
        "square.png": IDS[:, :50],
        "twice.png": IDS,
        "twice.bmp": IDS,
    }
    for name, ids in masks.items():
        put(root / "drawn" / name, ids)
    built = build("masks", "--mask-folder", root / "drawn", "--no-shuffle")
    assert list(built.samples) == ["half.jpg"] and np.array_equal(ids_of(built, "half.jpg"), IDS)
    causes = ("has no mask", "ambiguous", "no image has", "scaled", "its mask is 50 x 50")
    assert all(cause in reason for cause, reason in zip(causes, built.reasons, strict=True))


def test_a_rare_class_reaches_both_splits(build, root):
    for number in range(8):
        put(root / f"images/{'rare' if number < 2 else 'usual'}{number}.jpg")
        put(root / f"masks/{'rare' if number < 2 else 'usual'}{number}.png", np.minimum(IDS, 1 + (number < 2)))
    for seed in range(4):
        built = build("masks", "--split", "a=0.5,b=0.5", "--stratify", "--seed", seed)
        assert next(built.folder.glob("a-*.tfrecord")).read_bytes().count(b"rare") == 1


@pytest.mark.parametrize(
    "files", [("labels/1.png", "bottles/1.png"), ("mask/1.jpg", "face/1.jpg"), ("shirts/a.jpg", "shirts/a_l.jpg")]
)
def test_photos_with_the_names_of_masks_are_photos(root, files):
    for file in files:
        put(root / file)
    assert recognise(root) == "images"


def test_a_photo_is_not_rounded_into_a_binary_mask(build, root):
    put(root / "images/a.jpg"), put(root / "masks/a.png", IDS // 2 * 255)
    put(root / "images/b.jpg"), put(root / "masks/b.jpg", np.tile(np.linspace(0, 255, 100).astype(np.uint8), (50, 1)))
    assert "its mask is a JPEG" in build("masks").reasons[0]


def test_each_case_may_have_a_folder_of_its_own(build, root):
    for case in (1, 2):
        put(root / f"case{case}/image.png"), put(root / f"case{case}/mask.png", IDS * case)
    assert recognise(root) == "masks"
    contents = contents_of(build("masks", "--no-shuffle").folder)
    assert [mask_values(each.sample.masks[0].picture).max() for each in contents] == [2, 4]


@pytest.mark.parametrize(
    ("levels", "channels", "sparse"),
    [([0, 128], 1, True), ([0, 128], 3, True), ([0, 38, 75, 255], 1, True), ([0, 15, 255], 1, False)],
)
def test_grey_levels_that_are_written_as_ids_are_pointed_out(build, root, levels, channels, sparse):
    pixels = np.resize(np.array(levels, np.uint8), 50)[:, None, None].repeat(100, 1).repeat(channels, 2)
    put(root / "images/a.jpg"), put(root / "masks/a.png", pixels.squeeze())
    built = build("masks")
    assert np.unique(mask_values(built.samples["a.jpg"].masks[0].picture)).tolist() == levels
    assert (f"sparse ids {', '.join(map(str, levels[:-1]))} and {levels[-1]}" in built.warnings) == sparse
    assert ("--mask-values dense" in built.warnings) == sparse
    assert not build("masks", "--mask-values", "ids").warnings
    put(root / "classes.txt", "".join(f"{level}: class {chr(97 + n)}\n" for n, level in enumerate(levels)))
    assert not build("masks").warnings

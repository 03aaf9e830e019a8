"""Dense ids, and the choice of classes among a mask's pixels."""

import numpy as np
import pytest

from support.annotations import put
from tfrecord_studio.core.convert.choice import chosen, class_counts
from tfrecord_studio.core.convert.recipe import make_recipe
from tfrecord_studio.core.convert.scan.scanning import scan_source
from tfrecord_studio.core.output.causes import Cause
from tfrecord_studio.core.run.jobs import Job


def paint(root, *masks):
    """Each mask has a column for each of its ids."""
    for number, ids in enumerate(masks):
        put(root / "images" / f"{number:03}.jpg", size=(len(ids), 8))
        put(root / "masks" / f"{number:03}.png", np.tile(np.array(ids, "u2" if max(ids) > 255 else "u1"), (8, 1)))


@pytest.fixture
def ids(written, tf):
    def first_row(record):
        return tf.io.decode_png(record["image/segmentation/class/encoded"][0]).numpy()[0, :, 0].tolist()

    return lambda built: [first_row(each) for each in sorted(written(built), key=lambda each: each["image/filename"])]


def names(built):
    return (built.folder / "labels.txt").read_text().split()


@pytest.mark.parametrize(
    ("levels", "file", "expected", "called"),
    [
        ([0, 128], "", [0, 1], ["0:0", "1:128"]),
        ([1000, 7, 3000], "", [1, 0, 2], ["0:7", "1:1000", "2:3000"]),
        ([0, 128, 255], "", [0, 1, 255], ["0:0", "1:128"]),
        ([0, 255], "0:sky\n255:sea", [0, 1], ["0:sky", "1:sea"]),
        ([0, 200], "0:sky\n100:sun\n200:sea", [0, 2], ["0:sky", "1:sun", "2:sea"]),
        ([0, 128, 255], "0:sky\n128:sea\n255:void", [0, 1, 255], ["0:sky", "1:sea", "255:void"]),
        ([0, 128, 255], "0:sky\n128:sea\n255:sun", [0, 1, 2], ["0:sky", "1:sea", "2:sun"]),
        ([0, 128, 255], "sky\nsea", [0, 1, 255], ["0:sky", "1:sea"]),
        ([0, 128, 255], "sky\nsea\nsun", [0, 1, 2], ["0:sky", "1:sea", "2:sun"]),
    ],
)
def test_dense_ids_and_their_names(root, build, ids, levels, file, expected, called):
    paint(root, levels)
    if file:
        put(root / "classes.txt", file)
    built = build("masks", "--mask-values", "dense")
    assert (ids(built), names(built)) == ([expected], called)


def test_the_offer_settles_the_corpus_case(corpus, build, written, tf):
    source = corpus / "cases" / "build" / "mask-painted-128"
    (offer,) = scan_source(make_recipe("masks", source), Job()).warnings
    assert offer.options == {"mask_values": "dense"}
    built = build("masks", "--mask-values", "dense", "--for", "deeplab", source=source)
    masks = (tf.io.decode_png(each["image/segmentation/class/encoded"][0]) for each in written(built))
    assert {id for mask in masks for id in np.unique(mask).tolist()} == {0, 1}
    assert "num_classes=2" in "".join(built.result["config"])


def test_an_id_in_one_mask_of_many_is_found(root, build, ids, refusal):
    paint(root, [0, 100], [0, 50], *[[0, 100]] * 64)
    assert ids(build("masks", "--mask-values", "dense"))[:2] == [[0, 2], [0, 1]]
    assert ids(build("masks", "--drop-class", "50"))[:2] == [[0, 100], [0, 255]]
    assert "The classes are '0', '50', '100'" in refusal("masks", "--drop-class", "51")


def test_dropped_pixels_are_ignored_and_merged_ones_repainted(root, build, ids):
    paint(root, [0, 1, 2, 3, 255], [3, 3])
    put(root / "classes.txt", "sky\nsea\nlake\nsun")
    inventory = scan_source(make_recipe("masks", root), Job())
    assert class_counts(inventory) == {"sky": 0, "sea": 0, "lake": 0, "sun": 0}
    built = build("masks", "--drop-class", "sun", "--rename-class", "sea=lake", "--for", "deeplab")
    assert (ids(built), names(built)) == ([[0, 2, 2, 255, 255], [255, 255]], ["0:sky", "2:lake"])
    assert "The pixels of sun were given the id 255" in built.warnings
    assert "num_classes=3" in "".join(built.result["config"])


def test_dense_ids_stay_dense_and_keep_those_of_an_earlier_build(root, build, ids):
    paint(root, [0, 64, 128])
    assert ids(build("masks", "--mask-values", "dense", "--drop-class", "64")) == [[0, 255, 1]]
    recipe = make_recipe("masks", root, {"mask_values": "dense"})
    added = chosen(scan_source(recipe, Job()), recipe.options, Job(), {0: "0", 1: "128"})
    assert added.classes == {0: "0", 1: "128", 2: "64"}
    assert added.read.rule.ids_in(added.items[0].data[1]) == {0, 1, 2}


def test_a_trial_has_the_rare_class(root, build, ids):
    paint(root, *[[0, 1]] * 9, [0, 2])
    for limit in (("--limit", 2), ("--limit-per-class", 1)):
        assert ids(build("masks", *limit)) == [[0, 1], [0, 2]]


def test_a_mask_of_another_size_has_a_remedy(root, build):
    paint(root, [0, 1])
    put(root / "images" / "000.jpg", size=(40, 8))
    inventory = scan_source(make_recipe("masks", root), Job())
    (reject,) = inventory.read(inventory.items[0])
    assert (reject.cause, reject.remedy) == (Cause.WRONG_SIZE, {"wrong_size": "scale"})
    assert build("masks", "--wrong-size", "scale").result["written"] == 1

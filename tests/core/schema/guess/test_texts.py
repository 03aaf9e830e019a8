"""Token ids and word pieces as text, and the features beside them that are left alone."""

import json

import numpy as np
import pytest

from support.cli import studio, studio_json
from support.data import example, write_records
from support.unknown_files import samples_of, tensor_bytes
from tfrecord_studio.core.records.example import parse
from tfrecord_studio.core.schema.guess.texts import could_be_tokens
from tfrecord_studio.core.schema.probe import Probe
from tfrecord_studio.core.schema.schema import Schema
from tfrecord_studio.core.schema.summary import briefs

pytestmark = pytest.mark.usefixtures("no_worker_processes")

TOKENS = ["[PAD]", "[CLS]", "[SEP]", *(f"[unused{n}]" for n in range(297)), "the", "cat", "##s", "sat"]
IDS = [1, 300, 301, 302, 303, 2, 0, 0, 0, 0]
WORDS = "[CLS] the cats sat [SEP] [PAD] ×4"
BERT = {
    "input_ids": IDS,
    "input_mask": [1] * 6 + [0] * 4,
    "segment_ids": [0, 0, 0, 1, 1, 2, 0, 0, 0, 0],
    "label_ids": [1, 7, 8, 8, 9, 2, 0, 0, 0, 0],
    "masked_lm_positions": [2, 300, 0],
    "masked_lm_weights": [1.0, 1.0, 0.0],
    "entity_ids": [300, 17, 41],
    "unique_ids": 301,
    "label": 1,
}


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "vocab.txt").write_text("\n".join(TOKENS))
    return tmp_path


def texts(record, folder, **options):
    return samples_of([record], folders=[folder], **options)[0].texts


def reason(record, folder):
    return Schema([parse(example(record))], folders=[folder]).specs[0].reason


def test_only_token_ids_are_looked_up(folder):
    record = BERT | {"masked_lm_ids": [301, 303, 0], "labels": [300, 301, 2, -100]}
    assert texts(record, folder) == {
        "input_ids": (WORDS,),
        "masked_lm_ids": ("cat sat [PAD]",),
        "labels": ("the cat [SEP] <-100>",),
    }


@pytest.mark.parametrize(
    "record",
    [
        {"tokens": tensor_bytes(np.array(IDS, "int32"))},
        {"tokens": np.array(IDS, "int64").tobytes()},
        {"x": IDS},
        example({}, {"tokens": IDS}),
    ],
)
def test_ids_stored_in_other_ways(folder, record):
    assert list(texts(record, folder).values()) == [(WORDS,)]


def test_ids_that_do_not_fit_stay_numbers(folder):
    beyond = {"input_ids": [1, 300, 5000, 2]}
    assert not texts(beyond, folder)
    assert "vocab.txt has no token 5000" in reason(beyond, folder)
    (folder / "vocab.txt").write_text("the\ncat\nsat\ndown\n")
    assert "not counted from 0" in reason({"input_ids": [1, 2, 3, 0, 0]}, folder)


def test_a_vocabulary_must_agree_with_the_stored_pieces(folder):
    record = {"source_id": [300, 301, 302], "source_word": ["the", "cat", "##s"]}
    assert texts(record, folder) == {"source_id": ("the cats",), "source_word": ("the cats",)}
    record["source_word"] = ["a", "dog", "##gy"]
    assert texts(record, folder) == {"source_word": ("a doggy",)}
    assert "vocab.txt gives other words than 'source_word' holds" in reason(record, folder)


def test_each_side_of_a_translation_has_its_own_vocabulary(tmp_path):
    record = {"source_ids": [1, 2], "target_ids": [1, 2]}
    (tmp_path / "vocab.en").write_text("<unk>\nthe\ncat\n")
    (tmp_path / "vocab.de").write_text("<unk>\ndie\nKatze\n")
    assert not texts(record, tmp_path)
    assert "give different words" in reason(record, tmp_path)
    (tmp_path / "vocab.en").rename(tmp_path / "vocab.src")
    (tmp_path / "vocab.de").rename(tmp_path / "vocab.tgt")
    assert texts(record, tmp_path) == {"source_ids": ("the cat",), "target_ids": ("die Katze",)}


def test_the_characters_of_a_word_through_a_charset(tmp_path):
    letters = "abcdefghijklmnopqrstuvwxyz"
    (tmp_path / "charset.txt").write_text("\n".join(letters))
    words = ["letter", "window", "house"]
    samples = samples_of([{"label": list(map(letters.index, word))} for word in words], folders=[tmp_path])
    assert [(each.texts["label"], each.labels) for each in samples] == [((word,), ()) for word in words]


def test_a_vocabulary_names_no_classes(folder):
    (folder / "vocab.txt").rename(folder / "vocabulary.txt")
    for record in (BERT, {"label": 1}):
        assert [str(each) for each in samples_of([record], folders=[folder])[0].labels] == ["1"]


def test_a_picked_vocabulary(folder, tmp_path_factory):
    elsewhere = tmp_path_factory.mktemp("data")
    path, overrides = write_records(elsewhere / "a.tfrecord", [BERT]), elsewhere / "overrides.json"
    picked = {"entity_ids": {"vocabulary_file": str(folder / "vocab.txt")}}
    overrides.write_text(json.dumps({"version": 1, "features": picked}))
    shown = studio_json("show", path, "--overrides", overrides)
    assert shown["texts"] == [{"key": "entity_ids", "text": "the [unused14] [unused38]"}]
    (folder / "vocab.txt").unlink()
    (failure,) = Schema([parse(example(BERT))], overrides=picked).failures
    assert str(failure).startswith(str(folder / "vocab.txt"))
    assert studio("show", path, "--overrides", overrides).status == 2


@pytest.mark.parametrize("fields", [{"vocabulary_file": ""}, {"role": "array"}])
def test_the_guess_can_be_overruled(folder, fields):
    assert not texts(BERT, folder, overrides={"input_ids": fields})


def test_a_vocabulary_is_offered_for_lists_of_whole_numbers():
    probe = Probe([parse(example(BERT))])
    keys = ("input_ids", "entity_ids", "input_mask", "masked_lm_weights", "label")
    assert [could_be_tokens(probe, key) for key in keys] == [True, True, False, False, False]


def test_words_are_shown_and_ids_are_exported(folder, tmp_path_factory):
    path, out = write_records(folder / "a.tfrecord", [BERT]), tmp_path_factory.mktemp("out") / "lines"
    assert f"Text input_ids: {WORDS}" in studio("show", path).out
    content = Schema([parse(example(BERT))], folders=[folder]).content(example(BERT))
    assert briefs(content, 2) == {"entity_ids": "300, 17, 41", "input_ids": WORDS}
    assert studio("export", path, "--to", "jsonl", "--out", out).status == 0
    assert json.loads(next(out.glob("*.jsonl")).read_text())["input_ids"] == IDS


@pytest.mark.parametrize(
    ("key", "pieces", "shown"),
    [
        ("target", ["<s>", "▁Wieder", "wahl", "▁von"], ("<s> Wiederwahl von",)),
        ("a", ["[CLS]", "play", "##ing"], ("[CLS] playing",)),
        ("a", ["Hel", "lo", "Ġworld"], ("Hello world",)),
        ("a", ["un@@", "happy", "cat"], ("unhappy cat",)),
        ("a", ["Hel", "lo_", "world_"], ("Hello world",)),
        ("tokens", ["The", "cat"], ("The cat",)),
        ("label", list("hello you"), ("hello you",)),
        ("answers", ["The", "cat"], ("The", "cat")),
        ("token_tags", ["DT", "NN"], ("DT", "NN")),
    ],
)
def test_pieces_are_one_text(key, pieces, shown):
    (sample,) = samples_of([{key: pieces}])
    assert (sample.texts, sample.labels) == ({key: shown}, ())


def test_strangers_texts(corpus):
    bert, lingvo = corpus / "cases/strangers/nlp-bert-squad", corpus / "cases/strangers/nlp-lingvo"
    (text,) = studio_json("show", bert)["texts"]
    assert text["key"] == "input_ids"
    assert text["text"].startswith("[CLS] ")
    assert text["text"].count("[SEP]") == 2
    shown = {each["key"]: each["text"] for each in studio_json("show", lingvo)["texts"]}
    source = "A Republican strategy to counter the re-election of Obama </s>"
    assert shown["source_word"] == source
    # The .vocab beside it is not the one that made the ids: it has "▁A" at 145, and the record at 93.
    assert shown.keys() == {"source_word", "target_word"}
    assert "label-conflict" not in studio("check", lingvo, "--json").out

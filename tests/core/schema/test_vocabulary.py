"""Each tokenizer's file, with ids and words worked out by hand from its format."""

import json

import pytest

from support.unknown_files import sized_field
from tfrecord_studio.core.errors import StudioError
from tfrecord_studio.core.schema.vocabulary import read_vocabulary

PIECES = ["<unk>", "<s>", "</s>", "▁Hel", "lo", "▁", "<0xE2>", "<0x82>", "<0xAC>"]
BYTE_LEVEL = {"Hel": 3, "lo": 0, "Ġw": 1, "Ã¶": 2, "rld": 4, "Ċ": 5, "Ġa": 6}
BERT = "[PAD]\n[CLS]\n[SEP]\nplay\n##ing\ncafé\n"
MODEL = b"".join(sized_field(1, sized_field(1, each.encode()) + b"\x15\0\0\0\0") for each in PIECES)


def lines(*rows):
    return "\n".join(rows) + "\n"


@pytest.mark.parametrize(
    ("name", "content", "ids", "text"),
    [
        ("vocab.txt", BERT, [1, 3, 4, 5, 2, 0, 0, 0, 0, 0], "[CLS] playing café [SEP] [PAD] ×5"),
        ("vocab.txt", BERT, [3, 77, -100, 0], "play <77> <-100> [PAD]"),
        ("vocab.txt", BERT.replace("\n", "\r\n").encode("utf-8-sig"), [0, 5], "[PAD] café"),
        ("vocab.txt", BERT.encode("utf-16"), [0, 5], "[PAD] café"),
        ("vocab.txt", lines("", "[UNK]", "a\u2028b", "the", "cat"), [3, 4], "the cat"),
        ("m.vocab", lines(*(f"{each}\t-1.5" for each in PIECES)), [1, 3, 4, 5, 6, 7, 8, 2], "<s> Hello € </s>"),
        ("m.vocab", lines("<unk>\t0", "\r\t-1", "▁a\t-2", "▁b\t-3", "c\t-4"), [2, 3, 4], "a bc"),
        ("m.model", MODEL + sized_field(2, b"\x18\x01"), [1, 3, 4, 5, 6, 7, 8, 2], "<s> Hello € </s>"),
        ("vocab.json", json.dumps(BYTE_LEVEL), [3, 0, 1, 2, 4, 5, 6], "Hello wörld\n a"),
        ("vocab.json", '{"1": "one", "2": "two"}', [2, 1], "two one"),
        ("vocab.json", '{"lo": 0, "w</w>": 1, "er</w>": 2}', [0, 1, 0, 2], "low loer"),
        (
            "tokenizer.json",
            json.dumps({"added_tokens": [{"id": 7, "content": "<|end|>"}], "model": {"vocab": BYTE_LEVEL}}),
            [3, 0, 7],
            "Hello <|end|>",
        ),
        ("tokenizer.json", json.dumps({"model": {"vocab": [[each, -1.0] for each in PIECES]}}), [3, 4], "Hello"),
        ("tokenizer.json", json.dumps({"config": {"word_index": '{"the": 1, "cat": 2}'}}), [1, 2, 0], "the cat <pad>"),
        ("vocab.bpe.32000", lines("<unk>", "un@@", "happy", "cat"), [1, 2, 3], "unhappy cat"),
        ("vocab.txt", lines("word count", "the 900", "cat 40", "sat 7"), [0, 2], "the sat"),
        ("vocab.txt", lines("cat\t2", "the\t1", "sat\t3"), [1, 2, 3], "the cat sat"),
        ("charset.txt", lines("0\t ", "1\ta", "2\tb", "3\t<nul>"), [1, 0, 2, 3], "a b <nul>"),
        (
            "vocab.ende.subwords",
            lines("'<pad>_'", "'<EOS>_'", "'Hel'", "'lo_'", "', _'", "'a\\u'", "'\\233;_'"),
            [2, 3, 4, 5, 6, 2, 3, 1],
            "Hello, a_é Hello <EOS>",
        ),
        (
            "text.subwords",
            lines("### SubwordTextEncoder", "### Metadata: {}", "'the_'", "'ca'", "', '"),
            [1, 2, 4 + ord("t"), 3, 4 + 0xC3, 4 + 0xA9, 4 + ord("_"), 0],
            "the cat, é_ <pad>",
        ),
        ("text.tokens", lines("### TokenTextEncoder", "### Metadata: {}", "the", "cat"), [1, 2, 3], "the cat <unk>"),
    ],
)
def test_ids_become_words(tmp_path, name, content, ids, text):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    assert read_vocabulary(tmp_path / name).text(ids) == text


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("vocab.txt", b"", "fewer than two tokens"),
        ("vocab.bpe", b"#version: 0.2\nt h\nth e\n", "several words"),
        ("vocab.json", b'{"a": 0, "b":', "Expecting value"),
        ("vocab.json", b'{"a": {"b": 1}}', "an id for each token"),
        ("m.model", MODEL[:-3], "no SentencePiece model"),
        ("m.vocab", b"a\t0\nb\t0\nc\nd\t0\n", "line 3"),
        ("m.vocab", b"<unk>\t\na\t0\nb\t0\n", "line 1"),
    ],
)
def test_other_files_are_refused(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(StudioError, match=f"{name}: is not a vocabulary: .*{cause}"):
        read_vocabulary(tmp_path / name)


def test_a_changed_file_is_read_again(tmp_path):
    path = tmp_path / "vocab.txt"
    for word in ("cat", "horse"):
        path.write_text(lines("the", word))
        assert read_vocabulary(path).text([0, 1]) == f"the {word}"

import pytest

from tfrecord_studio.core.errors import StudioError
from tfrecord_studio.core.storage.text import decode_text, read_text, reading_text_as

CHINESE = [
    "狗",
    "猫\n狗",
    "汽车\n飞机",
    "T恤",
    "A类",
    "联通",
    "a.jpg,苹果\nb.jpg,香蕉",
    "浣熊",
    "喆的图片,类别,名称",
]
WESTERN = ["Zoë", "Größe", "café,crème", "ação", "AÇÃO", "à", "20 °C", "“quoted” – 5 €", "l’été", "Ñandú", "µm", "m²"]
OTHER = ["да", "кот\nпёс", "γάτα", "猫", "고양이", "żółć", "😀", "ɪ\nʤ"]


@pytest.mark.parametrize(
    ("texts", "encoding"),
    [(CHINESE, "gbk"), (WESTERN, "cp1252"), (["고양이", "사람\n자동차"], "cp949"), (["ねこ\nいぬ"], "cp932")]
    + [(CHINESE + WESTERN + OTHER, each) for each in ("utf-8", "utf-8-sig", "utf-16", "utf-32")],
)
def test_short_text_is_read_in_its_encoding(tmp_path, texts, encoding):
    for text in texts:
        (tmp_path / "a.txt").write_bytes(text.replace("\n", "\r\n").encode(encoding))
        assert read_text(tmp_path / "a.txt") == text


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf16_needs_no_mark(encoding):
    assert decode_text("a,b\n1,猫".encode(encoding)).text == "a,b\n1,猫"


@pytest.mark.parametrize(("name", "encoding"), [("汽车", "gbk"), ("사람", "cp949"), ("Köln", "cp1252")])
@pytest.mark.parametrize("rows_before", [0, 50_000])
def test_one_name_among_many_numbers_settles_the_encoding(name, encoding, rows_before):
    text = "a.jpg,0.5\n" * rows_before + f"b.jpg,{name}\n" * 30_000
    decoded = decode_text(text.encode(encoding))
    assert decoded.text == text and repr(name) in decoded.doubt


def test_a_guess_other_than_unicode_is_noted_once_for_each_encoding(tmp_path):
    files = {"a": "汽车".encode("gbk"), "b": "고양이".encode("cp949"), "c": "飞机".encode("gbk")}
    files |= {"d": "猫".encode(), "e": "猫".encode("utf-16"), "f": b"ID3,a+AGE-b", "g": b""}
    with reading_text_as(None) as notes:
        for name, data in files.items():
            (tmp_path / name).write_bytes(data)
            read_text(tmp_path / name)
    assert notes == [
        "a and 1 more: The text was read as gb18030 (Chinese), which gives '汽车'."
        " If that is wrong, give --text-encoding.",
        "b: The text was read as cp949 (Korean), which gives '고양이'. If that is wrong, give --text-encoding.",
    ]


def test_a_named_encoding_wins():
    data = "猫".encode("gbk")
    assert decode_text(data) == ("è", "")
    assert decode_text(data, "GBK") == ("猫", "")
    with pytest.raises(StudioError, match="line 2 is not utf-8"):
        decode_text("a\n狗".encode("gbk"), "utf-8")
    with pytest.raises(StudioError, match="no text encoding called 'base64'"):
        decode_text(data, "base64")


def test_bytes_that_are_no_text_are_refused_with_the_name_of_the_file(tmp_path):
    (tmp_path / "a.txt").write_bytes(bytes(range(256)))
    with pytest.raises(StudioError, match=r"a\.txt: line 2 is not utf-8"):
        read_text(tmp_path / "a.txt")

import pytest

from tfrecord_studio.core.errors import StudioError
from tfrecord_studio.core.storage.text import decode_text, read_text

CHINESE = [
    "狗",
    "猫\n狗",
    "山",
    "茅山",
    "汽车\n飞机",
    "T恤",
    "A类",
    "联通",
    "a.jpg,苹果\nb.jpg,香蕉",
    "浣熊",
    "喆的图片,类别,名称",
]
WESTERN = ["Zoë", "Größe", "café,crème", "ação", "AÇÃO", "à", "20 °C", "“quoted” – 5 €", "l’été", "Ñandú", "µm", "m²"]
OTHER = ["да", "кот\nпёс", "γάτα", "猫", "고양이", "żółć", "😀"]


@pytest.mark.parametrize(
    ("texts", "encoding"),
    [(CHINESE, "gbk"), (WESTERN, "cp1252")]
    + [(CHINESE + WESTERN + OTHER, each) for each in ("utf-8", "utf-8-sig", "utf-16", "utf-32")],
)
def test_short_text_is_read_in_its_encoding(tmp_path, texts, encoding):
    for text in texts:
        (tmp_path / "a.txt").write_bytes(text.replace("\n", "\r\n").encode(encoding))
        assert read_text(tmp_path / "a.txt") == text


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf16_needs_no_mark(encoding):
    assert decode_text("a,b\n1,猫".encode(encoding)).text == "a,b\n1,猫"


def test_where_bytes_cannot_decide_both_readings_are_named_and_the_choice_wins():
    data = "猫".encode("gbk")
    text, doubt = decode_text(data)
    assert text == "è" and "'è'" in doubt and "'猫'" in doubt
    assert decode_text(data, "GBK") == ("猫", "")
    with pytest.raises(StudioError, match="line 2 is not utf-8"):
        decode_text("a\n狗".encode("gbk"), "utf-8")
    with pytest.raises(StudioError, match="no text encoding called 'base64'"):
        decode_text(data, "base64")

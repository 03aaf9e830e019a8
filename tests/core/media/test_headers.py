"""One rule says what an image file is, for the scan, the viewer and a build."""

import io
import struct
import zlib

import numpy as np
import pytest
from PIL import Image

from support.catalog import catalog_of
from support.data import example, image_file, photo, write_records
from tfrecord_studio.core.errors import MediaError
from tfrecord_studio.core.formats.common.pictures import Target, conform_picture
from tfrecord_studio.core.media import images
from tfrecord_studio.core.media.images import decode_gray, picture_from_bytes, pixels_of, read_header
from tfrecord_studio.core.run.jobs import Job

JPEG, PNG = image_file(photo(31, 17)), image_file(photo(31, 17), "PNG")
FRAME, SCAN = JPEG.index(b"\xff\xc0"), JPEG.index(b"\xff\xda")
COLOUR = 31, 17, 3, "jpeg"


def saved(mode, format, **options):
    stream = io.BytesIO()
    Image.fromarray(photo(31, 17)).convert(mode).save(stream, format, **options)
    return stream.getvalue()


def changed(data, position, new):
    return data[:position] + new + data[position + len(new) :]


def png_of(width, height, depth, colour):
    chunk = b"IHDR" + struct.pack(">IIBB3x", width, height, depth, colour)
    return changed(PNG, 12, chunk + struct.pack(">I", zlib.crc32(chunk)))


def turned(format):
    exif = Image.Exif()
    exif[274] = 6
    return saved("RGB", format, exif=exif)


FILES = {
    "plain": (JPEG, COLOUR),
    "cut before the scan": (JPEG[:SCAN], None),
    "cut after the frame": (JPEG[: FRAME + 19], None),
    "grey": (saved("L", "JPEG", progressive=True, comment=b"\xff\xc0" * 999), (31, 17, 1, "jpeg")),
    "CMYK": (saved("CMYK", "JPEG"), COLOUR),
    "EXIF": (turned("JPEG"), COLOUR),
    "fill bytes": (JPEG[:FRAME] + b"\xff\xff" + JPEG[FRAME:], COLOUR),
    "stray bytes": (JPEG[:SCAN] + b"abc" + JPEG[SCAN:], COLOUR),
    "many segments": (JPEG[:2] + b"\xff\xfe\0\2" * 99 + JPEG[2:], COLOUR),
    "12 bits": (changed(JPEG, FRAME + 4, b"\x0c"), None),
    "no height": (changed(JPEG, FRAME + 5, b"\0\0"), None),
    "too large": (changed(JPEG, FRAME + 5, b"\xf0\0\xf0\0"), None),
    "2 components": (changed(JPEG, FRAME + 9, b"\2"), None),
    "5 components": (changed(JPEG, FRAME + 9, b"\5"), None),
    "no frame": (JPEG[:FRAME] + JPEG[FRAME + 19 :], None),
    "two frames": (JPEG[: FRAME + 19] + JPEG[FRAME:], None),
    "unknown marker": (JPEG[:SCAN] + b"\xff\x33\0\2" + JPEG[SCAN:], None),
    "PNG": (PNG, (31, 17, 3, "png")),
    "PNG with a bad checksum": (changed(PNG, 19, b"\x20"), None),
    "PNG of no known depth": (png_of(31, 17, 3, 2), None),
    "PNG that is too large": (png_of(50_000, 50_000, 8, 2), None),
    "palette": (saved("P", "PNG"), (31, 17, 3, "png")),
    "transparent palette": (saved("P", "PNG", transparency=0), (31, 17, 4, "png")),
    "GIF": (saved("P", "GIF"), (31, 17, 3, "gif")),
    "text": (b"text", None),
    "empty": (b"", None),
}


def test_the_scan_lists_the_sizes_of_just_those_that_can_be_shown(tmp_path):
    cases = [(JPEG, COLOUR)] * 40 + [*FILES.values()] * 2
    write_records(tmp_path / "a.tfrecord", [example({"image/encoded": data}) for data, _ in cases])
    with catalog_of(tmp_path / "a.tfrecord").connect(Job()) as connection:
        rows = connection.execute("SELECT width, height, channels, format FROM rows ORDER BY record").fetchall()
    assert rows == [expected or (None,) * 4 for _, expected in cases]


@pytest.mark.parametrize("name", FILES)
def test_the_viewer_and_a_build_take_the_same_files(name):
    data, expected = FILES[name]
    if expected is None:
        with pytest.raises(MediaError):
            picture_from_bytes("image", data)
        return
    picture = picture_from_bytes("image", data)
    assert (picture.width, picture.height, picture.channels, picture.format) == expected
    assert pixels_of(picture).shape == (17, 31, picture.channels)
    reasons = {"CMYK": "CMYK", "EXIF": "EXIF rotation", "GIF": "neither JPEG nor PNG"}
    assert conform_picture(picture, Target())[1] == reasons.get(name, "")


def test_remembered_headers_are_those_of_each_file(monkeypatch):
    def header(file):
        try:
            return read_header(file)
        except MediaError:
            return None

    edits = [changed(JPEG, position, bytes([value])) for position in range(900) for value in (0, 1, 0xC1, 0xFF)]
    files = [each for odd in (*edits, *(JPEG[:length] for length in range(900))) for each in (JPEG, odd)]
    remembering = [header(memoryview(file)) for file in files]
    monkeypatch.setattr(images, "_known_headers", {})
    monkeypatch.setattr(images, "_MOST_KNOWN_BYTES", 0)
    assert remembering == list(map(header, files))


@pytest.mark.parametrize(
    ("colour", "depth"),
    [(0, 1), (0, 2), (0, 4), (0, 8), (0, 16), (2, 8), (2, 16), (3, 1), (3, 8), (4, 8), (4, 16), (6, 8), (6, 16)],
)
def test_png_modes_are_pillows(colour, depth):
    data = png_of(31, 17, depth, colour)
    header = read_header(data)
    assert (header.mode, np.dtype(header.dtype).itemsize) == (Image.open(io.BytesIO(data)).mode, 1 + depth // 16)


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP"])
def test_orientation(format):
    assert picture_from_bytes("image", turned(format)).orientation == 6
    assert picture_from_bytes("image", saved("RGB", format)).orientation == 1


def test_a_gif_shows_its_background_where_it_is_transparent():
    image = Image.fromarray(np.array([[0, 1, 2]], np.uint8))
    image.putpalette([255, 0, 0, 0, 255, 0, 0, 0, 255])
    image.save(file := io.BytesIO(), "GIF", transparency=1, background=2, optimize=False)
    assert pixels_of(picture_from_bytes("", file.getvalue())).tolist() == [[[255, 0, 0], [0, 0, 255], [0, 0, 255]]]
    assert decode_gray(file.getvalue()).tolist() == [[[76], [29], [29]]]

"""Input past each limit, and input that is small but claims or expands to a great deal."""

import os
import pickle
import struct
import zlib

import numpy as np

from tfrecord_studio.core.records.example import bytes_feature, float_feature, int_feature, serialize
from tfrecord_studio.core.records.framing import HEADER, frame, length_crc

from .data import write

_MEGABYTE = bytes(1 << 20)


def _header(length):
    return HEADER.pack(length, length_crc(length))


def _deflated(pieces, window_bits):
    """`pieces` are (bytes, times). Each is deflated once, so that gigabytes take no time to make."""
    deflate, parts, crc, adler, size = zlib.compressobj(9, wbits=window_bits), [], 0, 1, 0
    parts.append(deflate.flush(zlib.Z_FULL_FLUSH))
    for data, times in pieces:
        parts.append((deflate.compress(data) + deflate.flush(zlib.Z_FULL_FLUSH)) * times)
        for _ in range(times):
            crc, adler, size = zlib.crc32(data, crc), zlib.adler32(data, adler), size + len(data)
    ending = struct.pack("<II", crc, size % 2**32) if window_bits > 15 else struct.pack(">I", adler)
    return b"".join([*parts, deflate.flush()[: -len(ending)], ending])


def _png(side):
    def chunk(name, data):
        return struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))

    header, rows = struct.pack(">IIB4x", side, side, 8), _deflated([(bytes(side + 1) * 100, side // 100)], 15)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", rows) + chunk(b"IEND", b"")


def _nested(levels):
    payload = b"\x1a\x03\xff\xd8\xff"  # What starts like a JPEG draws the search for pictures down.
    for _ in range(levels):
        payload = (
            b"\x1a" + bytes([len(payload) & 127 | 128, len(payload) >> 7 & 127 | 128, len(payload) >> 14]) + payload
        )
    return payload


class _Runs:
    def __reduce__(self):
        return os.getcwd, ()


def make_hostile(folder):
    folder.mkdir()
    with open(folder / "record.tfrecord", "wb") as file:
        file.write(_header(2**31))
        file.truncate(2**31 + 16)
    (folder / "terabyte.tfrecord").write_bytes(_header(10**12) + b"and no more")
    write(folder / "image.tfrecord", [serialize({"image": bytes_feature(_png(50_000))})])
    (folder / "images/a").mkdir(parents=True)
    (folder / "images/a/large.png").write_bytes(_png(50_000))
    write(folder / "nesting.tfrecord", [_nested(20_000)])
    blank = frame(serialize({"blank": bytes_feature(_MEGABYTE * 4), "label": int_feature(0)}))
    (folder / "records.tfrecord.gz").write_bytes(_deflated([(blank, 600)], 31))
    (folder / "one.tfrecord.gz").write_bytes(_deflated([(_header(2000 << 20), 1), (_MEGABYTE, 2000), (b"crc?", 1)], 31))
    write(folder / "value.tfrecord", [serialize({"value": bytes_feature(_deflated([(_MEGABYTE, 2500)], 31))})])
    (folder / "coco.json").write_text('{"images": ' + "[" * 100_000)
    (folder / "cifar").mkdir()
    (folder / "cifar/data_batch_1").write_bytes(pickle.dumps({"data": _Runs()}))
    (folder / "voc/Annotations").mkdir(parents=True)
    (folder / "voc/JPEGImages").mkdir()
    (folder / "voc/JPEGImages/a.png").write_bytes(_png(100))
    entities = "".join(f'<!ENTITY e{level + 1} "{f"&e{level};" * 10}">' for level in range(12))
    document = f'<!DOCTYPE a [<!ENTITY e0 "a">{entities}]><annotation><filename>&e12;</filename></annotation>'
    (folder / "voc/Annotations/a.xml").write_text(document)


# What it is: the commands that are run on it, and what their output must hold between them.
CASES = {
    "a record of 2 GiB": (["show record.tfrecord --record 0", "check record.tfrecord"], "limit of 2 GiB"),
    "a header that claims a terabyte": (["info terabyte.tfrecord", "check terabyte.tfrecord"], "limit of 2 GiB"),
    "an image of 2,500 megapixels": (
        ["show image.tfrecord --record 0", "check image.tfrecord", "build images images -o {out}"],
        "256 megapixels",
    ),
    "20,000 levels of nesting": (["show nesting.tfrecord --record 0"], "Not an Example"),
    "JSON with 100,000 levels of nesting": (["build coco coco.json -o {out}"], "64 levels"),
    "a pickle that calls a function": (["build arrays cifar -o {out}"], "getcwd"),
    "XML entities that expand to a terabyte": (["build voc voc -o {out}"], "entit"),
    "gzip of 2.5 MB that holds 600 records, 2.5 GB": (["show records.tfrecord.gz --record 599"], "blank"),
    "gzip of 2 MB that holds one record, 2.1 GB": (["show one.tfrecord.gz --record 0"], "not enough memory"),
    "a gzip value of 2.6 MB that holds 2.6 GB": (
        ["show value.tfrecord --record 0", "check value.tfrecord"],
        "bytes: 1f 8b",
    ),
}


def make_large(folder):
    folder.mkdir()
    random = np.random.default_rng(0)
    for name, feature in {
        "a record of 200 MB": bytes_feature(random.bytes(200_000_000)),
        "a list of a million floats": float_feature(random.normal(size=10**6)),
        "a list of a million integers": int_feature(random.integers(0, 10**6, 10**6)),
        "a list of a million strings": bytes_feature(f"word {number}" for number in range(10**6)),
    }.items():
        write(folder / name, [serialize({"values": feature, "label": int_feature(1)})])

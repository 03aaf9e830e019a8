"""Sources of image pairs and RecordIO, written without the code under test."""

import struct
from pathlib import Path

import numpy as np

from support.data import image_file, photo

MAGIC = struct.pack("<I", 0xCED7230A)


def write_pair_folder(folder, seed, size=(32, 24), mask=None):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "img.jpg").write_bytes(image_file(photo(*size, seed=seed)))
    np.save(folder / "label.npy", (photo(*size, seed=seed)[:, :, 0] // 100).astype(np.int64) if mask is None else mask)


def write_pair_tree(root, originals=10, copies=2, size=(32, 24)):
    for number in range(originals):
        write_pair_folder(root / "rec" / str(number % 2) / f"{number}_ori", number, size)
        for copy in range(copies):
            write_pair_folder(root / "anns" / str(number % 2) / f"{number}_{copy}", 100 + number * copies + copy, size)
    return root


def packed(key, label, data=b""):
    if isinstance(label, list):
        return struct.pack(f"<IfQQ{len(label)}f", len(label), 0, key, 0, *label) + data
    return struct.pack("<IfQQ", 0, label, key, 0) + data


def rec_bytes(payload):
    """A word at a time, as the format describes it."""
    parts = [b""]
    for at in range(0, len(payload), 4):
        if payload[at : at + 4] == MAGIC:
            parts.append(b"")
        else:
            parts[-1] += payload[at : at + 4]
    flags = [0] if len(parts) == 1 else [1] + [2] * (len(parts) - 2) + [3]
    return b"".join(
        MAGIC + struct.pack("<I", flag << 29 | len(part)) + part + b"\0" * (-len(part) % 4)
        for flag, part in zip(flags, parts, strict=True)
    )


def write_rec(path, payloads):
    path.parent.mkdir(parents=True, exist_ok=True)
    data, lines = bytearray(), []
    for payload in payloads:
        lines.append(f"{int.from_bytes(payload[8:16], 'little')}\t{len(data)}\n")
        data += rec_bytes(payload)
    path.write_bytes(data)
    path.with_suffix(".idx").write_text("".join(lines))
    return path


def face(seed):
    """Every third has the magic number in a comment, at an offset that cuts its record in two."""
    data = image_file(photo(16, 16, seed=seed))
    return data if seed % 3 else data[:2] + b"\xff\xfe\x00\x08\0\0" + MAGIC + data[2:]


def write_insightface(folder, identities=3, each=4):
    """Returns each image with its class. The header comes after the images, as in the real files."""
    faces = [(face(number), number // each) for number in range(identities * each)]
    end = len(faces) + 1
    payloads = [packed(number + 1, label, data) for number, (data, label) in enumerate(faces)]
    payloads.append(packed(0, [end, end + identities]))
    payloads += [packed(end + n, [1 + n * each, 1 + (n + 1) * each]) for n in range(identities)]
    write_rec(folder / "train.rec", payloads)
    (folder / "property").write_text(f"{identities},16,16")
    return faces


def parse_all(tf, files, spec, compression=""):
    records = tf.data.TFRecordDataset([str(file) for file in files], compression)
    return [{key: value.numpy() for key, value in tf.io.parse_single_example(each, spec).items()} for each in records]


def recordio_labels(files):
    """Each record's label, by the layout of MXNet's header."""
    data, index = Path(files[0]).read_bytes(), Path(files[1]).read_text().split()
    return [float(np.frombuffer(data, "<f4", 1, int(offset) + 12)[0]) for offset in index[1::2]]

"""Run a command, and describe what it printed and wrote in terms that hold on any machine.

Bytes that are copied from an input are given by that input's name. Other pictures are given by their format, their
size and a few mean levels. Messages are reduced to the fact that there is one. The app's code reads nothing here.
"""

import base64
import csv
import hashlib
import io
import json
import math
import shlex
import struct
import tomllib
from itertools import accumulate

import numpy as np
from PIL import Image

from support.cli import studio

WORDING = ("message", "reason", "fix")
GZIP = b"\x1f\x8b\x08"


def levels(pixels):
    """The mean of each channel in each quarter. A mask's small numbers are stretched, so that they count."""
    pixels = np.atleast_3d(pixels).astype(float)
    top = np.abs(pixels).max()
    scale = 255 / top if 0 < top < 16 else 1
    quarters = [part for half in np.array_split(pixels, 2) for part in np.array_split(half, 2, axis=1) if part.size]
    summary = {"near": [round(mean * scale) for part in quarters for mean in part.mean(axis=(0, 1))]}
    return summary if scale == 1 or (pixels % 1).any() else summary | {"ids": np.unique(pixels).astype(int).tolist()}


class Guard:
    def __init__(self, tf, inputs, known, scratch):
        self.tf, self.inputs, self.known, self.scratch, self.out = tf, inputs, known, scratch, scratch / "out"

    def call(self, command):
        """Paths start at the inputs. OUT is the output folder, and TMP the test's own."""
        places = {"OUT": self.out, "TMP": self.scratch}
        words = [word.partition("/") for word in shlex.split(command)]
        return studio(*(f"{places.get(first, first)}{slash}{rest}" for first, slash, rest in words))

    def run(self, command):
        """The exit status, the JSON, and the files in OUT."""
        outcome = self.call(f"{command} --json")
        found = {"status": outcome.status, "json": self.plain(json.loads(outcome.out or "null"))}
        return found | ({"files": self.folder(self.out)} if "OUT" in command and self.out.exists() else {})

    def plain(self, value, key=None):
        if isinstance(value, bytes):
            return self.blob(value)
        if isinstance(value, list):
            if key == "bars" and len(value) > 3:  # A long chart is given by its ends and its counts.
                return {"ends": [value[0], value[-1]], "counts": [bar["count"] for bar in value]}
            return [self.plain(each) for each in value]
        if isinstance(value, dict):
            if set(value) == {"base64"}:
                return {"base64": self.blob(base64.b64decode(value["base64"]))}
            if key == "changes":  # Its keys are sentences.
                return sorted(value.values())
            return {name: self.plain(each, name) for name, each in value.items()}
        if isinstance(value, float) and not math.isfinite(value):
            return f"<{value}>"
        if not isinstance(value, str):
            return value
        if value and (key in WORDING or key == "fingerprint"):
            return "<text>"
        for name, folder in (("OUT", self.out), ("TMP", self.scratch), ("IN", self.inputs)):
            if value.replace("\\", "/").startswith(folder.as_posix()):
                return name + value.replace("\\", "/").removeprefix(folder.as_posix())
        return value

    def blob(self, data):
        if data in self.known:
            return f"<copy of {self.known[data]}>"
        if data.startswith((b"\xff\xd8\xff", b"\x89PNG")):
            image = Image.open(io.BytesIO(data))
            # The first quantisation table stands for a JPEG's quality.
            quality = f" q{sum(image.quantization[0])}" if image.format == "JPEG" else ""
            return {"is": f"{image.format} {image.mode} {image.width}x{image.height}{quality}"} | levels(image)
        if len(data) < 100:
            return data.decode(errors="backslashreplace")
        # Raw pixels. Taking them as three channels shows the order of those that are.
        shape = (2, -1, 3) if len(data) % 6 == 0 else (1, -1)
        return {"is": f"{len(data)} bytes"} | levels(np.frombuffer(data, np.uint8).reshape(shape))

    def folder(self, folder):
        files = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*") if path.is_file()}
        return {name: self.file(files[name]) for name in sorted(files)}

    def file(self, path):
        data = path.read_bytes()
        if path.name == "rejected.csv":
            header, *rows = csv.reader(io.StringIO(data.decode()))
            return [header, *([self.plain(source), item, why.startswith("kept:")] for source, item, why in rows)]
        match path.suffix:
            case ".tfrecord" | ".gz":
                return self.records(path)
            case ".tfindex":
                return self.index(path)
            case ".rec":
                return [self.plain(each) for _, each in _recordio(data)]
            case ".idx":
                places = {at: number for number, (at, _) in enumerate(_recordio(path.with_suffix(".rec").read_bytes()))}
                return [[key, places.get(int(at))] for key, at in map(str.split, data.decode().splitlines())]
            case ".json":
                return self.plain(json.loads(data))
            case ".jsonl":
                return self.plain([json.loads(line) for line in data.splitlines()])
            case ".toml":
                return self.plain(tomllib.loads(data.decode()))
            case ".csv":
                return list(csv.reader(io.StringIO(data.decode())))
            case ".txt" | ".pbtxt" | "":
                return data.decode()
        return self.blob(data)

    def payloads(self, path):
        data = path.read_bytes()
        # A plain file starts with a length of 64 bits, whose upper half is 0.
        compression = "" if not any(data[4:8]) and data[:3] != GZIP else "GZIP" if data[:3] == GZIP else "ZLIB"
        options = self.tf.io.TFRecordOptions(compression)
        return compression, list(self.tf.compat.v1.io.tf_record_iterator(str(path), options))

    def index(self, path):
        """Whether it has each record's offset and length."""
        beside = path.with_suffix(".tfrecord")
        records = beside if beside.exists() else next(self.inputs.rglob(beside.name))
        sizes = [len(payload) + 16 for payload in self.payloads(records)[1]]
        lines = [f"{end - size} {size}" for end, size in zip(accumulate(sizes), sizes, strict=True)]
        return "<index>" if path.read_text().splitlines() == lines else path.read_text()

    def records(self, path):
        """A row for each feature: its key, its kind, and its values in each record. No feature may come or go."""
        compression, payloads = self.payloads(path)
        if all(payload in self.known for payload in payloads):
            return {"compression": compression, "copies": [self.known[payload] for payload in payloads]}
        records = [self.features(payload) for payload in payloads]
        rows = []
        for key in sorted({key for record in records for key in record}):
            values = [record.get(key) for record in records]
            rows.append([key, {"each": values[0]} if values[1:] and self._constant(values) else values])
        return {"compression": compression, "records": len(records), "features": rows}

    @staticmethod
    def _constant(values):
        """Floats and pictures are never folded, as their being equal may depend on the machine."""
        first = values[0] if isinstance(values[0], list) else values[:1]
        return all(isinstance(each, int | str) for each in first) and all(each == values[0] for each in values)

    def features(self, payload):
        example = self.tf.train.SequenceExample.FromString(payload)
        assert not example.feature_lists.feature_list
        found, digests = {}, {}
        for key, feature in sorted(example.context.feature.items()):
            kind = feature.WhichOneof("kind")
            values = list(getattr(feature, kind).value) if kind else []
            if key == "image/encoded":
                digests[hashlib.sha256(values[0]).hexdigest().encode()] = "<sha256 of the image>"
            values = [digests.get(value) or self.plain(value) for value in values]
            found[f"{key} {kind}".removesuffix("_list")] = values[0] if len(values) == 1 else values
        return found


def _recordio(data):
    """Each record's offset, and its header and image."""
    at = 0
    while at < len(data):
        magic, size, count, label, key, other = struct.unpack_from("<IIIfQQ", data, at)
        assert magic == 0xCED7230A and size < 1 << 29
        labels = list(struct.unpack_from(f"<{count}f", data, at + 32)) or label
        yield at, {"ids": [key, other], "label": labels, "image": data[at + 32 + 4 * count : at + 8 + size]}
        at += 8 + size + -size % 4

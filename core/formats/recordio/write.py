"""MXNet RecordIO as im2rec writes it: a .rec and an .idx for each split."""

from __future__ import annotations

from functools import partial
from typing import BinaryIO

import numpy as np

from ...errors import MediaError
from ...output.staging import CLASS_NAMES, class_names_text
from ...sample import Sample
from ..common.output import Entry, Output
from . import framing as recordio
from .read import LABEL_ARRAY


class _Writer:
    def __init__(self, output: Output) -> None:
        self._output = output
        self._numbers: dict[str, int] = {}
        self._classes: dict[int, str] = {}
        self._sizes: set[tuple[int, int]] = set()
        self._all_classified = True

    def write(self) -> None:
        output = self._output
        for split in output.splits:
            path, offsets = output.new_file("", split or "train", ".rec"), list[int]()
            with open(path, "wb") as file:
                output.each_picture_record(split, partial(self._add, file, offsets))
            lines = "".join(f"{key}\t{offset}\n" for key, offset in enumerate(offsets))
            output.new_file("", path.stem, ".idx").write_bytes(lines.encode())
        if self._all_classified and len(self._sizes) == 1:
            [(height, width)] = self._sizes
            (output.folder / "property").write_bytes(f"{max(self._classes) + 1},{height},{width}\n".encode())
        if named := {number: name for number, name in sorted(self._classes.items()) if name}:
            (output.folder / CLASS_NAMES).write_bytes(class_names_text(named))

    def _add(self, file: BinaryIO, offsets: list[int], entry: Entry, sample: Sample) -> None:
        picture = sample.images[0]
        data, suffix = self._output.image_file(picture)
        if suffix == ".npy":
            raise MediaError(f"no image file can hold {picture.channels} channels of {picture.dtype}")
        payload = recordio.pack(len(offsets), self._label(entry, sample), data)
        if len(payload) >= recordio.LIMIT:
            raise MediaError("the image is past RecordIO's limit of 512 MiB")
        offsets.append(file.tell())
        file.write(recordio.frame(payload))
        if len(self._sizes) < 2:
            self._sizes.add((picture.height, picture.width))
        if len(sample.images) > 1:
            self._output.lose(entry, f"only the first of its {len(sample.images)} images was written", kept=True)

    def _label(self, entry: Entry, sample: Sample) -> float | list[float]:
        classes = [self._class(label.id, label.name) for label in sample.labels]
        self._all_classified &= len(classes) == 1
        if len(kept := entry.example.features.get(LABEL_ARRAY, ())):
            values: list[float] = entry.example.features[LABEL_ARRAY].numbers.tolist()
            return values[0] if len(kept) == 1 and not classes else values
        if sample.boxes and not classes:
            size = np.tile([sample.images[0].width, sample.images[0].height], 2)
            objects = [[self._class(box.class_id, box.label), *(box.xyxy / size)] for box in sample.boxes]
            return [2, 5, *np.ravel(objects).astype(np.float32).tolist()]
        if not classes:
            self._output.changes["records without a label were given 0"] += 1
        return list(classes) if len(classes) > 1 else sum(classes)

    def _class(self, number: int | None, name: str) -> int:
        if number is None:
            number = self._numbers.setdefault(name, len(self._numbers))
        if int(np.float32(number)) != number:
            raise MediaError(f"its label {number} would be rounded, since RecordIO's labels are float32")
        self._classes.setdefault(number, "" if name == str(number) else name)
        return number


def write_recordio(output: Output) -> None:
    _Writer(output).write()

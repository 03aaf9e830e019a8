"""Pictures that cannot be decoded, or are not what their record says."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping

from ...catalog.catalog import Catalog
from ...catalog.sql import Connection, aggregates, matches
from ...errors import MediaError
from ...media.images import read_header
from ...media.text import as_text, lenient_text
from ...records.example import Kind
from ...sample import Picture
from ...schema.guess import names
from ...schema.spec import FeatureSpec, Part, Role, Storage, Wrapping
from ...storage.files import counted
from ..findings import Code, Finding
from .subject import Subject, found

_FORMATS = {"jpg": "jpeg", "tif": "tiff"} | {
    name: name for name in ("jpeg", "png", "gif", "bmp", "webp", "tiff", "raw")
}
_GUESSED_PIXELS = (Storage.RAW, Storage.PLAIN, Storage.BYTE_LIST)
_LONGEST_PATH = 512
_TURNS = {
    2: "mirrored",
    3: "upside down",
    4: "mirrored top to bottom",
    5: "mirrored and turned",
    6: "turned to the right",
    7: "mirrored and turned",
    8: "turned to the left",
}


def unreadable(subject: Subject) -> Iterator[Finding]:
    for spec in subject.specs(Role.IMAGE, Role.MASK):
        is_file = spec.in_files
        misfit = Code.SIZE_MISMATCH if spec.role is Role.IMAGE else Code.MASK_MISMATCH
        is_empty = not any(len(step.numbers) or any(step.blobs) for step in subject.example.steps(spec.key))
        if is_empty and spec.role is Role.MASK:
            continue
        if spec.key in subject.sample.problems:
            code, cause = Code.BAD_IMAGE if is_file or is_empty else misfit, subject.sample.problems[spec.key]
            if code is misfit and _is_never_pixels(subject, spec):
                code, cause = Code.BAD_IMAGE, "it holds text, such as a path, where the image should be"
            yield found(code, spec.key, cause, spec.guessed and (is_empty or not is_file))
        for picture in subject.pictures(spec):
            if isinstance(error := subject.pixels[picture], MediaError):
                yield found(Code.BAD_IMAGE, spec.key, _in_frame(picture, error.cause))


def _is_never_pixels(subject: Subject, spec: FeatureSpec) -> bool:
    blobs = [blob for step in subject.example.steps(spec.key) for blob in step.blobs]
    # The pixels of a dull picture can pass for text, but are seldom as short as a path.
    paths = [
        blob for blob in blobs if len(blob) < _LONGEST_PATH and as_text(blob) and re.search(rb"[./\\][a-zA-Z]{3}", blob)
    ]
    return spec.wrapping is Wrapping.NONE and bool(paths)


def blank(subject: Subject) -> Iterator[Finding]:
    for spec in subject.specs(Role.IMAGE) if subject.blanks else ():
        pictures = subject.pictures(spec)
        blanks = [each for each in pictures if each in subject.blanks]
        # A volume's outer slices are often empty, and an array of frames is often padded.
        for picture in blanks if len(blanks) == len(pictures) or spec.in_files else ():
            colour = ", ".join(f"{value:g}" for value in subject.blanks[picture])
            message = _in_frame(picture, f"every pixel is ({colour})")
            yield found(Code.BLANK_IMAGE, spec.key, message, spec.guessed and spec.storage in _GUESSED_PIXELS)


def unstated_sizes(catalog: Catalog, database: Connection) -> Iterator[Finding]:
    """A writer that knows no sizes puts 0 throughout. Among real ones, it is an annotation that had none."""
    images = [each for each in catalog.schema.specs if each.role is Role.IMAGE]
    for spec in (each for each in images if each.in_files):
        parts = spec.parts or names.stating_keys(spec.key, tuple(catalog.features), len(images) == 1)
        sides = {part: catalog.features.get(parts.get(part, "")) for part in (Part.WIDTH, Part.HEIGHT)}
        values = {
            each.key: (part, catalog.columns[each.name])
            for part, each in sides.items()
            if each and each.has_values and not each.is_list and each.usual.kind is not Kind.BYTES
        }
        # A key that was only guessed must be seen to give the size.
        proofs = [f"{sql} > 0" if spec.conventional else f"{sql} = {part}" for part, sql in values.values()]
        counts = aggregates(database, [f"count(*) FILTER ({each})" for each in proofs]) if catalog.has("width") else []
        keys = {key: count for key, count in zip(values, counts, strict=False) if count}
        for number, ((place,), *more) in matches(database, [f"{values[key][1]} = 0" for key in keys]):
            key = list(keys)[place]
            what = "width 0 and height 0" if more else f"{values[key][0]} 0"
            message = f"the record says {what}, and the size is stated in {counted(keys[key], 'other record')}"
            yield Finding(Code.SIZE_MISMATCH, message, number, key)


def image_files(subject: Subject) -> Iterator[Finding]:
    images = subject.specs(Role.IMAGE)
    for spec in subject.specs(Role.MASK):
        for picture in (each for each in subject.pictures(spec) if each.encoded is not None):
            yield from _stated_format(subject, spec.parts, picture)
    for spec in images:
        pictures, parts = subject.pictures(spec), spec.parts
        files = [picture for picture in pictures if picture.encoded is not None]
        if files and not parts:
            of_boxes = {key for each in subject.specs(Role.BOXES) for key in each.all_keys}
            keys = tuple(sorted(subject.example.features.keys() - of_boxes))
            parts = names.stating_keys(spec.key, keys, len(images) == 1)
        for picture in pictures if Part.FORMAT in parts else ():
            yield from _stated_format(subject, parts, picture)
        for picture in files:
            if parts:
                yield from _stated_size(subject, parts, picture, guessed=spec.guessed or not spec.parts)
            if picture.orientation in _TURNS:
                message = (
                    f"EXIF orientation {picture.orientation} tells viewers to show it {_TURNS[picture.orientation]}"
                )
                yield found(Code.EXIF_ROTATION, spec.key, _in_frame(picture, message))
            if picture.format in ("jpeg", "tiff") and read_header(picture.encoded or b"").mode == "CMYK":
                message = f"the {picture.format.upper()} is in CMYK, whose colours differ from decoder to decoder"
                yield found(Code.ODD_COLOUR_MODE, spec.key, _in_frame(picture, message))


def _in_frame(picture: Picture, message: str) -> str:
    return message if picture.frame is None else f"frame {picture.frame}: {message}"


def _stated(subject: Subject, parts: Mapping[Part, str], part: Part, picture: Picture) -> bytes | float | None:
    """A record states one value for all of its frames, or one for each."""
    steps = subject.example.steps(parts[part]) if part in parts else ()
    values: list[bytes | float] = [value for step in steps for value in step.blobs or step.numbers.tolist()]
    if len(values) > 1 and picture.frame is None:  # The sizes of something else, such as boxes.
        return None
    index = picture.frame or 0 if len(values) > 1 else 0
    return values[index] if index < len(values) else None


def _stated_size(subject: Subject, parts: Mapping[Part, str], picture: Picture, guessed: bool) -> Iterator[Finding]:
    actual = {Part.WIDTH: picture.width, Part.HEIGHT: picture.height}
    given = {part: _stated(subject, parts, part, picture) for part in actual}
    # Writers that do not know the size put 0 or -1.
    stated = {part: size for part, size in given.items() if isinstance(size, int | float) and size >= 1}
    if wrong := [part for part, size in stated.items() if size != actual[part]]:
        says = " and ".join(f"{part} {size:g}" for part, size in stated.items())
        swapped = (given[Part.HEIGHT], given[Part.WIDTH]) == (picture.width, picture.height)
        message = f"the record says {says}, but the image is {picture.width} wide and {picture.height} high"
        message += ": they are swapped" * swapped
        yield found(Code.SIZE_MISMATCH, parts[wrong[0]], _in_frame(picture, message), guessed and not swapped)


def _stated_format(subject: Subject, parts: Mapping[Part, str], picture: Picture) -> Iterator[Finding]:
    value = _stated(subject, parts, Part.FORMAT, picture)
    text = lenient_text(value) if isinstance(value, bytes) else ""
    if _FORMATS.get(text.lower().removeprefix("image/").strip(". "), picture.format) != picture.format:
        actual = "raw pixels" if picture.encoded is None else f"a {picture.format.upper()}"
        message = f"the record says {text!r}, but the image is {actual}"
        yield found(Code.FORMAT_MISMATCH, parts[Part.FORMAT], _in_frame(picture, message))

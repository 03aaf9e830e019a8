"""From a mask file's pixels to class ids, by one rule for the whole dataset."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from ...errors import MediaError, StudioError
from ...media.images import mask_values, pixels_of, read_header
from ...media.masks import about_sparse, are_sparse, distinct, mapped
from ...run.jobs import Job
from ...sample import Array, Picture
from ...schema.class_names import ClassFile
from ..common.pictures import read_picture
from ..source import Offer

_SAMPLED = 64
_WHITE = 255
_SOFT_SHADES = 16


@dataclass(frozen=True)
class IdRule:
    binary: bool = False
    colours: Mapping[int, int] = field(default_factory=dict)
    """The id of each colour, as 0xRRGGBB."""
    renumberings: tuple[Mapping[int, int], ...] = ()
    """Each is from old ids to new, and they are made in turn."""

    def then(self, numbers: Mapping[int, int]) -> IdRule:
        changed = {old: new for old, new in numbers.items() if old != new}
        return replace(self, renumberings=(*self.renumberings, changed)) if changed else self

    def ids_in(self, path: str) -> set[int]:
        """None for a mask that cannot be read, which the build lists."""
        try:
            return set(distinct(self.ids(read_picture(path))[0]).tolist())
        except (StudioError, OSError):
            return set()

    def ids(self, picture: Picture) -> tuple[Array, str]:
        """Height x width, and a note if something was lost."""
        values, form = _values(picture)
        note = ""
        if self.binary:
            grey = _brightest(values) if form == "colour" else values
            lossy = picture.format == "jpeg"
            values = grey > (_WHITE // 2 if lossy or grey.max() > _WHITE // 2 else 0)
            if not lossy and len(np.unique(grey[grey > 0])) > 1:
                note = "its mask has shades between black and white, which were rounded to 0 and 1"
        elif picture.format == "jpeg":
            raise MediaError("its mask is a JPEG, which does not keep class ids; only a binary mask can be one")
        elif form == "colour" and not self.colours and _is_grey(values):
            values = values & 255
        elif form == "colour":
            present, places = np.unique(values, return_inverse=True)
            if unknown := [each for each in present.tolist() if each not in self.colours]:
                raise MediaError(f"its mask has colours that belong to no class, such as {colour_name(unknown[0])}")
            values = np.array([self.colours[each] for each in present.tolist()])[places].reshape(values.shape)
        if values.dtype.kind == "f" and not np.all(values == np.round(values)):
            raise MediaError("its mask holds fractions, not class ids")
        for numbers in self.renumberings:
            values = _renumbered(values, numbers)
        if values.min() < 0 or values.max() > 65535:
            raise MediaError(f"its mask runs from {values.min()} to {values.max()}, and a PNG holds 0 to 65535")
        if values.max() > 255:
            return values.astype(np.uint16), "its mask has ids above 255, so it is a 16-bit PNG: decode it as uint16"
        return values.astype(np.uint8), note


def _renumbered(values: Array, numbers: Mapping[int, int]) -> Array:
    return mapped(values.astype(np.int64), lambda old: numbers.get(old, old))


def choose_rule(
    paths: Sequence[str], wanted: str, file: ClassFile, warnings: list[str], job: Job
) -> tuple[IdRule, dict[int, str]]:
    """Also names the classes that it had to make up."""
    if wanted == "binary":
        return IdRule(binary=True), {}
    sample = paths[:: -(-len(paths) // _SAMPLED)]
    seen, table = _survey(sample, job), file.colours
    if wanted != "ids" and not table and seen.is_binary:
        warnings.append(
            "The masks are black and white, so white was written as class 1. Set mask values to ids to keep 255."
        )
        return IdRule(binary=True), {}
    if table or not seen.coloured:
        levels = seen.levels if table else seen.levels | {colour & 255 for colour in seen.lossless_colours}
        if wanted == "auto" and are_sparse(levels) and not levels - {0, _WHITE} <= file.names.keys():
            advice = "Give --mask-values dense to number them from 0, or --mask-values ids to keep them."
            text = f"The masks were written with the sparse ids {about_sparse(levels)}. {advice}"
            warnings.append(Offer(text, mask_values="dense"))
        return IdRule(colours=table), {}
    if seen.colours <= (voc := _voc_colours()).keys():
        warnings.append("The masks are in PASCAL VOC's colours, which were turned into its class ids.")
        return IdRule(colours=voc), {}
    colours = sorted((seen if len(sample) == len(paths) else _survey(paths, job)).colours)
    if len(colours) > _WHITE:
        advice = "Give a file with each class's name and colour, or set mask values to binary."
        raise StudioError("the masks have more than 255 colours, so these cannot be classes", paths[0], advice=advice)
    warnings.append(
        f"No file names the masks' {len(colours)} colours, so they were numbered in order, darkest red first."
    )
    return IdRule(colours={each: id for id, each in enumerate(colours)}), dict(enumerate(map(colour_name, colours)))


def looks_like_a_mask(path: Path) -> bool:
    """A photo has many shades, and few neighbours that are the same."""
    try:
        picture = read_picture(str(path))
        values, form = _values(picture)
    except (StudioError, OSError):
        return False
    if picture.format == "jpeg":
        grey = _brightest(values) if form == "colour" else values
        if _mostly_black_or_white(grey):
            return True
    return (
        bool(np.mean(values.ravel() == np.roll(values, 1).ravel()) > 0.8) or len(np.unique(values)) <= 2 * _SOFT_SHADES
    )


def colour_name(colour: int) -> str:
    return f"#{colour:06x}"


def _values(picture: Picture) -> tuple[Array, str]:
    """As "palette" indices, "grey" levels, or each "colour" as 0xRRGGBB."""
    if read_header(picture.encoded or b"").mode in ("P", "1"):
        return mask_values(picture), "palette"
    pixels = pixels_of(picture)
    if pixels.shape[2] < 3:
        return pixels[:, :, 0], "grey"
    if pixels.dtype != np.uint8:
        raise MediaError(f"its mask has colours of {pixels.dtype}, where 8 bits are needed")
    red, green, blue = (pixels[:, :, channel].astype(np.int32) for channel in range(3))
    return red << 16 | green << 8 | blue, "colour"


def _brightest(colours: Array) -> Array:
    channel: Array = np.maximum.reduce([colours >> 16, colours >> 8 & 255, colours & 255])
    return channel


def _mostly_black_or_white(grey: Array) -> bool:
    return bool(np.mean((grey < _SOFT_SHADES) | (grey > _WHITE - _SOFT_SHADES)) > 0.8)


def _is_grey(colours: Array) -> bool:
    return bool(np.all(colours == (colours & 255) * 0x010101))


@dataclass
class _Survey:
    colours: set[int] = field(default_factory=set)
    levels: set[int] = field(default_factory=set)
    """Of grey and palette files."""
    lossless_colours: set[int] = field(default_factory=set)
    coloured: bool = False
    white: bool = False
    ids: bool = False

    @property
    def is_binary(self) -> bool:
        return self.white and not (self.ids or self.coloured)


def _survey(paths: Sequence[str], job: Job) -> _Survey:
    seen = _Survey()
    job.begin("Looking at masks", len(paths), unit="files")
    for path in paths:
        job.advance()
        try:
            picture = read_picture(path)
            values, form = _values(picture)
        except (StudioError, OSError):
            continue  # The build lists it.
        flat, present = values.ravel(), distinct(values)
        if picture.format != "jpeg" and present.dtype.kind in "iu":
            (seen.lossless_colours if form == "colour" else seen.levels).update(present[: _WHITE + 1].tolist())
        if form == "colour":
            seen.colours |= set(present[: _WHITE + 1].tolist())
            seen.coloured |= not _is_grey(present) and picture.format != "jpeg"
            present, flat = np.unique(present & 255), flat & 255
        between = np.count_nonzero((present > 0) & (present != _WHITE))
        two_toned = not between or _mostly_black_or_white(flat)
        soft = between > _SOFT_SHADES and np.count_nonzero(present > _WHITE // 2) > _SOFT_SHADES // 2
        seen.white |= bool(present.max() == _WHITE)
        seen.ids |= form == "palette" or not two_toned or bool(between and not soft and picture.format != "jpeg")
    return seen


def _voc_colours() -> dict[int, int]:
    """An id's bits are dealt to red, green and blue in turn, from the top bit down."""
    return {
        sum((id >> 3 * step + channel & 1) << 23 - 8 * channel - step for step in range(3) for channel in range(3)): id
        for id in range(256)
    }

"""Bring a Sample's pictures into the form that the options ask for, with its annotations following."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import cv2
import numpy as np

from ...errors import MediaError, StudioError
from ...media import images
from ...media.jpeg import has_both_ends, jpeg_oddity
from ...media.masks import IGNORED
from ...media.png import png_oddity
from ...media.resize import (
    INTERPOLATIONS,
    Fit,
    Placement,
    jpeg_reduction,
    resize,
    same_proportions,
    upright,
    upright_size,
)
from ...options import Form, Option, Section
from ...output.options import SIZE
from ...records.framing import MAX_RECORD_BYTES
from ...sample import Array, Picture, Sample
from ...schema.conventions.deeplab import DEEPLAB
from ...schema.conventions.registry import CONVENTIONS
from .following import follow

_QUALITY = 95
_ASKED = "as the options ask"


@dataclass(frozen=True)
class Target:
    encoding: str = "keep"
    quality: int | None = None
    size: tuple[int, int] | None = None
    interpolation: str = "area"
    channels: int | None = None
    bgr: bool = False
    copies_jpegs: bool = False
    """A JPEG that needs no change is copied if its two ends are there, without being decoded."""
    fit: Fit = Fit.STRETCH
    ignored: int = 0
    """What a mask of classes is padded with."""

    @classmethod
    def of(cls, options: Mapping[str, Any]) -> Target:
        encoding, gray, rgb, bgr = (options.get(name) for name in ("encoding", "gray", "rgb", "bgr"))
        if options.get("layout") == "webface":
            if gray or encoding in ("png", "raw"):
                raise StudioError("the webface layout is always RGB JPEG", advice="Choose another layout or encoding.")
            encoding, rgb = "jpeg", True
        if gray and rgb:
            raise StudioError("images cannot be both all grey and all colour", advice="Choose gray or rgb.")
        if bgr and encoding != "raw":
            raise StudioError(
                "only raw pixels can be stored blue first", advice="Choose the raw encoding, or drop bgr."
            )
        size, interpolation = options.get("size"), options.get("interpolation", "area")
        channels = 1 if gray else 3 if rgb else None
        fit, layout = Fit(options.get("fit") or Fit.STRETCH), CONVENTIONS.get(options.get("layout", ""))
        if options.get("fit") and not size:
            raise StudioError(f"there is no size for --fit {fit} to fit to", advice="Give a size, such as --size 224.")
        if fit is Fit.SHORTER and encoding == "raw" and layout and not layout.stores_size:
            cause = f"--fit shorter gives many sizes, and the {layout.name} layout stores none with raw pixels"
            raise StudioError(cause, advice="Choose fill or pad, or another layout or encoding.")
        target = cls(str(encoding), options.get("quality"), size, interpolation, channels, bool(bgr))
        return replace(target, fit=fit, ignored=IGNORED if layout is DEEPLAB else 0)

    def placement(self, picture: Picture, first: Picture | None = None) -> Placement:
        """A copy of the record's `first` picture in another size lies exactly as that does, however they round."""
        size = _shown_size(picture)
        if self.size is None:
            return Placement(size, size)
        if first is not None and first is not picture and same_proportions(size, _shown_size(first)):
            size = _shown_size(first)
        return Placement.of(size, self.size, self.fit)


def _shown_size(picture: Picture) -> tuple[int, int]:
    return upright_size((picture.width, picture.height), picture.orientation)


class Change(NamedTuple):
    """What had to be done to a picture."""

    tally: str
    """It follows a count."""
    loss: str = ""
    """For the bad list, where the record holds less than the file."""


def read_picture(path: str, key: str = "image") -> Picture:
    with open(path, "rb", buffering=0) as file:
        try:
            if os.fstat(file.fileno()).st_size > MAX_RECORD_BYTES:
                raise MediaError("the file is past the limit of 2 GiB for a record")
            return images.picture_from_bytes(key, file.read())
        except MediaError as error:
            raise MediaError(error.cause, path) from error


def conform(sample: Sample, target: Target) -> tuple[Sample, list[Change]]:
    """Also says why each picture that was re-encoded had to be, and what it lost by that."""
    changes, pictures = [], sample.images
    for old in pictures:
        placed = target.placement(old, pictures[0])
        new, reason = conform_picture(old, target, placed)
        if reason:
            changes += [Change(f"re-encoded ({reason})"), *_losses(old, new)]
        if old.orientation != 1 or not _stays(old, placed):
            sample, lost = follow(sample, old, placed, target.ignored)
            changes += map(Change._make, lost.items())
        if new is not old:
            sample = replace(sample, images=tuple(new if each is old else each for each in sample.images))
    return sample, changes


def lost_pages(picture: Picture, whose: str = "its file") -> str:
    """A note for the bad list, if decoding it leaves some out."""
    count = images.page_count(picture)
    return f"{whose} has {count:,} pages or frames, and only the first was written" if count > 1 else ""


def _losses(old: Picture, new: Picture) -> Iterator[Change]:
    if note := lost_pages(old):
        yield Change("cut to the first page or frame", note)
    # Pillow, which reads their headers, calls deep colour 8 bits in these.
    held = images.pixels_of(old).dtype.name if old.format in ("ppm", "jpeg2000", "avif") else old.dtype
    if new.dtype == "uint8" and held != "uint8":
        depth = "16-bit" if held == "uint16" else held
        cure = "; --encoding png without --gray or --rgb keeps all 16" if held == "uint16" else ""
        yield Change(f"cut from {depth} to 8-bit pixels{cure}", f"its {depth} pixels were cut to 8 bits{cure}")


def conform_picture(picture: Picture, target: Target, placed: Placement | None = None) -> tuple[Picture, str]:
    data, placed = picture.encoded, placed or target.placement(picture)
    fits = _fits(picture, target) and (target.size is None or _stays(picture, placed))
    if target.copies_jpegs and data is not None and has_both_ends(data) and fits:
        return picture, ""
    oddity = jpeg_oddity(data, images.read_header(data)) if data is not None and picture.format == "jpeg" else ""
    if data is not None and picture.format not in ("jpeg", "png"):
        oddity = "neither JPEG nor PNG"
    elif data is not None and picture.format == "png":
        oddity = png_oddity(data)
    reason = oddity or ("EXIF rotation" if picture.orientation != 1 else "")
    if data is not None and not reason and fits:
        # Only decoding proves the bytes sound. At an eighth of the size, all of a JPEG is still read.
        images.decode_jpeg(data, gray=True, reduce=8) if picture.format == "jpeg" else images.pixels_of(picture)
        return picture, ""

    encoding = target.encoding
    if encoding == "keep":
        encoding = "jpeg" if picture.format == "jpeg" else "png"
    # A video's frames come blue first, as the encoder wants them.
    stays_bgr = picture.bgr and encoding != "raw" and target.channels != 1
    held_pixels = picture.array if stays_bgr else None
    pixels = _decode(picture, target, placed, plain=not oddity) if held_pixels is None else held_pixels
    if picture.orientation != 1:
        pixels = upright(pixels, picture.orientation)
    if pixels.dtype != np.uint8 and (encoding != "png" or target.channels or pixels.dtype != np.uint16):
        pixels = _eight_bits(pixels)
    held: int = pixels.shape[2]
    storable = {2: 1, 4: 3} if encoding == "jpeg" else {2: 4}
    pixels = _with_channels(pixels, target.channels or storable.get(held, held))
    if target.size:
        black = (0, 0, 0, np.iinfo(pixels.dtype).max) if pixels.shape[2] == 4 else 0
        pixels = placed.framed(resize(pixels, placed.scaled, target.interpolation), black)
    if encoding == "raw":
        pixels = images.swap_red_and_blue(pixels) if target.bgr else pixels
        new = images.picture_from_array(picture.key, pixels, target.bgr, picture.frame)
    else:
        height, width, channels = pixels.shape
        file = images.encode_image(pixels, encoding, target.quality or _QUALITY, bgr=held_pixels is not None)
        new = Picture(
            picture.key, width, height, channels, images.dtype_name(pixels.dtype), file, encoding, frame=picture.frame
        )
    return new, "" if data is None else reason or _ASKED


def _fits(picture: Picture, target: Target) -> bool:
    return (
        target.encoding in ("keep", picture.format)
        and not (target.encoding == "jpeg" and target.quality)
        and (target.channels is None or (picture.channels, picture.dtype) == (target.channels, "uint8"))
    )


def _stays(picture: Picture, placed: Placement) -> bool:
    return placed.scaled == placed.size == (picture.width, picture.height)


def _decode(picture: Picture, target: Target, placed: Placement, plain: bool) -> Array:
    data, gray = picture.encoded, target.channels == 1
    if data is not None and picture.format == "jpeg" and plain:
        shrinks = target.size and target.interpolation == "area"
        factor = jpeg_reduction(_shown_size(picture), placed.scaled) if shrinks else 1
        return images.decode_jpeg(data, gray or picture.channels == 1, factor)
    return images.decode_gray(data) if data is not None and gray else images.pixels_of(picture)


def _eight_bits(pixels: Array) -> Array:
    if pixels.dtype != np.uint16:
        raise MediaError(f"its {pixels.dtype} pixels cannot be stored as an image without losing their values")
    return (pixels >> 8).astype(np.uint8)


def _with_channels(pixels: Array, channels: int) -> Array:
    held = pixels.shape[2]
    if held == channels:
        return pixels
    if held > 4:
        raise MediaError(f"it has {held} channels, and an image has at most 4")
    if held <= 2:
        return np.ascontiguousarray(pixels[:, :, {1: [0], 3: [0, 0, 0], 4: [0, 0, 0, 1]}[channels]])
    colour = np.ascontiguousarray(pixels[:, :, :3])
    return colour if channels == 3 else np.atleast_3d(cv2.cvtColor(colour, cv2.COLOR_RGB2GRAY))


ENCODING = Option(
    "encoding", "Encoding", "How images are stored; keep changes only files that a trainer would misread", Form.CHOICE,
    "keep", ("keep", "jpeg", "png", "raw"), section=Section.PICTURES,
    titles={"keep": "As they are", "jpeg": "JPEG", "png": "PNG", "raw": "Raw pixels"},
)  # fmt: skip
QUALITY = Option(
    "quality", "JPEG quality", "From 1 to 100, for images that are encoded as JPEG; 95 unless given", Form.INTEGER,
    limits=(1, 100), unset="95", section=Section.PICTURES,
)  # fmt: skip
FIT = Option(
    "fit", "Fit", "How a picture of other proportions comes to the size: stretch squashes it, fill cuts its middle out,"
    " pad centres it on black, and shorter scales its shorter side to the size", Form.CHOICE,
    choices=tuple(each.value for each in Fit), unset="Stretch", section=Section.PICTURES, proposed=Fit.PAD.value,
    titles={"stretch": "Stretch", "fill": "Cut to fill", "pad": "Pad with black", "shorter": "Keep proportions"},
    notes={
        "stretch": "People and things are squashed where the proportions differ.",
        "fill": "Nothing is squashed. What lies at the edges is lost, with its annotations.",
        "pad": "Nothing is squashed or lost.",
        "shorter": "The shorter side gets the size, so the pictures differ in their longer side.",
    },
)  # fmt: skip
INTERPOLATION = Option(
    "interpolation", "Interpolation", "How pixels are resampled; area suits shrinking and is fastest on large JPEGs",
    Form.CHOICE, "area", tuple(INTERPOLATIONS), section=Section.PICTURES,
    titles={"area": "Average of the area", "linear": "Linear", "cubic": "Cubic", "nearest": "Nearest pixel"},
)  # fmt: skip
GRAY = Option("gray", "Make all grey", "One 8-bit channel each", Form.FLAG, False, section=Section.PICTURES)
RGB = Option("rgb", "Make all colour", "Three 8-bit channels each", Form.FLAG, False, section=Section.PICTURES)
BGR = Option("bgr", "Blue first (BGR)", "Raw pixels in OpenCV order", Form.FLAG, False, section=Section.PICTURES)
PICTURE_OPTIONS = (ENCODING, QUALITY, SIZE, FIT, INTERPOLATION, GRAY, RGB, BGR)

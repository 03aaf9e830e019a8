"""Image files to pixels and back. Pixels are height x width x channels, red first, as TensorFlow decodes them."""

from __future__ import annotations

import io
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cache

import cv2
import numpy as np
from PIL import Image

from ..errors import MediaError
from ..sample import MAX_PIXELS, Array, Picture
from .header import ImageHeader
from .jpeg import jpeg_header
from .png import png_header

_SIGNATURES = re.compile(
    rb"(?P<jpeg>\xff\xd8\xff)|(?P<png>\x89PNG\r\n\x1a\n)|(?P<gif>GIF8[79]a)|(?P<webp>RIFF....WEBP)"
    rb"|(?P<bmp>BM.{12}[\x0c\x28\x34\x38\x40\x6c\x7c]\0\0\0)|(?P<tiff>II[*+]\0|MM\0[*+])|(?P<avif>....ftypavi[fs])"
    rb"|(?P<jpeg2000>\0\0\0\x0cjP  |\xffO\xffQ)|(?P<ppm>P[1-6]\s+(?:#|\d+\s+\d+\s))",
    re.DOTALL,
)
_REDUCED = {2: cv2.IMREAD_REDUCED_GRAYSCALE_2, 4: cv2.IMREAD_REDUCED_GRAYSCALE_4, 8: cv2.IMREAD_REDUCED_GRAYSCALE_8}
_EXIF_ORIENTATION = 274
_SUBFILE_TYPE, _PREVIEW_OR_MASK = 254, 0b101
# Its plug-ins share no error type: on damaged files they raise anything from SyntaxError to RuntimeError.
_PILLOW_ERRORS = Exception
_MOST_KNOWN_HEADERS, _MOST_KNOWN_BYTES = 4096, 1024
_known_headers: dict[bytes, ImageHeader] = {}
_usual_length = 0


def image_format(data: bytes | memoryview) -> str | None:
    match = _SIGNATURES.match(data)
    return match.lastgroup if match else None


def read_header(data: bytes | memoryview) -> ImageHeader:
    """What an image file says about itself, without decoding it.

    JPEG and PNG are read here, since Pillow takes longer to open one than a scan can spend on a whole record.
    Small JPEGs, where the time counts most, come in few sizes and qualities, so their headers are remembered.
    """
    global _usual_length
    if known := _known_headers.get(bytes(data[:_usual_length])):
        return known
    name = image_format(data)
    if name is None:
        raise MediaError("not an image of a known format" if data else "the image is empty (0 bytes)")
    try:
        header = jpeg_header(data) if name == "jpeg" else png_header(data) if name == "png" else _other(data, name)
        if not header.width or not header.height:
            raise ValueError("no pixels")
    except _PILLOW_ERRORS as error:
        raise MediaError(f"the {name.upper()} header is damaged or of an unsupported variant") from error
    if header.width * header.height > MAX_PIXELS:
        raise MediaError(f"an image of {header.width} x {header.height} is past the limit of 256 megapixels")
    if 0 < header.length <= _MOST_KNOWN_BYTES:
        if len(_known_headers) >= _MOST_KNOWN_HEADERS:
            _known_headers.clear()
        _known_headers[bytes(data[: header.length])], _usual_length = header, header.length
    return header


def _other(data: bytes | memoryview, format: str) -> ImageHeader:
    with _opened(data) as image:
        mode = image.mode
        channels = {"P": 3, "CMYK": 3}.get(mode, len(image.getbands()))
        deep = mode.startswith("I;16") or (hasattr(image, "tag_v2") and 16 in np.ravel(image.tag_v2.get(258, ())))
        dtype = "uint16" if deep else {"F": "float32", "I": "int32"}.get(mode, "uint8")
        return ImageHeader(format, *image.size, channels, dtype, mode, "exif" in image.info)


@contextmanager
def _opened(data: bytes | memoryview) -> Iterator[Image.Image]:
    Image.MAX_IMAGE_PIXELS = None  # Pillow takes no argument for it. MAX_PIXELS is checked instead, and named.
    with warnings.catch_warnings(action="ignore"), Image.open(io.BytesIO(data)) as image:
        yield image


def _orientation(data: bytes) -> int:
    try:
        with _opened(data) as image:
            value = image.getexif().get(_EXIF_ORIENTATION) if "exif" in image.info else 1
    except _PILLOW_ERRORS:
        return 1
    return value if isinstance(value, int) and 1 <= value <= 8 else 1


def page_count(picture: Picture) -> int:
    """The pages or frames in its file, of which only the first is ever decoded. A TIFF's previews do not count."""
    data, count = picture.encoded or b"", 1
    if picture.format not in ("tiff", "gif", "webp", "avif") and not (picture.format == "png" and b"acTL" in data):
        return count
    with suppress(_PILLOW_ERRORS), _opened(data) as image:
        count += getattr(image, "is_animated", False)  # In case the later ones are damaged.
        count = getattr(image, "n_frames", 1)
        for page in range(1, count if hasattr(image, "tag_v2") else 0):
            image.seek(page)
            count -= bool(image.getexif().get(_SUBFILE_TYPE, 0) & _PREVIEW_OR_MASK)
    return count


def picture_from_bytes(key: str, data: bytes, frame: int | None = None) -> Picture:
    format, width, height, channels, dtype, _, has_exif, _, _ = read_header(data)
    orientation = _orientation(data) if has_exif else 1
    return Picture(key, width, height, channels, dtype, data, format, orientation=orientation, frame=frame)


def picture_from_array(key: str, array: Array, bgr: bool = False, frame: int | None = None) -> Picture:
    pixels = array[:, :, None] if array.ndim == 2 else array
    if pixels.ndim != 3 or not pixels.size:
        raise MediaError(f"an array of shape {array.shape} is not a picture")
    height, width, channels = pixels.shape
    return Picture(key, width, height, channels, dtype_name(pixels.dtype), array=pixels, bgr=bgr, frame=frame)


@cache
def dtype_name(dtype: np.dtype[np.generic]) -> str:
    """NumPy works the name out anew each time."""
    return dtype.name


def pixels_of(picture: Picture, longest_side: int | None = None) -> Array:
    """With `longest_side`, a JPEG may come back smaller, though not under that size."""
    if picture.array is not None:
        return swap_red_and_blue(picture.array) if picture.bgr else picture.array
    if picture.bgr:
        return swap_red_and_blue(pixels_of(replace(picture, bgr=False), longest_side))
    data = picture.encoded or b""
    if picture.format == "png" and picture.dtype == "float32":  # TensorFlow Datasets keeps a float in four channels.
        return swap_red_and_blue(_imdecode(data, cv2.IMREAD_UNCHANGED)).view(np.float32)
    if picture.format == "jpeg":
        spare = max(picture.width, picture.height) // longest_side if longest_side else 1
        return decode_jpeg(data, gray=picture.channels == 1, reduce=max((n for n in _REDUCED if n <= spare), default=1))
    pixels = _imdecode(data, cv2.IMREAD_UNCHANGED)
    # OpenCV widens some grey files to colour, and adds an alpha channel to others.
    if picture.channels == 2 and pixels.shape[2] == 4:
        return pixels[:, :, [0, 3]]
    return swap_red_and_blue(pixels[:, :, : picture.channels])


def decode_jpeg(data: bytes, gray: bool = False, reduce: int = 1) -> Array:
    """`reduce` is 1, 2, 4 or 8. `gray` takes the file's own luma, which differs from converting its colours."""
    colour = cv2.IMREAD_GRAYSCALE if gray else cv2.IMREAD_COLOR_RGB
    return _imdecode(data, colour | _REDUCED.get(reduce, 0) | cv2.IMREAD_IGNORE_ORIENTATION)


def mask_values(picture: Picture) -> Array:
    """Height x width of class ids. A palette image gives its indices, not its colours."""
    if picture.encoded is not None and picture.format != "jpeg":
        try:
            with _opened(picture.encoded) as image:
                if image.mode in ("P", "1"):
                    return np.asarray(image).astype(np.uint8)
        except _PILLOW_ERRORS as error:
            raise MediaError(f"the {picture.format.upper()} data is damaged or cut short") from error
    return pixels_of(picture)[:, :, 0]


def _first_gif_frame(data: bytes, gray: bool) -> Array | None:
    """Blue first, with the background where it is transparent. OpenCV 4.11, which macOS has, reads no GIF."""
    with suppress(_PILLOW_ERRORS), _opened(data) as image:
        ground = image.crop((0, 0, 1, 1))
        ground.putpixel((0, 0), image.info.get("background", 0))
        rgba, behind = (np.asarray(each.convert("RGBA")) for each in (image, ground))
        code = cv2.COLOR_RGBA2GRAY if gray else cv2.COLOR_RGBA2BGR
        return cv2.cvtColor(np.where(rgba[:, :, 3:] > 0, rgba, behind), code)
    return None


def _imdecode(data: bytes, flags: int) -> Array:
    try:
        if data[:4] == b"GIF8":
            pixels = _first_gif_frame(data, gray=flags != cv2.IMREAD_UNCHANGED)
        else:
            pixels = cv2.imdecode(np.frombuffer(data, np.uint8), flags)
    except cv2.error:
        pixels = None
    if pixels is None:
        name = (image_format(data) or "image").upper()
        raise MediaError(f"the {name} data is damaged, cut short or of a variant that cannot be decoded")
    return pixels[:, :, None] if pixels.ndim == 2 else pixels


def swap_red_and_blue(pixels: Array) -> Array:
    if pixels.shape[2] not in (3, 4):
        return pixels
    if pixels.dtype == np.uint8 and pixels.size:
        return cv2.cvtColor(pixels, cv2.COLOR_BGR2RGB if pixels.shape[2] == 3 else cv2.COLOR_BGRA2RGBA)
    swapped = pixels.copy()
    swapped[:, :, 0], swapped[:, :, 2] = pixels[:, :, 2], pixels[:, :, 0]
    return swapped


def encode_image(pixels: Array, format: str, quality: int = 95, bgr: bool = False) -> bytes:
    """A JPEG or PNG file of 1, 3 or (PNG only) 4 channels."""
    options = [cv2.IMWRITE_JPEG_QUALITY, quality] if format == "jpeg" else []
    try:
        done, data = cv2.imencode(f".{format}", pixels if bgr else swap_red_and_blue(np.atleast_3d(pixels)), options)
    except cv2.error:
        done = False
    if not done:
        raise MediaError(f"{pixels.dtype} pixels of shape {pixels.shape} cannot be stored as {format.upper()}")
    return data.tobytes()


def decode_gray(data: bytes) -> Array:
    """Any image file straight to 8-bit grey, as `cv2.imread(path, 0)` gives it but for the EXIF orientation."""
    return _imdecode(data, cv2.IMREAD_GRAYSCALE | cv2.IMREAD_IGNORE_ORIENTATION)

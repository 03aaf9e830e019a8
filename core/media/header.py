"""What an image file says about itself."""

from __future__ import annotations

from typing import NamedTuple


class ImageHeader(NamedTuple):
    format: str
    width: int
    height: int
    channels: int
    dtype: str
    mode: str
    """Pillow's name for the colour mode, such as L, P, RGB or CMYK."""
    has_exif: bool
    length: int
    """Every file that starts with this many of the same bytes has the same size and channels. 0 if not known."""
    is_rare: bool = False
    """A JPEG that is lossless, hierarchical or in arithmetic coding."""

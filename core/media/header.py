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
    length: int = 0
    """Of a JPEG's header, up to its first scan."""
    is_rare: bool = False
    """A JPEG that is lossless, hierarchical or in arithmetic coding."""

"""Every layout. Where two read the same key, the earlier one wins."""

from __future__ import annotations

from .classification import CLASSIFICATION
from .convention import Convention
from .deeplab import DEEPLAB
from .detection import DETECTION
from .frames import FRAMES
from .hmmr import HMMR
from .hmr import HMR
from .media_sequence import MEDIA_SEQUENCE
from .pairs import PAIRS
from .short import MINIMAL, SIMPLE, WEBFACE

CONVENTIONS: dict[str, Convention] = {
    layout.name: layout
    for layout in (
        MEDIA_SEQUENCE,
        HMMR,
        HMR,
        FRAMES,
        DETECTION,
        DEEPLAB,
        PAIRS,
        CLASSIFICATION,
        SIMPLE,
        MINIMAL,
        WEBFACE,
    )
}

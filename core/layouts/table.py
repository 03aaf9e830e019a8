"""Every layout. Where two read the same key, the earlier one wins."""

from __future__ import annotations

from .classification import CLASSIFICATION
from .detection import DETECTION
from .hmr import HMR
from .layout import Layout
from .short import MINIMAL, SIMPLE, WEBFACE

LAYOUTS: dict[str, Layout] = {
    layout.name: layout
    for layout in (
        HMR,
        DETECTION,
        CLASSIFICATION,
        SIMPLE,
        MINIMAL,
        WEBFACE,
    )
}

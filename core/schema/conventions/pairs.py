"""Image pairs: two raw BGR pictures and a mask for each, with no size stored."""

from __future__ import annotations

from dataclasses import replace

from ..guess.pictures import guess_picture
from ..guess.storage import guess_storage
from ..spec import FeatureSpec, Role, Storage
from .convention import Convention, Probe

MASK_OF = {"img": "img_label", "diff": "diff_label"}
_USUAL_SHAPE = (192, 256, 3)
_REASON = "the pairs layout is BGR"


def _read(probe: Probe) -> list[FeatureSpec]:
    if not probe.has(*MASK_OF):
        return []
    specs = []
    for key, mask in MASK_OF.items():
        stored = guess_storage(probe, key)
        picture = guess_picture(probe, stored) if stored.role in (Role.ARRAY, Role.TEXT) else None
        if picture is None and {len(blob) for blob in probe.blobs(key)} == {192 * 256 * 3}:
            picture = FeatureSpec(
                key, Role.IMAGE, Storage.RAW, dtype="uint8", shape=_USUAL_SHAPE, reason="its usual size"
            )
        if picture is None or picture.storage is not Storage.RAW or picture.shape[2:] != (3,):
            continue
        specs.append(replace(picture, bgr=True, guessed=True, reason=f"{_REASON}; {picture.reason}"))
        height, width, _ = picture.shape
        if {len(blob) for blob in probe.blobs(mask)} == {height * width}:
            plane = replace(picture, key=mask, role=Role.MASK, dtype="uint8", shape=(height, width, 1), image=key)
            specs.append(replace(plane, guessed=True, reason=f"a key of the pairs layout, sized like {key}"))
    return specs


PAIRS = Convention("pairs", "Two raw BGR images, each with a mask", (*MASK_OF, *MASK_OF.values()), _read)

"""HMMR: all the frames of one person's clip in a plain Example."""

from __future__ import annotations

from ..spec import FeatureSpec, Order, Part, Role, Storage
from .classification import ENCODED
from .convention import Convention, Probe

FRAMES = "meta/N"
JOINTS = "image/xys"
VISIBILITY = "image/visibilities"
FACE = "image/face_pts"
TOES = "image/toe_pts"
JOINTS_3D = "mosh/gt3ds"
CAMERAS = "image/cams"
_TABLES = {"mosh/poses": 72, "image/phis": 2048}
_REASON = "a key of the HMMR convention"


def _read(probe: Probe) -> list[FeatureSpec]:
    if not (probe.has(FRAMES) and probe.features(JOINTS)):
        return []
    parts = probe.present({Part.VISIBILITY: VISIBILITY, Part.FRAMES: FRAMES})
    parts |= {part: key for part, key in {Part.FACE: FACE, Part.TOES: TOES}.items() if probe.features(key)}
    skeleton = "lsp-14" if Part.FACE not in parts else "hmmr-25" if Part.TOES in parts else "cocoplus-19"
    specs = [FeatureSpec(ENCODED, Role.IMAGE, Storage.ENCODED, reason=_REASON)] if probe.has_images(ENCODED) else []
    specs.append(
        FeatureSpec(
            JOINTS,
            Role.JOINTS,
            order=Order.XY,
            planar=True,
            per_frame=True,
            skeleton=skeleton,
            image=ENCODED,
            parts=parts,
            reason=_REASON,
        )
    )
    if probe.has(JOINTS_3D):
        parts = probe.present({Part.CAMERA: CAMERAS, Part.FRAMES: FRAMES})
        specs.append(
            FeatureSpec(
                JOINTS_3D, Role.JOINTS_3D, per_frame=True, skeleton="lsp-14", image=ENCODED, parts=parts, reason=_REASON
            )
        )
    return specs + [
        FeatureSpec(key, Role.ARRAY, shape=(-1, width), reason=_REASON)
        for key, width in _TABLES.items()
        if probe.has(key)
    ]


HMMR = Convention("hmmr", "One clip a record with LSP joints, as HMMR reads them", (ENCODED, JOINTS, VISIBILITY), _read)

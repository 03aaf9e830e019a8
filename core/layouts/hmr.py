"""HMR's pose records: one person a picture, 14 LSP joints, and optionally 5 face points and 3D joints."""

from __future__ import annotations

from .classification import ENCODED, IMAGE_KEYS, read_image_keys
from .layout import Layout, Probe
from .reading import Flags, Part, Reading, Role

X = "image/x"
Y = "image/y"
VISIBILITY = "image/visibility"
FACE = "image/face_pts"
CAMERA = "image/cam"
CROP = "meta/crop_pt"
JOINTS_3D = "mosh/gt3d"
_SKELETONS = {14: "lsp-14", 19: "cocoplus-19"}
_REASON = "a key of the HMR convention"


def _read(probe: Probe) -> list[Reading]:
    if not (probe.features(X) and probe.features(Y)):
        return []
    parts = probe.present({Part.Y: Y, Part.VISIBILITY: VISIBILITY, Part.FACE: FACE, Part.ORIGIN: CROP})
    count = len(probe.features(X)[0]) + (5 if Part.FACE in parts else 0)
    from_coco = any(2 in feature.numbers for feature in probe.features(VISIBILITY))
    readings = read_image_keys(probe, _REASON)
    readings.append(
        Reading(
            X,
            Role.JOINTS,
            skeleton=_SKELETONS.get(count, ""),
            flags=Flags.COCO if from_coco else Flags.BINARY,
            image=ENCODED,
            parts=parts,
            reason=_REASON,
        )
    )
    if probe.has(JOINTS_3D):
        camera = probe.present({Part.CAMERA: CAMERA})
        readings.append(
            Reading(JOINTS_3D, Role.JOINTS_3D, skeleton="lsp-14", image=ENCODED, parts=camera, reason=_REASON)
        )
    return readings


HMR = Layout(
    "hmr", "One person a record with LSP joints, as HMR reads them", (*IMAGE_KEYS, X, Y, VISIBILITY, FACE), _read
)

"""The options that only clips have."""

from __future__ import annotations

from ...options import Form, Option, Section
from ...pose.skeletons import POINTS, SKELETON_NAMES

AUTOMATIC = "auto"
KEEP = "keep"
LARGEST, LEFT, RIGHT = "largest", "left", "right"
ARRAYS, OPENPOSE, DEEPLABCUT, YOLO = "npy", "openpose", "deeplabcut", "yolo"

EVERY = Option("every", "Every Nth frame", "Keep frames 0, N, 2N and so on", Form.INTEGER, 1, limits=(1, 1_000_000))
JOINTS = Option(
    "joints", "Use joints", "Joints are read from the pose files beside each clip, unless this is switched off",
    Form.FLAG, True,
)  # fmt: skip
JOINTS_FROM = Option(
    "joints_from", "Take the joints from", "Which files are read, where a clip has those of several tools",
    Form.CHOICE, None, (ARRAYS, OPENPOSE, DEEPLABCUT, YOLO), unset="The first found",
    titles={ARRAYS: "NumPy arrays", OPENPOSE: "OpenPose", DEEPLABCUT: "DeepLabCut", YOLO: "YOLO-pose"},
)  # fmt: skip
SKELETON = Option(
    "skeleton", "Skeleton", "The order of the joints; auto takes the most common skeleton with that many",
    Form.CHOICE, AUTOMATIC, (AUTOMATIC, *SKELETON_NAMES, POINTS),
    titles={AUTOMATIC: "As the files suggest", POINTS: "Points without bones"},
)  # fmt: skip
MIN_CONFIDENCE = Option(
    "min_confidence", "Trust a joint from confidence",
    "A joint at or below this confidence is unlabelled, and does not move the crop",
    Form.NUMBER, None, limits=(0, 1), unset="0", proposed=0.3,
)  # fmt: skip
PERSON = Option(
    "person", "Of several people, follow", "Who is followed through a clip that shows several people",
    Form.CHOICE, None, (LARGEST, LEFT, RIGHT), unset="The largest",
    titles={LARGEST: "The largest", LEFT: "The one on the left", RIGHT: "The one on the right"},
)  # fmt: skip
INDIVIDUAL = Option(
    "individual", "Follow this individual", "A name in DeepLabCut's table, or the number of a track",
    Form.TEXT, unset="Any", metavar="NAME",
)  # fmt: skip
NO_PERSON = Option(
    "no_person", "Frames without a person", "What becomes of a frame that has no joint in the picture",
    Form.CHOICE, None, ("skip", KEEP), unset="Leave out", titles={"skip": "Leave out", KEEP: "Keep whole"},
    notes={KEEP: "The frame is not cropped, and its joints are unlabelled"},
)  # fmt: skip
CROP = Option(
    "crop", "Crop to the person", "Frames with joints are scaled and cropped round them, unless this is switched off",
    Form.FLAG, True, section=Section.PICTURES,
)  # fmt: skip

"""A whole body whose left and right are exchanged, as its face shows."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

import pyarrow as pa

from ...catalog.sql import Connection, one_row
from ...pose.facing import Face, hides_some_of_face, order_below_face, read_face, shows_far_ear
from ...pose.projection import body_of
from ...pose.skeletons import mirrored_order, plain_names
from ...sample import Origin, Pose
from ...schema.conventions.frames import FRAME
from ...schema.edits.kinds import ReorderJoints
from ...schema.spec import FeatureSpec, Flags, Part, Role
from ...storage.files import counted
from ..findings import Code, Finding
from ..suspicion import Oddity, Suspicion, digest_of
from .subject import Subject

EXCHANGED = "left and right are exchanged in the whole body"
_BY_EYES = "the face is seen, and has its eyes the wrong way round"
COLUMNS: dict[str, pa.DataType] = {"faces": pa.int32(), "far_ears": pa.int32()}
_FAR_EARS_SHARE, _FEWEST_FAR_EARS = 0.05, 3


def columns_of(subject: Subject) -> dict[str, object]:
    faces = [each for each in map(shows_far_ear, subject.sample.poses) if each is not None]
    return {"faces": len(faces), "far_ears": sum(faces)} if faces else {}


def believed(findings: Iterable[Finding], database: Connection, notes: list[str]) -> Iterator[Finding]:
    """Where points are marked as visible through the head, a face that is seen may be that of a back view."""
    faces, far_ears = one_row(database, "SELECT coalesce(sum(faces), 0), coalesce(sum(far_ears), 0) FROM inspected")
    sees_through, left_out = far_ears >= max(_FAR_EARS_SHARE * faces, _FEWEST_FAR_EARS), 0
    for finding in findings:
        if sees_through and finding.suspicion and _BY_EYES in finding.message:
            left_out += 1
        else:
            yield finding
    if left_out:
        notes.append(
            f"Face points are marked as visible even behind the head, so {counted(left_out, 'pose')} with the eyes "
            "the other way round may be back views, and are not listed."
        )


def by_face(subject: Subject) -> Iterator[Finding]:
    for spec in subject.specs(Role.JOINTS):
        poses = [each for each in subject.sample.poses if each.origin.key == spec.key]
        for pose in poses:
            face = face_of(pose, spec, subject)
            if face is Face.ALL_EXCHANGED:
                order, reason = mirrored_order(pose.skeleton), _BY_EYES
            elif face is Face.BODY_EXCHANGED:
                order, reason = order_below_face(pose), "the face is seen from the front, and the body from behind"
            else:
                continue
            is_seen = spec.flags is Flags.COCO or hides_some_of_face(pose)
            sure = face is Face.ALL_EXCHANGED and is_seen and not spec.guessed
            suspicion = exchanged(pose.origin, order, sure, digest_of(pose.points, pose.visibility > 0))
            message = f"{which_pose(pose, len(poses))}{EXCHANGED}: {reason}"
            yield Finding(Code.ODD_POSE, message, key=spec.key, doubtful=spec.guessed, suspicion=suspicion)


def face_of(pose: Pose, spec: FeatureSpec, subject: Subject) -> Face:
    """Untold where the face's points would be called visible from behind as well."""
    face = read_face(pose)
    if face in (Face.UNTOLD, Face.BODY_EXCHANGED) or hides_some_of_face(pose):
        return face
    has_flags = Part.VISIBILITY in spec.parts or "visible" in spec.columns
    # Body models and trackers place every point. MediaPipe, known by its inner eye corners, even vouches for them.
    is_computed = FRAME in subject.example.features or body_of(pose, subject.sample) is not None
    if not has_flags or (is_computed and spec.flags is not Flags.COCO):
        return Face.UNTOLD
    return Face.UNTOLD if "left eye inner" in plain_names(pose.skeleton.joints) else face


def exchanged(origin: Origin, order: Sequence[int], sure: bool, digest: int) -> Suspicion:
    return Suspicion(Oddity.SIDES, ReorderJoints(origin, tuple(order), keep_fit=True), (), "", sure, digest)


def which_pose(pose: Pose, count: int) -> str:
    """What a message starts with, in a record that has `count` poses."""
    if count == 1:
        return ""
    return f"pose {pose.origin.row}: " if pose.frame is None else f"frame {pose.frame}: "

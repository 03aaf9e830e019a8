"""What 3D joints say of the 2D ones. Only the other records show whether a fault is the dataset's or a record's."""

from __future__ import annotations

from collections.abc import Iterator

import pyarrow as pa

from ...catalog.catalog import Catalog
from ...catalog.sql import Connection, each_row, literal, one_row
from ...pose.facing import Face, Handedness, handedness
from ...pose.projection import body_of, camera_of
from ...pose.refit import CAUSES, FITS, SIDES, TURNED, UNKNOWN, fit_of
from ...pose.skeletons import mirrored_order
from ...sample import Origin
from ...schema.spec import Role
from ...storage.files import counted
from ..findings import Code, Finding
from ..suspicion import digest_of
from .sides import EXCHANGED, exchanged, face_of, which_pose
from .subject import Subject

_BODY = {
    "key": pa.string(),
    "pose_key": pa.string(),
    "step": pa.int32(),
    "pose_row": pa.int32(),
    "which": pa.string(),
    "digest": pa.uint64(),
    "twins": pa.list_(pa.int32()),
    "gap": pa.float32(),
    "cause": pa.int8(),
    "possible": pa.int64(),
    "hand": pa.int8(),
    "face": pa.int8(),
    "has_camera": pa.bool_(),
    "guessed": pa.bool_(),
}
COLUMNS: dict[str, pa.DataType] = {"bodies": pa.list_(pa.struct(_BODY))}
# In a large set, a few poses with faults of their own must not turn one finding into a million.
_AGREEING = 0.98
_MOST_MIXED = 0.1
_MAJORITY = 3
_TOLD_BY_FACE = f"face IN ({Face.ALL_EXCHANGED.value}, {Face.BODY_EXCHANGED.value})"


def columns_of(subject: Subject) -> dict[str, object]:
    sample, rows = subject.sample, []
    if not sample.poses_3d:
        return {}
    specs = {spec.key: spec for spec in subject.specs(Role.JOINTS, Role.JOINTS_3D)}
    for pose in sample.poses:
        body = body_of(pose, sample)
        if body is None or (fit := fit_of(pose, body)) is None:
            continue
        key, step, row = pose.origin
        rows.append(
            {
                "key": body.origin.key,
                "pose_key": key,
                "step": step,
                "pose_row": row,
                "which": which_pose(pose, len(sample.poses)),
                "digest": digest_of(pose.points, pose.visibility > 0),
                "twins": mirrored_order(pose.skeleton),
                **fit._asdict(),
                "hand": handedness(body).value,
                "face": face_of(pose, specs[key], subject).value,
                "has_camera": camera_of(body) is not None,
                "guessed": specs[key].guessed or specs[body.origin.key].guessed,
            }
        )
    return {"bodies": rows}


def misfits(catalog: Catalog, database: Connection) -> Iterator[Finding]:
    if not any(spec.role is Role.JOINTS_3D for spec in catalog.schema.specs):
        return
    database.execute("CREATE VIEW all_bodies AS SELECT record, unnest(bodies, recursive := true) FROM inspected")
    for key, pose_key in database.execute("SELECT DISTINCT key, pose_key FROM all_bodies ORDER BY ALL").fetchall():
        database.execute(f"""
            CREATE OR REPLACE VIEW bodies AS FROM all_bodies
            WHERE key = {literal(key)} AND pose_key = {literal(pose_key)}
            AND NOT ({_TOLD_BY_FACE} AND cause IN ({FITS}, {SIDES}))""")
        yield from _of_feature(catalog, database, key, pose_key)


def _of_feature(catalog: Catalog, database: Connection, key: str, pose_key: str) -> Iterator[Finding]:
    misfit, (cause, agreeing) = f"the 3D joints do not fit those of {pose_key!r}", _common_cause(database)
    guessed, has_camera, first = one_row(
        database, "SELECT bool_or(guessed), bool_or(has_camera), min(record) FROM bodies"
    )
    caveat = " (the feature's meaning is a guess)" if guessed else ""
    wrong, is_exchanged = f"cause != {FITS}", "false"
    if cause == FITS:
        mirrored, sure = _by_handedness(database)
        only_2d = f"cause = {SIDES} AND face != {Face.SOUND.value} AND NOT ({mirrored})"
        is_exchanged = f"({only_2d}) OR (cause = {FITS} AND face != {Face.SOUND.value} AND ({mirrored}))"
        yield from _exchanged(database, is_exchanged, sure, caveat)
    elif guessed and cause in (TURNED, UNKNOWN):
        # They are then likelier to be joints of another skeleton, or not meant to be in the camera's frame.
        return
    else:
        # Human3.6M and others keep their joints in the world's frame, which is no fault without a camera.
        if has_camera or cause != TURNED:
            message = f"{misfit}, throughout {counted(agreeing, 'pose')}: {CAUSES[cause]}{caveat}"
            yield Finding(Code.BAD_PROJECTION, message, key=key, file=catalog.dataset.id_of(first).path)
        wrong += f" AND possible & {1 << cause} = 0"
    query = f"""
        SELECT record, unnest(min((pose_row, step, which, gap, cause))), count(*) FROM bodies
        WHERE {wrong} AND NOT ({is_exchanged}) GROUP BY record"""
    for number, _, _, which, gap, own, count in each_row(database, query):
        message = f"{which}{misfit}, by {gap:.0%} of the pose's size: {CAUSES[own]}"
        message += f" (and {count - 1} more)" if count > 1 else ""
        yield Finding(Code.BAD_PROJECTION, message + caveat, number, key)


def _common_cause(database: Connection) -> tuple[int, int]:
    """The cause that all the records agree on, or else FITS, and the number of poses that agree."""
    groups = database.execute("SELECT cause, possible, count(*) FROM bodies GROUP BY ALL").fetchall()
    total = sum(count for _, _, count in groups)
    (several,) = one_row(database, "SELECT min(record) < max(record) FROM bodies")
    votes = {cause: sum(count for own, _, count in groups if own == cause) for cause, _, _ in groups if cause != FITS}
    for cause in sorted(votes, key=lambda each: (each >= TURNED, -votes[each], each)):
        agreeing = sum(count for _, possible, count in groups if possible >> cause & 1)
        # A pose in profile fits with x negated or not, so it agrees without being a sign of anything.
        # In the world's frame, many poses fit under some change of axes by chance.
        is_shown = votes[cause] * 10 >= total if cause == TURNED else several and votes[cause] * 3 >= total
        if is_shown and agreeing >= _AGREEING * total:
            return cause, agreeing
    return FITS, 0


def _by_handedness(database: Connection) -> tuple[str, str]:
    """Conditions for a 3D body whose own sides are exchanged, and for a sure fix of the 2D sides."""
    counts = dict(database.execute(f"SELECT hand, count(*) FROM bodies WHERE cause <= {SIDES} GROUP BY ALL").fetchall())
    sound, mirrored, mixed = (counts.get(each, 0) for each in list(Handedness)[1:])
    if mixed > _MOST_MIXED * (sound + mirrored + mixed):
        return "false", "false"
    is_sound, is_mirrored = (f"hand = {each.value}" for each in (Handedness.SOUND, Handedness.MIRRORED))
    if sound >= _MAJORITY * mirrored:
        return is_mirrored, f"cause = {FITS} OR {is_sound}"
    # A camera settles which way z points. Mending only those that can be told would leave a mixed set.
    if one_row(database, "SELECT bool_and(has_camera AND NOT guessed) FROM bodies")[0]:
        return is_mirrored, is_sound
    # Without one, a set may simply have z the other way.
    return (is_sound, f"cause = {FITS} OR {is_mirrored}") if mirrored >= _MAJORITY * sound else ("false", "false")


def _exchanged(database: Connection, condition: str, is_sure: str, caveat: str) -> Iterator[Finding]:
    query = f"""
        SELECT record, pose_key, step, pose_row, which, digest, twins, cause, ({is_sure}) AND NOT guessed FROM bodies
        WHERE {condition} ORDER BY record, step, pose_row"""
    for number, key, step, row, which, digest, twins, cause, sure in each_row(database, query):
        reason = "the 3D joints have them the other way round" if cause == SIDES else "its 3D joints are a mirror image"
        suspicion = exchanged(Origin(key, step, row), twins, sure, digest)
        yield Finding(Code.ODD_POSE, f"{which}{EXCHANGED}: {reason}{caveat}", number, key, suspicion=suspicion)

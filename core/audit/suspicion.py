"""What an `odd-pose` finding suspects, and the edit that would mend it."""

from __future__ import annotations

import hashlib
import json
from dataclasses import dataclass
from enum import StrEnum
from typing import cast

import numpy as np

from ..sample import Array
from ..schema.edits.edit_json import edit_from_json, edit_to_json
from ..schema.edits.kinds import PoseEdit


class Oddity(StrEnum):
    SIDES = "sides"
    STRAY = "stray"
    AXES = "axes"
    ORDER = "order"


@dataclass(frozen=True)
class Suspicion:
    kind: Oddity
    fix: PoseEdit
    joints: tuple[int, ...]
    """The slots to point out. There are none when it is about the whole pose."""
    part: str
    """What the joints are called, without their side: "knee". Empty when it is about the whole pose."""
    sure: bool
    """The fix can be made unseen."""
    digest: int
    """The pose's `digest_of`."""

    def to_text(self) -> str:
        return json.dumps([self.kind, edit_to_json(self.fix), self.joints, self.part, self.sure, self.digest])

    @classmethod
    def from_text(cls, text: str) -> Suspicion:
        kind, fix, joints, part, sure, digest = json.loads(text)
        return cls(Oddity(kind), cast(PoseEdit, edit_from_json(fix)), tuple(joints), part, sure, digest)


def digest_of(points: Array, labelled: Array) -> int:
    """Stands for a pose in any file, until one of its joints moves. `points` is joints x 2, in pixels."""
    data = np.where(labelled[:, None], points, 0).astype("<f4").tobytes()
    return int.from_bytes(hashlib.blake2b(data, digest_size=8).digest())

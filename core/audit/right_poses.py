"""Findings without the poses of which the user has said that they are right."""

from __future__ import annotations

from collections.abc import Set
from dataclasses import replace

from ..review.verdicts import right_poses
from ..storage.files import counted
from .findings import Health


def without_right(health: Health, right: Set[int] | None = None) -> Health:
    """Without `right`, those that the window remembers."""
    if not (suspicions := health.findings.suspicions):
        return health
    right = right_poses() if right is None else right
    if not (places := [place for place, each in suspicions.items() if each.digest in right]):
        return health
    note = f"Not listed: {counted(len(places), 'odd pose')} that you have marked as right."
    return replace(health, findings=health.findings.without(places), notes=(*health.notes, note))

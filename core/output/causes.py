"""Why something is left out of a build, whatever the words of its reason."""

from __future__ import annotations

from collections.abc import Mapping
from enum import StrEnum
from os import PathLike
from typing import Any

from ..errors import MediaError, StudioError


class Cause(StrEnum):
    FEW_JOINTS = "few-joints"
    OUTSIDE = "outside"
    """A person was found, and none of the joints lies in the picture."""
    NO_PERSON = "no-person"
    BAD_JOINTS = "bad-joints"
    """They are not numbers, or they lie in one spot."""
    COUNTS = "counts"
    """A video and its annotations differ in length."""
    BAD_BOXES = "bad-boxes"
    WRONG_SIZE = "wrong-size"
    """Annotations or a partner are of another size than the picture."""
    OTHER_SHAPE = "other-shape"
    """The layout needs pictures of one size."""
    UNANNOTATED = "unannotated"
    NO_CLASS = "no-class"
    REPEATED = "repeated"
    BAD_ANNOTATION = "bad-annotation"
    """A row, an entry or a file of annotations cannot be read."""
    MISSING = "missing"
    UNREADABLE = "unreadable"
    """Of a picture, a video or a record."""
    OTHER = "other"


class Unfit(MediaError):
    """A reader's error that knows its Cause."""

    def __init__(
        self,
        reason: str,
        path: str | PathLike[str] | None = None,
        record: int | None = None,
        advice: str = "",
        *,
        why: Cause = Cause.OTHER,
        remedy: Mapping[str, Any] | None = None,
    ) -> None:
        super().__init__(reason, path, record, advice)
        self.why, self.remedy = why, remedy


def cause_of(error: StudioError | OSError, otherwise: Cause = Cause.UNREADABLE) -> Cause:
    if isinstance(error, Unfit):
        return error.why
    missing = isinstance(error, FileNotFoundError) or isinstance(error.__cause__, FileNotFoundError)
    return Cause.MISSING if missing else otherwise

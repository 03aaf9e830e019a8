"""What the user chooses. The choices become the defaults of the generated module's arguments."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum


class Normalization(StrEnum):
    NONE = "none"
    UNIT = "unit"
    """x / 255"""
    SIGNED = "signed"
    """(x - 127.5) / 128"""
    IMAGENET = "imagenet"


@dataclass(frozen=True)
class Options:
    split: str | None = None
    size: tuple[int, int] | None = None
    """Width and height."""
    normalization: Normalization = Normalization.NONE
    bgr: bool = False
    flip: bool = False
    shuffle: bool = False
    batch_size: int | None = None

"""MATLAB's .mat files."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ..errors import StudioError, naming


def read_mat(path: Path, names: Sequence[str], called: str = "it") -> dict[str, Any]:
    """Those of the named variables that it has. `called` is what a message calls the file."""
    from scipy.io import loadmat

    with naming(path), path.open("rb") as stream:
        try:
            fields: dict[str, Any] = loadmat(stream, variable_names=names)
        except NotImplementedError as error:
            raise StudioError(f"{called} is in MATLAB's v7.3 format", path, advice="Save it again with -v7.") from error
        except Exception as error:  # A damaged file can make the parser raise nearly anything.
            raise StudioError(f"{called} is not a readable .mat ({error})", path) from error
    return fields

"""From a feature to what it says: text as it is stored, word pieces joined, or token ids looked up."""

from __future__ import annotations

import numpy as np

from ...errors import MediaError, StudioError
from ...media.text import lenient_text
from ...records.example import Example
from ...sample import Array
from ...storage.address import path_of
from ..pieces import joined, joining_of
from ..spec import FeatureSpec
from ..vocabulary import read_vocabulary
from .values import blobs_in, blobs_of, reshaped, values_of


def texts_of(example: Example, spec: FeatureSpec) -> tuple[str, ...]:
    if spec.vocabulary_file:
        try:
            vocabulary = read_vocabulary(path_of(spec.vocabulary_file))
        except StudioError as error:
            raise MediaError(f"its vocabulary cannot be read: {error}") from error
        return tuple(vocabulary.text(row.tolist()) for row in id_rows(example, spec))
    if spec.pieces and (rows := piece_rows(example, spec)):
        joining = joining_of([piece for row in rows for piece in row])
        return tuple(joined(row, joining) for row in rows)
    numbers = (str(number) for step in example.steps(spec.key) for number in step.numbers)
    return (*map(lenient_text, blobs_of(example, spec)), *numbers)


def id_rows(example: Example, spec: FeatureSpec) -> list[Array]:
    """The ids of each text. Steps that hold one id each are one text."""
    arrays = [reshaped(each, spec.shape) for step in example.steps(spec.key) for each in values_of(step, spec)]
    arrays = [each for each in arrays if each.size]
    for array in arrays:
        if array.dtype.kind not in "iu" and not (array.dtype.kind == "f" and all(map(_is_id, array.ravel().tolist()))):
            raise MediaError("its values are not whole numbers, as token ids are")
    if arrays and all(each.size == 1 for each in arrays):
        arrays = [np.concatenate([each.ravel() for each in arrays])]
    squeezed = (np.atleast_1d(np.squeeze(each)).astype(np.int64) for each in arrays)
    return [row for each in squeezed for row in each.reshape(-1, each.shape[-1])]


def _is_id(number: float) -> bool:
    return number.is_integer() and abs(number) < 2**31


def piece_rows(example: Example, spec: FeatureSpec) -> list[list[str]]:
    """The pieces of each text. Steps that hold one piece each are one text."""
    rows = [row for step in example.steps(spec.key) if (row := list(map(lenient_text, blobs_in(step, spec))))]
    return [[row[0] for row in rows]] if rows and all(len(row) == 1 for row in rows) else rows

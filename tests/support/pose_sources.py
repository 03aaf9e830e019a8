"""Small sets of photos with joints, as MPII, LSP and DeepLabCut keep them."""

import numpy as np
from scipy.io import savemat

from support.annotations import put


def joints(count, shift=0):
    """All inside a photo of `put`."""
    return np.array([(10.5 + 4 * slot + shift, 5 + 2 * slot) for slot in range(count)])


def mpii_person(image="a.jpg", shift=0, **fields):
    return {"image": image, "joints": joints(16, shift).tolist(), "joints_vis": [1] * 16, **fields}


def write_lsp(root, people, original=False):
    """`people` are each 14 rows of x, y and a flag."""
    root.mkdir(parents=True, exist_ok=True)
    savemat(root / "joints.mat", {"joints": np.transpose(people, (2, 1, 0) if original else (1, 2, 0))})


def lsp_person(flag, shift=0):
    return np.column_stack([joints(14, shift), np.full(14, flag)])


def write_labels(folder, rows, parts=("snout", "leftear", "rightear"), animals=(), scorer="Ann", separator=","):
    """`rows` are each an image's name and its cells. The name is one cell, or three if it is a tuple."""
    columns = [(scorer, who, part, axis) for who in animals or [""] for part in parts for axis in "xy"]
    paths = [list(name) if isinstance(name, tuple) else [name] for name, *_ in rows]
    heads = zip(("scorer", "individuals", "bodyparts", "coords"), *columns, strict=True)
    lines = [[head, *[""] * (len(paths[0]) - 1), *cells] for head, *cells in heads if any(cells)]
    lines += [[*path, *map(str, row[1:])] for path, row in zip(paths, rows, strict=True)]
    return put(folder / f"CollectedData_{scorer}.csv", "".join(separator.join(line) + "\n" for line in lines))

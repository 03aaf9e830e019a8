"""Every check. Those of whole files are listed in `files.py`, since the quick check loads nothing else."""

from __future__ import annotations

from . import bodies, geometry, images, labels, lists, near_duplicates, numbers, pictures, sides
from . import features as schema

# These look at one decoded record.
RECORD_CHECKS = (
    images.unreadable,
    images.image_files,
    images.blank,
    geometry.boxes,
    geometry.joints,
    geometry.lengths,
    geometry.masks,
    sides.by_face,
    numbers.in_arrays,
)
# These query the view `rows`, and may give notes among their findings.
TABLE_CHECKS = (
    numbers.in_float_lists,
    schema.unparsable,
    schema.empty_records,
    schema.mixed_schema,
    schema.odd_lengths,
    images.unstated_sizes,
    lists.no_objects,
    lists.per_object,
    lists.empty_masks,
    labels.label_conflicts,
    labels.classes_from_one,
    labels.unshuffled,
)
# These also have `inspected`, and `pictures` with the digests of each record's pixels and payload.
PICTURE_CHECKS = (
    pictures.repeats,
    near_duplicates.copies,
    pictures.rare_colour_modes,
    pictures.sparse_ids,
    bodies.misfits,
)

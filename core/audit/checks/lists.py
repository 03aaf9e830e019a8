"""Lists that have a value for each object in nearly all records, and masks that nearly all records fill."""

from __future__ import annotations

from collections.abc import Iterator

from ...catalog.catalog import Catalog, FeatureColumn
from ...catalog.sql import Connection, each_row, one_row
from ...records.example import Kind
from ...records.split_names import is_test
from ...schema.conventions.classification import ENCODED
from ...schema.conventions.detection import DIGEST, SOURCE_ID
from ...schema.guess import names
from ...schema.spec import FeatureSpec, Part, Role, Storage
from ...storage.files import counted
from ..findings import Code, Finding

_FEWEST_AGREEING = 3
_RARE_SHARE = 0.1


def per_object(catalog: Catalog, database: Connection) -> Iterator[Finding]:
    """One record cannot tell whether a list goes with its boxes, or whether an empty one is meant to be."""
    specs = catalog.schema.specs
    boxes = [each for each in specs if each.role is Role.BOXES]
    if len(boxes) != 1 or boxes[0].storage is not Storage.PLAIN or not set(_corners(boxes[0])) <= set(catalog.features):
        return
    spec = boxes[0]
    first, *others = (f"coalesce({catalog.features[key].any_kind('length')}, 0)" for key in _corners(spec))
    run = 1 if others else len(spec.columns)
    # Corners that disagree with one another are found in the record itself.
    among, count = (
        " AND ".join([f"{first} % {run} = 0", *(f"{first} = {each}" for each in others)]),
        f"{first} // {run}",
    )
    masks = {each.key for each in specs if each.role is Role.MASK and each.instances}
    classes = {spec.parts.get(part) for part in (Part.CLASS_ID, Part.CLASS_NAME, Part.CROWD)}
    taken = {key for each in specs if each.role in (Role.BOXES, Role.JOINTS, Role.IMAGE) for key in each.all_keys}
    told: set[tuple[Code, int]] = set()
    for key, feature in catalog.features.items():
        known = key in masks or key in classes
        if known or (key not in taken and names.says(key, names.OF_OBJECTS)):
            length = feature.any_kind("length")
            # With one object, the class of the whole picture would agree too.
            telling = f"{among} AND {count} > {int(not known)} AND {length} IS NOT NULL"
            query = f"SELECT count(*) FILTER ({length} = {count}), count(*) FROM rows WHERE {telling}"
            agreeing, total = one_row(database, query)
            if agreeing < _FEWEST_AGREEING or total - agreeing > max(1, _RARE_SHARE * total):
                continue
            # The record itself shows that a known list differs from its boxes, unless either is empty.
            odd = f"{length} = 0" if key in masks else f"{length} * ({count}) = 0" if known else "true"
            query = f"SELECT record, {count}, {length} FROM rows WHERE {among} AND {length} != {count} AND {odd}"
            code = Code.MASK_MISMATCH if key in masks else Code.LENGTH_MISMATCH
            for number, objects, values in each_row(database, query):
                if (code, number) not in told:
                    told.add((code, number))
                    yield Finding(code, f"the number of boxes is {objects}, but {key!r} has {values}", number, key)


def _corners(spec: FeatureSpec) -> list[str]:
    return [spec.key, *(spec.parts[each] for each in (Part.YMIN, Part.XMAX, Part.YMAX) if each in spec.parts)]


def no_objects(catalog: Catalog, database: Connection) -> Iterator[Finding]:
    """Some writers leave the keys of boxes out where there are none. Test images may come without their boxes."""
    specs, dataset = catalog.schema.specs, catalog.dataset
    boxes = next((each.key for each in specs if each.role is Role.BOXES and each.conventional), "")
    annotated = any(each.role in (Role.BOXES, Role.JOINTS, Role.MASK, Role.LABEL) for each in specs)
    if boxes and catalog.has("boxes"):
        feature = catalog.features.get(boxes)
        empty = f"coalesce(sum({feature.any_kind('length') if feature else 0}), 0) = 0"
    elif not annotated and ENCODED in catalog.features and catalog.features.keys() & {SOURCE_ID, DIGEST}:
        empty = "true"
    else:
        return
    query = f"SELECT {catalog.columns['#split']}, count(*), min(file) FROM rows GROUP BY 1 HAVING {empty} ORDER BY 3"
    for split, count, file in each_row(database, query):
        if not is_test(split):
            records = counted(count, "record") + (f" of {split}" if split else "")
            message = f"the keys are those of a detection set, but there is no box in the {records}"
            yield Finding(Code.NO_OBJECTS, message, key=boxes, file=dataset.shards[file].file.path)


def empty_masks(catalog: Catalog, database: Connection) -> Iterator[Finding]:
    """A file of test images may have no masks at all."""
    for spec in catalog.schema.specs:
        feature = catalog.features.get(spec.key)
        if spec.role is Role.MASK and not spec.instances and feature and _is_one_blob(feature):
            size = feature.usual.column("max")
            filled = f"SELECT file FROM rows GROUP BY file HAVING avg(({size} = 0)::INT) <= 0.25"
            for (number,) in each_row(database, f"SELECT record FROM rows WHERE {size} = 0 AND file IN ({filled})"):
                yield Finding(Code.BAD_IMAGE, "the mask is empty (0 bytes)", number, spec.key)


def _is_one_blob(feature: FeatureColumn) -> bool:
    return feature.usual.kind is Kind.BYTES and not feature.is_list

"""Edits that need to know the whole dataset: which classes it has under which numbers, and what goes by its objects."""

from __future__ import annotations

import difflib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, TypeAlias

from ...errors import MediaError, StudioError
from ...media.masks import distinct, mask_classes
from ...pose.skeletons import mirrored_order
from ...records.dataset import Dataset
from ...records.example import Example, Kind, parse
from ...records.sampling import sample_of
from ...run.jobs import Job
from ...sample import Label, Origin
from ...schema.decode.record import to_sample
from ...schema.edits import kinds
from ...schema.edits.classes import classed, is_painted, labels_of
from ...schema.edits.draft import Draft
from ...schema.edits.meanings import NUMBER
from ...schema.edits.object_lists import object_lists
from ...schema.edits.objects import own_lists
from ...schema.merging import conflicts_in
from ...schema.schema import Schema
from ...schema.spec import FeatureSpec, Part, Role

if TYPE_CHECKING:
    from ...catalog.catalog import Catalog

Classes: TypeAlias = dict[str, dict[str, int | None]]
"""By `class_key`, the number of each name, if it has one."""
_SAMPLE_RECORDS, _SAMPLE_BYTES = 256, 32 << 20


def refuse_mixed(schema: Schema) -> None:
    for conflict in conflicts_in(schema):
        raise StudioError(conflict.cause, advice="One folder cannot hold both. Edit each dataset on its own.")


def examples_of(dataset: Dataset) -> list[Example]:
    return [parse(payload) for payload in sample_of(dataset, _SAMPLE_RECORDS, _SAMPLE_BYTES).payloads([])]


class Maker:
    """Each rule that it makes is for the data as its earlier rules leave it. Rules for features must come last."""

    def __init__(self, dataset: Dataset, schema: Schema, job: Job) -> None:
        self._dataset, self._schema, self._job = dataset, schema, job

    @cached_property
    def _catalog(self) -> Catalog:
        from ...catalog.scan import scan

        return scan(self._dataset, self._schema, self._job)

    @cached_property
    def _drafts(self) -> list[Draft]:
        return [Draft(each, self._schema.specs_for(each)) for each in examples_of(self._dataset)]

    @cached_property
    def keys(self) -> set[str]:
        return {*self._catalog.features, *self._catalog.schema.kinds}

    @cached_property
    def _classed(self) -> dict[str, FeatureSpec]:
        return classed(self._catalog.schema.specs)

    @cached_property
    def classes(self) -> Classes:
        """Where a name has several numbers, the class file's, or else the commonest."""
        found: Classes = {}
        for key, spec in self._classed.items():
            own = found[key] = {}
            for label in (*(Label(*each) for each in spec.class_names.items()), *self._used(spec)):
                if name := label.name or ("" if label.id is None else spec.class_names.get(label.id, str(label.id))):
                    own.setdefault(name, label.id)
        return found

    def _used(self, spec: FeatureSpec) -> Iterator[Label]:
        from ...catalog.sql import each_row

        catalog, is_own = self._catalog, spec.role is Role.LABEL
        ids = catalog.values(spec.key if is_own else spec.parts.get(Part.CLASS_ID, ""), Kind.INT64)
        names = catalog.values(spec.parts.get(Part.CLASS_NAME, spec.key if is_own and not ids else ""), Kind.BYTES)
        if ids and not spec.one_hot:
            pairs = f"unnest({ids}) AS id, unnest({names or '[NULL]'}) AS name"
        elif catalog.has("classes") and spec.role is (Role.LABEL if self._has_labels else Role.BOXES):
            pairs = "unnest(labels) AS id, unnest(classes) AS name" if self._is_first(spec) else ""
        else:
            pairs = f"NULL AS id, unnest({names}) AS name" if names else ""
        if pairs:
            with catalog.connect(self._job) as database:
                query = f"SELECT id, name FROM (SELECT {pairs} FROM rows) GROUP BY ALL ORDER BY count(*) DESC, 1, 2"
                yield from (Label(number, name or "") for number, name in each_row(database, query))
        for draft in (each for each in self._drafts if each.example.steps(spec.key)):
            with suppress(MediaError):
                yield from (label for each in labels_of(draft, spec) for label in each.by_row.values())
                for mask in to_sample(draft.example, draft.specs).masks if is_painted(spec) else ():
                    if mask.origin.key == spec.key:
                        yield from map(Label, distinct(mask_classes(mask.picture)).tolist())

    @property
    def _has_labels(self) -> bool:
        return any(each.role is Role.LABEL for each in self._catalog.schema.specs)

    def _is_first(self, spec: FeatureSpec) -> bool:
        """The scan's columns of classes are those of this feature alone."""
        peers = [each for each in self._catalog.schema.specs if each.role is spec.role]
        return peers[0] == spec and (spec.role is Role.LABEL or len(peers) == 1)

    def has_class(self, name: str) -> bool:
        return any(name in own for own in self.classes.values())

    def _holders(self, name: str) -> tuple[str, list[str]]:
        """The class's name, which may be given by its number, and the keys that have it."""
        if NUMBER.fullmatch(name) and not self.has_class(name):
            name = next((each for own in self.classes.values() for each in own if own[each] == int(name)), name)
        keys = [key for key, own in self.classes.items() if name in own]
        if not keys:
            raise _unknown("class", name, (each for own in self.classes.values() for each in own))
        # The 3 of one feature is not the 3 of another.
        return name, keys[:1] if NUMBER.fullmatch(name) else keys

    def _number_for(self, key: str, name: str) -> int | None:
        """A class that is not there yet follows the highest."""
        own = self.classes[key]
        numbers = [each for each in own.values() if each is not None and not (each == 255 and len(own) < 255)]
        if name not in own:
            is_free = NUMBER.fullmatch(name) and not self._names_in_records(key)
            own[name] = None if not numbers else int(name) if is_free else max(numbers) + 1
        return own[name]

    def _names_in_records(self, key: str) -> bool:
        return Part.CLASS_NAME in self._classed[key].parts

    def _proper(self, name: str, key: str) -> str:
        """A number stands for the class that has it."""
        if not name.strip() or not name.isprintable():
            raise StudioError(f"{name!r} cannot name a class")
        own = self.classes[key]
        by_number = (each for each in own if NUMBER.fullmatch(name) and name not in own and own[each] == int(name))
        return next(by_number, name)

    def rename_class(self, old: str, new: str, everywhere: bool = True) -> kinds.RenameClass:
        """Where other records keep the old class, a new name needs a number of its own."""
        old, keys = self._holders(old)
        new, numbers = self._proper(new, keys[0]), dict[str, int | None]()
        if new == old:
            raise StudioError(f"the class {old!r} has that name already")
        for key in keys:
            own, is_number = self.classes[key], NUMBER.fullmatch(new) and not self._names_in_records(key)
            numbers[key] = self._number_for(key, new) if new in own or is_number or not everywhere else None
            own.setdefault(new, own[old])
            if everywhere:
                del own[old]
        return kinds.RenameClass(old, new, numbers)

    def drop_class(self, name: str, everywhere: bool = True) -> kinds.DropClass:
        name, keys = self._holders(name)
        for key in keys if everywhere else ():
            del self.classes[key][name]
        return kinds.DropClass(name, {key: self._lists(self._classed[key]) for key in keys})

    def set_class(self, name: str, key: str, target: Origin | None = None) -> kinds.SetClass:
        """`key` is a `class_key`."""
        name = self._proper(name, key)
        return kinds.SetClass(name, {key: self._number_for(key, name)}, target)

    def _lists(self, spec: FeatureSpec) -> kinds.ObjectLists:
        if spec.role in (Role.BOXES, Role.JOINTS):
            return object_lists(self._drafts, spec)
        # A second list of classes, or that of people without boxes, takes the objects along.
        for owner in (each for each in self._schema.specs if each.role in (Role.BOXES, Role.JOINTS)):
            if spec.class_key in (lists := self._lists(owner)).keys:
                return replace(lists, keys=(*lists.keys, *own_lists(owner)))
        return kinds.ObjectLists()

    def delete_object(self, target: Origin, own: Example) -> kinds.DeleteObject:
        """`own` is the record, which may have keys that the sample lacks."""
        self._drafts.append(draft := Draft(own, self._schema.specs_for(own)))
        return kinds.DeleteObject(target, self._lists(draft.spec_of(target, Role.BOXES, Role.JOINTS)))

    def rename_feature(self, old: str, new: str, everywhere: bool = True) -> kinds.RenameFeature:
        self._know(old)
        if not new or not new.isprintable():
            raise StudioError(f"{new!r} cannot name a feature")
        if new in self.keys and (everywhere or new == old):
            raise StudioError(f"there is a feature {new!r} already", advice="Drop or rename that one first.")
        self.keys.difference_update([old] if everywhere else [])
        self.keys.add(new)
        return kinds.RenameFeature(old, new)

    def drop_feature(self, key: str, everywhere: bool = True) -> kinds.DropFeature:
        self._know(key)
        self.keys.difference_update([key] if everywhere else [])
        return kinds.DropFeature(key)

    def _know(self, key: str) -> None:
        if key not in self.keys and not self._catalog.crowded:
            raise _unknown("feature", key, self.keys)

    def swap_sides(self) -> kinds.SwapSides:
        samples = (to_sample(draft.example, draft.specs, (1, 1)) for draft in self._drafts)
        skeletons = {pose.skeleton for each in samples for poses in (each.poses, each.poses_3d) for pose in poses}
        if not any(order != sorted(order) for order in map(mirrored_order, skeletons)):
            cause = "no joints of it are known to be left and right" if skeletons else "it has no joints"
            advice = "Give the joints a skeleton under Meaning, or with --overrides." if skeletons else ""
            raise StudioError(f"sides cannot be exchanged: {cause}", self._dataset.name, advice=advice)
        return kinds.SwapSides()

    def again(self, rule: kinds.Edit, everywhere: bool) -> kinds.Edit:
        """A rule by its names alone, with this dataset's numbers and lists."""
        match rule:
            case kinds.RenameClass(old, new):
                return self.rename_class(old, new, everywhere)
            case kinds.DropClass(name):
                return self.drop_class(name, everywhere)
            case kinds.RenameFeature(old, new):
                return self.rename_feature(old, new, everywhere)
            case kinds.DropFeature(key):
                return self.drop_feature(key, everywhere)
            case kinds.SwapSides():
                return self.swap_sides()
        return rule


def _unknown(what: str, name: str, known: Iterable[str]) -> StudioError:
    names = sorted(set(known))
    close = [each for each in names if each.casefold() == name.casefold()] or difflib.get_close_matches(name, names)
    listed = ", ".join(map(repr, names[:20])) + (", …" if names[20:] else "")
    advice = f"Did you mean {close[0]!r}?" if close else f"There are {listed}." if names else "The dataset has none."
    return StudioError(f"there is no {what} {name!r}", advice=advice)

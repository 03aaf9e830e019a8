"""Edits that need to know the whole dataset: which classes it has under which numbers, and what goes by its objects."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from ...errors import StudioError
from ...pose.skeletons import mirrored_order
from ...records.dataset import Dataset
from ...records.example import Example, parse
from ...records.sampling import sample_of
from ...run.jobs import Job
from ...sample import Origin
from ...schema.decode.record import to_sample
from ...schema.edits import kinds
from ...schema.edits.draft import Draft
from ...schema.edits.object_lists import object_lists
from ...schema.edits.objects import own_lists
from ...schema.merging import conflicts_in
from ...schema.schema import Schema
from ...schema.spec import FeatureSpec, Role
from .class_table import ClassTable, unknown

if TYPE_CHECKING:
    from ...catalog.catalog import Catalog

_SAMPLE_RECORDS, _SAMPLE_BYTES = 256, 32 << 20


def refuse_mixed(schema: Schema) -> None:
    for conflict in conflicts_in(schema):
        raise StudioError(conflict.cause, advice="One folder cannot hold both. Edit each dataset on its own.")


def examples_of(dataset: Dataset) -> list[Example]:
    return [parse(payload) for payload in sample_of(dataset, _SAMPLE_RECORDS, _SAMPLE_BYTES).payloads([])]


class Maker:
    """Each rule that it makes is for the data as its earlier rules leave it. Rules for features must come last."""

    def __init__(self, dataset: Dataset, schema: Schema, job: Job, stored: Maker | None = None) -> None:
        """`stored` is for the dataset without its edits, whose class numbers stay taken."""
        self._dataset, self._schema, self._job, self._stored = dataset, schema, job, stored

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
    def table(self) -> ClassTable:
        earlier = self._stored.table.classes if self._stored else {}
        return ClassTable(self._catalog, self._drafts, earlier, self._job)

    def rename_class(self, old: str, new: str, everywhere: bool = True) -> kinds.RenameClass:
        return self.table.rename([(old, new)], everywhere)

    def drop_class(self, name: str, everywhere: bool = True) -> kinds.DropClass:
        name, keys = self.table.drop(name, everywhere)
        return kinds.DropClass(name, {key: self._lists(self.table.specs[key]) for key in keys})

    def set_class(self, name: str, key: str, target: Origin | None = None) -> kinds.SetClass:
        """`key` is a `class_key`. Without a `target`, the name may give another."""
        name, key, number = self.table.assign(name, key, target is None)
        return kinds.SetClass(name, {key: number}, target)

    def _lists(self, spec: FeatureSpec) -> kinds.ObjectLists:
        if spec.role in (Role.BOXES, Role.JOINTS):
            return object_lists(self._drafts, spec)
        # A second list of classes, or that of people without boxes, takes the objects along.
        for owner in (each for each in self._schema.specs if each.role in (Role.BOXES, Role.JOINTS)):
            if spec.class_key in (lists := self._lists(owner)).keys:
                return replace(lists, keys=(*lists.keys, *own_lists(owner)))
        if spec.role is Role.LABEL and not spec.one_hot:
            return object_lists(self._drafts, spec)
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
            raise unknown("feature", key, self.keys)

    def swap_sides(self) -> kinds.SwapSides:
        samples = (to_sample(draft.example, draft.specs) for draft in self._drafts)
        skeletons = {pose.skeleton for each in samples for poses in (each.poses, each.poses_3d) for pose in poses}
        if not any(order != sorted(order) for order in map(mirrored_order, skeletons)):
            cause = "no joints of it are known to be left and right" if skeletons else "it has no joints"
            advice = "Give the joints a skeleton under Meaning, or with --overrides." if skeletons else ""
            raise StudioError(f"sides cannot be exchanged: {cause}", self._dataset.name, advice=advice)
        return kinds.SwapSides()

    def again(self, rule: kinds.Edit, everywhere: bool) -> kinds.Edit:
        """A rule by its names alone, with this dataset's numbers and lists."""
        match rule:
            case kinds.RenameClass():
                return self.table.rename([self.table.as_asked(each) for each in rule.all], everywhere)
            case kinds.DropClass(name):
                return self.drop_class(self.table.qualified(name, rule.lists), everywhere)
            case kinds.RenameFeature(old, new):
                return self.rename_feature(old, new, everywhere)
            case kinds.DropFeature(key):
                return self.drop_feature(key, everywhere)
            case kinds.SwapSides():
                return self.swap_sides()
        return rule

"""Work out once what a dataset's features mean, then turn any of its records into a Sample."""

from __future__ import annotations

import contextlib
import copy
import hashlib
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from ..errors import MediaError, StudioError, naming
from ..media.images import picture_from_bytes
from ..media.proto_tree import embedded_images
from ..pose.skeletons import POINTS, SKELETON_NAMES, read_skeleton
from ..records.dataset import Dataset
from ..records.example import Example, RecordKind, bytes_feature, parse
from ..records.manifest import Manifest
from ..records.record_file import Record
from ..records.record_set import RecordSet
from ..records.sampling import first_payloads
from ..records.shard import Shard
from ..run.jobs import Job
from ..sample import Sample
from ..storage.address import path_of
from .class_files import class_files_in, datasets_in, with_chosen_classes, with_classes_beside
from .conventions.registry import CONVENTIONS
from .conventions.tfds import declared_specs, with_declared_type
from .decode.record import to_sample
from .file_groups import FileGroups, group_files
from .guess.annotations import with_grounds
from .guess.coordinates import Scene
from .guess.features import guess_specs
from .guess.joint_overrides import under_override
from .guess.paths import guess_paths
from .guess.pictures import candidates
from .guess.skeletons import with_skeletons
from .guess.storage import guess_storage
from .guess.texts import with_chosen_text
from .overrides import Overrides, remembered
from .picture_files import roots_of
from .probe import Probe
from .spec import FeatureSpec, Part, Role, Storage
from .spec_json import with_fields, with_manifest
from .vocabulary import read_vocabulary

WHOLE_RECORD = "record"
"""The key under which a record that is itself an image, a tensor or text appears in its Sample."""
_ANNOTATIONS = Role.BOXES, Role.JOINTS, Role.JOINTS_3D, Role.MASK
_NUMERIC_ROLES = frozenset(Role) - {Role.LABEL, Role.NAME, Role.TEXT, Role.VALUE}


@dataclass(frozen=True, eq=False)
class Content:
    """One record as bytes, as features and as what they mean."""

    payload: bytes
    example: Example
    sample: Sample
    specs: Sequence[FeatureSpec] = ()


class Schema:
    """What each feature means. It never changes, so every thread and every worker gets the same answers from it."""

    def __init__(
        self,
        examples: Sequence[Example],
        manifest: Manifest | None = None,
        overrides: Overrides | None = None,
        folders: Sequence[Path] = (),
        others: Sequence[bytes] = (),
        roots: tuple[str, ...] = (),
    ) -> None:
        """`folders` may hold class names and a features.json. `others` are records that are not Examples."""
        self.overrides = overrides or {}
        self.kind = RecordKind.of_most(Counter(example.kind for example in examples))
        self.failures: list[StudioError] = []
        """Overrides that could not be carried out, such as one whose file is gone."""
        self.manifest = manifest
        self.files: Sequence[Path] = ()
        self.group = 0
        """Members whose files hold the same kind of record have the same number."""
        self._provisional = False
        self._declared = declared_specs(folders)
        self.class_files = [] if manifest or self._declared else class_files_in(folders)
        self._whole = _whole_spec(others)
        self.folders, self.roots = folders, roots
        probe = self.probe(examples)
        self.kinds = probe.kinds()
        self.settled_keys = frozenset(key for example in examples for key in _filled_keys(example))
        """Those that had a value in the records from which it was worked out."""
        self.lost_keys: frozenset[str] = frozenset()
        """Those that an edit has renamed or dropped."""
        self.specs = self._work_out(probe, probe.kinds(), ())
        self._members: tuple[Schema, ...] = ()
        self._member_of: Mapping[Path, int] = {}

    @classmethod
    def of(cls, dataset: Dataset, job: Job | None = None, overrides: Overrides | None = None) -> Schema:
        """Without `overrides`, those remembered for the dataset apply."""
        overrides = remembered(dataset) if overrides is None else overrides
        job = job or Job()
        groups = group_files(dataset, job)
        members, datasets = [], datasets_in(dataset, groups.numbers)
        for shards, folders in datasets:
            manifest = None
            if path := shards[0].file.manifest:
                # Its readings are tried here, where an error in one can name the file.
                with naming(path):
                    with_manifest({}, manifest := dataset.manifests[path])
            make = partial(cls, manifest=manifest, overrides=overrides, folders=folders, roots=roots_of(dataset))
            members.append(member := _of_shards(make, shards, groups, job))
            member.files = [each.file.path for each in shards]
            member.group, member._provisional = groups.numbers[member.files[0]], not groups.complete
        if len(members) == 1:
            return members[0]
        return cls._joined(members, {path: number for number, each in enumerate(members) for path in each.files})

    def regrouped(self, dataset: Dataset, job: Job) -> Schema:
        """For the dataset once it is indexed. It is this one, unless a file is not of the kind that its name says."""
        if not self._provisional or dataset.patch or dataset.is_sample:
            return self
        numbers = group_files(dataset, job).numbers
        unchanged = all(self.of_file(path).group == number for path, number in numbers.items())
        return self if unchanged else Schema.of(dataset, job, self.overrides)

    @staticmethod
    def _joined(members: Sequence[Schema], member_of: Mapping[Path, int]) -> Schema:
        """Of datasets that are open together. Each key is as the first that has it says, with all classes."""
        whole = copy.copy(next((each for each in members if each.specs), members[0]))
        whole._members, whole._member_of = tuple(members), member_of
        specs: dict[str, FeatureSpec] = {}
        for spec in (spec for each in members for spec in each.specs):
            first = specs.setdefault(spec.key, spec)
            specs[spec.key] = replace(
                first, class_names=dict(sorted({**spec.class_names, **first.class_names}.items()))
            )
        whole.specs, whole.files = tuple(specs.values()), list(member_of)
        whole.kinds = dict(sorted({key: kind for each in members[::-1] for key, kind in each.kinds.items()}.items()))
        whole.settled_keys = frozenset().union(*(each.settled_keys for each in members))
        whole.failures = list({str(error): error for each in members for error in each.failures}.values())
        whole.class_files = [file for each in members for file in each.class_files]
        return whole

    @property
    def members(self) -> Sequence[Schema]:
        """One for each dataset that is open, as `datasets_in` tells them apart."""
        return self._members or (self,)

    @property
    def groups(self) -> list[Schema]:
        """One for each kind of file."""
        if len(numbers := dict.fromkeys(each.group for each in self.members)) == 1:
            return [self]
        return [self.of_files(path for each in self.members if each.group == n for path in each.files) for n in numbers]

    @property
    def place(self) -> Path:
        """The folder of its first file."""
        return self.files[0].parent if self.files else Path()

    def probe(self, examples: Sequence[Example]) -> Probe:
        return Probe(examples, self.folders, self.roots)

    def of_file(self, path: Path) -> Schema:
        """The member that says what this file's records mean."""
        return self._members[self._member_of[path]] if self._members else self

    def of_files(self, paths: Iterable[Path]) -> Schema:
        """Without the members that have none of these files."""
        own = {path: self.of_file(path) for path in paths}
        members = [each for each in self.members if each in own.values()] or [self]
        if len(members) == 1:
            return members[0]
        return self._joined(members, {path: members.index(member) for path, member in own.items()})

    def altered(self, alter: Callable[[Schema], None]) -> Schema:
        """A copy, in which `alter` has set the attributes of each member."""
        if self._members:
            return self._joined([each.altered(alter) for each in self._members], self._member_of)
        alter(made := copy.copy(self))
        return made

    def with_member(self, number: int, member: Schema) -> Schema:
        if not self._members:
            return member
        return self._joined([*self._members[:number], member, *self._members[number + 1 :]], self._member_of)

    def with_classes(self, names: Mapping[str, Mapping[int, str]]) -> Schema:
        """With these names for the numbers under each key, in every member."""

        def rename(one: Schema) -> None:
            one.specs = tuple(replace(s, class_names=names.get(s.class_key, s.class_names)) for s in one.specs)

        return self.altered(rename)

    def of_records(self, records: RecordSet) -> Schema:
        """For records of one member, as a chunk's are."""
        return self.of_file(next(iter(records.files.values())).path)

    @property
    def fingerprint(self) -> str:
        """The same in every process, until a spec, an override or a class name changes."""
        overrides = sorted((key, sorted(fields.items())) for key, fields in self.overrides.items())
        meanings = [(each.specs, each._whole) for each in self.members]
        return hashlib.sha256(repr((meanings, overrides)).encode()).hexdigest()[:32]

    def content_of(self, record: Record) -> Content:
        return self.of_file(record.id.path).content(record.payload)

    def content(self, payload: bytes) -> Content:
        example = parse(payload)
        if example.kind is RecordKind.OTHER:
            return Content(payload, example, self._sample_of_other(payload))
        specs = self.specs_for(example)
        return Content(payload, example, to_sample(example, specs), specs)

    def specs_for(self, example: Example) -> tuple[FeatureSpec, ...]:
        """The specs, with a guess from this record alone for any key of it that is not settled."""
        return self.widened([example]).specs

    def widened(self, examples: Sequence[Example]) -> Schema:
        """A schema in which the keys of these records are settled too. It is this one when they all are."""
        known = self.settled_keys
        unusual = (each for each in examples if not (known.issuperset(each.features) and known.issuperset(each.lists)))
        new = frozenset(key for example in unusual for key in _filled_keys(example, known))
        if not new:
            return self
        if self._members:
            return self._joined([each.widened(examples) for each in self._members], self._member_of)
        probe, wider = self.probe(examples), copy.copy(self)
        wider.failures, wider.settled_keys = self.failures.copy(), known | new
        wider.kinds = dict(sorted({**probe.kinds(), **self.kinds, **{key: probe.kinds()[key] for key in new}}.items()))
        kept = [each for each in self.specs if each.key not in new]
        added = {each.key: each for each in wider._work_out(probe, new, kept) if each.all_keys & new}
        parts = {key for each in added.values() for key in each.further_keys} & new
        wider.specs = tuple(({each.key: each for each in self.specs if each.key not in parts} | added).values())
        return wider

    def _sample_of_other(self, payload: bytes) -> Sample:
        if self._whole is not None:
            return to_sample(Example({WHOLE_RECORD: bytes_feature(payload)}), [self._whole])
        found: dict[str, list[bytes]] = {}
        for key, data in embedded_images(payload):
            found.setdefault(key, []).append(data)
        images = []
        for key, files in found.items():
            for frame, data in enumerate(files):
                # With no schema, bytes that only start like an image are no fault.
                with contextlib.suppress(MediaError):
                    images.append(picture_from_bytes(key, data, frame if len(files) > 1 else None))
        return Sample(images=tuple(images))

    def _work_out(self, probe: Probe, keys: Collection[str], known: Sequence[FeatureSpec]) -> tuple[FeatureSpec, ...]:
        declared = {s.key: s for s in self._declared.values() if s.role is not Role.VALUE and probe.has(*s.all_keys)}
        found = self._conventions(probe, declared)

        def with_guesses(found: Mapping[str, FeatureSpec]) -> list[FeatureSpec]:
            taken = {key for spec in found.values() for key in spec.all_keys}
            settled = [*found.values(), *(each for each in known if each.key not in found)]
            return [*found.values(), *guess_specs(probe, set(keys) - taken, settled, declared)]

        specs = with_guesses(found)
        paths = guess_paths(probe, specs, known, self.overrides)
        if any(each.storage is Storage.PATH for each in paths.values()):
            # Annotations are told by how they lie on the pictures.
            specs = with_guesses(found | paths)
        else:
            specs = [paths.get(each.key, each) for each in specs]
        specs = [with_declared_type(each, self._declared.get(each.key)) for each in specs]
        specs = [self._with_declared_classes(probe, each) for each in _with_owners(probe, specs, known)]
        specs = with_classes_beside(probe, specs, self.class_files)
        listed = {each.key for each in specs}
        specs += [FeatureSpec(key, Role.VALUE) for key in self.overrides if key in keys and key not in listed]
        specs = [self._overridden(probe, each, self.overrides.get(each.key, {})) for each in specs]
        specs = with_skeletons(probe, with_grounds(probe, specs, known), self.manifest, self.overrides)
        return tuple(replace(each, roots=self.roots) if each.storage is Storage.PATH else each for each in specs)

    def _conventions(self, probe: Probe, declared: Mapping[str, FeatureSpec]) -> dict[str, FeatureSpec]:
        manifest = self.manifest
        if declared:
            stored = {key: spec for key, spec in declared.items() if manifest and key in manifest.specs}
            return with_manifest(stored, manifest) if manifest else {}
        renamed = manifest.renamed if manifest else {}
        as_written = _with_keys(probe, {new: old for old, new in renamed.items()}) if renamed else probe
        found: dict[str, FeatureSpec] = {}
        for layout in sorted(CONVENTIONS.values(), key=lambda each: not manifest or each.name != manifest.layout):
            for spec in layout.read(as_written):
                found.setdefault(renamed.get(spec.key, spec.key), spec.renamed(renamed))
        found = found if manifest is None else with_manifest(found, manifest)
        return {key: replace(spec, conventional=True) for key, spec in found.items()}

    def _with_declared_classes(self, probe: Probe, spec: FeatureSpec) -> FeatureSpec:
        with contextlib.suppress(StudioError):
            return with_chosen_classes(probe, spec, 0) if spec.class_file else spec
        return replace(spec, class_file="")

    def _overridden(self, probe: Probe, spec: FeatureSpec, fields: Mapping[str, Any]) -> FeatureSpec:
        if not fields:
            return spec
        spec = replace(_completed(probe, spec, fields), overridden=True, guessed=False)
        try:
            if "class_file" in fields or ("first_class" in fields and spec.class_file):
                spec = with_chosen_classes(probe, spec, fields.get("first_class"))
            if (spec := with_chosen_text(probe, spec, fields)).vocabulary_file:
                read_vocabulary(path_of(spec.vocabulary_file))
            if spec.skeleton_file:
                spec = replace(spec, own_skeleton=read_skeleton(Path(spec.skeleton_file)))
            if spec.skeleton not in ("", POINTS, *SKELETON_NAMES):
                known = ", ".join((*SKELETON_NAMES, POINTS))
                raise StudioError(f"feature {spec.key!r} cannot have the skeleton {spec.skeleton!r}; there are {known}")
        except StudioError as error:
            if str(error) not in map(str, self.failures):
                self.failures.append(error)
        return spec


def _of_shards(make: Callable[..., Schema], shards: Sequence[Shard], groups: FileGroups, job: Job) -> Schema:
    """Annotations that only some of the files have are found in those, as when they are open alone."""
    payloads = first_payloads(shards, job)
    examples = [parse(payload) for payload in payloads]
    fullest, keys = groups.fullest(shards)
    if keys:
        alone = make([parse(payload) for payload in first_payloads(fullest, job)])
        if any(each.key in keys and each.role in _ANNOTATIONS and not each.conventional for each in alone.specs):
            return alone.widened(examples)
    others = [each for each, parsed in zip(payloads, examples, strict=True) if parsed.kind is RecordKind.OTHER]
    return make(examples, others=others)


def _completed(probe: Probe, before: FeatureSpec, fields: Mapping[str, Any]) -> FeatureSpec:
    """Apply the user's fields, and guess again those that depend on them and that the user left open."""
    spec = with_fields(replace(under_override(before, fields), rank=None), fields)
    if spec.role in _NUMERIC_ROLES and spec.storage is Storage.PLAIN and probe.blobs(spec.key):
        spec = replace(spec, storage=Storage.RAW)
    sized = spec.parts.keys() & {Part.SHAPE, Part.HEIGHT} or (spec.image and not spec.shape)
    if sized or "shape" in fields or spec.storage not in (Storage.RAW, Storage.PLAIN):
        return spec
    outdated = before.guessed and spec.storage is Storage.RAW and spec.dtype != before.dtype
    if spec.role in (Role.IMAGE, Role.MASK) and (outdated or not spec.shape):
        for best in candidates(probe, replace(before, shape=()), fields.get("dtype", ""), limit=1):
            return with_fields(best, {"role": spec.role, **fields})
    return replace(spec, shape=()) if outdated else spec


def _with_owners(probe: Probe, specs: Sequence[FeatureSpec], known: Sequence[FeatureSpec]) -> list[FeatureSpec]:
    """People take a convention's keys for their annotations, and give the picture a key of their own."""
    pictures = [each for each in (*specs, *known) if each.role is Role.IMAGE]
    keys = {"", *probe.kinds(), *(each.key for each in pictures)}
    scene = Scene(probe, pictures)
    return [
        replace(each, image=scene.owner(each.key).key) if pictures and each.image not in keys else each
        for each in specs
    ]


def _filled_keys(example: Example, but: Collection[str] = ()) -> list[str]:
    return [key for key in (*example.features, *example.lists) if key not in but and any(map(len, example.steps(key)))]


def _whole_spec(payloads: Sequence[bytes]) -> FeatureSpec | None:
    """A message can pass for raw numbers or for text, so only what says what it is counts."""
    probe = Probe([Example({WHOLE_RECORD: bytes_feature(payload)}) for payload in payloads])
    if not payloads:
        return None
    stored = guess_storage(probe, WHOLE_RECORD)
    if stored.role is Role.VALUE or stored.storage is Storage.RAW or payloads[0].startswith(b"\n"):
        return None
    return guess_specs(probe, [WHOLE_RECORD])[0]


def _with_keys(probe: Probe, names: Mapping[str, str]) -> Probe:
    return Probe(
        [
            replace(example, features={names.get(key, key): value for key, value in example.features.items()})
            for example in probe.examples
        ]
    )

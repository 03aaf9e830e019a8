"""What the records hold under each key. A feature spec that one record breaks stops a whole training run."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..errors import MediaError
from ..media.arrays import from_tensor
from ..media.images import read_header
from ..media.sound import from_wav, is_16_bit_pcm
from ..records.counts import count_of
from ..records.dataset import Dataset
from ..records.example import Example, Feature, Kind, RecordKind, parse
from ..records.record_set import RecordSet
from ..records.sampling import first_files, payloads_at_start, sample_of
from ..run.jobs import Job
from ..sample import Skeleton
from ..schema.decode.annotations import LARGEST_FRACTION, binary_form
from ..schema.decode.pictures import Size, pictures_of
from ..schema.decode.record import to_sample
from ..schema.decode.values import blobs_of, reshaped, stated_shape, unwrapped, values_of
from ..schema.merging import about_groups, conflicts_in
from ..schema.schema import Schema
from ..schema.spec import PER_JOINT, FeatureSpec, Part, Role, Storage, Units, Wrapping
from .dialects import quoted

PICTURES = (Role.IMAGE, Role.MASK)
BINARY = (Storage.RAW, Storage.TENSOR, Storage.NPY, Storage.BYTE_LIST)
MAX_RECORDS = 50_000
_MAX_BYTES = 1 << 30
_REMOTE_BYTES = 4 << 20
_NUMBER_PARTS = (Part.YMIN, Part.XMAX, Part.YMAX, *PER_JOINT, Part.FACE, Part.TOES, Part.CLASS_ID)
_BFLOAT16 = b"\x08\x0e"


@dataclass
class Facts:
    """Of one key, over all the records that were read."""

    kinds: set[Kind] = field(default_factory=set)
    in_features: int = 0
    in_lists: int = 0
    counts: set[int] = field(default_factory=set)
    """Values in a feature or in a step."""
    steps: set[int] = field(default_factory=set)
    spec: FeatureSpec | None = None
    shapes: set[tuple[int, ...]] = field(default_factory=set)
    """Of one decoded value; of a picture, height x width x channels."""
    stored_shapes: set[tuple[int, ...]] = field(default_factory=set)
    """Of tensors and .npy files, as they state it."""
    dtypes: set[str] = field(default_factory=set)
    formats: set[str] = field(default_factory=set)
    modes: set[str] = field(default_factory=set)
    frames: set[int] = field(default_factory=set)
    """Pictures in a record."""
    stacked: bool = False
    """One value holds several pictures."""
    blank: bool = False
    """A picture's only value is empty in some record."""
    uneven: bool = False
    """The values of one record differ in shape."""
    skeletons: dict[int, Skeleton] = field(default_factory=dict)
    """By the number of stored values."""
    wrong_units: int = 0
    """Records whose boxes or joints are in pixels where fractions belong."""
    right_units: int = 0
    problem: str = ""


@dataclass(frozen=True)
class Survey:
    kind: RecordKind
    keys: dict[str, Facts]
    read: int
    strangers: int
    """Records that are not Examples."""
    complete: bool
    notes: Sequence[str] = ()


def take_survey(dataset: Dataset, schema: Schema, job: Job, read_all: bool = False) -> Survey:
    """Unless `read_all` is set, a large dataset is sampled. It must be indexed, but for a sample of a remote one."""
    thrifty = bool(dataset.remote_size) and not read_all
    for conflict in conflicts_in(schema := schema if thrifty else schema.regrouped(dataset, job)):
        raise conflict.error()
    damaged: list[int] = []
    keys: dict[str, Facts] = {}
    kinds: Counter[RecordKind] = Counter()
    widened: dict[Schema, Schema] = {}
    for place, path, payload in _at_starts(dataset, job) if thrifty else _spread(dataset, read_all, damaged, job):
        example = parse(payload)
        kinds[example.kind] += 1
        _count(example, keys)
        member = schema.of_file(path)
        widened[member] = widened.get(member, member).widened([example])
        _decode(example, widened[member].specs, keys, place)
    dataset.note_damage(damaged)
    examples = kinds.total() - kinds[RecordKind.OTHER]
    for facts in keys.values():
        if facts.in_features + facts.in_lists < examples:
            (facts.steps if facts.in_lists else facts.counts).add(0)
            facts.frames.add(0)
        if facts.spec and facts.wrong_units > facts.right_units:
            facts.spec = replace(facts.spec, units=Units.PIXELS)
    kind = RecordKind.of_most(kinds)
    notes = about_groups(schema, "This loader reads them all as one. For a loader of one kind, open only its files.")
    complete = all(each.index.complete or not each.file.size for each in dataset.shards)
    complete &= kinds.total() >= count_of(dataset.shards).records
    return Survey(kind, dict(sorted(keys.items())), kinds.total(), kinds[RecordKind.OTHER], complete, notes)


def _spread(dataset: Dataset, read_all: bool, damaged: list[int], job: Job) -> Iterator[tuple[str, Path, bytes]]:
    """Runs of records from all over the dataset, each with its number and file."""
    sample = RecordSet.of(dataset, range(len(dataset))) if read_all else sample_of(dataset, MAX_RECORDS, _MAX_BYTES)
    job.begin("Reading features", len(sample), "records")
    for number, _, payload in sample.records(damaged):
        yield str(number), dataset.locate(number)[0].file.path, payload
        job.advance()


def _at_starts(dataset: Dataset, job: Job) -> Iterator[tuple[str, Path, bytes]]:
    """The first records of a few files of each split, or all of a small dataset. They need no index."""
    small = dataset.size <= _REMOTE_BYTES
    splits = ([each for each in dataset.shards if each.file.split == split] for split in dataset.splits)
    shards = dataset.shards if small else [each for own in splits for each in first_files(own)]
    records, size = (MAX_RECORDS, _MAX_BYTES) if small else (MAX_RECORDS // len(shards), _REMOTE_BYTES // len(shards))
    job.begin("Reading features", len(shards), "files")
    for shard in shards:
        for number, payload in enumerate(payloads_at_start(shard, job, records, size)):
            yield f"{number} of {quoted(shard.file.path.name)}", shard.file.path, payload
        job.advance()


def _count(example: Example, keys: dict[str, Facts]) -> None:
    for key, feature in example.features.items():
        facts = keys.get(key) or keys.setdefault(key, Facts())
        facts.in_features += 1
        facts.kinds.add(feature.kind)
        facts.counts.add(len(feature))
    for key, steps in example.lists.items():
        facts = keys.get(key) or keys.setdefault(key, Facts())
        facts.in_lists += 1
        facts.steps.add(len(steps))
        facts.kinds.update(step.kind for step in steps)
        facts.counts.update(map(len, steps))


def _decode(example: Example, specs: Sequence[FeatureSpec], keys: dict[str, Facts], place: str) -> None:
    sizes: dict[str, Size] = {}
    wanted = [each for spec in specs if spec.role is not Role.VALUE for each in _with_parts(example, spec)]
    for spec in sorted(wanted, key=lambda each: (each.role is not Role.IMAGE, bool(each.image))):
        if spec.key not in example.features and spec.key not in example.lists:
            continue
        facts = keys[spec.key]
        if facts.spec is None:
            facts.spec = spec
        try:
            if spec.role in PICTURES:
                _look_at_pictures(example, spec, facts, sizes)
            else:
                _look_at_values(example, spec, facts)
            if spec.role in (Role.JOINTS, Role.JOINTS_3D):
                _look_at_joints(example, spec, specs, facts)
            if spec.role in (Role.BOXES, Role.JOINTS) and spec.units is Units.FRACTIONS:
                _look_at_units(example, spec, facts)
        except MediaError as error:
            facts.problem = facts.problem or f"record {place}: {error.cause}"


def _with_parts(example: Example, spec: FeatureSpec) -> Iterator[FeatureSpec]:
    """Parts that hold numbers as bytes need decoding too."""
    yield spec
    for part, key in spec.parts.items():
        if part in _NUMBER_PARTS and (steps := example.steps(key)) and (form := binary_form(steps[0], spec, key)):
            yield FeatureSpec(key, Role.ARRAY, form.storage, form.wrapping, form.dtype)


def _look_at_pictures(example: Example, spec: FeatureSpec, facts: Facts, sizes: dict[str, Size]) -> None:
    steps = example.steps(spec.key)
    if len(steps) == 1 and list(steps[0].blobs) == [b""]:
        facts.blank = True
        facts.frames.add(0)
        return
    owner = sizes.get(spec.image) if spec.image or spec.role is Role.IMAGE else next(iter(sizes.values()), None)
    pictures = pictures_of(example, spec, owner)
    facts.frames.add(len(pictures))
    if not pictures:
        return
    sizes[spec.key] = pictures[0].width, pictures[0].height
    values = sum(len(step.blobs) or bool(len(step)) for step in steps)
    facts.stacked |= len(pictures) > (1 if spec.storage is Storage.BYTE_LIST else values)
    facts.uneven |= len({(each.height, each.width) for each in pictures}) > 1
    for picture in pictures:
        facts.shapes.add((picture.height, picture.width, picture.channels))
        facts.dtypes.add(picture.dtype)
        facts.formats.add(picture.format)
        if picture.encoded is not None and spec.role is Role.MASK:
            facts.modes.add(read_header(picture.encoded).mode)
    if spec.storage in (Storage.TENSOR, Storage.NPY) and pictures[0].encoded is None:
        for step in steps:
            _refuse_bfloat16(step, spec)
            stored = values_of(step, spec)
            facts.stored_shapes.update(array.shape for array in stored)
            facts.modes.update(array.dtype.name for array in stored)


def _look_at_values(example: Example, spec: FeatureSpec, facts: Facts) -> None:
    steps, shape = example.steps(spec.key), stated_shape(example, spec)
    found: list[tuple[tuple[int, ...], str]] = []
    if spec.storage is Storage.ENCODED:
        found = [(_wav_shape(blob), "float32") for blob in blobs_of(example, spec)]
    elif spec.storage in BINARY or (shape and not any(step.blobs for step in steps)):
        for step in steps:
            _refuse_bfloat16(step, spec)
            if spec.storage is Storage.TENSOR:
                arrays = [from_tensor(unwrapped(blob, spec.wrapping)) for blob in step.blobs]
            else:
                arrays = values_of(step, spec)
            facts.stored_shapes.update(array.shape for array in arrays)
            found += [(reshaped(array, shape).shape, array.dtype.name) for array in arrays]
    elif spec.wrapping is not Wrapping.NONE:
        found = [((), "object") for _ in blobs_of(example, spec)]
    facts.uneven |= len(set(found)) > 1
    facts.shapes.update(each for each, _ in found)
    facts.dtypes.update(dtype for _, dtype in found)


def _refuse_bfloat16(step: Feature, spec: FeatureSpec) -> None:
    if spec.storage is Storage.TENSOR and any(blob.startswith(_BFLOAT16) for blob in step.blobs):
        raise MediaError("NumPy has no bfloat16")


def _wav_shape(blob: bytes) -> tuple[int, ...]:
    if not is_16_bit_pcm(blob):
        raise MediaError("only 16-bit WAV files are decoded")
    return from_wav(blob)[0].shape


def _look_at_units(example: Example, spec: FeatureSpec, facts: Facts) -> None:
    steps = example.steps(spec.parts.get(Part.XMAX, spec.key))
    # Decoding is slow, and small numbers need none.
    if any(step.blobs or (step.numbers > LARGEST_FRACTION).any() for step in steps):
        sample = to_sample(example, [spec])
        if any(each.wrong_units for each in sample.boxes) or any(each.wrong_units for each in sample.poses):
            facts.wrong_units += 1
            return
    facts.right_units += any(step.blobs or (step.numbers > 0).any() for step in steps)


def _look_at_joints(example: Example, spec: FeatureSpec, specs: Sequence[FeatureSpec], facts: Facts) -> None:
    length = sum(len(step.numbers) + sum(map(len, step.blobs)) for step in example.steps(spec.key))
    if length and length not in facts.skeletons:
        pictures = [each for each in specs if each.role is Role.IMAGE and spec.per_frame]
        sample = to_sample(example, [*pictures, replace(spec, units=FeatureSpec.units)])
        if poses := sample.poses or sample.poses_3d:
            facts.skeletons[length] = poses[0].skeleton

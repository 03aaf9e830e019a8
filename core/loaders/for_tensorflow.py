"""A tf.data module."""

from __future__ import annotations

from ..records.example import Kind
from ..records.record_file import Compression
from .blueprint import Blueprint
from .dialects import entry, listed, quoted
from .fields import Field
from .layout import function, signature, table
from .library import assemble

_TYPES = {Kind.BYTES: "tf.string", Kind.FLOAT: "tf.float32", Kind.INT64: "tf.int64"}
_FLIPPING = [
    "if flip:",
    "    record = tf.cond(tf.random.uniform([]) < 0.5, lambda: flipped(record), lambda: record)",
]


def tensorflow_module(plan: Blueprint) -> str:
    constants = [*plan.file_constants()]
    if len(plan.compressions) > 1:
        constants.append(table("COMPRESSION", ((name, _named(s.file.compression)) for s, name in plan.names.items())))
    constants += [plan.shuffle_buffer(), *plan.geometry.constants]
    batches_first = _batches_first(plan)
    features = [(key, _spec(each, batches_first)) for key, each in plan.stored.items() if not each.is_list]
    lists = [(key, _spec(each, True)) for key, each in plan.stored.items() if each.is_list]
    constants += [table(name, rows) for name, rows in (("FEATURES", features), ("FEATURE_LISTS", lists)) if rows]
    if lists:
        context = "FEATURES" if features else None
        parsing = [
            f"context, lists = tf.io.parse_single_sequence_example(payload, {context}, FEATURE_LISTS)",
            "record = {**context, **lists}",
        ]
    elif features:
        parsing = [f"record = tf.io.parse_{'' if batches_first else 'single_'}example(payload, FEATURES)"]
    else:
        parsing = ['record = {"record": payload}']
    return assemble(plan, "A tf.data input pipeline.", constants, [_make_dataset(plan, parsing), *plan.functions()])


def _named(compression: Compression) -> str:
    return quoted("" if compression is Compression.NONE else compression.upper())


def _spec(field: Field, long_splits: bool) -> str:
    """`long_splits` gives a ragged tensor the type that ragged_batch gives."""
    dtype = _TYPES[field.kind]
    if field.parsed is None:
        return f"tf.io.RaggedFeature({dtype}{', row_splits_dtype=tf.int64' * long_splits})"
    if field.is_list:
        missing = ", allow_missing=True" * (0 in field.facts.steps)
        return f"tf.io.FixedLenSequenceFeature({listed(field.parsed)}, {dtype}{missing})"
    return f"tf.io.FixedLenFeature({listed(field.parsed)}, {dtype})"


def _make_dataset(plan: Blueprint, parsing: list[str]) -> str:
    options, ragged = plan.options, any(each.varies for each in plan.fields.values())
    loading = [*parsing, *plan.preparing(_FLIPPING)]
    if ragged and not plan.survey.complete and plan.pictures and not plan.mixed:
        loading.append("if batch_size and not size:")
        loading += [
            f"    {entry(each.key)} = tf.ensure_shape({entry(each.key)}, {listed(each.shape)})"
            for each in plan.pictures
        ]
    mapping = ["dataset = dataset.map(load, num_parallel_calls=tf.data.AUTOTUNE)"]
    if _batches_first(plan):
        steps = ["if batch_size:", "    dataset = dataset.batch(batch_size)", *mapping]
    else:
        steps = [*mapping, "if batch_size:", f"    dataset = dataset.{'ragged_' * ragged}batch(batch_size)"]
    *loading, last = loading
    ending = [last.replace("record =", "return", 1)] if last.startswith("record =") else [last, "return record"]
    lines = [
        *plan.size_guard("batch_size and not size"),
        *plan.opening(),
        "",
        "@tf.autograph.experimental.do_not_convert",
        *function("load(payload)", [*loading, *ending]).splitlines(),
        "",
        *_reading(plan),
        *steps,
        "return dataset.prefetch(tf.data.AUTOTUNE)",
    ]
    own: dict[str, object] = {"shuffle": options.shuffle, "batch_size": options.batch_size}
    arguments = plan.arguments() | own | plan.later_arguments()
    more = {"batch_size": "records in a batch" + "; features whose length varies become ragged tensors" * ragged}
    first = "One dict a record." + " Pictures are height x width x channels." * bool(plan.pictures)
    return function(signature("make_dataset", arguments), lines, plan.summary(first, arguments, more))


def _batches_first(plan: Blueprint) -> bool:
    """Parsing a whole batch is many times faster, and is possible where nothing is decoded."""
    return not any(each.is_list or each.lines or each.picture for each in plan.fields.values())


def _reading(plan: Blueprint) -> list[str]:
    names, files, reader = plan.chosen_files, "paths", "tf.data.TFRecordDataset"
    if len(plan.compressions) > 1:
        files = f"(paths, [COMPRESSION[name] for name in {names}])"
    elif plan.compressions != {Compression.NONE}:
        reader = f"functools.partial({reader}, compression_type={_named(min(plan.compressions))})"
    return [
        f"paths = [tf.io.gfile.join(folder or FOLDER, name) for name in {names}]",
        f"files = tf.data.Dataset.from_tensor_slices({files})",
        f"read = {reader}",
        "if shuffle:",
        "    dataset = files.shuffle(len(paths)).interleave(read, cycle_length=16).shuffle(SHUFFLE_BUFFER)",
        "else:",
        "    dataset = files.flat_map(read)",
    ]

"""A tf.data module."""

from __future__ import annotations

from ..records.example import Kind
from ..records.record_file import Compression
from .blueprint import Blueprint, function, signature, table
from .dialects import Framework, entry, listed, quoted
from .fields import Field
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
    features = [(key, _spec(each)) for key, each in plan.stored.items() if not each.is_list]
    lists = [(key, _spec(each)) for key, each in plan.stored.items() if each.is_list]
    constants += [table(name, rows) for name, rows in (("FEATURES", features), ("FEATURE_LISTS", lists)) if rows]
    if lists:
        context = "FEATURES" if features else None
        parsing = [
            f"context, lists = tf.io.parse_single_sequence_example(payload, {context}, FEATURE_LISTS)",
            "record = {**context, **lists}",
        ]
    elif features:
        parsing = ["record = tf.io.parse_single_example(payload, FEATURES)"]
    else:
        parsing = ['record = {"record": payload}']
    functions = [_make_dataset(plan, parsing), *plan.functions()]
    return assemble(Framework.TENSORFLOW, plan.header("A tf.data input pipeline."), "\n".join(constants), functions)


def _named(compression: Compression) -> str:
    return quoted("" if compression is Compression.NONE else compression.upper())


def _spec(field: Field) -> str:
    dtype = _TYPES[field.kind]
    if field.parsed is None:
        return (
            f"tf.io.RaggedFeature({dtype}, row_splits_dtype=tf.int64)"
            if field.is_list
            else f"tf.io.RaggedFeature({dtype})"
        )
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
    paths = "[os.path.join(FOLDER, name) for name in names]"
    if len(plan.compressions) > 1:
        files, reader = f"({paths}, [COMPRESSION[name] for name in names])", "tf.data.TFRecordDataset"
    elif plan.compressions == {Compression.NONE}:
        files, reader = paths, "tf.data.TFRecordDataset"
    else:
        files, reader = (
            paths,
            f"functools.partial(tf.data.TFRecordDataset, compression_type={_named(min(plan.compressions))})",
        )
    lines = [
        *plan.size_guard("batch_size and not size"),
        "",
        "@tf.autograph.experimental.do_not_convert",
        *function("load(payload)", [*loading, "return record"]).splitlines(),
        "",
        f"names = {plan.chosen_files()}",
        f"files = tf.data.Dataset.from_tensor_slices({files})",
        f"read = {reader}",
        "if shuffle:",
        "    dataset = files.shuffle(len(names)).interleave(read, cycle_length=16).shuffle(SHUFFLE_BUFFER)",
        "else:",
        "    dataset = files.flat_map(read)",
        "dataset = dataset.map(load, num_parallel_calls=tf.data.AUTOTUNE)",
        "if batch_size:",
        f"    dataset = dataset.{'ragged_batch' if ragged else 'batch'}(batch_size)",
        "return dataset.prefetch(tf.data.AUTOTUNE)",
    ]
    arguments = plan.arguments() | {"shuffle": options.shuffle, "batch_size": options.batch_size}
    more = {
        "shuffle": "a new order in each epoch",
        "batch_size": "records in a batch" + "; features whose length varies become ragged tensors" * ragged,
    }
    first = "One dict a record." + " Pictures are height x width x channels." * bool(plan.pictures)
    return function(signature("make_dataset", arguments), lines, plan.summary(first, more))

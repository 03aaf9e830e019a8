"""A PyTorch module, and the `description` that the `tfrecord` package asks for."""

from __future__ import annotations

from collections import Counter

from ..records.counts import counts_of
from ..records.example import Kind
from ..records.record_file import Compression
from ..schema.spec import Role
from .blueprint import Blueprint
from .dialects import entry, listed, quoted
from .layout import function, signature, table
from .library import assemble

_KINDS = {Kind.BYTES: '"byte"', Kind.FLOAT: '"float"', Kind.INT64: '"int"'}
_OPENERS = {
    Compression.NONE: 'open(path, "rb")',
    Compression.GZIP: "gzip.open(path)",
    Compression.ZLIB: "io.BufferedReader(ZlibFile(path))",
}
_LISTED_COUNTS = 8
_HELP = {
    "verify": "compare each record with its checksums, which needs the package fastcrc",
    "rank": "whose share to read, if `world_size` is given",
    "world_size": "how many ranks share the records; None asks torch.distributed, and 1 reads them all",
    "even": "give all ranks equally many batches, by repeating at most one record in each; DDP can hang without it",
}
_FLIPPING = ["if flip and torch.rand(()).item() < 0.5:", "    record = flipped(record)"]


def description(plan: Blueprint) -> str:
    """That package raises on a key that a record lacks or holds with no kind, so such keys are commented out."""
    tables = []
    for name, lists in (("description", False), ("sequence_description", True)):
        lines = []
        for key, each in plan.stored.items():
            if each.is_list == lists:
                present = each.facts.in_features + each.facts.in_lists == plan.survey.read - plan.survey.strangers
                line = f"{quoted(key)}: {_KINDS[each.kind]},"
                usable = present and Kind.NONE not in each.facts.kinds
                lines.append(f"    {line}" if usable else f"    # {line}  (some records lack it)")
        if lines or not lists:
            tables.append("\n".join([f"{name} = {{", *lines, "}"]))
    return "\n".join(tables) + "\n"


def torch_module(plan: Blueprint) -> str:
    plain = plan.compressions == {Compression.NONE}
    constants = plan.file_constants()
    if len(plan.compressions) > 1:
        constants.append(
            table("COMPRESSION", ((name, quoted(s.file.compression.value)) for s, name in plan.names.items()))
        )
    if not plain:
        constants += [*_counts(plan), plan.shuffle_buffer()]
    constants += plan.geometry.constants
    specs = {key: f"({_KINDS[each.kind]}, {each.parsed})" for key, each in plan.stored.items()}
    parsing: list[str] = []
    for name, part, reader, lists in (("FEATURES", 1, "values_of", False), ("FEATURE_LISTS", 2, "steps_of", True)):
        if rows := [(key, spec) for key, spec in specs.items() if plan.fields[key].is_list == lists]:
            about = "each step" if lists else "each feature"
            constants += [f"# The kind and shape of {about}. None is a length that varies.", table(name, rows)]
            values = f'{{key: {reader}(key, stored.get(key, b""), *form) for key, form in {name}.items()}}'
            parsing += [f"stored = entries(payload, {part})", f"record {'|=' if parsing else '='} {values}"]
    constants.append(f"VARYING = {listed([quoted(key) for key, each in sorted(plan.fields.items()) if each.varies])}")
    functions = [_make_dataset(plan, plain), _make_loader(plan, plain), _load(plan, parsing), *plan.functions()]
    if not plain:
        functions.append(_open_file(plan))
    return assemble(plan, "A PyTorch dataset.", constants, functions)


def _counts(plan: Blueprint) -> list[str]:
    """A file that is empty, or whose count is an estimate, is left for the module to count."""
    shards = [shard for split in plan.dataset.splits for shard in plan.names if shard.file.split == split]
    counts = list(counts_of(shards))
    lengths = [0 if each.estimated else each.records for each in counts]
    known = [(plan.names[shard], length) for shard, length in zip(shards, lengths, strict=True) if length]
    about = "# The records in each file, by which ranks and workers divide them. Any other is counted at the start."
    totals = []
    if not any(each.estimated for each in counts):
        by_split = Counter(dict.fromkeys(plan.splits, 0))
        for shard, length in zip(shards, lengths, strict=True):
            by_split[shard.file.split] += length
        totals = [table("LENGTHS", by_split.items()) if plan.splits else f"LENGTH = {sum(lengths)}"]
    if len(known) <= _LISTED_COUNTS:
        return [*totals, about, table("COUNTS", known)]
    names = "itertools.chain(*FILES.values())" if plan.splits else "FILES"
    pairs = f"{{name: length for name, length in zip({names}, FILE_LENGTHS, strict=False) if length}}"
    return [*totals, about, f"FILE_LENGTHS = {lengths}", f"COUNTS = {pairs}"]


def _make_dataset(plan: Blueprint, plain: bool) -> str:
    names, lines = plan.chosen_files, plan.opening()
    passed = [f"{name}={name}" for name in (*plan.picture_arguments(), *["places"] * bool(plan.named))]
    first = "One dict a record." + " Images are channels x height x width." * bool(plan.images)
    if plain:
        arguments = plan.arguments() | plan.later_arguments() | {"verify": False}
        first += (
            "\n\nmake_loader does any shuffling. For several ranks, use a DistributedSampler and collate_fn=collate."
        )
        shuffle = ["shuffle"] * bool(plan.training)
        lines = ["shuffle = False"] * bool(shuffle) + lines
        lines.append(f"return Records({', '.join([names, 'folder', 'verify', *shuffle, *passed])})")
    else:
        arguments = plan.arguments() | {"shuffle": plan.options.shuffle} | plan.later_arguments()
        arguments |= {"verify": False, "rank": 0, "world_size": None, "even": False}
        passed = [names, "length", "shuffle", "folder", "verify", "rank", "world_size", "even", *passed]
        lines += [
            f"length = sum(count_records(name, folder) for name in {names})",
            f"return Stream({', '.join(passed)})",
        ]
    return function(signature("make_dataset", arguments), lines, plan.summary(first, arguments, _HELP))


def _make_loader(plan: Blueprint, plain: bool) -> str:
    options, shuffle = plan.options, "shuffle or dataset.shuffle, " * plain
    lines = [
        f"dataset = make_dataset({'' if plain else 'shuffle=shuffle, '}**options)",
        *plan.size_guard('batch_size and not dataset.options["size"]'),
        "return torch.utils.data.DataLoader("
        f"dataset, batch_size, {shuffle}num_workers=workers, collate_fn=collate if batch_size else None)",
    ]
    head = f"make_loader(batch_size={options.batch_size}, shuffle={options.shuffle}, workers=0, **options)"
    return function(head, lines, "Each record once an epoch, with any number of workers. `options` go to make_dataset.")


def _load(plan: Blueprint, parsing: list[str]) -> str:
    if not plan.fields:
        return function("load(payload)", ['return {"record": payload}'])
    lines = [*parsing, *plan.preparing(_FLIPPING)]
    for each in plan.pictures:
        source, flat = entry(each.key), each.role is Role.MASK and each.shape[-1] == 1
        lines.append(f"{source} = {source}[..., 0]" if flat else f"{source} = channels_first({source})")
    places = ["places=None"] * bool(plan.named)
    lines.append("return {key: to_torch(value) for key, value in record.items()}")
    return function(f"load({', '.join(['payload', *plan.picture_arguments(), *places])})", lines)


def _open_file(plan: Blueprint) -> str:
    *others, last = sorted(plan.compressions)
    lines = ["path = os.path.join(folder or FOLDER, name)"]
    for each in others:
        lines += [f"if COMPRESSION[name] == {quoted(each.value)}:", f"    return {_OPENERS[each]}"]
    return function("open_file(name, folder=None)", [*lines, f"return {_OPENERS[last]}"])

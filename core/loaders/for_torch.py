"""A PyTorch module, and the `description` that the `tfrecord` package asks for."""

from __future__ import annotations

from ..records.example import Kind
from ..records.record_file import Compression
from ..schema.spec import Role
from .blueprint import Blueprint, function, signature, table
from .dialects import Framework, entry, quoted
from .library import assemble

_KINDS = {Kind.BYTES: '"byte"', Kind.FLOAT: '"float"', Kind.INT64: '"int"'}
_OPENERS = {
    Compression.NONE: 'open(path, "rb")',
    Compression.GZIP: "gzip.open(path)",
    Compression.ZLIB: "io.BufferedReader(ZlibFile(path))",
}
_FLIPPING = ["if flip and torch.rand(()) < 0.5:", "    record = flipped(record)"]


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
        counts = {split: sum(s.sound_count for s in plan.names if s.file.split == split) for split in plan.splits}
        constants.append(table("LENGTHS", counts.items()) if counts else f"LENGTH = {plan.dataset.sound_count}")
        constants.append(plan.shuffle_buffer())
    constants += plan.geometry.constants
    specs = {key: f"({_KINDS[each.kind]}, {each.parsed})" for key, each in plan.stored.items()}
    parsing = ["record = {}"]
    for name, part, reader, lists in (("FEATURES", 1, "values_of", False), ("FEATURE_LISTS", 2, "steps_of", True)):
        if rows := [(key, spec) for key, spec in specs.items() if plan.fields[key].is_list == lists]:
            about = "each step" if lists else "each feature"
            constants += [f"# The kind and shape of {about}. None is a length that varies.", table(name, rows)]
            parsing += [
                f"stored = entries(payload, {part})",
                f"for key, (kind, shape) in {name}.items():",
                f'    record[key] = {reader}(key, stored.get(key, b""), kind, shape)',
            ]
    varying = [quoted(key) for key, each in sorted(plan.fields.items()) if each.varies]
    constants.append(
        "\n".join(["VARYING = [", *(f"    {key}," for key in varying), "]"]) if varying else "VARYING = []"
    )
    functions = [_make_dataset(plan, plain), _make_loader(plan, plain), _load(plan, parsing), *plan.functions()]
    if not plain:
        functions.append(_open_file(plan))
    return assemble(Framework.TORCH, plan.header("A PyTorch dataset."), "\n".join(constants), functions)


def _make_dataset(plan: Blueprint, plain: bool) -> str:
    passed = "".join(f", {name}={name}" for name in plan.picture_arguments())
    arguments, more = plan.arguments(), {}
    if plain:
        made = f"Records(names{passed})"
    else:
        arguments["shuffle"], more["shuffle"] = plan.options.shuffle, "a new order in each epoch"
        length = "sum(LENGTHS.values()) if split is None else LENGTHS[split]" if plan.splits else "LENGTH"
        made = f"Stream(names, {length}, shuffle{passed})"
    first = "One dict a record." + " Images are channels x height x width." * bool(plan.images)
    lines = [f"names = {plan.chosen_files()}", f"return {made}"]
    return function(signature("make_dataset", arguments), lines, plan.summary(first, more))


def _make_loader(plan: Blueprint, plain: bool) -> str:
    options, shuffle = plan.options, "shuffle, " * plain
    lines = [
        f"dataset = make_dataset({'' if plain else 'shuffle=shuffle, '}**options)",
        *plan.size_guard('batch_size and not dataset.options["size"]'),
        "return torch.utils.data.DataLoader(",
        f"    dataset, batch_size, {shuffle}num_workers=workers, collate_fn=collate if batch_size else None",
        ")",
    ]
    head = f"make_loader(batch_size={options.batch_size}, shuffle={options.shuffle}, workers=0, **options)"
    return function(head, lines, "Each record once an epoch, with any number of workers. `options` go to make_dataset.")


def _load(plan: Blueprint, parsing: list[str]) -> str:
    if not plan.fields:
        return function("load(payload)", ['return {"record": payload}'])
    lines = [*parsing, *plan.preparing(_FLIPPING)]
    for each in plan.pictures:
        source, flat = entry(each.key), each.role is Role.MASK and each.shape[-1] == 1
        lines.append(f"{source} = {source}[..., 0]" if flat else f"{source} = np.moveaxis({source}, -1, -3)")
    lines.append("return {key: to_torch(value) for key, value in record.items()}")
    return function(f"load({', '.join(['payload', *plan.picture_arguments()])})", lines)


def _open_file(plan: Blueprint) -> str:
    *others, last = sorted(plan.compressions)
    lines = ["path = os.path.join(FOLDER, name)"]
    for each in others:
        lines += [f"if COMPRESSION[name] == {quoted(each.value)}:", f"    return {_OPENERS[each]}"]
    return function("open_file(name)", [*lines, f"return {_OPENERS[last]}"])

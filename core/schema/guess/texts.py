"""Token ids that a vocabulary beside the data turns into words, and texts that are stored in pieces."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ...errors import MediaError
from ...records.example import Kind
from ...sample import Array
from ..decode.texts import id_rows, piece_rows
from ..pieces import Joining, is_special, joining_of
from ..probe import Probe
from ..spec import FeatureSpec, Role, Storage
from ..vocabulary import Vocabulary, vocabularies_in
from . import names
from .sequences import is_of_objects, is_spelt, unpadded
from .storage import guess_storage

_SIDES = (frozenset({"source", "src", "input", "inputs"}), frozenset({"target", "targets", "tgt", "trg", "output"}))
_MOST_ROWS = 48
_MOST_TAGS = 1000
_LONGEST_PIECE = 64


def could_be_tokens(probe: Probe, key: str) -> bool:
    """Whether it makes sense to offer a vocabulary for it."""
    return probe.has(key) and bool(_ids(probe, guess_storage(probe, key)))


def _ids(probe: Probe, spec: FeatureSpec) -> list[Array]:
    """Some of its lists, unless they are anything but whole numbers that go beyond a flag's."""
    if spec.role not in (Role.ARRAY, Role.VALUE) or spec.parts:
        return []
    if spec.storage is Storage.PLAIN and (probe.kinds()[spec.key] is Kind.BYTES or max(probe.counts(spec.key)) < 2):
        return []
    try:
        rows = [row for example in probe.examples for row in id_rows(example, spec)[:_MOST_ROWS]]
    except MediaError:
        return []
    return rows if any(len(row) > 1 for row in rows) and max(row.max() for row in rows) > 1 else []


def guess_tokens(probe: Probe, found: Mapping[str, FeatureSpec]) -> Iterator[FeatureSpec]:
    """The specs that change: to text, or only in their reason."""
    wanted = [each for key, each in found.items() if each.role in (Role.ARRAY, Role.VALUE) and _may_be_ids(probe, each)]
    if not (vocabularies := vocabularies_in(probe.folders) if wanted else []):
        return
    in_pieces = [each for each in found.values() if guess_pieces(probe, each)]
    lists = {each.key: rows for each in wanted if (rows := _ids(probe, each))}
    highest = {key: max(int(row.max()) for row in rows) for key, rows in lists.items()}
    of_tokens = max((top for key, top in highest.items() if _says_tokens(key)), default=0)
    for key, rows in lists.items():
        named = _says_tokens(key)
        # The tags of tokens are numbered far lower than the tokens beside them.
        if not named and highest[key] < min(of_tokens / 2, _MOST_TAGS):
            continue
        ids = np.unique(np.concatenate(rows))
        ids = ids[ids >= 0].tolist()
        spelt = [each for each in in_pieces if probe.counts(each.key) == probe.counts(key)]
        doubts = {v: _doubt(v, ids, rows) or _disagreement(probe, v, rows, spelt) for v in _nearest(key, vocabularies)}
        fitting = [each for each, doubt in doubts.items() if not doubt and (named or _is_text(probe, key, each, rows))]
        if len({tuple(each.tokens[n] for n in ids if n) for each in fitting}) > 1:
            files = " and ".join(each.path.name for each in fitting)
            yield replace(found[key], reason=f"perhaps token ids, but {files} give different words; pick one")
        elif fitting:
            reason = f"token ids, all of which {fitting[0].path.name} has"
            yield replace(found[key], role=Role.TEXT, vocabulary_file=str(fitting[0].path), guessed=True, reason=reason)
        elif named and doubts:
            yield replace(found[key], reason=f"perhaps token ids, but {next(iter(doubts.values()))}")


def _may_be_ids(probe: Probe, spec: FeatureSpec) -> bool:
    key = spec.key
    if names.says(key, names.NOT_TOKENS) or (probe.kinds()[key] is not Kind.INT64 and not _says_tokens(key)):
        return False
    return probe.kinds()[key] is Kind.BYTES or max(probe.counts(key)) > 1


def _says_tokens(key: str) -> bool:
    return (names.says(key, names.TOKENS) or names.words(key) == ("ids",)) and not names.says(key, names.CLASS)


def _nearest(key: str, vocabularies: Sequence[Vocabulary]) -> list[Vocabulary]:
    """A translation may have one for each side or language, which its name tells."""
    own = set(names.words(key))
    own = own.union(*(side for side in _SIDES if own & side))
    opposite = [side for side in _SIDES if not own & side] if any(own & side for side in _SIDES) else []
    allowed = [each for each in vocabularies if not any(names.says(each.path.name, side) for side in opposite)]
    shared = {each: len(own.intersection(names.words(each.path.name))) for each in allowed}
    return [each for each in allowed if shared[each] == max(shared.values())]


def _doubt(vocabulary: Vocabulary, ids: Sequence[int], rows: Sequence[Array]) -> str:
    name, tokens = vocabulary.path.name, vocabulary.tokens
    # Many a vocabulary keeps 0 for padding, and does not list it.
    if missing := [each for each in ids if each and each not in tokens]:
        return f"{name} has no token {missing[-1]}"
    if ids[-1] < min(len(tokens) / 50, 256):
        return f"they stay below {ids[-1] + 1}, and {name} has {len(tokens):,} tokens"
    padded = sum(len(row) > 2 and not row[-2:].any() for row in rows) > len(rows) / 4
    if padded and not vocabulary.numbered and tokens[0].strip() and not _is_mark(tokens[0]):
        return f"0 pads them and is {tokens[0]!r} in {name}, so its lines are not counted from 0"
    return ""


def _disagreement(probe: Probe, vocabulary: Vocabulary, rows: Sequence[Array], spelt: Sequence[FeatureSpec]) -> str:
    """Another tokenizer's vocabulary may have all the ids. Records that also hold the pieces show that up."""
    said = [{vocabulary.tokens.get(each, "").casefold() for each in row.tolist()} for row in rows]
    said = [{token for token in tokens if not _is_mark(token)} for tokens in said]
    for spec in spelt:
        stored = [{each.casefold() for each in row} for row in _pieces(probe, spec)]
        if sum(len(a & b) for a, b in zip(said, stored, strict=False)) >= sum(map(len, said)) / 2:
            return ""
    return f"{vocabulary.path.name} gives other words than {spelt[0].key!r} holds" if spelt else ""


def _is_mark(token: str) -> bool:
    return is_special(token) or token.strip("_<>[]").lower() in ("pad", "padding", "unk", "blank", "null", "")


def _is_text(probe: Probe, key: str, vocabulary: Vocabulary, rows: Sequence[Array]) -> bool:
    """Where the name does not say so: they spell words, or all start or end with the same special token."""
    if vocabulary.joining is Joining.CHARACTERS and is_spelt(probe, key, [row.tolist() for row in rows]):
        return True
    texts = [text for row in rows if len(text := unpadded(row.tolist())) > 1]
    ends = ({text[place] for text in texts} for place in (0, -1))
    marks = [vocabulary.tokens[min(each)] for each in ends if len(each) == 1 and min(each) > 0]
    return any(is_special(each) and not each.startswith("[unused") for each in marks)


def _pieces(probe: Probe, spec: FeatureSpec) -> list[list[str]]:
    try:
        return [row for example in probe.examples for row in piece_rows(example, spec)[:_MOST_ROWS]]
    except MediaError:
        return []


def guess_pieces(probe: Probe, spec: FeatureSpec) -> FeatureSpec | None:
    key = spec.key
    if spec.role is not Role.TEXT or spec.vocabulary_file or spec.storage not in (Storage.PLAIN, Storage.TENSOR):
        return None
    if spec.storage is Storage.PLAIN and max(probe.counts(key)) < 2:
        return None
    rows = _pieces(probe, spec)
    pieces = [piece for row in rows for piece in row[:256]]
    if len(pieces) == len(rows) or any(len(each) > _LONGEST_PIECE or " " in each.strip() for each in pieces):
        return None
    joining = joining_of(pieces)
    named = names.says(key, names.PIECES) and not names.says(key, names.NOT_TOKENS | names.CLASS)
    if joining is Joining.CHARACTERS:
        is_text = named or is_spelt(probe, key, rows, are_letters=True)
    elif joining is Joining.WORDS:
        is_text = (named or all(is_special(row[0]) for row in rows)) and not is_of_objects(probe, key)
    else:
        is_text = True
    what = joining.value if joining in (Joining.WORDS, Joining.CHARACTERS) else f"word pieces ({joining.value})"
    return replace(spec, pieces=True, guessed=True, reason=f"the {what} of one text") if is_text else None


def with_chosen_text(probe: Probe, spec: FeatureSpec, fields: Mapping[str, Any]) -> FeatureSpec:
    """To pick a vocabulary says that the feature is text, and to pick none that it is numbers again."""
    if "role" not in fields:
        if fields.get("vocabulary_file") or fields.get("pieces"):
            spec = replace(spec, role=Role.TEXT, one_hot=False)
        elif "vocabulary_file" in fields and spec.role is Role.TEXT and probe.has(spec.key):
            spec = replace(spec, role=guess_storage(probe, spec.key).role)
    return spec if spec.role is Role.TEXT else replace(spec, vocabulary_file="", pieces=False)

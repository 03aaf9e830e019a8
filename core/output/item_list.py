"""The hidden file in which a build lists what it has written, so that a later one can tell what is new."""

from __future__ import annotations

import json
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields
from itertools import chain
from pathlib import Path
from typing import IO, Any, NamedTuple, TypeAlias

import numpy as np

from ..errors import StudioError
from ..sample import Array
from ..storage.files import replacing
from .causes import Cause
from .plan import Item, Output, Payloads, Producer, Reject, Tally

ITEM_LIST_NAME = ".items.zip"
_VERSION = 1
_DOCUMENT, _FILES, _CONTENTS = "items.json", "files", "contents"
_NO_RECORD = "\0"


class LeftOut(NamedTuple):
    """An item that gave no record."""

    state: str
    """It is tried again once this differs."""
    rejects: list[Reject]


def _no_numbers() -> Array:
    return np.zeros(0, np.uint64)


class Written(NamedTuple):
    """Items without files of their own that are too many to hold. Each call gives them anew, some at a time."""

    names: Callable[[], Iterable[Sequence[str]]] = tuple
    contents: Callable[[], Iterable[Array]] = tuple


@dataclass(frozen=True, eq=False)
class ItemList:
    kind: str
    source: str
    options: Mapping[str, Any]
    """As JSON holds them. The folder's recipe may have been edited since."""
    traits: Mapping[str, Any]
    """What the source itself settled for all records."""
    names: Sequence[str] = ()
    """Of the items that gave a record."""
    files: Array = field(default_factory=_no_numbers)
    """For each name, 64 bits that stand for the sizes and times of its own files."""
    contents: Array = field(default_factory=_no_numbers)
    """Likewise, for what was said of it in files that it shares."""
    groups: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """By split."""
    counts: Sequence[tuple[str, int | None, int]] = ()
    """A split, a class, and how many items have both."""
    ids: Sequence[str] = ()
    """Every `image/source_id`, in a build for a trainer that needs them to differ."""
    left_out: Sequence[LeftOut] = ()
    scan_rejects: Sequence[Reject] = ()
    other_rejects: Sequence[Reject] = ()
    """Of the items that gave a record."""
    fingerprint: str = ""
    """Of the manifest that it goes with."""
    more: Written = field(default_factory=Written)
    """They follow `names` in the file, and are among them once it is read."""

    @property
    def rejects(self) -> list[Reject]:
        return [*self.scan_rejects, *self.other_rejects, *(one for each in self.left_out for one in each.rejects)]


Lister: TypeAlias = Callable[[Collection[str], Sequence[Reject]], ItemList]
"""Is told the names of the items that gave no record, and the rejects of all items."""


def write_item_list(folder: Path, items: ItemList) -> None:
    document = {each.name: getattr(items, each.name) for each in fields(items)}
    more: Written = document.pop("more")
    columns = {name: document.pop(name) for name in (_FILES, _CONTENTS)}
    names = chain([document.pop("names")], more.names())
    text = json.dumps({"version": _VERSION, **document}, default=_row, separators=(",", ":"))
    with replacing(folder / ITEM_LIST_NAME) as part, zipfile.ZipFile(part, "w") as archive:
        with _member(archive, _DOCUMENT, True) as file:
            file.write(f'{text[:-1]},"names":['.encode())
            for number, run in enumerate(filter(None, names)):
                file.write(f"{',' if number else ''}{json.dumps(run, separators=(',', ':'))[1:-1]}".encode())
            file.write(b"]}")
        with _member(archive, _FILES, not items.files.any()) as file:
            file.write(columns[_FILES].astype("<u8").tobytes())
            file.writelines(bytes(8 * len(run)) for run in more.contents())
        with _member(archive, _CONTENTS, not (items.contents.any() or any(map(len, more.contents())))) as file:
            file.writelines(run.astype("<u8").tobytes() for run in chain([columns[_CONTENTS]], more.contents()))


def _member(archive: zipfile.ZipFile, name: str, deflated: bool) -> IO[bytes]:
    # A ZipInfo has no time of its own, so that equal builds give equal files.
    info = zipfile.ZipInfo(name)
    info.compress_type = zipfile.ZIP_DEFLATED if deflated else zipfile.ZIP_STORED
    info._compresslevel = 1  # type: ignore[attr-defined]
    return archive.open(info, "w", force_zip64=True)


def read_item_list(folder: Path, fingerprint: str) -> ItemList | None:
    """None when there is none, or when it was left by another dataset than the one with this fingerprint."""
    path = folder / ITEM_LIST_NAME
    if not path.exists():
        return None
    try:
        with zipfile.ZipFile(path) as archive:
            document = json.loads(archive.read(_DOCUMENT))
            if document.pop("version") > _VERSION:
                raise StudioError("was written by a newer TFRecord Studio", path, advice="Upgrade to add to it.")
            document |= {name: np.frombuffer(archive.read(name), "<u8") for name in (_FILES, _CONTENTS)}
        document |= {name: _rejects(document[name]) for name in ("scan_rejects", "other_rejects")}
        document["left_out"] = [LeftOut(state, _rejects(rows)) for state, rows in document["left_out"]]
        items = ItemList(**document)
    except (OSError, zipfile.BadZipFile, zlib.error, ValueError, KeyError, TypeError, AttributeError) as error:
        advice = "Remove it to go by the file names in the records, or build afresh with --overwrite."
        raise StudioError(f"the list of what was built cannot be read ({error})", path, advice=advice) from error
    return items if items.fingerprint == fingerprint else None


def _row(reject: Reject) -> list[object]:
    return [reject.source, reject.item, reject.reason, reject.kept, reject.cause, reject.frames, reject.frame]


def _rejects(rows: Sequence[Sequence[Any]]) -> list[Reject]:
    return [
        Reject(source, item, reason, kept, cause=Cause(cause), frames=frames, frame=frame)
        for source, item, reason, kept, cause, frames, frame in rows
    ]


def noting_barren(produce: Producer, items: Sequence[Item]) -> Iterator[tuple[Item, Output]]:
    """Adds a tally for each item that gives no record, which its rejects do not tell. Receipts keep it."""
    item, fruitful, rejected, in_bulk = None, set(), list[str](), False
    for item, output in produce(items):
        if isinstance(output, bytes):
            fruitful.add(item.name)
        elif isinstance(output, Payloads):
            in_bulk = True
        elif isinstance(output, Reject) and not output.kept:
            rejected.append(item.name)
        yield item, output
    unsure = items if len(fruitful) < len(items) else ()
    for name in rejected if in_bulk else (each.name for each in unsure if each.name not in fruitful):
        yield item or items[0], Tally(_NO_RECORD + name)


def barren_apart(tallies: Mapping[str, int]) -> tuple[set[str], dict[str, int]]:
    """The names that `noting_barren` gave, and the other tallies."""
    names = {tally.removeprefix(_NO_RECORD) for tally in tallies if tally.startswith(_NO_RECORD)}
    return names, {tally: count for tally, count in tallies.items() if not tally.startswith(_NO_RECORD)}

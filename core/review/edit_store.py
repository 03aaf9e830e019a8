"""Keep the pending edits of a set of files in the user's data folder."""

from __future__ import annotations

import os
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path

from ..errors import StudioError
from ..records.dataset import Dataset
from ..records.shard import Shard
from ..schema.edits.meanings import meanings_of, reinterpreted
from ..schema.schema import Schema
from ..storage.address import is_remote, path_of, real_name
from ..storage.home import data_folder, name_for
from .edit_file import Action, EditFile, read_edit_file
from .stored import FileVersion, held, word_for, write_document


@dataclass(frozen=True)
class Pending:
    actions: Sequence[Action] = ()
    saved: bool = False
    changed: Sequence[str] = ()
    """Files that are not as they were when the stored edits were made. There are then no `actions`."""
    others: Sequence[Action] = ()
    """Of those edits, the rules and what concerns the other files."""
    reinterpreted: Sequence[str] = ()
    """Features that are no longer read as they were then. All the edits are then among the `others`."""
    elsewhere: Sequence[str] = ()
    """Another set of files that has pending edits, and shares a file with this one."""


def _may_be_there(name: str) -> bool:
    return is_remote(name) or os.path.exists(name)


class EditStore:
    """What it did not write itself, or has not read, it never writes over: that is moved aside."""

    def __init__(self, dataset: Dataset) -> None:
        self._dataset = dataset
        self._name = cache(lambda shard: real_name(shard.file.path))
        self._version = cache(lambda shard: FileVersion.so_far(shard.file.source))
        self._known: bytes | None = None

    @cached_property
    def path(self) -> Path:
        files = sorted(path_of(self._name(shard)) for shard in self._dataset.shards)
        return data_folder() / "edits" / f"{word_for(files[0].parent)}-{name_for(*files)}.json"

    def _content(self) -> bytes | None:
        return self.path.read_bytes() if self.path.exists() else None

    def is_outdated(self) -> bool:
        """Whether another window has written since."""
        return self._content() != self._known

    def read(self, schema: Schema) -> Pending:
        """The dataset must be indexed."""
        if (content := self._content()) is None:
            self._known = None
            return Pending(elsewhere=self._elsewhere())
        stored = read_edit_file(self.path)
        spans = {self._name(shard): span for shard, span in self._dataset.spans() if self._is_as_in(stored, shard)}
        try:
            actions = stored.placed(spans)
        except ValueError as error:
            raise StudioError(f"does not fit the dataset: {error}", self.path) from error
        if changed := [name for name in stored.files if name not in spans]:
            return Pending(changed=changed, others=actions)
        if keys := reinterpreted(stored.meanings, meanings_of(schema), (c.edit for action in actions for c in action)):
            return Pending(others=actions, reinterpreted=keys)
        self._known = content
        return Pending(actions, stored.saved)

    def _is_as_in(self, stored: EditFile, shard: Shard) -> bool:
        version = stored.files.get(self._name(shard))
        return version is not None and version.is_surely(self._version(shard))

    def _elsewhere(self) -> list[str]:
        own = set(map(self._name, self._dataset.shards))
        for path in sorted(self.path.parent.glob("*.json")):
            with suppress(StudioError):
                stored = read_edit_file(path)
                if not (stored.saved or own.isdisjoint(stored.files)) and all(map(_may_be_there, stored.files)):
                    return list(stored.files)
        return []

    def write(self, actions: Sequence[Action], saved: bool, schema: Schema) -> Path | None:
        """Gives the place of what it had to move aside."""
        files = {self._name(shard): self._version(shard) for shard in self._dataset.shards}
        stored = replace(
            EditFile.of(self._dataset, actions, self._name, self._version),
            files=files,
            saved=saved,
            meanings=meanings_of(schema),
        )
        with held(self.path):
            aside = None
            if self.path.exists() and self.is_outdated():
                aside = self.path.parent / "aside" / f"{self.path.stem}-{time.time_ns()}.json"
                aside.parent.mkdir(exist_ok=True)
                self.path.replace(aside)
            if actions:
                write_document(self.path, stored.to_bytes())
            else:
                self.path.unlink(missing_ok=True)
            self._known = self._content()
        return aside

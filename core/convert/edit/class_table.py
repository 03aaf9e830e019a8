"""A dataset's classes with their numbers, and the numbers that edits of them lead to."""

from __future__ import annotations

import difflib
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, TypeAlias

from ...errors import MediaError, StudioError
from ...media.masks import IGNORED, distinct, mask_classes
from ...records.example import Kind
from ...run.jobs import Job
from ...sample import Label
from ...schema.decode.record import to_sample
from ...schema.edits.classes import classed, is_painted, labels_of
from ...schema.edits.draft import Draft
from ...schema.edits.kinds import RenameClass
from ...schema.edits.meanings import NUMBER
from ...schema.spec import FeatureSpec, Part, Role

if TYPE_CHECKING:
    from ...catalog.catalog import Catalog

Classes: TypeAlias = dict[str, dict[str, int | None]]
"""By `class_key`, the number of each name, if it has one."""


class ClassTable:
    """It follows the edits that it is asked for. A class may be given by its number, and as KEY:NAME."""

    def __init__(self, catalog: Catalog, drafts: Sequence[Draft], earlier: Classes, job: Job) -> None:
        """The numbers in `earlier` are given to no new class."""
        self._catalog, self._job = catalog, job
        self.specs = classed(catalog.schema.specs)
        self.classes: Classes = {}
        """Where a name has several numbers, the class file's, or else the commonest."""
        self._highest: dict[str, int | None] = {}
        for key, spec in self.specs.items():
            own = self.classes[key] = {}
            for label in (*(Label(*each) for each in spec.class_names.items()), *self._used(spec, drafts)):
                if name := label.name or ("" if label.id is None else spec.class_names.get(label.id, str(label.id))):
                    own.setdefault(name, label.id)
            numbers = {each for each in (*own.values(), *earlier.get(key, {}).values()) if each is not None}
            self._highest[key] = max(numbers - ({IGNORED} if len(numbers) < IGNORED else set()), default=None)

    def _used(self, spec: FeatureSpec, drafts: Sequence[Draft]) -> Iterator[Label]:
        from ...catalog.sql import each_row

        catalog, is_own = self._catalog, spec.role is Role.LABEL
        ids = catalog.values(spec.key if is_own else spec.parts.get(Part.CLASS_ID, ""), Kind.INT64)
        names = catalog.values(spec.parts.get(Part.CLASS_NAME, spec.key if is_own and not ids else ""), Kind.BYTES)
        if ids and not spec.one_hot:
            pairs = f"unnest({ids}) AS id, unnest({names or '[NULL]'}) AS name"
        elif catalog.has("classes") and spec.role is (Role.LABEL if self._has_labels else Role.BOXES):
            pairs = "unnest(labels) AS id, unnest(classes) AS name" if self._is_first(spec) else ""
        else:
            pairs = f"NULL AS id, unnest({names}) AS name" if names else ""
        if pairs:
            with catalog.connect(self._job) as database:
                query = f"SELECT id, name FROM (SELECT {pairs} FROM rows) GROUP BY ALL ORDER BY count(*) DESC, 1, 2"
                yield from (Label(number, name or "") for number, name in each_row(database, query))
        for draft in (each for each in drafts if each.example.steps(spec.key)):
            with suppress(MediaError):
                yield from (label for each in labels_of(draft, spec) for label in each.by_row.values())
                for mask in to_sample(draft.example, draft.specs).masks if is_painted(spec) else ():
                    if mask.origin.key == spec.key:
                        yield from map(Label, distinct(mask_classes(mask.picture)).tolist())

    @property
    def _has_labels(self) -> bool:
        return any(each.role is Role.LABEL for each in self._catalog.schema.specs)

    def _is_first(self, spec: FeatureSpec) -> bool:
        """The scan's columns of classes are those of this feature alone."""
        peers = [each for each in self._catalog.schema.specs if each.role is spec.role]
        return peers[0] == spec and (spec.role is Role.LABEL or len(peers) == 1)

    def has(self, text: str) -> bool:
        name, keys = self._split(text)
        return any(self._named(name, key) is not None for key in keys)

    def _split(self, text: str) -> tuple[str, list[str]]:
        """The name, and the keys under which it may be meant."""
        if not any(text in own for own in self.classes.values()):
            for key in (each for each in self.classes if text.startswith(f"{each}:")):
                return text.removeprefix(f"{key}:"), [key]
        return text, list(self.classes)

    def _named(self, name: str, key: str) -> str | None:
        own = self.classes[key]
        by_number = (each for each in own if NUMBER.fullmatch(name) and own[each] == int(name))
        return name if name in own else next(by_number, None)

    def _holders(self, text: str) -> tuple[str, list[str]]:
        name, keys = self._split(text)
        found = {key: own for key in keys if (own := self._named(name, key)) is not None}
        if not found:
            raise unknown("class", name, (each for key in keys for each in self.classes[key]))
        names = set(found.values())
        # The 3 of one feature is not the 3 of another.
        if len(found) > 1 and (len(names) > 1 or NUMBER.fullmatch(min(names))):
            choices = " or ".join(f"{key}:{name}" for key in found)
            raise StudioError(f"several features have a class {name}", advice=f"Say which is meant: {choices}.")
        return names.pop(), list(found)

    def qualified(self, name: str, keys: Collection[str]) -> str:
        """With its key, if that is one among several."""
        return f"{min(keys)}:{name}" if len(keys) == 1 < len(self.classes) and min(keys) in self.classes else name

    def as_asked(self, made: RenameClass) -> tuple[str, str]:
        """What `rename` makes it of."""
        numbers = [str(each) for each in made.numbers.values() if each is not None and made.old == made.new]
        return self.qualified(made.old, made.numbers), numbers[0] if numbers else made.new

    def _is_number(self, name: str, key: str) -> bool:
        """Where the records name their classes, digits that no class has for its number are a name."""
        own, has_names = self.classes[key], Part.CLASS_NAME in self.specs[key].parts
        if not NUMBER.fullmatch(name) or self._highest[key] is None or own.get(name, int(name)) != int(name):
            return False
        return not has_names or int(name) in own.values()

    def _next_number(self, key: str) -> int | None:
        if (highest := self._highest[key]) is not None:
            self._highest[key] = highest + 1
        return self._highest[key]

    def assign(self, text: str, key: str, may_give_key: bool) -> tuple[str, str, int | None]:
        """The name, key and number of a class that is there, or that is added now."""
        name, keys = self._split(text) if may_give_key else (text, [key])
        key = keys[0] if name != text else key
        own, name = self.classes[key], self._named(name, key) or _checked(name)
        if name not in own:
            own[name] = int(name) if self._is_number(name, key) else self._next_number(key)
        return name, key, own[name]

    def drop(self, text: str, everywhere: bool) -> tuple[str, list[str]]:
        name, keys = self._holders(text)
        for key in keys if everywhere else ():
            del self.classes[key][name]
        return name, keys

    def rename(self, pairs: Sequence[tuple[str, str]], everywhere: bool) -> RenameClass:
        """All at once. Where other records keep the old class, a new name needs a number of its own."""
        asked = [(*self._holders(old), new) for old, new in pairs]
        leaving = [(key, old) for old, keys, _ in asked for key in keys]
        if len(set(leaving)) < len(leaving):
            raise StudioError("a class is given two new names")
        after = {
            key: {name: number for name, number in own.items() if not (everywhere and (key, name) in leaving)}
            for key, own in self.classes.items()
        }
        made = []
        for old, keys, text in asked:
            name, numbers = _checked(text.removeprefix(f"{keys[0]}:")), dict[str, int | None]()
            if self._named(name, keys[0]) == old:
                raise StudioError(f"the class {old!r} has that name already")
            new = name
            for key in keys:
                own, number = after[key], self.classes[key][old]
                if self._is_number(name, key):
                    # A class that moves to a free number takes its name along.
                    staying = (each for each in own if own[each] == int(name))
                    new, numbers[key] = next(staying, name if old == str(number) else old), int(name)
                else:
                    numbers[key] = own[name] if name in own else None if everywhere else self._next_number(key)
                own.setdefault(new, number if numbers[key] is None else numbers[key])
            made.append(RenameClass(old, new, numbers))
        self.classes = after
        return replace(made[0], others=tuple(made[1:]))


def _checked(name: str) -> str:
    if not name.strip() or not name.isprintable():
        raise StudioError(f"{name!r} cannot name a class")
    return name


def unknown(what: str, name: str, known: Iterable[str]) -> StudioError:
    names = sorted(set(known))
    close = [each for each in names if each.casefold() == name.casefold()] or difflib.get_close_matches(name, names)
    listed = ", ".join(map(repr, names[:20])) + (", …" if names[20:] else "")
    advice = f"Did you mean {close[0]!r}?" if close else f"There are {listed}." if names else "The dataset has none."
    return StudioError(f"there is no {what} {name!r}", advice=advice)

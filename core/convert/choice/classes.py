"""The names and numbers that a class file, renamings, drops and an earlier build give to a source's classes."""

from __future__ import annotations

import itertools
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ...errors import StudioError
from ...formats.annotation.inventory import listed_classes
from ...formats.common.class_options import CLASSES, DROP_CLASS, RENAME_CLASS, names_in, renamings
from ...formats.common.classing import Moves
from ...formats.source import TEXT_ENCODING, Inventory
from ...run.jobs import Job
from ...schema.class_names import ClassFile, read_class_file
from ...schema.edits.meanings import NUMBER
from ...storage.files import first_few
from ...storage.text import reading_text_as

_LISTED = 30


@dataclass(eq=False)
class _Class:
    name: str
    number: int
    settled: bool
    """Otherwise its number only gives its place in the order."""
    olds: tuple[int, ...]
    """The source's numbers that it stands for."""

    @property
    def is_bare(self) -> bool:
        return self.name == str(self.number)


def class_names(inventory: Inventory, used: Iterable[int]) -> dict[int, str]:
    """By number, in order. A class without a name goes by its number."""
    names = {**{number: str(number) for number in used}, **inventory.classing.unnamed, **inventory.classes}
    return dict(sorted(names.items()))


def with_chosen_classes(
    inventory: Inventory, options: Mapping[str, Any], taken: Mapping[int, str], job: Job
) -> Inventory:
    path = None if inventory.classing.has_class_file else options.get(CLASSES.name)
    if not (path or taken or options.get(RENAME_CLASS.name) or options.get(DROP_CLASS.name)):
        return inventory
    job.begin("Planning")
    inventory, file, notes = inventory.classing.opened(inventory), None, list[str]()
    if path:
        with reading_text_as(options.get(TEXT_ENCODING.name)) as guesses:
            file = read_class_file(Path(path), notes)
        notes += guesses
    try:
        table = _Table(inventory, file, options, bool(taken))
    except _UnknownClass:
        # A quick look at the source may have missed a rare class.
        inventory = inventory.classing.opened(inventory, job)
        table = _Table(inventory, file, options, bool(taken))
    moves = table.moves(taken)
    inventory = replace(inventory, warnings=[*inventory.warnings, *notes, *table.warnings])
    if moves.names != inventory.classes or any(old != new for old, new in moves.numbers.items()):
        inventory = replace(inventory.classing.moved(inventory, moves, job), classes=moves.names)
    return inventory


class _UnknownClass(StudioError):
    pass


class _Table:
    """The classes as the options leave them."""

    def __init__(self, inventory: Inventory, file: ClassFile | None, options: Mapping[str, Any], adds: bool) -> None:
        """With `adds`, the rules are an earlier build's, and their classes may have left the source since."""
        self._adds = adds
        self._classing, self._has_names = inventory.classing, bool(inventory.classes)
        self._source = class_names(inventory, self._classing.counts(inventory))
        self.warnings: list[str] = []
        settled = set(self._classing.settled)
        # Among names such as 0, 1 and other, it is by chance that some have their own numbers.
        all_bare = all(NUMBER.fullmatch(name) and int(name) == number for number, name in self._source.items())
        self._classes = [_Class(name, n, all_bare or n in settled, (n,)) for n, name in self._source.items()]
        if not self._classes and (file or options.get(RENAME_CLASS.name) or options.get(DROP_CLASS.name)):
            given = next(each for each in (RENAME_CLASS, DROP_CLASS, CLASSES) if options.get(each.name))
            advice = self._classing.cure or f"Leave {given.flag} out."
            raise _UnknownClass("these records have no classes", advice=advice)
        if file:
            self._settle(file)
        self._by_name = _by_name(self._classes)
        self._settled = {each.number for each in self._classes if each.settled}
        """Those of dropped and merged classes too, which no other class is given."""
        dropped = [each for name in names_in(options.get(DROP_CLASS.name), self._has) for each in self._named(name)]
        pairs = renamings(RENAME_CLASS, {RENAME_CLASS.name: options.get(RENAME_CLASS.name)}, self._has)
        self._rename([(each, new) for old, new in pairs for each in self._named(old)], set(dropped))
        if dropped and not self._classes and not self._classing.reserved:
            raise StudioError("every class is dropped", advice="Keep at least one.")
        if file and (unlisted := [each.name for each in self._classes if not each.settled]):
            self.warnings.append(f"{file.path.name} lacks these classes, so they follow its own: {_listed(unlisted)}.")

    def _settle(self, file: ClassFile) -> None:
        listed, own = listed_classes(file, self._classing.first), _by_name(self._classes)
        if all(NUMBER.fullmatch(name) for name in own) and not own.keys() & set(listed.values()):
            self._name_numbers(file)
            return
        listed = self._as_in_source(listed, own.keys(), file)
        numbers: dict[str, int] = {}
        for number, name in listed.items():
            if (earlier := numbers.setdefault(_composed(name), number)) != number and _composed(name) in own:
                raise StudioError(f"gives {name!r} two numbers, {earlier} and {number}", file.path)
        unlisted = [replace(each, settled=False) for each in self._classes if _composed(each.name) not in numbers]
        self._classes = [
            _Class(name, number, True, tuple(old for each in own.get(_composed(name), ()) for old in each.olds))
            for number, name in listed.items()
        ] + unlisted

    def _as_in_source(self, listed: Mapping[int, str], own: Set[str], file: ClassFile) -> dict[int, str]:
        """A name that the file has only in another letter case is the same class, unless two could be meant."""
        lacking = own - set(map(_composed, listed.values()))
        spellings = {name.casefold(): name for name in lacking}
        uses = Counter(_composed(name).casefold() for name in (*own, *listed.values()))
        found = {
            number: spellings[folded]
            for number, name in listed.items()
            if (folded := _composed(name).casefold()) in spellings and uses[folded] == 2
        }
        if found:
            self.warnings.append(f"{file.path.name} has these in another letter case: {_listed([*found.values()])}.")
        return {**listed, **found}

    def _name_numbers(self, file: ClassFile) -> None:
        """The source's classes are bare numbers, which the file gives names to."""
        used = {int(each.name) for each in self._classes}
        start = max((self._classing.first, 0, 1), key=lambda first: len(used & file.counted_from(first).keys()))
        names = file.counted_from(start)
        if not file.numbered and start != self._classing.first:
            self.warnings.append(f"The names in {file.path.name} were counted from {start}, as the labels are.")
        if lacking := [str(number) for number in sorted(used - names.keys())]:
            self.warnings.append(f"{file.path.name} does not name these classes: {_listed(lacking)}.")
        shift = max(self._classing.first - min(used | names.keys()), 0) if self._classing.first else 0
        olds = {int(each.name): each.olds for each in self._classes}
        self._classes = [
            _Class(names.get(number, str(number)), number + shift, True, olds.get(number, ()))
            for number in sorted(used | names.keys())
        ]

    def _has(self, text: str) -> bool:
        return bool(self._find(text))

    def _find(self, text: str) -> list[_Class]:
        """By its name, by what the source calls it, or by the number that is settled for it."""
        if (found := self._by_name.get(_composed(text))) or not NUMBER.fullmatch(text):
            return found or []
        called = [each for each in self._classes if text in map(self._source.get, each.olds)]
        if called or self._classing.first:
            # YOLO's class 1 is written as 2, so a number could mean either of two classes of objects.
            return called
        return [each for each in self._classes if each.settled and each.number == int(text)]

    def _named(self, text: str) -> list[_Class]:
        if not (found := self._find(text)) and not self._adds:
            names = sorted(self._by_name, key=lambda name: name.casefold() != text.casefold())
            raise _UnknownClass(f"there is no class {text!r}", advice=f"The classes are {_listed(names)}.")
        return found

    def _rename(self, asked: Sequence[tuple[_Class, str]], dropped: Collection[_Class]) -> None:
        """All at once, so that a=b with b=a exchanges two names."""
        news: dict[_Class, str] = {}
        for each, new in asked:
            if not new or not new.isprintable():
                raise StudioError(f"{new!r} cannot name a class")
            if each in dropped or news.setdefault(each, new) != new:
                raise StudioError(f"the class {each.name!r} is renamed, and also dropped or given another name")
        self._classes = [each for each in self._classes if each not in news and each not in dropped]
        by_name = {name: classes[0] for name, classes in _by_name(self._classes).items()}
        held = {each.number: each for each in self._classes if each.settled}
        renamed = sorted(news, key=lambda each: (not each.settled, each.number))
        # Those that move to another number go last, as it may be one that a renamed class keeps.
        for each in sorted(renamed, key=lambda each: _is_renumbered(each, news[each])):
            name = news[each]
            number = int(name) if _is_renumbered(each, name) else each.number
            if target := by_name.get(_composed(name)) or (held.get(number) if number != each.number else None):
                target.olds += each.olds
                if each.settled and not target.settled:
                    target.number, target.settled = each.number, True
            else:
                by_name[_composed(name)] = held[number] = made = replace(each, name=name, number=number)
                self._classes.append(made)

    def moves(self, taken: Mapping[int, str]) -> Moves:
        known = {_composed(name): number for number, name in reversed(list(taken.items()))}
        numbers: dict[_Class, int] = {}
        for each in self._classes:
            if taken.get(each.number) == each.name or (each.settled and each.is_bare and not self._has_names):
                numbers[each] = each.number
            elif _composed(each.name) in known:
                numbers[each] = known[_composed(each.name)]
            elif each.settled and each.number not in taken:
                numbers[each] = each.number
        others = sorted((each for each in self._classes if each not in numbers), key=lambda each: each.number)
        numbers |= zip(others, self._free({*taken, *self._settled, *numbers.values()}), strict=False)
        names = {number: each.name for each, number in numbers.items()}
        if not self._has_names and all(name == str(number) for number, name in names.items()):
            names = {}
        news = {old: number for each, number in numbers.items() for old in each.olds}
        return Moves({old: news.get(old) for old in self._source}, dict(sorted({**names, **taken}.items())))

    def _free(self, used: set[int]) -> Iterator[int]:
        reserved = set(self._classing.reserved)
        start = max([self._classing.first, *(number + 1 for number in used - reserved)])
        return (number for number in itertools.count(start) if number not in reserved)


def _is_renumbered(each: _Class, new: str) -> bool:
    return each.settled and each.is_bare and bool(NUMBER.fullmatch(new))


def _by_name(classes: Iterable[_Class]) -> dict[str, list[_Class]]:
    found: dict[str, list[_Class]] = {}
    for each in classes:
        found.setdefault(_composed(each.name), []).append(each)
    return found


def _composed(name: str) -> str:
    """macOS may store a folder's accents apart from their letters."""
    return unicodedata.normalize("NFC", name)


def _listed(names: Sequence[str]) -> str:
    return first_few([*map(repr, names)], _LISTED)

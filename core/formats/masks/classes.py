"""The classes of masks, which only reading them tells."""

from __future__ import annotations

import itertools
import random
import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace

from ...media.masks import IGNORED
from ...output.plan import Item
from ...run.jobs import Job
from ...schema.class_names import ClassFile
from ..common.classing import Classing, Moves, Trial
from ..source import Inventory
from .ids import IdRule
from .reader import MaskReader

_GLANCED = 64
_READ_FOR_EACH_WANTED = 20
_DENSE = "The masks' ids were numbered from 0"
_LISTED = 12
_NO_CLASS = re.compile(r"void|ignore|unlabel|unknown|border|boundar", re.IGNORECASE)


@dataclass(frozen=True)
class Painted(Classing):
    """The pixels of a dropped class get the id that trainers ignore, and every record stays."""

    known: dict[str, set[int]] = field(default_factory=dict)
    """The ids of each mask that has been read, so that none is read twice."""
    reserved = (IGNORED,)

    def ids_of_each(self, items: Sequence[Item], rule: IdRule, job: Job) -> list[set[int]]:
        job.begin("Counting classes", len(items), unit="files")
        return [self._ids(item, rule, job) for item in items]

    def _ids(self, item: Item, rule: IdRule, job: Job) -> set[int]:
        job.advance()
        if (path := item.data[1]) not in self.known:
            self.known[path] = rule.ids_in(path)
        return self.known[path]

    def renumbered(self, numbers: Mapping[int, int]) -> Painted:
        known = {path: {numbers.get(old, old) for old in ids} for path, ids in list(self.known.items())}
        return replace(self, known=known)

    def opened(self, inventory: Inventory, job: Job | None = None) -> Inventory:
        items = inventory.items if job else inventory.items[:: -(-len(inventory.items) // _GLANCED)]
        seen = set().union(*self.ids_of_each(items, _reader(inventory).rule, job or Job()))
        return replace(inventory, classing=replace(self, unnamed={each: str(each) for each in seen - {IGNORED}}))

    def counts(self, inventory: Inventory) -> Counter[int]:
        return Counter()

    def candidates(self, inventory: Inventory, trial: Trial, job: Job) -> list[tuple[Item, Collection[int]]]:
        """Only so many masks are read, and so a class that very few have may be missed."""
        items, rule = inventory.items, _reader(inventory).rule
        if not trial.each:
            glanced = {item.name for item in items[:: -(-len(items) // _GLANCED)]}
            return [(item, self._classes(item, rule, job) if item.name in glanced else ()) for item in items]
        job.begin("Counting classes", unit="files")
        wanted, found = {*self.unnamed, *inventory.classes} - {IGNORED}, dict[str, Collection[int]]()
        drawn = random.Random(f"masks {trial.seed}").sample(items, len(items))
        for split in dict.fromkeys(item.split for item in items):
            has, members = Counter[int](), (item for item in drawn if item.split == split)
            for item in itertools.islice(members, max(_GLANCED, _READ_FOR_EACH_WANTED * trial.each * len(wanted))):
                found[item.name] = self._classes(item, rule, job)
                has.update(found[item.name])
                if wanted and all(has[each] >= trial.each for each in wanted):
                    break
        return [(item, found[item.name]) for item in items if item.name in found]

    def _classes(self, item: Item, rule: IdRule, job: Job) -> list[int]:
        return sorted(self._ids(item, rule, job) - {IGNORED})

    def moved(self, inventory: Inventory, moves: Moves, job: Job) -> Inventory:
        numbers = {old: IGNORED if new is None else new for old, new in moves.numbers.items()}
        items, read, names = inventory.items, _reader(inventory), {**self.unnamed, **inventory.classes}
        dropped = ", ".join(names[old] for old, new in moves.numbers.items() if new is None)
        warnings = [f"The pixels of {dropped} were given the id {IGNORED}, which trainers ignore."] * bool(dropped)
        # Only a build for a trainer has the highest id, and it has read every mask.
        classing = self.renumbered(numbers)
        highest = inventory.highest_id and max(set().union(*classing.known.values()) - {IGNORED}, default=0)
        return replace(
            inventory,
            items=[each if each.label is None else each._replace(label=moves.new(each.label)) for each in items],
            read=replace(read, rule=read.rule.then(numbers)),
            # The ids that the scan told of no longer hold.
            warnings=[*(f"{_DENSE}." if each.startswith(_DENSE) else each for each in inventory.warnings), *warnings],
            highest_id=highest,
            classing=classing,
        )


def _reader(inventory: Inventory) -> MaskReader:
    assert isinstance(inventory.read, MaskReader)
    return inventory.read


def dense_numbers(
    ids: Set[int], is_binary: bool, file: ClassFile, warnings: list[str]
) -> tuple[dict[int, int], dict[int, str]]:
    """The new id of each old one, and the names of the new. A class that no file names goes by its old id."""
    if is_binary:
        return {}, {1 if number == IGNORED and 1 not in file.names else number: n for number, n in file.names.items()}
    names, listed = file.names, file.names.keys() - {IGNORED}
    # Such a file cannot be of the old ids, so it is of the new.
    in_order = bool(listed) and listed == set(range(len(listed))) and not ids - {IGNORED} <= listed
    names_all = in_order and len(listed) == len(ids)
    white = names.get(len(ids) - 1 if names_all and IGNORED in ids else IGNORED)
    is_ignored = white is None or bool(_NO_CLASS.search(white))
    olds = sorted({*ids, *(() if in_order else names)} - ({IGNORED} if is_ignored else set()))
    numbers = dict(zip(olds, (each for each in itertools.count() if each != IGNORED), strict=False))
    if changed := [f"{old} is {new}" for old, new in numbers.items() if old != new]:
        told = ", ".join(changed[:_LISTED]) + "…" * (len(changed) > _LISTED)
        warnings.append(f"{_DENSE}: {told}.")
    if white is None and IGNORED in ids:
        warnings.append(f"The id {IGNORED} stays, as trainers ignore it. If it is a class, name it with --classes.")
    if in_order and not names_all and len(listed) != len(olds):
        warnings.append(f"{file.path.name} has {len(listed):,} names, and the masks have {len(olds):,} ids.")
    called = {new: names.get(new if in_order else old, str(old)) for old, new in numbers.items()}
    return numbers, called | ({IGNORED: white} if white and is_ignored else {})

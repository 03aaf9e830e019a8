"""Which of a source's classes and records a build takes, and under which names and numbers."""

from __future__ import annotations

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any

from ...formats.common.class_options import LIMIT, LIMIT_PER_CLASS
from ...formats.common.classing import Trial
from ...formats.source import Inventory
from ...run.jobs import Job
from .classes import class_names, with_chosen_classes
from .trial import trial_set


def chosen(
    inventory: Inventory, options: Mapping[str, Any], job: Job, taken: Mapping[int, str] = MappingProxyType({})
) -> Inventory:
    """`taken` are the classes of a dataset that is added to. They keep their numbers, and new ones follow them."""
    inventory = with_chosen_classes(inventory, options, taken, job)
    total, each = options.get(LIMIT.name) or 0, options.get(LIMIT_PER_CLASS.name) or 0
    return trial_set(inventory, Trial(total, each, options["seed"]), job) if total or each else inventory


def class_counts(inventory: Inventory) -> dict[str, int]:
    """Each class's records or objects, by its name in the source. It is 0 where they would have to be read."""
    inventory = inventory.classing.opened(inventory)
    counts, named = inventory.classing.counts(inventory), dict[str, int]()
    for number, name in class_names(inventory, counts).items():
        named[name] = named.get(name, 0) + counts[number]
    return named

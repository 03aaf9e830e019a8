"""Find out what a recipe's source holds."""

from __future__ import annotations

from dataclasses import replace

from ...errors import StudioError
from ...formats.registry import SOURCES
from ...formats.source import TEXT_ENCODING, Inventory
from ...run.jobs import Job
from ...storage.stamp import noting_reads
from ...storage.text import reading_text_as
from ..recipe import Recipe
from .unused import with_unused


def scan_source(recipe: Recipe, job: Job) -> Inventory:
    if not recipe.source.exists():
        raise StudioError("no such file or folder", recipe.source)
    with reading_text_as(recipe.options[TEXT_ENCODING.name]) as notes, noting_reads() as read:
        inventory = SOURCES[recipe.kind].scan(recipe.source, recipe.options, job)
    inventory.stamp.add_read(read)
    if not inventory.items:
        first = f"{inventory.rejects[0].source}: {inventory.rejects[0].reason}" if inventory.rejects else ""
        raise StudioError("holds nothing that can be written", recipe.source, advice=first)
    inventory = replace(inventory, warnings=[*inventory.warnings, *notes])
    return with_unused(inventory, recipe.source, recipe.kind, job)

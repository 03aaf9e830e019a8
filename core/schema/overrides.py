"""The user's corrections: for each key, the fields of its FeatureSpec that they set, in their JSON form."""

from __future__ import annotations

import json
import logging
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeAlias

from ..errors import StudioError, naming
from ..records.dataset import Dataset
from ..storage.address import is_remote
from ..storage.files import replacing
from ..storage.home import name_for, settings_folder
from ..storage.text import read_text
from .spec import FeatureSpec, Role
from .spec_json import with_fields

Overrides: TypeAlias = Mapping[str, Mapping[str, Any]]

OVERRIDES_VERSION = 1
_FILE_FIELDS = ("class_file", "skeleton_file", "vocabulary_file", "picture_folder")
_SHARD_NUMBER = re.compile(r"\d+-of-\d+")
log = logging.getLogger(__name__)


def read_overrides(path: Path) -> Overrides:
    """Files that it names are found from its own folder."""
    try:
        document = json.loads(read_text(path))
    except (ValueError, RecursionError) as error:
        raise StudioError(f"is not JSON ({error})", path) from error
    features = document.get("features") if isinstance(document, dict) else None
    if not isinstance(features, dict) or not all(isinstance(fields, dict) for fields in features.values()):
        example = '{"version": 1, "features": {"KEY": {"role": "image"}}}'
        raise StudioError("is not an overrides file", path, advice=f"It should look like {example}.")
    if document.get("version", OVERRIDES_VERSION) not in (OVERRIDES_VERSION, str(OVERRIDES_VERSION)):
        raise StudioError(f"is of version {document['version']!r}", path, advice="Upgrade TFRecord Studio to read it.")
    return checked_overrides(features, path)


def checked_overrides(features: dict[str, dict[str, Any]], path: Path) -> Overrides:
    """As the file at `path` holds them."""
    for key, fields in features.items():
        with naming(path):
            with_fields(FeatureSpec(key, Role.VALUE), fields)
        for name in (name for name in _FILE_FIELDS if fields.get(name)):
            if is_remote(fields[name]):
                raise StudioError(f"its {name} is an address, and none that a file names is opened", path)
            fields[name] = os.path.abspath(path.parent / fields[name])
    return features


def write_overrides(path: Path, overrides: Overrides) -> None:
    """Files in or below its folder are named relative to it, so that the folder can be shared."""
    folder = Path(os.path.abspath(path)).parent
    features = {key: dict(fields) for key, fields in overrides.items()}
    for fields in features.values():
        for name in _FILE_FIELDS:
            if is_remote(fields.get(name) or ""):
                raise StudioError(f"{fields[name]} is remote", path, advice="Choose a copy of it on this machine.")
            if fields.get(name) and Path(fields[name]).is_relative_to(folder):
                fields[name] = Path(fields[name]).relative_to(folder).as_posix()
    _write(path, {"features": features})


def remembered(dataset: Dataset) -> Overrides:
    """Those last set with any of these files open, so that a split opened alone reads as it does in its folder."""
    for store, names in _stores(dataset).items():
        saved = _read_store(store)
        for name in names:
            if name in saved:
                return saved[name]
    return {}


def remember(dataset: Dataset, overrides: Overrides) -> None:
    for store, names in _stores(dataset).items():
        saved = _read_store(store) | dict.fromkeys(names, overrides)
        with naming(store.parent):
            store.parent.mkdir(parents=True, exist_ok=True)
        _write(store, {"files": {name: each for name, each in saved.items() if each}})


def _stores(dataset: Dataset) -> dict[Path, list[str]]:
    """One settings file for each folder of the dataset, and its files' names. Numbered shards count as one."""
    folders: dict[Path, dict[str, None]] = {}
    for shard in dataset.shards:
        folders.setdefault(shard.file.path.parent, {})[_SHARD_NUMBER.sub("*", shard.file.path.name)] = None
    return {
        settings_folder() / "overrides" / f"{name_for(folder)}.json": list(names) for folder, names in folders.items()
    }


def _read_store(store: Path) -> dict[str, Overrides]:
    try:
        saved: dict[str, Overrides] = json.loads(store.read_bytes())["files"]
        for overrides in saved.values():
            for key, fields in overrides.items():
                with_fields(FeatureSpec(key, Role.VALUE), fields)
    except FileNotFoundError:
        return {}
    except (OSError, ValueError, KeyError, TypeError, AttributeError, StudioError) as error:
        log.warning("The remembered overrides in %s cannot be used: %s", store, error)
        return {}
    return saved


def _write(path: Path, content: Mapping[str, object]) -> None:
    with naming(path), replacing(path) as part:
        part.write_bytes(json.dumps({"version": OVERRIDES_VERSION, **content}, indent=2).encode() + b"\n")

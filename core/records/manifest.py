"""manifest.json: what a build says about its own dataset, so that nothing has to be guessed."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from ..errors import StudioError
from ..storage.address import is_remote
from ..storage.files import replacing

MANIFEST_NAME = "manifest.json"
MANIFEST_VERSION = 2
"""It lets a feature have class names of its own. A manifest without any is written as version 1."""
REJECTED_NAME = "rejected.csv"
"""It is written beside every finished manifest."""
REJECTED_COLUMNS = "source", "item", "reason"
_FORMAT = "tfrecord-studio"


@dataclass(frozen=True)
class ManifestShard:
    file: str
    """Relative to the manifest, with forward slashes."""
    records: int | None = None


@dataclass(frozen=True)
class Manifest:
    finished: bool
    splits: Mapping[str, tuple[ManifestShard, ...]]
    layout: str = ""
    renamed: Mapping[str, str] = field(default_factory=dict)
    """From the layout's key to the key in the records."""
    channel_order: str = "rgb"
    classes: Mapping[int, str] = field(default_factory=dict)
    specs: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    """By key in the records, the fields of its `FeatureSpec` that the records do not tell, such as a shape."""
    fingerprint: str = ""
    """Stands for the recipe and the source."""
    files: Mapping[str, str] | None = None
    """The SHA-256 of each small file that was written with it, by name. Release 0.1.0 did not list them."""
    rejected_frames: int | None = None
    """How many records were left out, where that is not one for each row of rejected.csv that is left out."""
    appends: int = 0
    """How often it has been added to."""

    def shards(self) -> list[tuple[str, ManifestShard]]:
        """Each with its split."""
        return [(split, shard) for split, shards in self.splits.items() for shard in shards]

    def counts(self) -> dict[str, int]:
        """The records of each split."""
        return {split: sum(shard.records or 0 for shard in shards) for split, shards in self.splits.items()}


class DamagedManifestError(StudioError):
    """It is ours, and cannot be read."""


def write_manifest(folder: Path, manifest: Manifest) -> None:
    is_new = any("class_names" in fields or fields.get("levels") for fields in manifest.specs.values())
    version = MANIFEST_VERSION if is_new else 1
    document = {"format": _FORMAT, "version": version, **asdict(manifest)}
    document["readings"] = document.pop("specs")
    if manifest.rejected_frames is None:
        del document["rejected_frames"]
    if not manifest.appends:
        del document["appends"]
    with replacing(folder / MANIFEST_NAME) as part:
        part.write_bytes(json.dumps(document, indent=2).encode() + b"\n")


def read_manifest(folder: Path) -> Manifest | None:
    """None when the folder has no manifest of ours; other tools use the same file name."""
    path = folder / MANIFEST_NAME
    if not (path.is_file() if is_remote(path) else os.path.isfile(path)):
        return None
    data = b""
    try:
        document = json.loads(data := path.read_bytes())
        if not isinstance(document, dict) or document.get("format") != _FORMAT:
            raise ValueError("it does not say that it is TFRecord Studio's")
    except (OSError, ValueError, RecursionError) as error:
        if _FORMAT.encode() in data[:100] or _has_our_rejects(folder):
            raise DamagedManifestError(f"cannot be read ({error})", path) from error
        return None
    try:
        if document["version"] > MANIFEST_VERSION:
            raise StudioError("was written by a newer TFRecord Studio", path, advice="Upgrade to read it.")
        return Manifest(
            finished=bool(document["finished"]),
            splits={
                name: tuple(ManifestShard(str(shard["file"]), _count(shard["records"])) for shard in shards)
                for name, shards in document["splits"].items()
            },
            layout=str(document["layout"]),
            renamed={key: str(new) for key, new in document["renamed"].items()},
            channel_order=str(document["channel_order"]),
            classes={int(number): str(name) for number, name in document["classes"].items()},
            specs={key: dict(fields) for key, fields in document["readings"].items()},
            fingerprint=str(document["fingerprint"]),
            files=None if document.get("files") is None else dict(document["files"]),
            rejected_frames=_count(document.get("rejected_frames")),
            appends=int(document.get("appends", 0)),
        )
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        raise DamagedManifestError(f"is damaged ({type(error).__name__}: {error})", path) from error


def _has_our_rejects(folder: Path) -> bool:
    try:
        with (folder / REJECTED_NAME).open("rb") as file:
            return file.readline(100).strip() == ",".join(REJECTED_COLUMNS).encode()
    except OSError:
        return False


def _count(records: Any) -> int | None:
    return None if records is None else int(records)

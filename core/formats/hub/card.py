"""What `datasets` is told about an export: the names of its splits, the types of its fields, and its README.md."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from fastcrc.crc64 import xz as crc64

from ...output.names import Names
from ...schema.spec import FeatureSpec
from ...schema.spec_json import to_fields
from .fields import Field, Type

CARD_NAME = "README.md"
DATA = "data"


def split_names(splits: Sequence[str], notes: list[str]) -> dict[str, str]:
    """A name for each split that `datasets` and every file system take, and that differs from the others."""
    names, files = {}, Names()
    # A name that needs no change is not taken from its owner.
    for split in sorted(splits, key=lambda each: not re.fullmatch(r"\w+", each)):
        name = re.sub(r"\W", "_", split)[:50] or ("unsplit" if len(splits) > 1 else "train")
        name += "_" if name.lower() == "all" else ""
        while (claimed := files.claim("", name)).lstrip("_") != name.lstrip("_"):
            name += "_"
        names[split] = claimed
        if split and claimed != split:
            notes.append(f"The split {split!r} is called {claimed}, since `datasets` would not take its name.")
    return names


def feature_json(field: Field) -> dict[str, Any]:
    """As a Parquet file's metadata holds it. Old and new releases of `datasets` both know a Sequence."""
    feature: dict[str, Any] = {"dtype": field.type.value, "_type": "Value"}
    if field.type is Type.IMAGE:
        feature = {"_type": "Image"}
    elif field.class_names:
        feature = {"names": list(field.class_names), "_type": "ClassLabel"}
    for _ in range(field.depth):
        feature = {"feature": feature, "_type": "Sequence"}
    return feature


def feature_yaml(field: Field) -> dict[str, Any]:
    """As a README.md holds it."""
    names = {str(number): name for number, name in enumerate(field.class_names)}
    feature: dict[str, Any] = {"dtype": {"class_label": {"names": names}} if names else field.type.value}
    for _ in range(field.depth):
        feature = {"list": feature}
    return {"name": field.name, **feature}


def meaning_of(spec: FeatureSpec) -> dict[str, Any]:
    """In the form of overrides, without what goes without saying."""
    usual = to_fields(FeatureSpec(spec.key, spec.role))
    said = ("role", *(("order", "units") if spec.role in ("boxes", "joints") else ()))
    return {name: value for name, value in to_fields(spec).items() if name in said or value != usual.get(name)}


def _checksum(paths: Iterable[Path]) -> str:
    crc = 0
    for path in paths:
        with open(path, "rb") as file:
            while block := file.read(1 << 20):
                crc = crc64(block, crc)
    return f"{crc:016x}"


def card(
    folder: Path, splits: Iterable[str], paragraphs: Sequence[str], specs: Iterable[FeatureSpec], **more: object
) -> bytes:
    """`more` goes in the header. Splits are named there, or `datasets` would take val and dev for one."""
    import yaml

    files = [{"split": name, "path": f"{DATA}/{name}-*"} for name in splits]
    # `datasets` keys its cache by the folder's name and this header, and would give an earlier export's rows.
    described = f"CRC-64 of the data: {_checksum(sorted(folder.glob(f'{DATA}/*')))}"
    header = {"configs": [{"config_name": "default", "description": described, "data_files": files}], **more}
    lines = [
        f"  {json.dumps(each.key, ensure_ascii=False)}: "
        + json.dumps(meaning_of(each) | ({"guessed": True} if each.guessed else {}), ensure_ascii=False)
        for each in specs
    ]
    # Escaped, a name cannot hold a line that would end the header.
    parts = ["---\n" + yaml.safe_dump(header, sort_keys=False, default_style='"') + "---"]
    parts += ["Exported by TFRecord Studio. Load this folder with `datasets.load_dataset(FOLDER)`.", *paragraphs]
    parts += ["What the features mean:", "```json\n{\n" + ",\n".join(lines) + "\n}\n```"] if lines else []
    return ("\n\n".join(parts) + "\n").encode(errors="backslashreplace")

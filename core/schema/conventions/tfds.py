"""What a TensorFlow Datasets folder says about its features in features.json. No class that it names is imported."""

from __future__ import annotations

import json
import logging
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ...errors import StudioError
from ...media.proto_tree import MAX_DEPTH
from ...storage.text import read_text
from ..spec import DTYPES, FeatureSpec, Order, Part, Role, Storage, Units, Wrapping

_REASON = "features.json says so"
_CONTENT_KEYS = (
    "featuresDict",
    "sequence",
    "image",
    "video",
    "classLabel",
    "boundingBox",
    "tensor",
    "audio",
    "content",
)
_BOX_FORMATS = {
    "REL_YXYX": (Order.YXYX, Units.FRACTIONS),
    "REL_XYXY": (Order.XYXY, Units.FRACTIONS),
    "YXYX": (Order.YXYX, Units.PIXELS),
    "XYXY": (Order.XYXY, Units.PIXELS),
    "XYWH": (Order.XYWH, Units.PIXELS),
}
log = logging.getLogger(__name__)


def declared_specs(folders: Sequence[Path]) -> dict[str, FeatureSpec]:
    """By key. Empty where there is no such file, or it is another program's."""
    for folder in folders:
        if (folder / "features.json").is_file():
            try:
                leaves = _leaves(json.loads(read_text(folder / "features.json")), (), 0, folder)
                return _with_objects({each.key: each for each in leaves})
            except (StudioError, ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
                log.info("%s is not the features.json of TensorFlow Datasets: %r", folder, error)
    return {}


def _leaves(node: Mapping[str, Any], path: tuple[str, ...], sequences: int, folder: Path) -> Iterator[FeatureSpec]:
    if len(path) + sequences > MAX_DEPTH:
        raise ValueError(f"it is past the limit of {MAX_DEPTH} levels")
    kind = (node.get("pythonClassName") or node["type"]).rpartition(".")[2]
    content: Any = next((node[name] for name in _CONTENT_KEYS if name in node), {})
    if "featuresDict" in node or kind == "FeaturesDict":
        for name, child in (content["features"] if "featuresDict" in node else content).items():
            yield from _leaves(child, (*path, name), sequences, folder)
    elif "sequence" in node or kind in ("Sequence", "Dataset"):
        yield from _leaves(content["feature"], path, sequences + 1, folder)
    elif sequences < 2 and (leaf := _leaf(kind, content, FeatureSpec("/".join(path), Role.VALUE), bool(sequences))):
        if leaf.role in (Role.LABEL, Role.MASK):
            names = folder / f"{'-'.join(name.replace('/', '.') for name in path)}.labels.txt"
            leaf = replace(leaf, class_file=str(names)) if names.parent == folder and names.is_file() else leaf
        yield replace(leaf, conventional=True, reason=_REASON)


def _leaf(kind: str, content: Mapping[str, Any], spec: FeatureSpec, repeated: bool) -> FeatureSpec | None:
    dtype = content.get("dtype", "")
    match kind:
        case "Image" | "Video" | "LabeledImage":
            role = Role.MASK if kind == "LabeledImage" else Role.IMAGE
            return replace(spec, role=role, storage=Storage.ENCODED, dtype="float32" * (dtype == "float32"))
        case "ClassLabel":
            return replace(spec, role=Role.LABEL)
        case "BBoxFeature":
            order, units = _BOX_FORMATS[content.get("bboxFormat") or "REL_YXYX"]
            return replace(spec, role=Role.BOXES, order=order, units=units)
        case "Audio" if not content.get("lazyDecode"):
            rate = int(content.get("sampleRate") or content.get("sample_rate") or 0)
            return replace(_tensor(content, spec, repeated=False) or spec, role=Role.AUDIO, rate=rate)
        case "Tensor":
            return _tensor(content, spec, repeated)
    return None


def _tensor(content: Mapping[str, Any], spec: FeatureSpec, repeated: bool) -> FeatureSpec | None:
    sizes = content.get("shape") or []
    shape = tuple(
        -1 if size is None else int(size)
        for size in (sizes.get("dimensions", []) if isinstance(sizes, dict) else sizes)
    )
    encoding, dtype = str(content.get("encoding", "none")).lower(), content.get("dtype")
    if dtype not in DTYPES or not shape or 0 in shape:
        return None
    if encoding == "none":
        shape = (-1, *shape) if repeated else shape
        return replace(spec, role=Role.ARRAY, dtype=dtype, shape=shape) if shape.count(-1) < 2 else None
    wrapping = Wrapping.ZLIB if encoding == "zlib" else Wrapping.NONE
    raw = replace(spec, role=Role.ARRAY, storage=Storage.RAW, wrapping=wrapping, dtype=dtype)
    if shape.count(-1) < 2:
        return replace(raw, shape=shape)
    return replace(raw, key=f"{spec.key}/value", parts={Part.SHAPE: f"{spec.key}/shape"})


def _with_objects(specs: dict[str, FeatureSpec]) -> dict[str, FeatureSpec]:
    """Boxes take their classes from the class label that stands beside them."""
    pictures = [key for key, each in specs.items() if each.role is Role.IMAGE]
    owner = min(pictures, key=lambda key: (key not in ("image", "video"), key), default="")
    for key, spec in specs.items():
        if spec.role is Role.MASK:
            specs[key] = replace(spec, image=owner) if owner else replace(spec, role=Role.IMAGE)
        elif spec.role is Role.BOXES:
            group = key.rpartition("/")[0]
            labels = [
                each for name, each in specs.items() if each.role is Role.LABEL and name.rpartition("/")[0] == group
            ]
            # Pascal VOC also has a pose for each object.
            labels.sort(key=lambda each: (not each.key.endswith(("label", "category", "type")), each.key))
            parts = {Part.CLASS_ID: labels[0].key} if labels else {}
            specs[key] = replace(spec, image=owner, parts=parts, class_file=labels[0].class_file if labels else "")
    return specs

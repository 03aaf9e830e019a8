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
# The class that each key of a node's content stands for, whatever a subclass of it is called.
_CONTENT_KEYS = {
    "featuresDict": "FeaturesDict",
    "sequence": "Sequence",
    "image": "Image",
    "video": "Video",
    "classLabel": "ClassLabel",
    "boundingBox": "BBoxFeature",
    "tensor": "Tensor",
    "audio": "Audio",
}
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


def with_declared_type(spec: FeatureSpec, declared: FeatureSpec | None) -> FeatureSpec:
    """A plain number, or a sequence of them, is declared as a VALUE. What it means is guessed, and its type is not."""
    if declared is None or declared.role is not Role.VALUE or spec.role not in (Role.VALUE, Role.ARRAY):
        return spec
    return replace(declared, role=spec.role) if spec.storage is Storage.PLAIN and not spec.parts else spec


def _leaves(node: Mapping[str, Any], path: tuple[str, ...], sequences: int, folder: Path) -> Iterator[FeatureSpec]:
    if len(path) + sequences > MAX_DEPTH:
        raise ValueError(f"it is past the limit of {MAX_DEPTH} levels")
    kind, content = _unpacked(node)
    if kind == "FeaturesDict":
        for name, child in content.items():
            yield from _leaves(child, (*path, name), sequences, folder)
    elif kind in ("Sequence", "Dataset"):
        yield from _leaves(content["feature"], path, sequences + 1, folder)
    elif sequences > 1:
        flat = FeatureSpec("/".join((*path, "ragged_flat_values")), Role.VALUE, conventional=True, reason=_REASON)
        if kind == "Tensor" and (leaf := _tensor(content, flat, repeated=True)) and not leaf.parts:
            yield leaf
    elif leaf := _leaf(kind, content, FeatureSpec("/".join(path), Role.VALUE), bool(sequences)):
        if leaf.role in (Role.LABEL, Role.MASK):
            names = folder / f"{'-'.join(name.replace('/', '.') for name in path)}.labels.txt"
            leaf = replace(leaf, class_file=str(names)) if names.parent == folder and names.is_file() else leaf
        yield replace(leaf, conventional=True, reason=_REASON)


def _unpacked(node: Mapping[str, Any]) -> tuple[str, Any]:
    """A node's class and content. That of a FeaturesDict is its children, by name.

    Up to TFDS 4.4 a node has a `type` and its `content`. In 4.5 the content may be a message, as JSON text or not,
    which `proto_cls` names. Later, and inside such a message, the content's key says what it is.
    """
    kind = (node.get("pythonClassName") or node["type"]).rpartition(".")[2]
    key = next((name for name in _CONTENT_KEYS if name in node), "")
    content = node[key] if key else node.get("jsonFeature", {}).get("json") or node.get("content", {})
    content = json.loads(content) if isinstance(content, str) else content
    if key and kind != "LabeledImage":
        kind = _CONTENT_KEYS[key]
    if key == "featuresDict" or str(node.get("proto_cls")).endswith(".FeaturesDict"):
        return "FeaturesDict", content.get("features", {})
    return "Tensor" if kind == "Scalar" else kind, content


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
            return replace(_tensor(content, spec, repeated=False) or spec, role=Role.AUDIO, rate=rate, rank=None)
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
    if dtype not in DTYPES or 0 in shape:
        return None
    spec = replace(spec, dtype=dtype, rank=len(shape) + repeated)
    if encoding == "none":
        if not shape:
            return spec
        shape = (-1, *shape) if repeated else shape
        return replace(spec, role=Role.ARRAY, shape=shape) if shape.count(-1) < 2 else None
    wrapping = Wrapping.ZLIB if encoding == "zlib" else Wrapping.NONE
    raw = replace(spec, role=Role.ARRAY, storage=Storage.RAW, wrapping=wrapping)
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

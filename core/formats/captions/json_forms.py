"""Captions in JSON: COCO's, a list of entries, or an entry a line as in Hugging Face's metadata.jsonl."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from ...errors import StudioError
from ...output.causes import Cause
from ...output.plan import Reject
from ...run.jobs import Job
from ...storage.text import read_text
from ...storage.walk import IMAGE_NAME
from ..annotation.inventory import Annotations
from ..annotation.json_files import JSON_NAME, ends_of, read_json

ANY_JSON_NAME = re.compile(r"\.(jsonl?|ndjson)$", re.IGNORECASE)
_IMAGE_KEYS = ("file_name", "filename", "image", "image_path", "image_file", "img", "img_path", "path", "coco_url")
_CAPTION_KEYS = ("caption", "captions", "text", "texts", "sentences", "sentence", "prompt", "description")
_BOOKKEEPING = re.compile(r"(\w+_|img|sent|coco)?ids?|split|filepath|width|height|license|\w+_url|date_captured")
_OBJECTS = re.compile(r'"(bbox|segmentation|keypoints|segments_info)"\s*:\s*[\[{]\s*[^\s\]]', re.IGNORECASE)


class Stated(NamedTuple):
    """What a file says about one image."""

    image: str
    captions: list[str]
    split: str = ""


def has_objects(ends: str) -> bool:
    return bool(_OBJECTS.search(ends))


def has_captions(ends: str) -> bool:
    """By the `ends_of` a file."""

    def has(keys: str, value: str) -> bool:
        return bool(re.search(rf'"({keys})"\s*:\s*{value}', ends, re.IGNORECASE))

    if has_objects(ends):
        return False
    if has("images|annotations", r"\[\s*\{"):
        # COCO's info has a description.
        return has("|".join((*_IMAGE_KEYS, "image_id")), "") and has("captions?|sentences", r'["\[]')
    # A note on a whole dataset may have an image and a description too.
    is_list = ends.startswith("[") or bool(re.search(r"\}[\s,]*\n\s*\{", ends)) or has("file_name", "")
    names_images = has("|".join(_IMAGE_KEYS), rf'"[^"]+{IMAGE_NAME.pattern.removesuffix("$")}"')
    return is_list and names_images and has("|".join(_CAPTION_KEYS), r'["\[]')


def read_stated(path: Path, found: Annotations, job: Job) -> list[Stated]:
    stated, unused = [], dict[str, None]()
    for place, fields in _entries(path, found.rejects, job):
        job.check()
        try:
            if not isinstance(fields, dict):
                raise StudioError("it is not an object with an image and a caption")
            image = next((key for key in _IMAGE_KEYS if isinstance(fields.get(key), str)), None)
            if image is None:
                raise StudioError("it has no file_name")
            key = next((key for key in _CAPTION_KEYS if key in fields), "")
            folder = f"{fields['filepath']}/" if "sentences" in fields and fields.get("filepath") else ""
            split = fields["split"].lower() if isinstance(fields.get("split"), str) else ""
            stated.append(Stated(folder + fields[image], _texts(fields.get(key), key), split))
            unused |= dict.fromkeys(each for each in fields if each not in (image, key))
        except StudioError as error:
            found.rejects.append(Reject.of_error(path, place, error, Cause.BAD_ANNOTATION))
    if names := ", ".join(key for key in unused if not _BOOKKEEPING.fullmatch(key)):
        found.warnings.append(f"Fields of {path.name} that were not written: {names}.")
    return stated


def _lowered(fields: Mapping[str, Any]) -> dict[str, Any]:
    return {key.strip().lower(): value for key, value in fields.items()}


def _entries(path: Path, rejects: list[Reject], job: Job) -> Iterator[tuple[str, Any]]:
    """Each with its place in the file."""

    def checked(fields: dict[str, Any]) -> dict[str, Any]:
        job.check()
        return _lowered(fields)

    try:
        document = read_json(path, checked) if JSON_NAME.search(path.name) or ends_of(path)[:1] == "[" else None
    except StudioError as error:
        # Many files of lines are called .json.
        if "Extra data" not in error.cause:
            raise
        document = None
    if document is None:
        yield from _lines(path, rejects)
    elif isinstance(document, dict) and isinstance(document.get("images"), list):
        yield from _coco(document, path, rejects)
    else:
        entries = document.get("annotations") if isinstance(document, dict) else document
        for number, fields in enumerate(entries if isinstance(entries, list) else [document], 1):
            yield f"entry {number}", fields


def _lines(path: Path, rejects: list[Reject]) -> Iterator[tuple[str, Any]]:
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if text := line.strip().strip("\ufeff\x1a,"):
            try:
                yield f"line {number}", json.loads(text, object_hook=_lowered, strict=False)
            except (ValueError, RecursionError) as error:
                reason = f"it is not valid JSON: {getattr(error, 'msg', error)}"
                rejects.append(Reject(str(path), f"line {number}", reason, cause=Cause.BAD_ANNOTATION))


def _coco(document: Mapping[str, Any], path: Path, rejects: list[Reject]) -> Iterator[tuple[str, Any]]:
    """Its images, and each annotation with the file name of its own."""
    images = {str(each.get("id")): each for each in document["images"] if isinstance(each, dict)}
    yield from ((f"image {number}", each) for number, each in enumerate(document["images"], 1))
    annotations = document.get("annotations") or []
    if not isinstance(annotations, list):
        raise StudioError("its annotations are not a list", path)
    for number, fields in enumerate(annotations, 1):
        own = fields if isinstance(fields, dict) else {}
        place, image = f"annotation {own.get('id', f'at {number}')}", images.get(str(own.get("image_id")), {})
        if names := {key: image[key] for key in (*_IMAGE_KEYS, "split") if key in image}:
            yield place, own | names
        else:
            reason = f"no usable image has the id {own.get('image_id')}"
            rejects.append(Reject(str(path), place, reason, cause=Cause.BAD_ANNOTATION, frames=0))


def _texts(value: Any, key: str) -> list[str]:
    members = value if isinstance(value, list) else [] if value is None else [value]
    texts: list[Any] = [
        each.get("raw", each.get("caption", each)) if isinstance(each, dict) else each for each in members
    ]
    if not all(isinstance(text, str) for text in texts):
        raise StudioError(f"its {key} is neither text nor a list of texts")
    if any(re.search("[\ud800-\udfff]", text) for text in texts):
        raise StudioError(f"its {key} holds half of a letter, which cannot be stored as text")
    return [text.strip() for text in texts if text.strip()]

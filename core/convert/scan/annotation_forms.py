"""Tell from a file's name and its ends whether it holds annotations, and of which form."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from ...errors import StudioError
from ...formats.annotation.finder import stem_of
from ...formats.annotation.json_files import is_results
from ...formats.csv.lists import is_prose
from ...formats.registry import SOURCES
from ...formats.videos import deeplabcut, openpose
from ...media.video import is_video_name
from ...records.split_names import split_named
from ...storage.files import folded
from ...storage.text import decode_text
from ...storage.walk import is_image_name


class AnnotationForm(NamedTuple):
    name: str = ""
    kind: str = ""
    """Of the source that reads it."""


UNKNOWN, MASKS = AnnotationForm(), AnnotationForm("masks", "masks")
LABEL_STUDIO = AnnotationForm("Label Studio")
_CAPTIONS = AnnotationForm("captions", "captions")
_JSON, _TABLES, _TEXTS = (".json", ".jsonl", ".ndjson"), (".csv", ".tsv"), (".txt", ".lst", ".caption", ".captions")
_ARRAYS, _BUNDLES = (".mat", ".npy", ".h5", ".pts"), (".npz", ".pkl", ".pickle", ".hdf5", ".parquet", ".xlsx")
SUFFIXES = (*_JSON, *_TABLES, *_TEXTS, ".xml", *_ARRAYS, *_BUNDLES)
# Those whose sources know a file by itself. The first that does is asked no further.
_RECOGNISED = (
    (AnnotationForm("DeepLabCut", "deeplabcut"), (".csv", ".h5")),
    (AnnotationForm("MPII", "mpii"), (".json", ".mat")),
    (AnnotationForm("LSP", "lsp"), (".mat",)),
    (AnnotationForm("SURREAL", "surreal"), (".mat",)),
    (AnnotationForm("labelme", "labelme"), (".json",)),
    (_CAPTIONS, (*_JSON, *_TABLES, ".txt")),
    (AnnotationForm("COCO", "coco"), (".json",)),
    (AnnotationForm("CVAT", "cvat"), (".xml",)),
    (AnnotationForm("Pascal VOC", "voc"), (".xml",)),
)
_TELLING_NAME = re.compile(r"label|anno|joint|keypoint|landmark|bbox|caption|(?<![a-z])gt(?![a-z])", re.IGNORECASE)
_TELLING_KEY = re.compile(r'"(annotations?|shapes|regions|bbox|keypoints|captions?)"\s*:\s*[\[{"]|<annotations?[\s>]')
_LABEL_STUDIO_KEY = re.compile(r'"(annotations|completions)"\s*:\s*\[.{0,400}?"result"\s*:', re.DOTALL)
_NAMED_IN_MARKUP = re.compile(r'"([^"\n]{1,300})"\s*:|[:=]\s*"([^"\n]{1,300})"|>([^<>\n]{1,300})</')
_LINES = 200
_START = 1 << 14


class Pictured:
    """The pictures and videos of a source, which annotations are named after, or name."""

    def __init__(self, names: Sequence[str]) -> None:
        self._names = names

    @cached_property
    def _stems(self) -> set[str]:
        names = (name.rpartition("/")[2] for name in self._names)
        return {folded(name.rpartition(".")[0]) for name in names if _is_media(name)}

    def gave_name_to(self, name: str) -> bool:
        """As a.jpg does to a.txt and a.jpg.txt."""
        return folded(stem_of(name.rpartition("/")[2].rpartition(".")[0])) in self._stems

    def is_named_by(self, text: str, bare: bool = False) -> bool:
        """With `bare`, also without its suffix, unless a number is all that is left."""
        name = re.split(r"[\\/=]", text.partition("#")[0].strip())[-1]
        if _is_media(name):
            return folded(name.rpartition(".")[0]) in self._stems
        return bare and not name.isdigit() and folded(name) in self._stems


def _is_media(name: str) -> bool:
    return is_image_name(name) or is_video_name(name)


def form_of(path: Path, pictured: Pictured) -> AnnotationForm | None:
    """None for a file that holds no annotations, as far as can be told."""
    with suppress(OSError):
        if path.is_file():
            return _recognised(path) or _by_content(path, pictured)
    return None


def _recognised(path: Path) -> AnnotationForm | None:
    for form, suffixes in _RECOGNISED:
        with suppress(StudioError):
            if path.suffix.lower() in suffixes and SOURCES[form.kind].recognise(path):
                is_coco = form is _CAPTIONS and SOURCES["coco"].recognise(path)
                return form._replace(name="COCO captions") if is_coco else form
    return None


def _by_content(path: Path, pictured: Pictured) -> AnnotationForm | None:
    suffix, is_ones_own = path.suffix.lower(), pictured.gave_name_to(path.name)
    if openpose.FILE_NAME.fullmatch(path.name):
        return AnnotationForm("OpenPose")
    if (suffix == ".h5" and deeplabcut.NETWORK.search(path.name)) or (suffix == ".csv" and deeplabcut.is_table(path)):
        return AnnotationForm("DeepLabCut")
    if suffix in (*_ARRAYS, *_BUNDLES):
        return UNKNOWN if is_ones_own or _TELLING_NAME.search(path.stem) else None
    if not (start := _start(path)):
        return None
    if suffix in (*_JSON, ".xml"):
        if _LABEL_STUDIO_KEY.search(start):
            return LABEL_STUDIO
        if is_results(start) and '"keypoints"' in start and re.search(r'"image_id"\s*:\s*"', start):
            return AnnotationForm("AlphaPose")
        names = ("".join(groups) for groups in _NAMED_IN_MARKUP.findall(start))
        annotates = is_ones_own or _TELLING_KEY.search(start) or any(map(pictured.is_named_by, names))
        return UNKNOWN if annotates and not is_results(start) else None
    lines = start.splitlines()[:_LINES]
    if any(_annotates(line, pictured, bare=suffix in _TABLES) for line in lines):
        return AnnotationForm("table", "csv")
    if not is_ones_own:
        return None
    if is_prose(lines[:1], 2):
        return _CAPTIONS
    has_rows = lines[0][0].isdigit() and SOURCES["yolo"].recognise(path.parent)
    return AnnotationForm("YOLO", "yolo") if has_rows else UNKNOWN


def _start(path: Path) -> str:
    with open(path, "rb") as file:
        data = file.read(_START)
    if not data.isascii():
        # The end may lie within a letter.
        for end in range(len(data), len(data) - 4, -1):
            with suppress(StudioError):
                return decode_text(data[:end]).text.strip()
    return data.replace(b"\0", b"").decode(errors="ignore").strip()


def _annotates(line: str, pictured: Pictured, bare: bool) -> bool:
    """Whether it names a picture and says more of it than its split. In plain text the name comes first."""
    cells = _cells(re.split(r"[,;\t|]", line))
    if len(cells) < 2 or not any(pictured.is_named_by(cell, bare) for cell in cells):
        # A name may have spaces in it, so it is all up to its suffix.
        words = line.split()
        end = next((place for place, word in enumerate(words, 1) if _is_media(word)), 0)
        cells = _cells([" ".join(words[:end]), *words[end:]]) if end else []
    named = any(pictured.is_named_by(cell, bare) for cell in cells)
    return named and sum(not split_named(cell) for cell in cells) > max(sum(map(_is_media, cells)), 1)


def _cells(parts: Iterable[str]) -> list[str]:
    return [cell for part in parts if (cell := part.strip("\"' "))]

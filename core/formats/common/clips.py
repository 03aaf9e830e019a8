"""What the sources of video share: lists of clips, a clip's likely length, and a bad frame's row."""

from __future__ import annotations

import csv
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import Any

from ...errors import StudioError
from ...media.video import VIDEO_SUFFIXES, VideoHeader, read_video_header
from ...options import Form, Option, Section
from ...output.causes import Cause
from ...output.plan import Reject
from ...records.split_names import own_split, split_named
from ...run.jobs import Job
from ...sample import Sample
from ...storage.text import read_text
from ...storage.walk import files_in

PER_CLIP = Option(
    "per_clip", "One file a clip",
    "Write each clip to a file of its own with its frames in order, in place of shuffled shards", Form.FLAG, False,
    section=Section.FILES,
)  # fmt: skip
CLIPS_FOLDER = Option(
    "clips", "Clips folder", "Where the paths in a list start, if not in its own folder", Form.PATH, unset="The list's"
)
LIST_SUFFIXES = (".txt", ".csv", ".tsv", ".lst", ".list")
_SUFFIX = "|".join(map(re.escape, VIDEO_SUFFIXES))
_SPACED = re.compile(rf"""(.*?(?:{_SUFFIX}))["']?(?:\s+(.*))?""", re.IGNORECASE)
_CLASS_TITLE = re.compile(r"(label|class|category|action)([ _]?(name|id))?", re.IGNORECASE)
_VIDEO_NAME = re.compile(rf"""(?<![\w-])[\w-]+(?:{_SUFFIX})(?=["'\s,;|)\]]|$)""", re.IGNORECASE)
_FILE_NAME = re.compile(r"[/\\]\S*\.\w|\w\.(mat|npy)\b", re.IGNORECASE)
_HEADERS_READ = 500
_LIST_PROBE_BYTES = 8192


@dataclass(frozen=True)
class Listed:
    """A line of a list."""

    video: Path
    rest: tuple[str, ...]
    """Its other cells."""
    split: str
    list_file: Path
    line: int
    start: Path
    """The folder in which its relative paths start."""

    def reject(self, reason: str, cause: Cause, frames: int) -> Reject:
        return Reject(str(self.list_file), f"line {self.line}", reason, cause=cause, frames=frames)


def split_of_list(path: Path) -> str:
    return split_named(path.stem, before=".*[_ .-]", after=r"(?:list|set|videos|clips)\d*")


def is_clip_list(path: Path) -> bool:
    if path.suffix.lower() not in LIST_SUFFIXES or not path.is_file():
        return False
    with path.open("rb") as file:
        # Without its zero bytes, UTF-16 shows a suffix as plainly as any other encoding.
        start = file.read(_LIST_PROBE_BYTES).replace(b"\0", b"")
    return bool(re.search(rf"(?:{_SUFFIX})\b".encode(), start, re.IGNORECASE))


def lists_in(source: Path) -> list[Path]:
    """The source itself if it is a list, or else the lists named after splits that lie directly in it."""
    if not source.is_dir():
        return [source] if is_clip_list(source) else []
    texts = files_in(source, lambda name: name.lower().endswith(LIST_SUFFIXES))
    return sorted(path for path in texts if split_of_list(path) and is_clip_list(path))


def _cells(line: str, header: str) -> tuple[list[str], str]:
    """The video and then the other cells, or nothing when the line names no video; and the split in its column."""
    if line[0] + line[-1] in ("()", "[]") or line.endswith("'),"):
        line = line.rstrip(",")[1:-1]
    for delimiter in "\t,;|":
        row = _row(line, delimiter)
        video = next((cell for cell in row if cell.lower().endswith(VIDEO_SUFFIXES)), None)
        if video is None or len(row) < 2:
            continue
        titled = list(zip(_row(header, delimiter), row, strict=False))
        split = next((cell for title, cell in titled if title.lower() in ("split", "subset")), "")
        rest = [cell for title, cell in titled if _CLASS_TITLE.fullmatch(title)][:1]
        others = [cell for cell in row if cell not in (video, split)]
        rest = [*rest, *(cell for cell in others if cell.lower().endswith((".mat", ".npy")))] if rest else others
        return [video, *filter(None, rest)], split.lower()
    match = _SPACED.fullmatch(line)
    cells = [cell.strip("\"'") for cell in match.groups() if cell] if match else []
    # A class can have spaces in it, but numbers side by side are columns.
    return [cells[0], *cells[1].split()] if cells[1:] and re.fullmatch(r"[\d.\s]+", cells[1]) else cells, ""


def _row(line: str, delimiter: str) -> list[str]:
    try:
        return [
            cell.strip().strip("'") for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
        ]
    except csv.Error:
        return []


def locate(written: str, folder: Path) -> Path:
    """Where a listed file is. A list made on another machine still works if it lies above the clips."""
    written = written.replace("\\", "/")
    direct, parts = folder / os.path.expanduser(written), PurePosixPath(written).parts
    # A tail keeps the run, since clip names repeat between runs.
    start = next((at for at, part in enumerate(parts[:-1]) if re.fullmatch(r"run\d+", part)), len(parts) - 1)
    tails = (folder.joinpath(*parts[at:]) for at in range(1, min(start, len(parts) - 2) + 1))
    return Path(os.path.abspath(direct if os.path.exists(direct) else next(filter(os.path.exists, tails), direct)))


def read_lists(paths: Sequence[Path], job: Job, folder: str | None = None) -> Iterator[Listed | Reject]:
    """A line without a video is a Reject, but for a title or a header: one before the first clip that names no file."""
    by_split: dict[str, Path] = {}
    for path in paths:
        if (other := by_split.setdefault(split_of_list(path), path)) != path:
            cause = f"{other.name} and {path.name} both list the {split_of_list(path)} split"
            raise StudioError(cause, path.parent, advice="Choose one list as the source.")
        first_lines: dict[tuple[Path, str], int] = {}
        header, start = "", Path(folder or path.parent)
        for number, text in enumerate(read_text(path).replace("\0", "").split("\n"), 1):
            job.advance()
            line = text.strip()
            if not line.strip(',;|\t" \x1a') or line.startswith(("#", "```")):
                continue
            if len(set(_VIDEO_NAME.findall(line))) > 1:
                raise StudioError(f"line {number} names several videos", path, advice="Put each on a line of its own.")
            # Only spaces are trimmed, since a tab at the start stands for an empty cell.
            cells, split = _cells(text.strip(" "), header)
            if cells:
                video, split = locate(cells[0], start), split or split_of_list(path)
                listed = Listed(video, tuple(cells[1:]), split, path, number, start)
                first = first_lines.setdefault((video, split), number)
                again = f"{cells[0]} is on line {first} already"
                yield listed if first == number else listed.reject(again, Cause.REPEATED, 0)
            elif first_lines or _FILE_NAME.search(line):
                yield Reject(str(path), f"line {number}", "the line names no video", cause=Cause.BAD_ANNOTATION)
            else:
                header = text


def listed_clips(lists: Sequence[Path], options: Mapping[str, Any], job: Job, rejects: list[Reject]) -> list[Listed]:
    """Each with the split that it is to be written to."""
    found = []
    for line in read_lists(lists, job, options["clips"]):
        if isinstance(line, Reject):
            rejects.append(line)
        else:
            found.append(replace(line, split=own_split(line.split, len(lists) == 1, options)))
    if found and not any(os.path.exists(line.video) for line in found):
        cause = f"not one of the listed clips is there: line {found[0].line} leads to {found[0].video}"
        raise StudioError(cause, found[0].list_file, advice="Give the folder in which the paths start (--clips).")
    return found


def root_of(source: Path, options: Mapping[str, Any]) -> Path:
    """The folder from which clips are named."""
    return Path(options["clips"] or (source if source.is_dir() else source.parent))


def likely_headers(videos: Sequence[Path], job: Job) -> list[VideoHeader]:
    """For progress and the number of shards. Of very many clips only some are opened, and stand for the rest."""
    job.begin("Measuring clips", min(len(videos), _HEADERS_READ), "clips")
    found = {}
    for video in videos[:: -(-len(videos) // _HEADERS_READ) or 1]:
        with suppress(StudioError):
            found[video] = read_video_header(video)
        job.advance()
    known = sorted(found.values(), key=lambda header: header.frames)
    usual = known[len(known) // 2] if known else VideoHeader(1, 1, 1)
    return [found.get(video, usual) for video in videos]


def frames_of(video: Path, every: int = 1) -> int:
    """For a clip that is left out whole. One that cannot be read counts as a frame."""
    with suppress(StudioError):
        return max(-(-read_video_header(video).frames // every), 1)
    return 1


def bad_frame(video: Path, number: int, error: StudioError, shown: Sample | None) -> Reject:
    return replace(Reject.of_error(video, f"frame {number}", error), frame=number, sample=shown)

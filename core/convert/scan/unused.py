"""Find the annotations that lie in a source and that its build does not read."""

from __future__ import annotations

import posixpath
import random
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from ...errors import StudioError
from ...formats.images.read import IMAGES, ImagesInventory
from ...formats.masks.ids import looks_like_a_mask
from ...formats.registry import SOURCES
from ...formats.source import Inventory, Unused
from ...formats.videos.finding import match, may_hold_poses, unused_among
from ...formats.videos.read import VIDEOS
from ...media.video import is_video_name
from ...run.jobs import Job
from ...storage.files import natural_key
from ...storage.walk import is_image_name, relative_name, walk
from .annotation_forms import LABEL_STUDIO, MASKS, SUFFIXES, UNKNOWN, AnnotationForm, Pictured, form_of

_PAPERS = re.compile(
    r"(?<![a-z])(read_?me|licen[sc]es?|copying|notice|citation|changelog|credits|attributions?|checksums?|md5\w*|sha\d\w*"
    r"|submission)(?![a-z])|^(rejected\.csv|manifest\.json)$",
    re.IGNORECASE,
)
_SETTINGS = re.compile(
    r"\.(ya?ml|toml|ini|cfg|names|pbtxt|md)$|(?<![a-z])(config|settings)\.\w+$"
    r"|^_?(class(es|_?names|_?list)|label(s|_?map|_?names)?|names|synsets?|(train|val|valid|validation|test)\w*)\.txt$",
    re.IGNORECASE,
)
_MASK_HINT = re.compile(r"mask|lab|ann|gt|seg|trimap|truth|manual|ids?\.|[_. -][lm]\.", re.IGNORECASE)
_TWINS = (".h5", ".pickle", ".png")
"""Tools save these beside another form of the same."""
_ALL_SNIFFED = 30
_SOME_SNIFFED = 6
_MOST_SNIFFED = 400


class UnusedWarning(str):
    """The warning for one Unused, which the wizard shows in its own way."""


def with_unused(inventory: Inventory, source: Path, kind: str, job: Job) -> Inventory:
    """With all its unused annotations in `unused`, and a warning for each form. A lone file was chosen over others."""
    groups, passed = list(inventory.unused), list[str]()
    if source.is_dir():
        used = [posixpath.normpath(name) if "./" in name else name for name in inventory.stamp.names_within(source)]
        others, images = _others(inventory, source, job)
        unread = _unread(others, used, inventory, source)
        groups += _pose_files(unread, others, source) if kind != VIDEOS.kind else []
        told = {name for group in groups for name in group.files}
        unread = [name for name in unread if name not in told and name.lower().endswith(SUFFIXES)]
        groups += _sniffed(unread, source, Pictured([*used, *others]), job)
        if kind == IMAGES.kind or images > sum(map(is_image_name, used)):
            groups += _masks(used, inventory, source, kind, job)
        if isinstance(inventory, ImagesInventory):
            passed = _passed_over(others, groups)
    merged: dict[tuple[str, str], set[str]] = {}
    for group in groups:
        merged.setdefault((group.form, "" if group.kind == kind else group.kind), set()).update(group.files)
    unused = [Unused(_in_order(files), *form) for form, files in merged.items()]
    warnings = [_warning(each, kind) for each in unused]
    return replace(inventory, unused=unused, warnings=[*warnings, *passed, *inventory.warnings])


def _in_order(files: Iterable[str]) -> list[str]:
    """Natural order takes long for many, and only the first is shown."""
    ordered = sorted(files)
    return [*sorted(ordered[:_MOST_SNIFFED], key=natural_key), *ordered[_MOST_SNIFFED:]]


def _others(inventory: Inventory, source: Path, job: Job) -> tuple[Sequence[str], int]:
    """The files that may be annotations, with the videos that they are named after; and the number of images."""
    if isinstance(inventory, ImagesInventory):
        return inventory.others, len(inventory.items)
    images = 0

    def wanted(name: str) -> bool:
        nonlocal images
        if is_image_name(name):
            images += 1
            return False
        return name.lower().endswith(SUFFIXES) or is_video_name(name)

    return _listed(source, job, wanted), images


def _listed(source: Path, job: Job, wanted: Callable[[str], bool]) -> list[str]:
    """No file is opened or asked for its size, and those that are not wanted are not even sorted."""
    job.begin("Listing files", unit="files")
    with suppress(OSError):
        return [name for name, _ in walk(source, job, lambda *_: None, wanted)]
    return []


def _unread(names: Sequence[str], used: Sequence[str], inventory: Inventory, source: Path) -> list[str]:
    """What is on the bad list, or lies in a folder that is, has been spoken of."""
    left = set(names).difference(used) if names else set()
    # DeepLabCut keeps copies of a project's labels there, which it makes for each training.
    left = {name for name in left if not name.startswith("training-datasets/")}
    if left and inventory.rejects:
        bad = {relative_name(Path(each), source) for each in {reject.source for reject in inventory.rejects}}
        left = {name for name in left if name not in bad and name.rpartition("/")[0] not in bad}
    if twins := {name for name in left if name.lower().endswith(_TWINS)}:
        stems = {name.rpartition(".")[0] for name in used if not is_image_name(name) and not is_video_name(name)}
        left -= {name for name in twins if name.rpartition(".")[0] in stems}
    return [name for name in names if name in left]


def _pose_files(unread: Sequence[str], others: Sequence[str], source: Path) -> list[Unused]:
    videos = [source / name for name in others if is_video_name(name)] if any(map(may_hold_poses, unread)) else []
    files = dict.fromkeys(source / name for name in unread if may_hold_poses(name) and videos)
    owned = match(videos, ((str(file.parent), file.name) for file in files), None).by_video
    poses = (each for own in owned.values() for each in own if each.by_frame or each.path in files)
    return [replace(group, kind=VIDEOS.kind) for group in unused_among(poses, source)]


def _sniffed(names: Sequence[str], source: Path, pictured: Pictured, job: Job) -> Iterator[Unused]:
    looks: dict[tuple[str, str | None], list[str]] = {}
    for name in names:
        job.check()
        folder, _, own = name.rpartition("/")
        if (is_ones_own := not _SETTINGS.search(own) and pictured.gave_name_to(own)) or not _PAPERS.search(own):
            looks.setdefault((own.rpartition(".")[2].lower(), None if is_ones_own else _plain(folder)), []).append(name)
    parts = (part for (_, folder), alike in looks.items() for part in ([alike] if folder is None else _by_name(alike)))
    # The nearest come first, in case there are more looks than are sniffed.
    ordered = sorted(parts, key=lambda alike: alike[0].count("/"))
    return _by_samples(ordered, partial(form_of, pictured=pictured), source, job)


def _by_name(names: list[str]) -> Iterable[list[str]]:
    """One file of another name among many numbered ones is looked at by itself."""
    parts: dict[str, list[str]] = {}
    for name in names:
        parts.setdefault(_plain(name), []).append(name)
        if len(parts) > _ALL_SNIFFED:
            return [names]
    return parts.values()


def _plain(name: str) -> str:
    return re.sub(r"\d+", "", name)


def _by_samples(
    looks: Iterable[Sequence[str]], sniff: Callable[[Path], AnnotationForm | None], source: Path, job: Job
) -> Iterator[Unused]:
    """A few files speak for all that look like them only if they agree. An empty file says nothing."""
    left = _MOST_SNIFFED
    for alike in looks:
        forms: dict[str, AnnotationForm | None] = {}
        for name in random.Random(0).sample(alike, min(len(alike), _ALL_SNIFFED)):
            job.check()
            with suppress(OSError):
                if (source / name).stat().st_size:
                    forms[name] = sniff(source / name)
            if len(alike) > _ALL_SNIFFED and len(forms) == _SOME_SNIFFED and len(set(forms.values())) == 1:
                break
        found = set(forms.values())
        if len(alike) > _ALL_SNIFFED and found and None not in found:
            known = [form for form in found if form and form != UNKNOWN]
            yield Unused(alike, *(known[0] if len(known) == 1 else UNKNOWN))
        else:
            yield from (Unused([name], *form) for name, form in forms.items() if form is not None)
        if (left := left - len(forms)) <= 0:
            return


def _masks(used: Sequence[str], inventory: Inventory, source: Path, kind: str, job: Job) -> Iterable[Unused]:
    """Image folders read masks too, but as pictures."""
    if kind == IMAGES.kind:
        some = random.Random(0).sample(used, min(len(used), _MOST_SNIFFED))
        if not any(map(_MASK_HINT.search, some)) or not SOURCES[MASKS.kind].recognise(source):
            return ()
        names = used
    elif kind != MASKS.kind and SOURCES[MASKS.kind].recognise(source):
        names = _unread(_listed(source, job, is_image_name), used, inventory, source)
    else:
        return ()
    looks: dict[tuple[str, str], list[str]] = {}
    for name in filter(_MASK_HINT.search, names):
        folder, _, own = _plain(name).rpartition("/")
        looks.setdefault((folder, re.split(r"[_ -]", own)[-1] if _MASK_HINT.search(own) else ""), []).append(name)
    return _by_samples(sorted(looks.values(), key=len, reverse=True), _as_mask, source, job)


def _as_mask(path: Path) -> AnnotationForm | None:
    with suppress(StudioError):
        return MASKS if looks_like_a_mask(path) else None
    return None


def _passed_over(others: Sequence[str], groups: Sequence[Unused]) -> list[str]:
    told = {name for group in groups for name in group.files}
    named = ((name, name.rpartition("/")[2]) for name in others if name not in told)
    left = [name for name, own in named if not _PAPERS.search(own) and not _SETTINGS.search(own)]
    if len(left) > 1:
        return [f"Passed over {len(left):,} that are not images, such as {left[0]}."]
    return [f"Passed over {name}, which is not an image." for name in left]


def _warning(unused: Unused, kind: str) -> UnusedWarning:
    first, *more = unused.files
    files = f"{first} and {more[0] if len(more) == 1 else f'{len(more):,} more'} hold" if more else f"{first} holds"
    verb, them = ("are", "them") if more else ("is", "it")
    form = f" ({unused.form})" if unused.form else ""
    if (unused.form, kind) == (MASKS.name, IMAGES.kind):
        form = " as such: masks are written as pictures here"
    if unused.kind:
        advice = f"To use {them}, choose the source {unused.kind}."
    elif unused.form == LABEL_STUDIO.name:
        advice = f"To use {them}, export the project as COCO, Pascal VOC or YOLO."
    elif kind == VIDEOS.kind or unused.form == "OpenPose":
        advice = "The source videos reads one set of joints for each clip, from files that are named after it."
    elif unused.form:
        advice = f"Check the names of what is annotated, or choose {'their folder' if more else 'it'} as the source."
    else:
        advice = f"To use {them}, save {them} in a form that is read, such as COCO, Pascal VOC, YOLO or a CSV table."
    return UnusedWarning(f"{files} annotations and {verb} not used{form}. {advice}")

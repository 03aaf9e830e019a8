"""The wizard's words for what a source holds, and for what is left out of it."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import PurePath

from PySide6.QtCore import QCoreApplication

from ...core.convert.bad_list import Group, Remedy
from ...core.convert.planner import Build
from ...core.convert.preview import Preview
from ...core.convert.scan.files_used import FileGroup
from ...core.convert.scan.unused import UnusedWarning
from ...core.formats.source import Unused
from ...core.options import Option
from ...core.output.causes import Cause
from ...core.output.plan import Reject
from ...core.run.jobs import Progress
from ...core.storage.files import format_bytes
from ..preferences.language import translated

translate = QCoreApplication.translate
DOT = "  ·  "


def files_line(groups: Sequence[FileGroup]) -> str:
    def words(group: FileGroup) -> str:
        if group.count == 1:
            return group.example
        kinds = {"images": translate("Wizard", "{0:,} images"), "videos": translate("Wizard", "{0:,} videos")}
        return kinds.get(group.what, translate("Wizard", "{0:,} {1} files")).format(group.count, group.what)

    return translate("Wizard", "Used: {0}").format(", ".join(map(words, groups)))


def unused_line(unused: Unused) -> str:
    several = translate("Wizard", "{0} and {1:,} more")
    files = several.format(unused.files[0], len(unused.files) - 1) if unused.files[1:] else unused.files[0]
    text = translate("Wizard", "Annotations that are not used: {0}")
    return text.format(f"{files} ({unused.form})" if unused.form else files)


def heading(cause: Cause | None) -> str:
    return {
        Cause.FEW_JOINTS: translate("Wizard", "Too few joints"),
        Cause.OUTSIDE: translate("Wizard", "Outside the picture"),
        Cause.NO_PERSON: translate("Wizard", "No person found"),
        Cause.BAD_JOINTS: translate("Wizard", "The joints cannot be used"),
        Cause.COUNTS: translate("Wizard", "The video and its joints differ in length"),
        Cause.BAD_BOXES: translate("Wizard", "A box or a joint does not fit the picture"),
        Cause.WRONG_SIZE: translate("Wizard", "The sizes do not agree"),
        Cause.OTHER_SHAPE: translate("Wizard", "Of another size than the rest"),
        Cause.UNANNOTATED: translate("Wizard", "No annotations"),
        Cause.NO_CLASS: translate("Wizard", "No class"),
        Cause.REPEATED: translate("Wizard", "Given twice"),
        Cause.BAD_ANNOTATION: translate("Wizard", "The annotations cannot be read"),
        Cause.MISSING: translate("Wizard", "A file is missing"),
        Cause.UNREADABLE: translate("Wizard", "The file cannot be read"),
        Cause.OTHER: translate("Wizard", "Other faults"),
        None: translate("Wizard", "Written with a note"),
    }[cause]


def extent(group: Group, of_clips: bool) -> str:
    if group.cause is None or not group.frames:
        return translate("Wizard", "{0:,} in all").format(len(group.runs))
    if not of_clips:
        return translate("Wizard", "{0:,} left out").format(group.frames)
    if group.frames == 1:
        return translate("Wizard", "1 frame")
    text = translate("Wizard", "{0:,} frames in {1:,} runs") if group.runs[1:] else translate("Wizard", "{0:,} frames")
    return text.format(group.frames, len(group.runs))


def promise(remedy: Remedy, option: Option) -> tuple[str, str]:
    """What it would save, and the title of its button."""
    title = translated(option.titles.get(str(remedy.value), str(remedy.value)))
    text, action = {
        "min_visible": (
            translate("Wizard", "{1} joints would keep {2:,} of them"),
            translate("Wizard", "Change the limit…"),
        ),
        "no_person": (
            translate("Wizard", "storing them whole would keep {2:,}"),
            translate("Wizard", "Keep without joints…"),
        ),
        "size": (translate("Wizard", "resizing to {1} would keep {2:,} of them"), translate("Wizard", "Resize…")),
    }.get(
        option.name, (translate("Wizard", "“{0}: {1}” would keep {2:,} of them"), translate("Wizard", "Change that…"))
    )
    also = translate("Wizard", ", and {0:,} others").format(remedy.also) if remedy.also else ""
    return text.format(translated(option.label), title, remedy.saved) + also, action


def short_name(reject: Reject) -> str:
    """Of its clip, or else its own."""
    return PurePath(reject.origin).stem if reject.frame is not None else PurePath(reject.item or reject.source).name


def frames_in(run: Sequence[Reject]) -> str:
    first, last = run[0], run[-1]
    if first.frame is None:
        return f"×{first.frames:,}" if first.frames > 1 else ""
    return str(first.frame) if first is last else f"{first.frame}–{last.frame}"


def full_name(reject: Reject) -> str:
    own = reject.item.startswith(reject.origin)
    return (reject.item if own else f"{reject.origin}, {reject.item}") or reject.source


def estimate(seen: Preview, free: int | None) -> str:
    records = translate("Wizard", "{0:,} records") if seen.is_exact else translate("Wizard", "About {0:,} records")
    count = translate("Wizard", "1 record") if seen.records == 1 else records.format(seen.records)
    parts = [count, format_bytes(seen.size)]
    return DOT.join(parts + ([] if free is None else [translate("Wizard", "{0} free").format(format_bytes(free))]))


def stage_line(progress: Progress) -> str:
    return f"{translated(progress.stage)}…" + (f" {progress.done:,}" if progress.done else "")


def own_warnings(build: Build) -> list[str]:
    """Without those of unused annotations, which the source's card has."""
    return [each for each in build.warnings if not isinstance(each, UnusedWarning)]

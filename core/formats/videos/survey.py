"""What a look at some frames of some clips tells about all the joints: their skeleton, and what to warn of."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ...errors import StudioError
from ...pose.skeletons import (
    POINTS,
    SKELETON_NAMES,
    bare_points,
    known_skeleton,
    make_skeleton,
    skeleton_with_joints,
    usual_skeleton,
)
from ...run.jobs import Job
from ...sample import Skeleton
from ...storage.walk import files_in
from ..poses.deeplabcut_table import CONFIG, read_config
from ..source import Offer
from .estimates import Estimates, PoseFiles, spread, unsure
from .options import ARRAYS, AUTOMATIC, INDIVIDUAL, LARGEST, MIN_CONFIDENCE, PERSON, SKELETON
from .tools import TOOLS

_ARRAYS_READ, _OTHERS_READ = 200, 30
_MANY = 0.05


@dataclass(frozen=True)
class Kind:
    count: int
    skeleton: str
    joints: tuple[str, ...]


@dataclass
class Survey:
    kinds: Counter[Kind] = field(default_factory=Counter)
    examples: dict[Kind, Path] = field(default_factory=dict)
    varieties: dict[str, None] = field(default_factory=dict)
    individuals: dict[str, None] = field(default_factory=dict)
    warnings: dict[str, None] = field(default_factory=dict)
    frames: int = 0
    crowded: int = 0
    """Frames with several people."""
    scored: int = 0
    """Joints with a confidence above 0."""
    doubtful: int = 0
    confident: bool = False
    alone: bool = True

    def add(self, found: Estimates, path: Path) -> None:
        if found.count:
            self.kinds[kind := Kind(found.count, found.skeleton, found.joints)] += 1
            self.examples.setdefault(kind, path)
        self.varieties[found.variety] = None
        self.warnings |= dict.fromkeys(found.warnings)
        self.confident |= found.confident
        self.alone &= found.alone
        for number in found.probes:
            with suppress(StudioError):
                people = found.people(number)
                self.frames += 1
                self.crowded += len(people) > 1
                self.individuals |= dict.fromkeys(each.name for each in people if each.name)
                for scores in (each.rows[:, 2] for each in people if found.confident):
                    self.scored += int((scores > 0).sum())
                    self.doubtful += int(((scores > 0) & unsure(scores, MIN_CONFIDENCE.proposed)).sum())

    @property
    def usual(self) -> Kind:
        """One for the whole dataset, since a loader's feature spec has one length."""
        counts = Counter(kind.count for kind in self.kinds.elements()).most_common(1)
        return next((kind for kind, _ in self.kinds.most_common() if kind.count == counts[0][0]), Kind(0, "", ()))


def survey(files: Sequence[PoseFiles], skeleton: str, job: Job) -> Survey:
    seen, count = Survey(), len(known_skeleton(skeleton).joints) if skeleton in SKELETON_NAMES else 0
    for each in spread(files, _ARRAYS_READ if all(each.tool == ARRAYS for each in files) else _OTHERS_READ):
        job.check()
        with suppress(StudioError):
            seen.add(TOOLS[each.tool].read(each, count, True), each.path)
    return seen


def choose_skeleton(seen: Survey, name: str, warnings: list[str]) -> tuple[Skeleton, list[Path]]:
    """Also the files that were read for it."""
    usual = seen.usual
    if name == POINTS:
        return bare_points(usual.count), []
    if name != AUTOMATIC:
        skeleton = known_skeleton(name)
        if seen.kinds and all(kind.count != len(skeleton.joints) for kind in seen.kinds):
            cause = f"the clips have {usual.count} joints a frame, and {name} has {len(skeleton.joints)}"
            raise StudioError(cause, seen.examples[usual], advice="Choose another skeleton.")
        return skeleton, []
    if usual.joints:
        return _named(usual.joints, seen.examples[usual], warnings)
    if usual.skeleton:
        return known_skeleton(usual.skeleton), []
    skeleton = usual_skeleton(usual.count)
    others = (each for each in SKELETON_NAMES if each != skeleton.name)
    if other := next((each for each in others if len(known_skeleton(each).joints) == usual.count), None):
        text = f"The {usual.count} joints are read as {skeleton.name}. If they are {other}, choose that skeleton."
        warnings.append(Offer(text, **{SKELETON.name: other}) if skeleton.name == POINTS else text)
    return skeleton, []


def _named(joints: tuple[str, ...], table: Path, warnings: list[str]) -> tuple[Skeleton, list[Path]]:
    """With the bones of a DeepLabCut project's config, which lies beside the table or a little above it."""
    slots = {joint: slot for slot, joint in enumerate(joints)}
    for folder in table.absolute().parents[:3]:
        with suppress(OSError):
            for config in files_in(folder, lambda name: name.lower() == CONFIG):
                bones = [(slots[a], slots[b]) for a, b in read_config(config, warnings)[1] if {a, b} <= slots.keys()]
                if bones:
                    return make_skeleton("named", joints, bones), [config]
    return skeleton_with_joints(joints), []


def people_warnings(seen: Survey, options: Mapping[str, Any]) -> list[str]:
    warnings, name = list(seen.warnings), options[INDIVIDUAL.name]
    known = ", ".join(list(seen.individuals)[:12])
    if name and name.casefold() not in {each.casefold() for each in seen.individuals}:
        if seen.alone:
            warnings.append("--individual has no effect, as the files have room for only one.")
        else:
            there = f"There are {known}." if known else "The files name nobody."
            warnings.append(f"No frame that was looked at has the individual {name!r}. {there}")
    if seen.crowded:
        who = f"The individual {name}" if name else PERSON.titles[options[PERSON.name] or LARGEST]
        how = f"--person, or name one of {known} with --individual" if known else "--person"
        warnings.append(
            f"Several people are in {seen.crowded:,} of the {seen.frames:,} frames that were looked at. {who} is"
            f" followed through each clip, and the others are not stored. Choose another with {how}."
        )
    if options[MIN_CONFIDENCE.name] is None and seen.doubtful >= max(_MANY * seen.scored, 1):
        limit = MIN_CONFIDENCE.proposed
        text = (
            f"About {seen.doubtful / seen.scored:.0%} of the joints have a confidence of {limit} or less. They count as"
            f" visible, and move the crop. With {MIN_CONFIDENCE.flag} {limit} they are unlabelled."
        )
        warnings.append(Offer(text, **{MIN_CONFIDENCE.name: limit}))
    return warnings

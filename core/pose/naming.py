"""Name the order of joints from where they lie. Their number alone is no evidence."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..sample import Array, Skeleton
from .readings import FURTHER, ONE_RECORD, Reading, Trial, readings, whole
from .scatter import likeness
from .skeletons import PART_OF, SKELETON_NAMES, bare_points, known_skeleton, partly_named

_MOST_TRIED = 4
# Bones are short: in a body they average well under this share of the distance between any two joints.
_LONGEST_BONES = 0.8
# In nats. Real poses have from 1 to 3 for each joint.
_EACH_JOINT = 0.55
_IN_ALL = 7.0
_BETTER = 1.0
# A part of a skeleton has more ways to fit by chance, so in one record it must fit so many times better.
_PART = 2.0
# A reading with less than this share of the best one's merit is no rival.
_RIVAL = 0.8
# Fewer records than this share, or this number, may be faulty ones.
_SIZEABLE, _SEVERAL = 0.3, 4
_NONE_FITS = "no known order of joints fits them"
# The points of a hand or a face are so close that chance exchanges them more often.
_FINE = 3
_OPTIONAL = {"face", "feet", "middle"}


class Naming(NamedTuple):
    skeleton: Skeleton
    """A known one, a partly named one, or bare points. Its length is that of one person."""
    fit: float
    """From 0, where the best known order fits no better than chance, to 1. Above 0.5 the points are a body."""
    reason: str
    likely: tuple[str, ...]
    """The known skeletons with that many joints, the best first."""


def name_skeleton(points: Array, hint: str = "", expected: str = "") -> Naming:
    """`points` is records x joints x 2 or 3, NaN where unlabelled, and a record may hold several people in a row.

    `hint` is their key, which may settle a tie. `expected` is a convention's skeleton: only clear misfit overrules it.
    """
    flat, count = _flattened(points), points.shape[1]
    trials = _trials(flat)
    best = max([0.0, *(each.each_joint for each in trials)])
    fit = best / (best + _EACH_JOINT)
    sized = [name for name in SKELETON_NAMES if whole(name).size == count]
    likely = tuple(dict.fromkeys([*(each.reading.name for each in trials if each.reading.is_whole), *sized]))
    if mixed := _mixture(trials):
        return Naming(bare_points(count), fit, mixed, likely)
    if expected and not _is_refuted(expected, flat, trials):
        return Naming(known_skeleton(expected), fit, "", likely)
    chosen, reason = _chosen(trials, hint.lower(), points.shape[2] == 2)
    skeleton = bare_points(count)
    if chosen:
        skeleton, reason = _named(chosen, flat)
    if expected and skeleton.name != expected:
        reason = f"the joints do not lie as those of {expected} do; {reason}"
    return Naming(skeleton, fit, reason, likely)


def _flattened(points: Array) -> Array:
    """As complex numbers. Points in space are seen from where they spread the most."""
    known: Array = np.all(np.isfinite(points), axis=2)[..., None]
    points = np.where(known, points, 0).astype(np.float64)
    points /= np.abs(points).max(initial=0) or 1
    if points.shape[2] == 3:
        points = known * (points - points.sum(axis=1, keepdims=True) / np.maximum(known.sum(axis=1, keepdims=True), 1))
        points = points @ np.linalg.eigh(points.swapaxes(1, 2) @ points)[1][..., 1:]
    return np.where(known[..., 0], points[..., 0] + 1j * points[..., 1], np.nan)


def _trials(points: Array) -> list[Trial]:
    """Of the few readings with the shortest bones, the best first."""
    ranked = []
    for reading in readings(points.shape[1]):
        if len(people := reading.people(points)):
            share = reading.bone_share(people)
            if share < _LONGEST_BONES or reading.name == "face-5":
                ranked.append((share - 0.3 * len(reading.joints) / reading.judged, reading, people))
    ranked.sort(key=lambda each: each[0])
    return sorted((Trial(*each[1:]) for each in ranked[:_MOST_TRIED]), key=lambda each: -each.merit)


def _mixture(trials: list[Trial]) -> str:
    """In words, if many records lie in a known order and many others clearly do not."""
    for trial in trials[:2]:
        least = max(_SEVERAL, _SIZEABLE * len(trial.people))
        fitting = trial.nats > _EACH_JOINT * trial.evidence.freedom
        if fitting.sum() < least or (others := trial.dissenters()).sum() < least:
            continue
        fitting &= ~others
        if fitting.sum() >= least and _sound_part(own := Trial(trial.reading, trial.people[fitting])) is own:
            return f"some records lie as {_title(trial.reading)} and many in another order, so no names suit them all"
    return ""


def _title(reading: Reading) -> str:
    return reading.name if reading.is_whole else PART_OF + reading.name


def _is_refuted(name: str, points: Array, trials: list[Trial]) -> bool:
    """Whether most records are bodies in another order. Faulty records are for the health check to find."""
    if not len(people := whole(name).people(points)):
        return False
    trial = Trial(whole(name), people)
    rivals = (each for each in trials if each.reading.name != name and _RIVAL * each.merit > trial.merit)
    if any(each.each_joint > _PART * _EACH_JOINT and _sound_part(each) is each for each in rivals):
        return True
    if len(people) < 3:  # They may be the faulty ones.
        return False
    first, second = np.triu_indices(len(trial.reading.joints), 1)
    gains, usual = np.quantile(trial.exchanges, (0.25, 0.5), axis=0)
    # A face is stiff, so its points gain little in one record, but the same in all.
    in_face = (trial.reading.parts[first] == "face") & (trial.reading.parts[second] == "face") & (len(people) >= 8)
    clear = ONE_RECORD * (0.75 + 2 / len(people))
    if np.quantile(trial.evidence.nats, 0.75) > -clear / 4 and gains.max() < clear and np.all(usual[in_face] < _BETTER):
        return False
    # The same points are near each other in every record, though the shape changes.
    is_jointed = 0.3 < likeness(np.stack([people.real, people.imag], axis=2)) < 0.95
    # A few points of any kind can be sorted into a body of sorts.
    return is_jointed or trial.sorted_out().each_joint > _EACH_JOINT * (1 + 2 / len(people))


def _holds(trial: Trial) -> bool:
    bar = 1 if trial.reading.is_whole else 1 + (_PART - 1) / len(trial.people) ** 0.5
    return bool(trial.each_joint > bar * _EACH_JOINT and np.maximum(trial.nats, -ONE_RECORD).sum() > bar * _IN_ALL)


def _sound_part(trial: Trial) -> Trial | None:
    """Without the parts of the body that lie otherwise than it says. The limbs must be sound."""
    optional = _OPTIONAL.intersection(trial.reading.parts)
    wrong = trial.misplaced(_BETTER) if _holds(trial) else {"all"}
    # A face whose sides are not the body's is a fault in the labels, which the health check reports and mends.
    if wrong == {"face"} and not trial.with_face_turned().misplaced(0):
        return trial
    wrong = wrong or {part for part in optional if trial.gain_of(part) < _EACH_JOINT}
    if not wrong:
        return trial
    if not wrong <= optional:  # A face in another order pulls the rest out of shape.
        wrong = optional - {"middle"} or optional
    rest = trial.reading.without(*wrong)
    return _sound_part(Trial(rest, people)) if wrong and len(people := rest.people(trial.people)) else None


def _chosen(trials: list[Trial], hint: str, is_picture: bool) -> tuple[Reading | None, str]:
    """Or else why there is none."""
    if not any(each.each_joint > _EACH_JOINT / 2 for each in trials):
        return None, _NONE_FITS
    sound: list[Trial] = []
    for trial in trials:
        if all(trial.merit > _RIVAL * each.merit for each in sound) and (part := _sound_part(trial)):
            sound.append(part)
    sound.sort(key=lambda each: -each.merit)
    if not sound:
        near = [each.reading.name for each in trials if each.reading.is_whole and each.each_joint > _EACH_JOINT / 2]
        return None, f"they are most like {near[0]}, but not clearly in its order" if near else _NONE_FITS
    best = next((each for each in sound if each.reading.is_whole and each.merit > _RIVAL * sound[0].merit), sound[0])
    reading = best.reading
    for other in sound:
        differs = {slot for slot, name in other.reading.names.items() if reading.names.get(slot, name) != name}
        lead = (best.merit - other.merit) * best.reading.judged
        # Nearly the same order, cut short, is so much rarer than a whole one that it must fit better to be a rival.
        is_rarer = len(differs) == 1 and best.reading.is_whole and not other.reading.is_whole
        if differs and (lead < -_BETTER / 2 if is_rarer else lead * len(best.people) < 2 * _BETTER):
            hinted = [each.reading for each in (best, other) if each.reading.name.split("-")[0] in hint]
            if len(hinted) == 1:
                return hinted[0], ""
            if len(differs) > 2:
                return None, f"{_title(best.reading)} and {_title(other.reading)} fit them alike"
            reading = replace(reading, joints=tuple(j for j in reading.joints if j + reading.shift not in differs))
    if is_picture and _is_mirrored(best):
        return None, f"they fit {_title(best.reading)} only with left and right exchanged, or when seen from behind"
    return reading, ""


def _is_mirrored(trial: Trial) -> bool:
    """An order with its sides exchanged looks like backs alone, and most people face the camera."""
    points = {name: trial.people[:, slot] for slot, name in trial.reading.names.items()}
    if trial.reading.name == "face-5":  # So few points fit upside down as well.
        across, down = (points[name] - points["right eye"] for name in ("left eye", "right mouth"))
        return bool(np.mean((across.real > 0) & (down.imag > 0)) < 0.5)
    # Where faces are labelled, the health check can tell which it is.
    if "left hip" not in points or np.isfinite(points.get("left eye", np.nan)).mean() > 0.5:
        return False
    across = points["left shoulder"] - points["right shoulder"]
    upright = (points["left hip"] - points["left shoulder"]).imag > np.abs(across.imag)
    return bool(upright.sum() >= 8 and np.mean(across.real[upright] < 0) > 0.85)


def _bears_out(name: str, points: Array) -> bool:
    """Of a skeleton within a skeleton. A few points by themselves are likelier to be other joints."""
    people = whole(name).people(points)
    if np.any(np.isfinite(points).any(axis=0) & ~np.isfinite(people).any(axis=0)):
        return False
    return not len(people) or not Trial(whole(name), people).misplaced(_FINE * _BETTER)


def _named(reading: Reading, points: Array) -> tuple[Skeleton, str]:
    known, slots = known_skeleton(reading.name), dict(zip(reading.joints, reading.slots, strict=True))
    for name, first in FURTHER.get(reading.name, ()):
        own = range(first, first + whole(name).size)
        if _bears_out(name, points.reshape(-1, reading.size)[:, own]):
            slots |= {joint: joint for joint in own}
    if len(slots) == len(known.joints) == reading.size:
        return known, f"they lie as the joints of {known.name} do"
    reason = f"{len(slots)} of the {reading.size} lie as joints of {known.name} do, so only those are named"
    return partly_named(known, slots, reading.size), reason

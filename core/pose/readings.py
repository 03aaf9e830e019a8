"""The ways in which a known skeleton, or a part of one, may lie among some points, and how well each does."""

from __future__ import annotations

import itertools
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache

import numpy as np

from ..sample import Array
from .anatomy import views_of
from .evidence import Evidence, lines
from .skeletons import SKELETON_NAMES, WHOLE_BODY, known_skeleton, mirrored_order, part_of

FURTHER = {WHOLE_BODY: (("face-68", 23), ("hand-21", 91), ("hand-21", 112))}
"""Skeletons within a skeleton, with their first slots. They are judged by themselves."""
ONE_RECORD = 4.0
"""In nats. No one record counts for more, since it may be a faulty one."""
# In nats. In one record a joint may lie this much worse than a point at random, as a raised hand does.
_STRAY = 3.5
_MOST_PEOPLE = 16
_FEWEST_JOINTS = 5
_ARM, _LEG = ("shoulder", "elbow", "wrist"), ("hip", "knee", "ankle")
_PARTS = {
    "arms": (*_ARM, "collar", "hand", "pinky", "index", "thumb"),
    "legs": _LEG,
    "face": ("nose", "eye", "eye inner", "eye outer", "ear", "mouth"),
    "feet": ("heel", "big toe", "small toe", "foot", "foot index"),
}
# Their twelve joints of the limbs are in the three orders that most others share.
_LIMB_ORDERS = ("coco-17", "lsp-14", "ai-challenger-14")
# They are also stored without eyes and ears. OpenPose then differs from cpm-14 only by a nose for the head's top.
_CUT_SHORT = {"openpose-18": 14, "panoptic-19": 15}


@dataclass(frozen=True)
class Reading:
    """Some joints of a known skeleton, among the `size` points of each person."""

    name: str
    size: int
    joints: tuple[int, ...]
    shift: int = 0

    @cached_property
    def slots(self) -> list[int]:
        return [joint + self.shift for joint in self.joints]

    @cached_property
    def names(self) -> dict[int, str]:
        return {joint + self.shift: known_skeleton(self.name).joints[joint] for joint in self.joints}

    @cached_property
    def parts(self) -> Array:
        """For each joint, the part of the body with which it is named or left unnamed. A hand or a face is "all"."""
        parts = [part_of(joint) for joint in self.names.values()]
        if "left knee" not in known_skeleton(self.name).joints:
            return np.array(["all"] * len(parts))
        return np.array([next((key for key, own in _PARTS.items() if part in own), "middle") for part in parts])

    @cached_property
    def bones(self) -> Array:
        places = {joint: place for place, joint in enumerate(self.joints)}
        return np.array([(places[a], places[b]) for a, b in known_skeleton(self.name).bones if {a, b} <= places.keys()])

    @property
    def is_whole(self) -> bool:
        return self == whole(self.name)

    @property
    def judged(self) -> int:
        """How many points it could explain."""
        return len(whole(self.name).joints) if self.name in FURTHER else self.size

    def without(self, *parts: str) -> Reading:
        return replace(self, joints=tuple(itertools.compress(self.joints, ~np.isin(self.parts, parts))))

    def people(self, points: Array) -> Array:
        """All the points of the fullest people, of those with enough joints to have a shape."""
        people = points.reshape(-1, self.size)
        ordered = np.sort(people[:, self.slots], axis=1)
        counts = (np.isfinite(ordered) & (np.diff(ordered, axis=1, prepend=np.inf) != 0)).sum(axis=1)
        fullest = np.lexsort((scattered(len(people)), -counts))[:_MOST_PEOPLE]
        return np.asarray(people[fullest[counts[fullest] >= _FEWEST_JOINTS]])

    def bone_share(self, people: Array) -> float:
        """The mean bone, as a share of the mean distance between any two joints."""
        people = people[:, self.slots]
        apart, counts = np.abs(people[:, :, None] - people[:, None]), np.isfinite(people).sum(axis=1)
        bones = apart[:, *self.bones.T] * (counts * (counts - 1) / np.nansum(apart, axis=(1, 2)))[:, None]
        return float(np.nanmean(bones)) if np.isfinite(bones).sum() >= 4 else np.inf


class Trial:
    """A reading, tried on its `people`."""

    def __init__(self, reading: Reading, people: Array) -> None:
        self.reading, self.people = reading, people
        own = people[:, reading.slots]
        self.evidence = Evidence(views_of(reading.name).take(reading.joints, 1).take(reading.joints, 2), own)
        self.nats = self.evidence.nats - np.maximum(Evidence(lines(len(reading.joints)), own).nats, 0)
        """For each person, beyond what scattered points or a line would give."""
        self.each_joint = float(np.median(self.nats / self.evidence.freedom))
        self.merit = float(np.maximum(self.evidence.nats, 0).mean()) / reading.judged
        """By which readings of the same points are compared."""

    @cached_property
    def exchanges(self) -> Array:
        """People x pairs of joints, as in the upper triangle: what is won when the two change places."""
        return self.evidence.gains_of_exchanges(*np.triu_indices(len(self.reading.joints), 1))

    def dissenters(self) -> Array:
        """The most people whom one and the same change of order clearly suits. Mistaken sides do not count."""
        first, second = np.triu_indices(len(self.reading.joints), 1)
        joints, twins = np.array(self.reading.joints), np.array(mirrored_order(known_skeleton(self.reading.name)))
        gains = [self.exchanges[:, twins[joints[first]] != joints[second]]]
        if len(orders := _other_orders(self.reading)):
            moves = ((joints[orders] != joints) & (joints[orders] != twins[joints])).any(axis=1)
            gains.append(self.evidence.gains_of_orders(orders)[:, moves])
        clear = np.concatenate(gains, axis=1) > ONE_RECORD / 2
        return np.asarray(clear[:, clear.sum(axis=0).argmax()])

    def misplaced(self, margin: float) -> set[str]:
        """The parts with a joint that another order explains better, by `margin` nats if there are few records."""

        def wins(gains: Array) -> Array:
            return np.asarray(
                np.clip(gains, -ONE_RECORD, ONE_RECORD).sum(axis=0) > margin * max(1, len(gains) / 4) ** 0.5
            )

        reading, evidence = self.reading, self.evidence
        first, second = np.triu_indices(len(reading.joints), 1)
        won = wins(self.exchanges)
        counts = np.maximum(evidence.labelled.sum(axis=0), 1)
        strays = (evidence.gains_of_omissions() > _STRAY / counts**0.25).sum(axis=0) > 0.6 * counts
        found = [first[won], second[won], np.nonzero(strays)[0]]
        if len(orders := _other_orders(reading)):
            found.append(np.nonzero(orders[wins(evidence.gains_of_orders(orders))] != np.arange(orders.shape[1]))[1])
        if (others := np.delete(self.people[:, : reading.judged], reading.slots, axis=1)).size:
            found.append(np.nonzero(wins(evidence.gains_of_others(others)))[0])
        return set(reading.parts[np.concatenate(found)].tolist())

    def sorted_out(self) -> Trial:
        """With joints exchanged in pairs for as long as that helps."""
        trial, (first, second) = self, np.triu_indices(len(self.reading.joints), 1)
        for _ in self.reading.joints:
            gains = trial.exchanges.mean(axis=0)
            if gains[best := gains.argmax()] < 0.1:
                break
            trial = trial._exchanged([first[best]], [second[best]])
        return trial

    def with_face_turned(self) -> Trial:
        places = {name: place for place, name in enumerate(self.reading.names.values())}
        left = [name for name, place in places.items() if self.reading.parts[place] == "face" and "left" in name]
        right = [name.replace("left", "right") for name in left]
        return self._exchanged([places[name] for name in left], [places[name] for name in right])

    def _exchanged(self, first: list[int], second: list[int]) -> Trial:
        people, slots = self.people.copy(), np.array(self.reading.slots)
        people[:, slots[first + second]] = people[:, slots[second + first]]
        return Trial(self.reading, people)

    def gain_of(self, part: str) -> float:
        """What each joint of that part adds to the rest. It is infinite where the part is never labelled."""
        own, labelled = self.reading.parts == part, self.evidence.labelled
        used = labelled[:, own].any(axis=1) & (labelled[:, ~own].sum(axis=1) >= _FEWEST_JOINTS)
        rest = self.reading.without(part)
        used &= np.nanstd(np.where(used[:, None], self.people[:, rest.slots], 0), axis=1) > 0
        if not used.any():
            return np.inf
        gains = self.evidence.nats[used] - Trial(rest, self.people[used]).evidence.nats
        return float(np.median(gains / labelled[used][:, own].sum(axis=1)))


def scattered(count: int) -> Array:
    """A rank for each of so many, such that the lowest few come from all over."""
    return np.arange(count) * (5**0.5 - 1) / 2 % 1


@cache
def whole(name: str) -> Reading:
    size = len(known_skeleton(name).joints)
    return Reading(name, size, tuple(range(FURTHER[name][0][1] if name in FURTHER else size)))


@lru_cache(64)
def readings(count: int) -> list[Reading]:
    """Whole skeletons, one that other points follow, and the limbs of one anywhere."""
    cut = [(name, kept) for name, kept in _CUT_SHORT.items() if kept <= count < whole(name).size]
    found = [Reading(name, count, tuple(range(kept))) for name, kept in cut]
    for known in map(whole, SKELETON_NAMES):
        is_large = known.size > _FEWEST_JOINTS
        if count == known.size or (is_large and count % known.size == 0):
            found.append(known)
        elif is_large and known.size < count < 2 * known.size and known.name not in FURTHER:
            found.append(replace(known, size=count))
        limbs = known.without("face", "middle")
        if known.name in _LIMB_ORDERS and len(limbs.joints) <= count < 2 * len(limbs.joints):
            found += [replace(limbs, size=count, shift=by) for by in range(-limbs.joints[0], count - limbs.joints[-1])]
    return list(dict.fromkeys(found))


@lru_cache(256)
def _other_orders(reading: Reading) -> Array:
    """Those in which whole limbs, or the two joints of a kind, have changed places."""
    slots = {name: place for place, name in enumerate(reading.names.values())}
    sides, kinds = ("left", "right"), (*_ARM, *_LEG, "eye", "ear")
    limbs = [[f"{side} {part}" for part in limb] for limb in (_ARM, _LEG) for side in sides]
    moves = [(a, turned) for a, b in itertools.combinations(limbs, 2) for turned in (b, b[::-1])]
    moves += [(a[1:], b[1:]) for a, b in itertools.combinations(limbs, 2)]
    moves += [(limbs[0] + limbs[1], limbs[2] + limbs[3])]
    moves += itertools.combinations([[f"{side} {kind}" for side in sides] for kind in kinds], 2)
    moves += [(["left eye", "left ear"], ["right eye", "right ear"])]
    orders = []
    for one, other in moves:
        if slots.keys() >= {*one, *other}:
            order = np.arange(len(slots))
            order[[slots[name] for name in one + other]] = [slots[name] for name in other + one]
            orders.append(order)
    twins = mirrored_order(known_skeleton(reading.name))
    for part in sorted({"arms", "legs"}.intersection(reading.parts)):
        turned = np.where(reading.parts == part, np.take(twins, reading.joints), reading.joints)
        orders.append(np.array([reading.joints.index(each) for each in turned]))
    return np.array(orders)

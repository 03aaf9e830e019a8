"""Poses saved as each tool saves them. A frame is a list of people, each with x, y and a confidence for each joint."""

import json

import numpy as np

SIZE = (64, 48)


def figure(count, left=10, height=30, score=0.9):
    """Joint N lies at a place of its own, in a box 12 wide whose top is at 8."""
    slots = np.arange(count)
    return np.column_stack([left + (slots * 5) % 13, 8 + height * slots / (count - 1), np.full(count, score)])


def write_openpose(folder, clip, frames):
    folder.mkdir(parents=True, exist_ok=True)
    for number, people in enumerate(frames):
        listed = [{"person_id": [-1], "pose_keypoints_2d": each.ravel().tolist()} for each in people]
        (folder / f"{clip}_{number:012d}_keypoints.json").write_text(json.dumps({"version": 1.3, "people": listed}))


def write_yolo(folder, clip, frames, width=3, extras=lambda place: (), first=1):
    folder.mkdir(parents=True, exist_ok=True)
    for number, people in enumerate(frames, first):
        lines = []
        for place, person in enumerate(people):
            rows = person / (*SIZE, 1)
            low, high = rows[:, :2].min(axis=0), rows[:, :2].max(axis=0)
            values = [0, *(low + high) / 2, *high - low, *rows[:, :width].ravel(), *extras(place)]
            lines.append(" ".join(f"{value:g}" for value in values) + "\n")
        if lines:
            (folder / f"{clip}_{number}.txt").write_text("".join(lines))


def write_deeplabcut(path, parts, frames, individuals=("",)):
    columns = [(who, part, axis) for who in individuals for part in parts for axis in ("x", "y", "likelihood")]
    who, part, axis = zip(*columns, strict=True)
    rows = [["scorer", *["DLC_net"] * len(columns)], ["individuals", *who], ["bodyparts", *part], ["coords", *axis]]
    if not any(individuals):
        del rows[1]
    for number, people in enumerate(frames):
        rows.append([number, *("" if np.isnan(value) else value for value in np.ravel(people))])
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(",".join(map(str, row)) + "\n" for row in rows))
    return path

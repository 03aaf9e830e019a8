"""The lines that point a trainer at a finished build."""

from __future__ import annotations

import glob
import json
import os
import shlex
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from ..formats.source import Inventory
from ..media.masks import IGNORED
from ..output.companions import LABEL_MAP_NAME
from ..output.plan import safe_name
from ..output.runner import Result
from ..output.splits import DEFAULT_SPLIT
from ..output.trainers import DEEPLAB, HMR, OBJECT_DETECTION, Trainer
from ..records.dataset import Dataset
from ..records.example import parse
from ..records.split_names import split_order
from ..run.jobs import Job
from ..schema.conventions import deeplab, detection, hmr


@dataclass(frozen=True)
class _Output:
    result: Result
    files: Mapping[str, str]
    """The name of one file of each split."""
    inventory: Inventory
    keys: Collection[str]
    """Of a record."""

    @property
    def folder(self) -> Path:
        return Path(os.path.abspath(self.result.folder))

    @property
    def highest_id(self) -> int:
        named = (number for number in self.inventory.classes if deeplab.MASK not in self.keys or number < IGNORED)
        return max([self.inventory.highest_id, *named])

    def uses(self) -> Iterator[tuple[bool, str, str]]:
        """For training and for evaluation, where there is a split: whether it trains, the split, and its pattern."""
        others = sorted(self.result.splits.keys() - {DEFAULT_SPLIT}, key=split_order)
        held_out = [split for split in others if not split.lower().startswith("tr")] or others
        for split in [DEFAULT_SPLIT] * (DEFAULT_SPLIT in self.result.splits) + held_out[:1]:
            start, file = f"{safe_name(split)}-", self.files[split]
            name = f"{start}*.tfrecord" if file.startswith(start) else glob.escape(file)
            yield split == DEFAULT_SPLIT, split, f"{glob.escape(self.folder.as_posix())}/{name}"


def config_lines(trainer: Trainer, result: Result, inventory: Inventory, job: Job) -> list[str]:
    dataset = Dataset.open(result.files, job)
    dataset.index(job, until=1)
    files = {shard.file.split: shard.file.path.name for shard in dataset.shards}
    output = _Output(result, files, inventory, parse(dataset.read(0).payload).features)
    write = {HMR: _hmr, OBJECT_DETECTION: _object_detection, DEEPLAB: _deeplab}.get(trainer, _model_garden)
    return list(write(output))


def _quoted(text: str) -> str:
    """JSON's strings are those of Python, YAML and protobuf's text too."""
    return json.dumps(text, ensure_ascii=False)


def _hmr(output: _Output) -> Iterator[str]:
    folder = output.folder
    yield "# Flags of HMR's src/main.py"
    yield shlex.join([f"--data_dir={folder.parent.as_posix()}", f"--datasets={folder.name}"])
    yield "# In src/data_loader.py, in the table of num_examples"
    yield f"{_quoted(folder.name)}: {output.result.splits.get(DEFAULT_SPLIT, 0)},"
    if hmr.JOINTS_3D in output.keys:
        yield "# In the same file, to train on the 3D labels too. Their joints must be metres in the camera's axes"
        yield f"_3D_DATASETS.append({_quoted(folder.name)})"


def _object_detection(output: _Output) -> Iterator[str]:
    skeleton = output.inventory.specs.get(detection.KEYPOINT_X, {}).get("own_skeleton")
    yield "# In pipeline.config. The first line goes in the model's block."
    yield f"num_classes: {output.highest_id}"
    for trains, _, pattern in output.uses():
        yield f"{'train' if trains else 'eval'}_input_reader {{"
        yield f"  label_map_path: {_quoted((output.folder / LABEL_MAP_NAME).as_posix())}"
        yield f"  tf_record_input_reader {{ input_path: {_quoted(pattern)} }}"
        if detection.MASK in output.keys:
            yield from ("  load_instance_masks: true", "  mask_type: PNG_MASKS")
        if skeleton:
            yield f"  num_keypoints: {len(skeleton['joints'])}"
        yield "}"


def _model_garden(output: _Output) -> Iterator[str]:
    count = output.highest_id + 1
    yield from ("# In the experiment's YAML file", "task:", "  model:", f"    num_classes: {count}")
    for trains, _, pattern in output.uses():
        yield from (f"  {'train' if trains else 'validation'}_data:", f"    input_path: {_quoted(pattern)}")
    if detection.XMIN in output.keys:
        flags = [f"--hparams=num_classes={count}"]
        for trains, split, pattern in output.uses():
            names = ("train_file_pattern", "num_examples_per_epoch") if trains else ("val_file_pattern", "eval_samples")
            flags += [f"--{names[0]}={pattern}", f"--{names[1]}={output.result.splits[split]}"]
        yield from ("# Or, as flags of EfficientDet", f"# {shlex.join(flags)}")


def _deeplab(output: _Output) -> Iterator[str]:
    sizes = ", ".join(f"{_quoted(safe_name(split))}: {count}" for split, count in output.result.splits.items())
    flags = [f"--dataset={output.folder.name}", f"--dataset_dir={output.folder.as_posix()}"]
    yield "# In DeepLab's datasets/data_generator.py"
    yield f"_DATASETS_INFORMATION[{_quoted(output.folder.name)}] = DatasetDescriptor("
    yield f"    splits_to_sizes={{{sizes}}}, num_classes={output.highest_id + 1}, ignore_label={IGNORED}"
    yield ")"
    for trains, split, _ in output.uses():
        use = "train" if trains else "eval"
        yield f"# Flags of {use}.py: {shlex.join([*flags, f'--{use}_split={safe_name(split)}'])}"

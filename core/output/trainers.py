"""The trainers that a build can be for, and what each asks of its options and of its files' names."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from ..errors import StudioError
from ..options import Form, Option, Section
from ..records.split_names import purpose_of
from .plan import Item, ShardPlan, safe_name
from .splits import DEFAULT_SPLIT


@dataclass(frozen=True)
class Trainer:
    name: str
    title: str
    layouts: tuple[str, ...]
    separator: str = "-"
    """What follows the split in a shard's name."""
    whole_ids: bool = False
    """It turns `image/source_id` into a number."""
    fixed: Mapping[str, Any] = field(default_factory=dict, hash=False)
    """Options that must have this value, beside those that every trainer fixes."""

    def check(self, declared: Mapping[str, Option], options: Mapping[str, Any]) -> None:
        """Raises for an option that would make the output useless to it."""
        wrong = [name for name, value in (_FIXED | dict(self.fixed)).items() if options.get(name, value) != value]
        wrong += ["encoding"] * (options.get("encoding") == "raw")
        wrong += ["layout"] * (options["layout"] not in (*self.layouts, AUTOMATIC_LAYOUT))
        for option in (declared[name] for name in wrong):
            given = option.flag if option.form is Form.FLAG else f"{option.flag} {option.text(options[option.name])}"
            raise StudioError(f"{self.title} cannot use what {given} writes", advice="Leave out one of the two.")

    def named_splits(self, splits: Mapping[str, Sequence[Item]]) -> dict[str, Sequence[Item]]:
        """Training_Set becomes train, unless another split would too."""
        usual = [purpose_of(name) for name in splits]
        pairs = zip(splits, usual, strict=True)
        return {new if usual.count(new) == 1 else old: splits[old] for old, new in pairs}

    def named_shards(self, shards: Sequence[ShardPlan]) -> list[ShardPlan]:
        def named(shard: ShardPlan) -> str:
            start = f"{safe_name(shard.split)}-"
            return shard.file.replace(start, start[:-1] + self.separator, 1)

        return [replace(shard, file=named(shard)) for shard in shards]

    def warnings(self, splits: Collection[str], options: Mapping[str, Any]) -> Iterator[str]:
        if DEFAULT_SPLIT not in splits:
            yield (
                f"No split is called train, so {self.title} has nothing to train on: the splits are"
                f" {', '.join(splits)}. To train on a source of one split, give --split train=1."
            )
        for split in () if options["one_file"] else splits:
            pattern = safe_name(split) + self.separator
            for other in (each for each in splits if safe_name(each).startswith(pattern)):
                yield f"{self.title} finds the split {split} by {pattern}*, which also matches the files of {other}."
        if options[INDEXES.name] == BESIDE and self.separator == "-":
            yield f"The pattern train-* matches index files beside the shards too, and {self.title} fails on those."


AUTOMATIC_LAYOUT = "auto"
BESIDE, FOLDER = "beside", "folder"
_FIXED = {"compression": "none", "rename": None}
HMR = Trainer("hmr", "HMR", ("hmr",), "_", fixed={"one_file": None, "size": None, "crop": True, "joints": True})
OBJECT_DETECTION = Trainer("object-detection", "Object Detection API", ("detection",), whole_ids=True)
MODEL_GARDEN = Trainer("model-garden", "Model Garden", ("detection", "classification", "deeplab"), whole_ids=True)
DEEPLAB = Trainer("deeplab", "DeepLab", ("deeplab",), fixed={"one_file": None})
TRAINERS = {trainer.name: trainer for trainer in (HMR, OBJECT_DETECTION, MODEL_GARDEN, DEEPLAB)}

TRAINER = Option(
    "for", "For a trainer", "Set the layout, file names, ids and label map that this trainer needs, and give the lines"
    " for its config", Form.CHOICE, choices=tuple(TRAINERS), unset="No trainer in particular", section=Section.RECORDS,
    titles={name: each.title for name, each in TRAINERS.items()} | {MODEL_GARDEN.name: "Model Garden, EfficientDet"},
)  # fmt: skip
INDEXES = Option(
    "indexes", "Index files", "beside puts each next to its shard; folder puts them in the folder indexes, where no"
    " pattern for shards matches them", Form.CHOICE, choices=(BESIDE, FOLDER), unset="Automatic",
    section=Section.FILES, only_for=("compression", "none"),
    titles={BESIDE: "Beside the shards", FOLDER: "In a folder of their own"},
)  # fmt: skip


def trainer_of(options: Mapping[str, Any]) -> Trainer | None:
    return TRAINERS.get(options.get(TRAINER.name) or "")

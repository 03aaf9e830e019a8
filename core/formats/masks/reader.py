"""From an image and its mask to a Sample."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from ...errors import MediaError
from ...media.resize import upright
from ...output.causes import Cause, Unfit
from ...output.plan import Item, Reject
from ...sample import Mask, Sample
from ..annotation.objects import fitted_mask
from ..annotation.tidy import WRONG_SIZE, Rules
from ..common.pictures import lost_pages, read_picture
from .ids import IdRule


@dataclass(frozen=True)
class MaskReader:
    rule: IdRule
    rules: Rules

    def __call__(self, item: Item) -> Iterator[Sample | Reject]:
        image_path, mask_path = item.data
        picture, mask = read_picture(image_path), read_picture(mask_path, "mask")
        sample = Sample(Path(image_path).name, (picture,))
        try:
            ids, note = self.rule.ids(mask)
            # A mask that carries a rotation of its own says itself which way up it is.
            rules = self.rules if mask.orientation == 1 else replace(self.rules, drawn_on="upright")
            ids = upright(ids, mask.orientation)
            size = ids.shape[1], ids.shape[0]
            canvas = rules.canvas(picture, size)
            if canvas.size != size:
                reason = "its mask is {} x {}, but the image is {} x {}".format(*size, *canvas.size)
                raise Unfit(reason, why=Cause.WRONG_SIZE)
            sample = replace(sample, masks=(Mask(fitted_mask(ids, canvas, picture)),))
        except MediaError as error:
            reject = Reject.of_error(mask_path, item.name, error, Cause.BAD_ANNOTATION)
            remedy = {WRONG_SIZE.name: "scale"} if reject.cause is Cause.WRONG_SIZE else None
            yield replace(reject, remedy=remedy, sample=replace(sample, images=(picture, mask)))
            return
        yield sample
        for each in filter(None, (note, lost_pages(mask, "its mask"), *canvas.notes)):
            yield Reject(mask_path, item.name, each, kept=True, sample=sample)

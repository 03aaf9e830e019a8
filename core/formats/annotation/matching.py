"""The image of an annotation file that is for one image, and names it twice: within itself, and by its own stem."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path

from ...options import Form, Option
from ...output.causes import Cause, Unfit
from .finder import Found, ImageFinder, folded_stem

MATCH_BY = Option(
    "match_by", "Match images by", "Which names the image: the file name within an annotation file, or that file's own"
    " stem; auto takes the one that exists, and leaves the file out if they are two images",
    Form.CHOICE, "auto", ("auto", "filename", "stem"),
    titles={"auto": "Whichever exists", "filename": "The name within the file", "stem": "The file's own name"},
)  # fmt: skip


@dataclass
class Matcher:
    finder: ImageFinder
    by: str
    _by_stem: list[str] = field(default_factory=list)

    def image_of(self, stated: str, path: Path, split: str) -> Found:
        """Files get renamed in pairs, and the name inside is left behind."""
        finder = self.finder
        if self.by == "stem" or not stated:
            return finder.find(path.stem, path, split)
        if self.by == "filename" or folded_stem(stated) == folded_stem(path.stem) or not finder.has_stem(path.stem):
            return finder.find(stated, path, split)
        if finder.has_stem(stated):
            raise Unfit(
                f"the image is ambiguous: it names {stated}, but there is also an image called {path.stem};"
                " choose what images are matched by",
                why=Cause.BAD_ANNOTATION,
            )
        self._by_stem.append(f"{path.name}, which names {stated}")
        return finder.find(path.stem, path, split)

    def warnings(self, form: str) -> list[str]:
        """`form` is that of the files, such as XML."""
        if not (some := self._by_stem):
            return []
        return [f"Went by the {form} file's own name where it names another image: {len(some):,}, such as {some[0]}."]

"""What a comparison has to say besides its lists."""

from __future__ import annotations

from ...core.audit.diff.comparison import Comparison
from ..widgets.banner import Banner, Tone

_SHOWN = 2
_LISTED = 20


class Notes(Banner):
    def tell_of(self, found: Comparison) -> None:
        warnings = []
        for side, damaged in zip((self.tr("Before"), self.tr("After")), found.damaged, strict=True):
            numbers = ", ".join(map(str, damaged[:_LISTED].tolist())) + (", …" if len(damaged) > _LISTED else "")
            if numbers:
                text = self.tr("{0}: damaged records are not compared ({1:,} in all): {2}")
                warnings.append(text.format(side, len(damaged), numbers))
        warnings += found.warnings
        lines = [] if found.differs or warnings else [self.tr("Both have the same records.")]
        lines += warnings
        lines += [self.tr("Records moved from {0} to {1}: {2:,}").format(*each) for each in found.moved]
        renamed = self.tr("The class files rename class {0} from “{1}” to “{2}”.")
        lines += [renamed.format(*each) for each in found.renamed_classes]
        if not lines:
            self.hide()
            return
        calm = Tone.NOTE if found.differs or lines[1:] else Tone.SUCCESS
        text = "\n".join(lines[:_SHOWN]) + (" …" if lines[_SHOWN:] else "")
        self.say(text, Tone.WARNING if warnings else calm, details="\n".join(lines) if lines[_SHOWN:] else "")

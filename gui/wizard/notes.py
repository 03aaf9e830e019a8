"""Messages above the tiles. However many there are, they leave the tiles most of the room."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from ...core.convert.preview import Mixture
from ...core.formats.source import Offer
from ...core.options import Option
from ..look.tokens import TIGHT
from ..preferences.language import translated
from ..widgets.banner import Banner, Tone
from ..widgets.basics import column

_MOST_LETTERS = 330


class Notes(QWidget):
    offer_taken = Signal(object)
    """Options to change."""

    def __init__(self) -> None:
        super().__init__()
        self.banners: list[Banner] = []
        self._layout = column(self, spacing=TIGHT)
        self.hide()

    @property
    def text(self) -> str:
        return "\n".join(each.message.text() for each in self.banners)

    def clear(self) -> None:
        for banner in self.banners:
            banner.hide()
            banner.deleteLater()
        self.banners = []
        self.hide()

    def new(self) -> Banner:
        self.banners.append(banner := Banner(closable=False))
        self._layout.addWidget(banner)
        self.show()
        return banner

    def add_warnings(self, warnings: Sequence[str], options: Mapping[str, Option], tone: Tone = Tone.NOTE) -> None:
        """An Offer gets a button, if it is for these options. The rest share one message."""
        plain = []
        for warning in warnings:
            if isinstance(warning, Offer) and warning.options and warning.options.keys() <= options.keys():
                name, value = next(iter(warning.options.items()))
                title = translated(options[name].titles.get(str(value), "")) or self.tr("Use {0}").format(value)
                self.new().say(warning, Tone.WARNING, self._offer(title, warning.options))
            else:
                plain.append(warning)
        fitting = sum(len("".join(plain[:count])) <= _MOST_LETTERS for count in range(2, len(plain) + 1)) + 1
        if plain:
            more = self.tr(" ({0:,} more under Details)").format(len(plain) - fitting) if plain[fitting:] else ""
            self.new().say("\n".join(plain[:fitting]) + more, tone, details="\n".join(plain[fitting:]))

    def add_mixture(self, mixture: Mixture) -> None:
        counts = ", ".join(f"{name} ({count})" for name, count in mixture.counts[:4]) + "…" * (len(mixture.counts) > 4)
        text, offer = {
            "formats": (self.tr("The images tried differ in format: {0}"), self.tr("Store all as {0}")),
            "channels": (self.tr("The images tried differ in channels: {0}"), self.tr("Make all colour")),
            "sizes": (self.tr("The images tried differ in size: {0}"), self.tr("Resize all to {0}")),
        }[mixture.what]
        title = offer.format(mixture.cure.get("size") or mixture.counts[0][0])
        self.new().say(text.format(counts), Tone.NOTE, self._offer(title, mixture.cure))

    def _offer(self, title: str, options: Mapping[str, Any]) -> tuple[str, Callable[[], object]]:
        return title, partial(self.offer_taken.emit, options)

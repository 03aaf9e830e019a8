"""The panels of an open dataset. Each is a widget class that takes the Session, imported when it is first shown."""

from __future__ import annotations

import importlib
from dataclasses import dataclass

from PySide6.QtCore import QT_TRANSLATE_NOOP, QCoreApplication
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from ..session import Session
from ..widgets import column


@dataclass(frozen=True)
class Panel:
    title: object
    """Marked with QT_TRANSLATE_NOOP("Panel", ...)."""
    module: str
    """Relative to the gui package, such as "insights.health"."""
    widget: str


# Beside Browse.
TABS: tuple[Panel, ...] = (
    Panel(QT_TRANSLATE_NOOP("Panel", "Statistics"), "insights.statistics_tab", "StatisticsTab"),
    Panel(QT_TRANSLATE_NOOP("Panel", "Health"), "insights.health_tab", "HealthTab"),
    Panel(QT_TRANSLATE_NOOP("Panel", "Parser"), "insights.parser_tab", "ParserTab"),
    Panel(QT_TRANSLATE_NOOP("Panel", "Code"), "code.tab", "CodeTab"),
    Panel(QT_TRANSLATE_NOOP("Panel", "Export"), "export.tab", "ExportTab"),
)
# Beside Features, to the right of the picture.
SIDE_PANELS: tuple[Panel, ...] = (Panel(QT_TRANSLATE_NOOP("Panel", "Meaning"), "readings.panel", "MeaningPanel"),)
# In the sidebar that the Filter button opens.
FILTER_PANELS: tuple[Panel, ...] = (
    Panel(QT_TRANSLATE_NOOP("Panel", "Filter"), "insights.filter_panel", "FilterPanel"),
)


class LazyPanel(QWidget):
    def __init__(self, panel: Panel, session: Session) -> None:
        super().__init__()
        self.title = QCoreApplication.translate("Panel", str(panel.title))
        self.widget: QWidget | None = None
        self._panel, self._session = panel, session

    def showEvent(self, event: QShowEvent) -> None:
        if self.widget is None:
            module = importlib.import_module(f"..{self._panel.module}", __package__)
            self.widget = widget = getattr(module, self._panel.widget)(self._session)
            column(self, widget)
            widget.show()

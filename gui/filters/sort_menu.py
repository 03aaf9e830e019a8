"""The order in which records are shown."""

from __future__ import annotations

from PySide6.QtCore import QCoreApplication, Qt
from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QMenu, QSizePolicy

from ..insights.filter import UNUSUAL
from ..insights.filtering import Filtering
from ..insights.state import Insights
from ..look.icons import with_icon
from ..look.tokens import TIGHT
from ..session import Session
from ..widgets.basics import MenuButton, literal_title

_MAX_FEATURES = 100
_TITLE_WIDTH = 130
# Of these, the largest are what one looks for.
_LARGEST_FIRST = ("#boxes", "#people", "#bytes", UNUSUAL)


class SortButton(MenuButton):
    def __init__(self, session: Session) -> None:
        name, tip = QCoreApplication.translate("Sort", "Sort"), QCoreApplication.translate("Sort", "Choose the order")
        super().__init__(QMenu(), "arrow-down-up", name, tip, titled=True)
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        self.setMinimumWidth(_TITLE_WIDTH // 2)
        self.choices.setParent(self, Qt.WindowType.Popup)
        self._session, self._filtering, self._insights = session, session.shared(Filtering), session.shared(Insights)
        self._features, self._group = QMenu(self.tr("Feature"), self), QActionGroup(self)
        self.choices.aboutToShow.connect(self._fill)
        self._filtering.changed.connect(self._show_order)

    def _titles(self) -> dict[str, str]:
        return {
            UNUSUAL: self.tr("Most unusual pose"),
            "#class": self.tr("Class name"),
            "#label": self.tr("Class number"),
            "#boxes": self.tr("Number of boxes"),
            "#people": self.tr("Number of people"),
            "#visible_joints": self.tr("Visible joints"),
            "#width": self.tr("Image width"),
            "#height": self.tr("Image height"),
            "#bytes": self.tr("Size in bytes"),
            "#finding": self.tr("Finding"),
        }

    def _fill(self) -> None:
        menu, catalog, now = self.choices, self._insights.catalog, self._filtering.filter
        menu.clear()
        self._features.clear()
        self._add(menu, "", self.tr("Class, then file order" if self._session.shows_objects else "File order"))
        for name, title in self._titles().items():
            if catalog is not None and name in catalog.columns:
                self._add(menu, name, title)
        for key in list(catalog.features if catalog else ())[:_MAX_FEATURES]:
            self._add(self._features, key, key[:80])
        if not self._features.isEmpty():
            menu.addMenu(self._features)
        menu.addSeparator()
        reverse = menu.addAction(self.tr("Descending"))
        reverse.setCheckable(True)
        reverse.setChecked(now.descending)
        reverse.triggered.connect(self._reverse)

    def _add(self, menu: QMenu, sort: str, title: str) -> None:
        item = self._group.addAction(menu.addAction(literal_title(title)))
        item.setCheckable(True)
        item.setChecked(sort == self._filtering.filter.sort.replace("#record", ""))
        item.triggered.connect(lambda: self._filtering.set_order(sort, sort in _LARGEST_FIRST))

    def _reverse(self, descending: bool) -> None:
        sort = self._filtering.filter.sort
        self._filtering.set_order((sort or "#record") if descending else "" if sort == "#record" else sort, descending)

    def _show_order(self) -> None:
        now = self._filtering.filter
        title = (self._titles() | {"": self.accessibleName(), "#record": self.tr("File order")}).get(now.sort, now.sort)
        self.setText(literal_title(self.fontMetrics().elidedText(title, Qt.TextElideMode.ElideLeft, _TITLE_WIDTH)))
        sorted_icon = "arrow-down-wide-narrow" if now.descending else "arrow-up-narrow-wide"
        with_icon(self, sorted_icon if now.sort else "arrow-down-up", room=TIGHT)

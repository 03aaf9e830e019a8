"""The names of the facets and their values."""

from __future__ import annotations

from PySide6.QtCore import QCoreApplication

from ...core.audit.findings import Code
from ..insights.filter import Facet
from ..preferences.language import translated


def facet_title(facet: Facet) -> str:
    return {
        Facet.CLASSES: QCoreApplication.translate("Facet", "Classes"),
        Facet.OBJECT_CLASSES: QCoreApplication.translate("Facet", "Objects"),
        Facet.FINDINGS: QCoreApplication.translate("Facet", "Findings"),
        Facet.TAGS: QCoreApplication.translate("Facet", "Tags"),
        Facet.SPLITS: QCoreApplication.translate("Facet", "Splits"),
        Facet.FILES: QCoreApplication.translate("Facet", "Files"),
    }[facet]


def value_title(facet: Facet, value: str) -> str:
    if facet is Facet.FINDINGS:
        return translated(Code(value).heading)
    if not value and facet is Facet.TAGS:
        return QCoreApplication.translate("Facet", "no tag")
    if not value and facet is Facet.SPLITS:
        return QCoreApplication.translate("Facet", "no split")
    return " ".join(value.split())


def choice_title(facet: Facet, values: tuple[str, ...]) -> str:
    names = ", ".join(value_title(facet, each) for each in values)
    return {
        Facet.CLASSES: QCoreApplication.translate("Facet", "class: {0}"),
        Facet.OBJECT_CLASSES: QCoreApplication.translate("Facet", "object: {0}"),
        Facet.FINDINGS: "{0}",
        Facet.TAGS: QCoreApplication.translate("Facet", "tag: {0}"),
        Facet.SPLITS: QCoreApplication.translate("Facet", "split: {0}"),
        Facet.FILES: QCoreApplication.translate("Facet", "file: {0}"),
    }[facet].format(names)

"""The window's language."""

from __future__ import annotations

from enum import StrEnum
from importlib.resources import files

from PySide6.QtCore import QCoreApplication, QLibraryInfo, QLocale, QTranslator
from PySide6.QtWidgets import QApplication

from ... import resources
from .settings import recall_choice, remember

_CHINESE_FONTS = "Microsoft YaHei UI", "PingFang SC", "Noto Sans CJK SC", "Source Han Sans SC"


class Language(StrEnum):
    SYSTEM = "system"
    ENGLISH = "en"
    CHINESE = "zh_CN"


def chosen_language() -> Language:
    return recall_choice("language", Language.SYSTEM)


def choose_language(language: Language) -> None:
    remember("language", language)


def language_of(locale: QLocale) -> Language:
    """The first of the user's languages that we have."""
    for name in locale.uiLanguages():
        if (code := name.split("-")[0]) in ("en", "zh"):
            return Language.CHINESE if code == "zh" else Language.ENGLISH
    return Language.ENGLISH


def apply_language(app: QCoreApplication) -> None:
    """It holds for the widgets that are made from now on."""
    for old in app.findChildren(QTranslator):
        app.removeTranslator(old)
        old.deleteLater()
    language = chosen_language()
    language = language_of(QLocale.system()) if language is Language.SYSTEM else language
    # On a system in another language, Qt would take the characters' shapes from a Japanese font.
    font = QApplication.font()
    font.setFamilies([font.family(), *(_CHINESE_FONTS if language is Language.CHINESE else ())])
    QApplication.setFont(font)
    if language is Language.ENGLISH:
        return
    qt_folder = QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
    for name, folder in ((f"qtbase_{language}", qt_folder), (language, str(files(resources) / "translations"))):
        translator = QTranslator(app)
        if translator.load(name, folder):
            app.installTranslator(translator)


def translated(text: str) -> str:
    """For the words of core's tables and stages. Core knows no Qt, so scripts/translate.py collects them."""
    return QCoreApplication.translate("Core", text)

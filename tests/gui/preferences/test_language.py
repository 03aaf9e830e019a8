import re
import runpy
import string
from collections import Counter
from pathlib import Path

import pytest
from PySide6.QtCore import QLocale, Qt, QTranslator
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from support.tour import browser_tour
from support.window import PATIENCE, click
from tfrecord_studio.gui.preferences.language import (
    Language,
    apply_language,
    choose_language,
    chosen_language,
    language_of,
)
from tfrecord_studio.gui.start.screen import StartScreen

SCRIPT = runpy.run_path(str(Path(__file__).parents[3] / "scripts" / "translate.py"))
CATALOGUE, read_catalogue, window_strings = SCRIPT["CATALOGUE"], SCRIPT["read_catalogue"], SCRIPT["window_strings"]
ADVICE = "run python -m scripts.translate, fill in what is unfinished, and run it again"


@pytest.fixture(autouse=True)
def back_to_english(qapp, own_home):
    yield
    choose_language(Language.ENGLISH)
    apply_language(qapp)


@pytest.fixture
def chinese(qapp):
    choose_language(Language.CHINESE)
    apply_language(qapp)


def test_every_string_of_the_window_has_a_translation():
    catalogue = read_catalogue()
    assert [key for key in window_strings() if not catalogue.get(key)] == [], ADVICE


def test_translations_keep_placeholders_flags_and_alt_keys():
    def fixed_parts(text):
        fields = Counter((name, spec) for _, name, spec, _ in string.Formatter().parse(text) if name is not None)
        keys = re.findall(r"&(\w)", text)
        return fields, sorted(re.findall(r"%p|--[a-z-]+|\*\.\w+", text)), len(keys)

    pairs = [(source, text) for (_, source), text in read_catalogue().items()]
    assert [source for source, text in pairs if fixed_parts(source) != fixed_parts(text)] == []


def test_the_compiled_catalogue_is_up_to_date(qapp):
    compiled = QTranslator()
    assert compiled.load(str(CATALOGUE.with_suffix(".qm")))
    assert [key for key, text in read_catalogue().items() if compiled.translate(*key) != text] == [], ADVICE


@pytest.mark.parametrize(
    ("locale", "language"), [("zh_CN", "zh_CN"), ("zh_SG", "zh_CN"), ("en_GB", "en"), ("de_DE", "en"), ("C", "en")]
)
def test_the_system_language_is_followed(qapp, monkeypatch, locale, language):
    assert language_of(QLocale(locale)) == language
    monkeypatch.setattr(QLocale, "system", lambda: QLocale(locale))
    apply_language(qapp)
    assert qapp.translate("Menus", "&File") == ("文件(&F)" if language == "zh_CN" else "&File")


def test_the_language_is_switched_by_clicks(qtbot, qapp, window):
    bar, view = window.menuBar(), window.menuBar().actions()[1]
    qtbot.mouseClick(bar, Qt.LeftButton, pos=bar.actionGeometry(view).center())
    menu = next(each for each in bar.findChildren(QMenu) if each.isVisible())
    choice = next(each for each in menu.actions() if each.text() == "简体中文")
    qtbot.mouseClick(menu, Qt.LeftButton, pos=menu.actionGeometry(choice).center())
    assert chosen_language() is Language.CHINESE
    with qtbot.waitSignal(window.ended, timeout=PATIENCE) as ended:
        click(qtbot, window.banner.action_button)
    assert ended.args == [[]]
    apply_language(qapp)
    qtbot.addWidget(screen := StartScreen(window.menus.starters))
    assert screen.recent_list.accessibleName() == "最近打开"


def test_no_chinese_button_takes_the_key_of_a_menu(chinese, window):
    window.show_wizard()
    menus = {QKeySequence.mnemonic(menu.text()).toString() for menu in window.menuBar().actions()}
    taken = {QKeySequence.mnemonic(button.text()).toString() for button in window.findChildren(QPushButton)}
    assert len(menus) == 3 and not menus & taken


def test_no_control_is_named_in_english(chinese, qtbot, window, tmp_path):
    """This finds words that never reach the catalogue, or are looked up under another context."""
    names = set()
    for _ in browser_tour(qtbot, window, tmp_path):
        names |= {each.accessibleName() for each in window.findChildren(QWidget)}
    assert len(names) > 80
    assert [name for name in names if name.isascii() and re.search("[a-z]", name)] == []

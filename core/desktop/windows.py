"""A Start-menu shortcut, and file associations under HKEY_CURRENT_USER."""
# ruff: noqa: E402

from __future__ import annotations

import sys

# Tells the type checker, too, that the rest is for Windows alone.
assert sys.platform == "win32"

import contextlib
import ctypes
import os
import subprocess
import uuid
import winreg
from collections.abc import Sequence
from pathlib import Path

from .entry import EXTENSIONS, NAME, SUMMARY, Change, resource, write

CLASSES = r"Software\Classes"
FILE_TYPE = "TFRecordStudio.Records"
USER = winreg.HKEY_CURRENT_USER

SHELL_LINK = "00021401-0000-0000-c000-000000000046"
I_SHELL_LINK_W = "000214f9-0000-0000-c000-000000000046"
I_PERSIST_FILE = "0000010b-0000-0000-c000-000000000046"
# Places in the method tables of IUnknown, IPersistFile and IShellLinkW.
QUERY_INTERFACE, RELEASE, SAVE = 0, 2, 6
SET_DESCRIPTION, SET_WORKING_DIRECTORY, SET_ARGUMENTS, SET_ICON_LOCATION, SET_PATH = 7, 9, 11, 17, 20
CLSCTX_INPROC_SERVER = 1
SHCNE_ASSOCCHANGED = 0x08000000


def install(command: Sequence[str]) -> Change:
    icon, shortcut = _icon(), _shortcut()
    write(icon, resource("icons/app.ico"))
    shortcut.parent.mkdir(parents=True, exist_ok=True)
    _save_shortcut(shortcut, command, icon)
    _set(FILE_TYPE, "", "TFRecord file")
    _set(rf"{FILE_TYPE}\DefaultIcon", "", f"{icon},0")
    _set(rf"{FILE_TYPE}\shell\open", "FriendlyAppName", NAME)
    _set(rf"{FILE_TYPE}\shell\open\command", "", f'"{command[0]}" {subprocess.list2cmdline(command[1:])} "%1"')
    warnings = []
    for extension in EXTENSIONS:
        _set(rf".{extension}\OpenWithProgids", FILE_TYPE, "")
        if _get(f".{extension}", "") in (None, "", FILE_TYPE):
            _set(f".{extension}", "", FILE_TYPE)
        else:
            warnings.append(f'.{extension} files stay with another app; {NAME} is under "Open with"')
    _announce()
    return Change((str(shortcut), str(icon), rf"HKEY_CURRENT_USER\{CLASSES}\{FILE_TYPE}"), tuple(warnings))


def uninstall() -> Change:
    places = [str(path) for path in (_shortcut(), _icon()) if path.exists()]
    for place in places:
        os.unlink(place)
    with contextlib.suppress(OSError):
        _icon().parent.rmdir()
    for extension in EXTENSIONS:
        _unset(rf".{extension}\OpenWithProgids", FILE_TYPE)
        if _get(f".{extension}", "") == FILE_TYPE:
            _unset(f".{extension}", "")
        _remove_if_empty(rf".{extension}\OpenWithProgids")
        _remove_if_empty(f".{extension}")
    if _get(FILE_TYPE, "") is not None:
        places.append(rf"HKEY_CURRENT_USER\{CLASSES}\{FILE_TYPE}")
    for key in (r"\shell\open\command", r"\shell\open", r"\shell", r"\DefaultIcon", ""):
        with contextlib.suppress(FileNotFoundError):
            winreg.DeleteKey(USER, rf"{CLASSES}\{FILE_TYPE}{key}")
    _announce()
    return Change(tuple(places))


def _shortcut() -> Path:
    return Path(os.environ["APPDATA"], "Microsoft", "Windows", "Start Menu", "Programs", f"{NAME}.lnk")


def _icon() -> Path:
    return Path(os.environ["LOCALAPPDATA"], "tfrecord-studio", "app.ico")


def _set(key: str, name: str, value: str) -> None:
    with winreg.CreateKey(USER, rf"{CLASSES}\{key}") as opened:
        winreg.SetValueEx(opened, name, 0, winreg.REG_SZ, value)


def _get(key: str, name: str) -> object:
    with contextlib.suppress(FileNotFoundError), winreg.OpenKey(USER, rf"{CLASSES}\{key}") as opened:
        return winreg.QueryValueEx(opened, name)[0]
    return None


def _unset(key: str, name: str) -> None:
    with (
        contextlib.suppress(FileNotFoundError),
        winreg.OpenKey(USER, rf"{CLASSES}\{key}", 0, winreg.KEY_SET_VALUE) as opened,
    ):
        winreg.DeleteValue(opened, name)


def _remove_if_empty(key: str) -> None:
    with contextlib.suppress(FileNotFoundError):
        with winreg.OpenKey(USER, rf"{CLASSES}\{key}") as opened:
            keys, values, _ = winreg.QueryInfoKey(opened)
        if not keys and not values:
            winreg.DeleteKey(USER, rf"{CLASSES}\{key}")


def _announce() -> None:
    ctypes.windll.shell32.SHChangeNotify(SHCNE_ASSOCCHANGED, 0, None, None)


def _call(interface: ctypes.c_void_p, method: int, *arguments: object) -> None:
    """Call a COM method. A failure is raised as OSError."""
    table = ctypes.cast(interface, ctypes.POINTER(ctypes.POINTER(ctypes.c_void_p))).contents
    kinds = [ctypes.c_int if isinstance(argument, int) else ctypes.c_void_p for argument in (interface, *arguments)]
    ctypes.WINFUNCTYPE(ctypes.HRESULT, *kinds)(table[method])(interface, *arguments)


def _save_shortcut(path: Path, command: Sequence[str], icon: Path) -> None:
    """Through IShellLinkW, because WScript.Shell loses characters outside the system's code page."""
    kind, as_link, as_file = (uuid.UUID(name).bytes_le for name in (SHELL_LINK, I_SHELL_LINK_W, I_PERSIST_FILE))
    link, file = ctypes.c_void_p(), ctypes.c_void_p()
    with contextlib.ExitStack() as cleanup:
        # This fails where the thread has already started COM in another mode, which serves as well.
        if ctypes.windll.ole32.CoInitialize(None) >= 0:
            cleanup.callback(ctypes.windll.ole32.CoUninitialize)
        ctypes.oledll.ole32.CoCreateInstance(kind, None, CLSCTX_INPROC_SERVER, as_link, ctypes.byref(link))
        cleanup.callback(_call, link, RELEASE)
        _call(link, SET_PATH, command[0])
        _call(link, SET_ARGUMENTS, subprocess.list2cmdline(command[1:]))
        _call(link, SET_DESCRIPTION, SUMMARY)
        _call(link, SET_WORKING_DIRECTORY, str(Path.home()))
        _call(link, SET_ICON_LOCATION, str(icon), 0)
        _call(link, QUERY_INTERFACE, as_file, ctypes.byref(file))
        cleanup.callback(_call, file, RELEASE)
        _call(file, SAVE, str(path), 1)

"""What Qt needs from a Linux system. Standard library only: this also runs before any environment exists."""

from __future__ import annotations

import ctypes
import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ..errors import StudioError


class Package(NamedTuple):
    """A package's name for each package manager."""

    apt: str
    dnf: str
    pacman: str
    zypper: str


ALWAYS = {
    "libGL.so.1": Package("libgl1", "libglvnd-glx", "libglvnd", "Mesa-libGL1"),
    "libEGL.so.1": Package("libegl1", "libglvnd-egl", "libglvnd", "Mesa-libEGL1"),
    "libglib-2.0.so.0": Package("libglib2.0-0", "glib2", "glib2", "libglib-2_0-0"),
    "libfontconfig.so.1": Package("libfontconfig1", "fontconfig", "fontconfig", "fontconfig"),
    "libdbus-1.so.3": Package("libdbus-1-3", "dbus-libs", "dbus", "libdbus-1-3"),
    "libxkbcommon.so.0": Package("libxkbcommon0", "libxkbcommon", "libxkbcommon", "libxkbcommon0"),
}
X11 = {
    "libxcb-cursor.so.0": Package("libxcb-cursor0", "xcb-util-cursor", "xcb-util-cursor", "libxcb-cursor0"),
    "libxkbcommon-x11.so.0": Package(
        "libxkbcommon-x11-0", "libxkbcommon-x11", "libxkbcommon-x11", "libxkbcommon-x11-0"
    ),
    "libxcb-icccm.so.4": Package("libxcb-icccm4", "xcb-util-wm", "xcb-util-wm", "libxcb-icccm4"),
    "libxcb-image.so.0": Package("libxcb-image0", "xcb-util-image", "xcb-util-image", "libxcb-image0"),
    "libxcb-keysyms.so.1": Package("libxcb-keysyms1", "xcb-util-keysyms", "xcb-util-keysyms", "libxcb-keysyms1"),
    "libxcb-render-util.so.0": Package(
        "libxcb-render-util0", "xcb-util-renderutil", "xcb-util-renderutil", "libxcb-render-util0"
    ),
    "libxcb-shape.so.0": Package("libxcb-shape0", "libxcb", "libxcb", "libxcb-shape0"),
    "libxcb-xinerama.so.0": Package("libxcb-xinerama0", "libxcb", "libxcb", "libxcb-xinerama0"),
}
FONT = Package("fonts-dejavu-core", "dejavu-sans-fonts", "ttf-dejavu", "dejavu-fonts")
FONT_FOLDERS = ("/usr/share/fonts", "/usr/local/share/fonts", "~/.local/share/fonts", "~/.fonts")
DISPLAY_VARIABLES = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
MANAGERS = {
    "apt": [["apt-get", "update"], ["apt-get", "install", "-y", "--no-install-recommends"]],
    "dnf": [["dnf", "install", "-y"]],
    "pacman": [["pacman", "-S", "--needed", "--noconfirm"]],
    "zypper": [["zypper", "--non-interactive", "install"]],
}


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def _has_font() -> bool:
    return any(any(Path(os.path.expanduser(folder)).rglob("*.[ot]t[fc]")) for folder in FONT_FOLDERS)


def uses_x11() -> bool:
    chosen = os.environ.get("QT_QPA_PLATFORM")
    return chosen.startswith("xcb") if chosen else not os.environ.get("WAYLAND_DISPLAY")


def require_display() -> None:
    """Without one, Qt aborts with a message about plugins."""
    if sys.platform.startswith("linux") and not any(map(os.environ.get, DISPLAY_VARIABLES)):
        raise StudioError(
            "there is no display for the window",
            advice="Start it from a desktop or through `ssh -X`, or use a command: --help lists them.",
        )


def _commands(packages: Sequence[Package]) -> list[list[str]]:
    for manager, (*before, last) in MANAGERS.items():
        if shutil.which(last[0]):
            return [*before, [*last, *dict.fromkeys(getattr(package, manager) for package in packages)]]
    return []


def _as_administrator() -> list[str] | None:
    """The prefix that runs a command as root without asking for a password, if there is one."""
    if sys.platform != "win32" and os.geteuid() == 0:
        return []
    if shutil.which("sudo") and subprocess.run(["sudo", "-n", "true"], capture_output=True).returncode == 0:
        return ["sudo", "-n"]
    return None


def how_to_install(packages: Sequence[Package]) -> str:
    commands = " && ".join(shlex.join(["sudo", *command]) for command in _commands(packages))
    names = " ".join(package.apt for package in packages)
    return f"Run this, then try again:\n\n    {commands}" if commands else f"Install what Debian calls: {names}"


def try_to_install(packages: Sequence[Package]) -> None:
    """Does nothing without the right to. Callers look again at what they need."""
    commands, prefix = _commands(packages), _as_administrator()
    if prefix is None:
        return
    for command in commands:
        print(f"Installing system packages: {shlex.join([*prefix, *command])}", file=sys.stderr, flush=True)
        subprocess.run([*prefix, "env", "DEBIAN_FRONTEND=noninteractive", *command], stdin=subprocess.DEVNULL, stdout=2)


def require_qt_libraries(x11: bool, install: bool) -> None:
    """Qt aborts or fails to import without these, and does not say which package would help."""
    if not sys.platform.startswith("linux"):
        return
    needed = {**ALWAYS, **X11} if x11 else ALWAYS

    def missing() -> list[str]:
        return [library for library in needed if not _loads(library)]

    # Fonts can live anywhere, so finding none is never a reason to stop.
    font = [] if _has_font() else [FONT]
    if install and (missing() or font):
        try_to_install([needed[library] for library in missing()] + font)
    if absent := missing():
        raise StudioError(
            f"the window needs system libraries that are missing: {', '.join(absent)}",
            advice=how_to_install([needed[library] for library in absent] + font),
        )

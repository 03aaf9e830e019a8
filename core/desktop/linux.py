"""A desktop entry, a MIME type and icons, as freedesktop.org lays them out."""

from __future__ import annotations

import contextlib
import os
import re
from collections.abc import Sequence
from pathlib import Path

from .entry import EXTENSIONS, NAME, SUMMARY, Change, refresh, resource, start_script, write

# The entry names a script, because some desktops misread a quoted command with spaces in it.
SCRIPT = "tfrecord-studio/start"
ENTRY = "applications/tfrecord-studio.desktop"
MIME_TYPE = "mime/packages/tfrecord-studio.xml"
ICONS = {
    "icons/hicolor/scalable/apps/tfrecord-studio.svg": "icons/app.svg",
    "icons/hicolor/256x256/apps/tfrecord-studio.png": "icons/app.png",
}


def install(command: Sequence[str]) -> Change:
    data = _data_folder()
    # The last pattern is for shards such as train.record-00000-of-00010.
    patterns = [f"*.{extension}{shard}" for extension in EXTENSIONS for shard in ("", "-[0-9]*-of-[0-9]*")]
    globs = "\n    ".join(f'<glob pattern="{pattern}"/>' for pattern in patterns)
    files = {
        SCRIPT: start_script(command),
        **{place: resource(name) for place, name in ICONS.items()},
        MIME_TYPE: _filled("mime-type.xml", globs=globs),
        ENTRY: _filled("entry.desktop", name=NAME, summary=SUMMARY, program=_program(data / SCRIPT)),
    }
    for place, content in files.items():
        write(data / place, content, executable=place == SCRIPT)
    return Change(tuple(str(data / place) for place in files), _refresh(data))


def uninstall() -> Change:
    data = _data_folder()
    present = [data / place for place in (ENTRY, MIME_TYPE, *ICONS, SCRIPT) if (data / place).exists()]
    for path in present:
        path.unlink()
    with contextlib.suppress(OSError):
        (data / SCRIPT).parent.rmdir()
    return Change(tuple(map(str, present)), _refresh(data) if present else ())


def _data_folder() -> Path:
    chosen = os.environ.get("XDG_DATA_HOME", "")
    return Path(chosen) if os.path.isabs(chosen) else Path.home() / ".local" / "share"


def _filled(template: str, **values: str) -> bytes:
    return resource(f"launcher/{template}").decode().format(**values).encode(errors="surrogateescape")


def _program(script: Path) -> str:
    """The script as an Exec line wants it: quoted as an argument, then escaped again as a value."""
    if re.fullmatch(r"[\w./-]+", str(script)):
        return str(script)
    quoted = re.sub(r'(["`$\\])', r"\\\1", str(script)).replace("%", "%%")
    # Behind `sh`, because GLib looks for the program before it turns %% back into %.
    return 'sh "{}"'.format(quoted.replace("\\", "\\\\").replace("\n", "\\n"))


def _refresh(data: Path) -> tuple[str, ...]:
    # Icon caches go by the theme folder's date.
    with contextlib.suppress(OSError):
        os.utime(data / "icons" / "hicolor")
    return refresh("update-mime-database", data / "mime") + refresh("update-desktop-database", data / "applications")

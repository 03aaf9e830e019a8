# PyInstaller's recipe. scripts/freeze.py runs it beside a copy of the package.
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files

package = Path("tfrecord_studio")
# Commands are imported by name, which PyInstaller cannot see.
modules = [
    ".".join(path.with_suffix("").parts).removesuffix(".__init__")
    for folder in ("core", "gui")
    for path in (package / folder).rglob("*.py")
]
optional = ["tensorflow", "keras", "h5py", "torch", "dask", "distributed"]
# The environment may hold these, and our libraries name them.
for_tests = ["pytest", "mypy", "hypothesis", "pandas", "fsspec"]
analysis = Analysis(
    [str(package / "main.py")],
    pathex=["."],
    hiddenimports=[*modules, "tfrecord_studio.resources", "lucide.data"],
    datas=[(str(package / "resources"), "tfrecord_studio/resources"), *collect_data_files("lucide")],
    excludes=[*optional, *for_tests, "tkinter"],
)
archive = PYZ(analysis.pure)
icon = str(package / "resources" / "icons" / "app.ico") if sys.platform == "win32" else None
programs = [EXE(archive, analysis.scripts, exclude_binaries=True, name="tfrecord-studio", icon=icon)]
if sys.platform == "win32":
    # On Windows a program either has a console or has none, so the window gets a program of its own.
    programs.append(
        EXE(archive, analysis.scripts, exclude_binaries=True, name="TFRecord Studio", icon=icon, console=False)
    )
COLLECT(*programs, analysis.binaries, analysis.datas, name="tfrecord-studio")

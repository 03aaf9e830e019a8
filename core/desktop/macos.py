"""An application bundle in ~/Applications. Its script becomes the app, which so receives the file-open events."""

from __future__ import annotations

import platform
import plistlib
import shutil
from collections.abc import Sequence
from pathlib import Path

from .. import __version__
from ..errors import StudioError
from .entry import EXTENSIONS, NAME, Change, refresh, resource, start_script, write

IDENTIFIER = "app.tfrecord-studio.launcher"
FILE_TYPE = "app.tfrecord-studio.tfrecord"
LSREGISTER = "/System/Library/Frameworks/CoreServices.framework/Frameworks/LaunchServices.framework/Support/lsregister"


def install(command: Sequence[str]) -> Change:
    bundle = _bundle()
    if bundle.exists() and not _is_ours(bundle):
        raise StudioError("another app already has this name", bundle, advice="Rename or remove it first.")
    # The property list comes first, so that an interrupted bundle is still known as ours.
    write(bundle / "Contents" / "Info.plist", plistlib.dumps(_properties()))
    write(bundle / "Contents" / "Resources" / "app.icns", resource("icons/app.icns"))
    write(bundle / "Contents" / "MacOS" / "start", start_script(command), executable=True)
    return Change((str(bundle),), refresh(LSREGISTER, "-f", bundle))


def uninstall() -> Change:
    bundle = _bundle()
    if not _is_ours(bundle):
        return Change(())
    warnings = refresh(LSREGISTER, "-u", bundle)
    shutil.rmtree(bundle)
    return Change((str(bundle),), warnings)


def _bundle() -> Path:
    return Path.home() / "Applications" / f"{NAME}.app"


def _is_ours(bundle: Path) -> bool:
    properties = bundle / "Contents" / "Info.plist"
    return properties.is_file() and IDENTIFIER.encode() in properties.read_bytes()


def _properties() -> dict[str, object]:
    return {
        "CFBundleName": NAME,
        "CFBundleIdentifier": IDENTIFIER,
        "CFBundlePackageType": "APPL",
        "CFBundleExecutable": "start",
        "CFBundleIconFile": "app.icns",
        "CFBundleShortVersionString": __version__,
        "NSHighResolutionCapable": True,
        # A script has no architecture of its own, and would be started under Rosetta.
        "LSArchitecturePriority": [platform.machine()],
        "CFBundleDocumentTypes": [
            {
                "CFBundleTypeName": "TFRecord file",
                "CFBundleTypeRole": "Viewer",
                "CFBundleTypeIconFile": "app.icns",
                "LSHandlerRank": "Default",
                "LSItemContentTypes": [FILE_TYPE],
            },
            {
                "CFBundleTypeName": "Folder",
                "CFBundleTypeRole": "Viewer",
                "LSHandlerRank": "Alternate",
                "LSItemContentTypes": ["public.folder"],
            },
        ],
        "UTImportedTypeDeclarations": [
            {
                "UTTypeIdentifier": FILE_TYPE,
                "UTTypeDescription": "TFRecord file",
                "UTTypeConformsTo": ["public.data"],
                "UTTypeTagSpecification": {"public.filename-extension": list(EXTENSIONS)},
            }
        ],
    }

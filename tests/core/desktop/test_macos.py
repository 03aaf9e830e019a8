"""The bundle is plain files, so its contents are checked on Linux too."""

import plistlib
import subprocess
import sys

import pytest
from PIL import Image

from tfrecord_studio.core.desktop import macos
from tfrecord_studio.core.errors import StudioError

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs a shell")


@pytest.fixture
def bundle(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "用户 one"))
    return tmp_path / "用户 one" / "Applications" / "TFRecord Studio.app"


def test_the_bundle_runs_the_command_and_claims_record_files(bundle):
    macos.install(["printf", "%s\n", "程序 'one'"])
    properties = plistlib.loads((bundle / "Contents" / "Info.plist").read_bytes())
    program = bundle / "Contents" / "MacOS" / properties["CFBundleExecutable"]
    assert subprocess.check_output([program, "a b"], encoding="utf-8") == "程序 'one'\na b\n"
    with Image.open(bundle / "Contents" / "Resources" / properties["CFBundleIconFile"]) as icon:
        assert icon.format == "ICNS"
    (declared,) = properties["UTImportedTypeDeclarations"]
    assert declared["UTTypeTagSpecification"]["public.filename-extension"] == [
        "tfrecord",
        "tfrecords",
        "tfrec",
        "record",
    ]
    assert properties["CFBundleDocumentTypes"][0]["LSItemContentTypes"] == [declared["UTTypeIdentifier"]]

    assert macos.uninstall().places == (str(bundle),)
    assert not bundle.exists()


def test_another_app_of_the_same_name_is_left_alone(bundle):
    bundle.mkdir(parents=True)
    with pytest.raises(StudioError, match="another app"):
        macos.install(["true"])
    assert macos.uninstall().places == ()
    assert bundle.exists()

import ast
import importlib.metadata
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

# The checkout is not on the path, so that the tests import the package only by its installed name.
with pytest.MonkeyPatch.context() as patch:
    patch.syspath_prepend(Path(__file__).parents[2])
    from scripts.wheels import SYSTEMS


@pytest.fixture
def settings(root):
    return tomllib.loads((root / "pyproject.toml").read_text(encoding="utf-8"))


def requirements(*groups):
    return {canonicalize_name(each.name): each for group in groups for each in map(Requirement, group)}


@pytest.mark.parametrize("system", SYSTEMS, ids=lambda each: each.name)
def test_every_requirement_is_pinned_to_a_version_that_it_allows(root, settings, system):
    def applying(lines):
        return [
            line for line in lines if not (when := Requirement(line).marker) or when.evaluate(system.markers("3.11"))
        ]

    lines = [line for path in root.glob("scripts/pins/*.txt") for line in path.read_text().splitlines()[1:]]
    pins = requirements(applying(lines))
    assert all(str(pin.specifier).startswith("==") and not pin.url for pin in pins.values())
    assert not [name for name in pins if name.startswith(("nvidia", "cuda", "triton"))]
    project = settings["project"]
    groups = [*project["optional-dependencies"].values(), *settings["dependency-groups"].values()]
    for name, wanted in requirements(*map(applying, [project["dependencies"], *groups])).items():
        assert name in pins, f"run `python3 -m scripts.pin` for {name}"
        assert str(pins[name].specifier).removeprefix("==") in wanted.specifier


def test_every_library_that_the_source_imports_is_declared(root, settings):
    project = settings["project"]
    # shiboken6 is part of PySide6, and dask of distributed.
    declared = requirements(project["dependencies"], *project["optional-dependencies"].values(), ["shiboken6", "dask"])
    imported = set()
    for path in [*root.glob("core/**/*.py"), *root.glob("gui/**/*.py")]:
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                imported.update(alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                imported.add(node.module.partition(".")[0])
    owners = importlib.metadata.packages_distributions()
    libraries = imported - sys.stdlib_module_names - {"tfrecord_studio"}
    assert "numpy" in libraries
    assert not [name for name in libraries if declared.keys().isdisjoint(map(canonicalize_name, owners.get(name, [])))]


@pytest.mark.parametrize(
    ("system", "machine", "python", "wanted"),
    [
        ("linux", "x86_64", "3.11", True),
        ("darwin", "arm64", "3.13", True),
        ("win32", "AMD64", "3.12", True),
        ("darwin", "x86_64", "3.12", False),
        ("win32", "ARM64", "3.12", False),
        ("linux", "x86_64", "3.15", False),
    ],
)
def test_pip_asks_for_tensorflow_only_where_it_has_a_wheel(settings, system, machine, python, wanted):
    marker = requirements(settings["project"]["dependencies"])["tensorflow"].marker
    assert marker.evaluate({"sys_platform": system, "platform_machine": machine, "python_version": python}) == wanted

"""Which text is the path of a picture that lies beside the records."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from ...records.example import Kind
from ...storage.walk import IMAGE_NAME
from ..overrides import Overrides
from ..picture_files import LONGEST_PATH, PictureFileError, find_picture, parts_of
from ..probe import Probe
from ..spec import FeatureSpec, Part, Role, Storage
from . import names
from .masks import guess_masks

_PICTURES = (Role.IMAGE, Role.MASK)
_FILE_WORDS = frozenset({"path", "paths", "file", "files", "filename", "filenames", "fname", "filepath", "url", "uri"})
_NAME_WORDS = _FILE_WORDS | {"name", "names", "id"}
_OF_FILES = _NAME_WORDS | names.PICTURE | {"encoded"}
_USUAL_FIELDS = (("role", Role.IMAGE), ("storage", Storage.PATH))
_PATHS_TRIED = 12


def names_pictures(probe: Probe, key: str) -> bool:
    """Whether the values are paths of image files, by their suffix, or else by the key."""
    paths = _some_paths(probe, key)
    return bool(paths) and (_have_suffixes(paths) or _may_lack_suffixes(key, paths))


def guess_paths(
    probe: Probe, specs: Sequence[FeatureSpec], known: Sequence[FeatureSpec], overrides: Overrides
) -> dict[str, FeatureSpec]:
    """New specs for those of `specs` that name pictures, found or not, and for those that this changes."""
    asked = {key for key, fields in overrides.items() if _asks_for_files(fields)}
    named = [each for each in specs if each.key in asked or _is_open(probe, each, overrides.get(each.key, {}))]
    if not named:
        return {}
    own = [each for each in (*specs, *known) if each.role is Role.IMAGE and each not in named]
    own = [each for each in own if _is_filled(probe, each.key) and not names.says(each.key, names.SURE_MASK)]
    picked = next(filter(None, (fields.get("picture_folder") for fields in overrides.values())), "")
    changed, pictures, used = {}, {}, dict[str, bytes]()
    # Of two keys for one file, the longer path says more.
    for spec in sorted(named, key=lambda each: (names.says(each.key, names.MASK), -_depth(probe, each.key))):
        if own and spec.key not in asked:
            continue
        folder = overrides.get(spec.key, {}).get("picture_folder", picked)
        picture = FeatureSpec(spec.key, Role.IMAGE, Storage.PATH, picture_folder=folder, roots=probe.roots)
        failure = _failure(probe, picture, used)
        if spec.key in asked or not failure:
            where = "the folder that you picked" if folder else "the dataset's folder"
            reason = f"paths of image files, which are looked for in {where}"
            pictures[spec.key] = replace(picture, guessed=True, reason=reason)
        elif _have_suffixes(_some_paths(probe, spec.key)):
            changed[spec.key] = replace(spec, reason=f"{spec.reason}; it names pictures, but {failure}")
    pictures |= guess_masks(probe, own, pictures)
    images = [key for key, each in pictures.items() if each.role is Role.IMAGE]
    for key in images:
        pictures[key] = replace(pictures[key], parts=_size_parts(probe, key, len(images) + len(own) == 1))
    if images and not own:
        changed |= _without_empty_pictures(probe, specs, images[0])
    return changed | pictures


def _asks_for_files(fields: Mapping[str, object]) -> bool:
    return _allows_files(fields) and bool(fields.get("picture_folder") or "storage" in fields)


def _allows_files(fields: Mapping[str, object]) -> bool:
    role, storage = (str(fields.get(name, usual)).strip().lower() for name, usual in _USUAL_FIELDS)
    return role in _PICTURES and storage == Storage.PATH


def _is_open(probe: Probe, spec: FeatureSpec, fields: Mapping[str, object]) -> bool:
    """A convention takes what lies under its picture's key for raw pixels."""
    return spec.storage in (Storage.PLAIN, Storage.RAW) and _allows_files(fields) and names_pictures(probe, spec.key)


def _is_filled(probe: Probe, key: str) -> bool:
    return any(len(each.numbers) or any(each.blobs) for each in probe.features(key))


def _some_paths(probe: Probe, key: str) -> list[bytes]:
    """The first value of a few records, if all are short."""
    if probe.kinds().get(key) is not Kind.BYTES:
        return []
    steps = (step for example in probe.examples for step in example.steps(key)[:1])
    paths = [blob for step in steps for blob in step.blobs[:1] if blob]
    paths = paths[:: len(paths) // _PATHS_TRIED + 1]
    return paths if all(len(each) <= LONGEST_PATH and b"\n" not in each.strip() for each in paths) else []


def _depth(probe: Probe, key: str) -> int:
    return max((len(parts_of(path)) for path in _some_paths(probe, key)), default=0)


def _have_suffixes(paths: Sequence[bytes]) -> bool:
    return sum(bool(IMAGE_NAME.search("".join(parts_of(path)[-1:]))) for path in paths) > len(paths) / 2


def _may_lack_suffixes(key: str, paths: Sequence[bytes]) -> bool:
    words = set(names.words(key))
    of_picture = words & (names.PICTURE - {"video", "camera", "cam"} | names.SURE_MASK)
    says_so = words <= _FILE_WORDS | {"name"} and words != {"name"}
    says_so = says_so or bool(of_picture and words <= _OF_FILES | of_picture | {"train", "source"})
    return says_so and all(
        len(each) < 256 and each.isascii() and each.decode().isprintable() and b"." not in each[-5:] for each in paths
    )


def _failure(probe: Probe, spec: FeatureSpec, used: dict[str, bytes]) -> str:
    """Why the first records' pictures cannot be shown, or nothing. `used` learns the path that led to each file."""
    files: dict[str, bytes] = {}
    failure = "it holds no path"
    for path in _some_paths(probe, spec.key):
        try:
            file = find_picture(path, spec)
        except PictureFileError as error:
            failure = error.cause
            continue
        if parts_of(files.setdefault(file, path)) != parts_of(path):
            return f"different paths would lead to the one file {file}"
    if files and files.keys() <= used.keys():
        return "another feature leads to the same files"
    used |= files
    return "" if files else failure


def _size_parts(probe: Probe, key: str, is_alone: bool) -> dict[Part, str]:
    numbers = tuple(each for each, kind in probe.kinds().items() if kind is not Kind.BYTES)
    stem = " ".join(word for word in names.words(key) if word not in _NAME_WORDS)
    return {part: each for part, each in names.stating_keys(stem, numbers, is_alone).items() if part is not Part.FORMAT}


def _without_empty_pictures(probe: Probe, specs: Sequence[FeatureSpec], image: str) -> dict[str, FeatureSpec]:
    """A writer that leaves the pictures out often keeps their key, on which a convention puts its annotations."""
    empty = {each.key for each in specs if each.role is Role.IMAGE and not _is_filled(probe, each.key)}
    changed = {each.key: replace(each, image=image) for each in specs if each.conventional and each.image in empty}
    return changed | {
        key: FeatureSpec(key, Role.VALUE, reason=f"it is empty, and {image} names the picture") for key in empty
    }

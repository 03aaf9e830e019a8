"""From addresses of files, folders and globs to the remote files that hold records."""

from __future__ import annotations

import glob
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from itertools import takewhile

from ..errors import NotRecordsError, StudioError, without_secrets
from ..run.jobs import Job
from ..storage.address import BUCKETS, RemotePath, whole_address
from ..storage.files import natural_key
from ..storage.remote.file import RemoteFile
from ..storage.remote.folders import files_under, note_alone, start_afresh
from ..storage.remote.requests import Denied, Missing, at_once
from ..storage.walk import is_litter
from .identify import identify
from .names import NEVER_RECORDS, RECORD_NAME
from .record_file import RecordFile

_VARYING = re.compile(r"[0-9a-f-]{16,}|\d+")
_ALL_LOOKED_AT = 16
_LOOKED_AT = 4
_NO_FOLDERS = "A web server's folders cannot be listed. Give the address of each file, or a gs:// or s3:// address."

Candidate = tuple[RemoteFile, bool]
"""With whether it is expected to hold records."""


def remote_files(
    addresses: Sequence[str], skipped: list[StudioError], job: Job
) -> tuple[list[list[RecordFile]], list[RemotePath]]:
    """The files that each address gives, and those of the addresses that are folders."""
    start_afresh()
    several = len(addresses) > 1
    found = at_once(lambda address: _candidates(address, several, Job() if several else job), addresses)
    seen: dict[RemotePath, RemoteFile] = {}
    for file, _ in (each for candidates, _ in found for each in candidates):
        if seen.setdefault(file.path, file).url != file.url:
            cause = "two addresses differ only after the '?', so their files cannot be told apart"
            raise StudioError(cause, file.path, advice="Open them one at a time.")
    outcomes = _identified(list(dict.fromkeys(each for candidates, _ in found for each in candidates)))
    for (_, expected), outcome in outcomes.items():
        if isinstance(outcome, StudioError) and (expected or not isinstance(outcome, NotRecordsError)):
            skipped.append(outcome)
    files = [[each for each in map(outcomes.get, own) if isinstance(each, RecordFile)] for own, _ in found]
    return files, [folder for _, folder in found if folder]


def _candidates(address: str, several: bool, job: Job) -> tuple[list[Candidate], RemotePath | None]:
    url = whole_address(address)
    path = RemotePath(without_secrets(url, ""))
    if len(path.parts) < 2:
        raise StudioError("the address names no bucket or server", url)
    if path.scheme not in BUCKETS:
        if (not path.key and "?" not in url) or (url.endswith("/") and "?" not in url) or "*" in path.key:
            raise StudioError("this is no address of a file", path, advice=_NO_FOLDERS)
        file = RemoteFile.at(path, url)
        if without_secrets(url) != url:
            note_alone(file)
        return [(file, True)], None
    if without_secrets(url) != url:
        raise StudioError(
            "an address in a bucket may not hold credentials or a signature",
            url,
            advice="Sign in with the cloud's own tool.",
        )
    is_glob = glob.escape(path.key) != path.key
    refusal = None
    if path.key and not url.endswith("/") and "*" not in path.key:
        try:
            file = RemoteFile.at(path)
            return [] if several and NEVER_RECORDS.search(path.name) else [(file, True)], None
        except (Denied, Missing) as error:  # Servers also deny what is missing, and a folder is no object.
            refusal = error
    files = list(_matching(path, job) if is_glob else _usable(files_under(path, job), path))
    if not files:
        raise (
            refusal
            if refusal and not is_glob
            else Missing("no file matches" if is_glob else "no such file or folder", path)
        )
    files = sorted((each for each in files if not NEVER_RECORDS.search(each.path.name)), key=_order)
    return [(each, bool(RECORD_NAME.search(each.path.name))) for each in files], None if is_glob else path


def _order(file: RemoteFile) -> tuple[str, str]:
    return natural_key(str(file.path))


def _usable(files: Sequence[RemoteFile], folder: RemotePath) -> Iterator[RemoteFile]:
    return (each for each in files if not any(map(is_litter, each.path.parts[len(folder.parts) :])))


def _matching(pattern: RemotePath, job: Job) -> Iterator[RemoteFile]:
    """As on a disk, a folder that matches gives all that is in it. It is looked for only if no file matches."""
    fixed = [*pattern.parts[:2], *takewhile(lambda part: glob.escape(part) == part, pattern.parts[2:])]
    folder, rest = RemotePath(*fixed), pattern.parts[len(fixed) :]

    def fitting(depth: int | None, *more: str) -> list[RemoteFile]:
        files = _usable(files_under(folder, job, depth), folder)
        return [each for each in files if _fits(each.path.parts[len(fixed) :], (*rest, *more))]

    may_be_folders = "**" in rest or "." not in rest[-1]
    yield from (None if may_be_folders else fitting(len(rest))) or fitting(None, "**")


def _fits(parts: Sequence[str], patterns: Sequence[str]) -> bool:
    if not patterns:
        return not parts
    if patterns[0] == "**":
        return any(_fits(parts[start:], patterns[1:]) for start in range(len(parts) + 1))
    matches = bool(parts) and (parts[0] == patterns[0] or fnmatchcase(parts[0], patterns[0]))
    return matches and _fits(parts[1:], patterns[1:])


def _identified(candidates: Sequence[Candidate]) -> dict[Candidate, RecordFile | StudioError]:
    """Of many numbered files a few are looked at. If those agree, the others are taken to be like them."""
    series: dict[tuple[str, bool], list[Candidate]] = {}
    for each in candidates:
        series.setdefault((_VARYING.sub("", str(each[0].path)), each[0].size > 0), []).append(each)
    some = [own[:: -(-len(own) // _LOOKED_AT)] if len(own) > _ALL_LOOKED_AT else own for own in series.values()]
    outcomes = _each(_identify, [each for own in some for each in own])
    for own, looked_at in zip(series.values(), some, strict=True):
        found = [outcomes[each] for each in looked_at]
        if len({each.compression if isinstance(each, RecordFile) else None for each in found}) > 1:
            continue
        if isinstance(model := found[0], RecordFile):
            outcomes |= {each: replace(model, source=each[0], presumed=True) for each in own if each not in outcomes}
        elif not own[0][1] and all(isinstance(each, NotRecordsError) for each in found):
            outcomes |= dict.fromkeys(own, model)
    return outcomes | _each(_identify, [each for each in candidates if each not in outcomes])


def _each(
    function: Callable[[Candidate], RecordFile | StudioError], candidates: Sequence[Candidate]
) -> dict[Candidate, RecordFile | StudioError]:
    return dict(zip(candidates, at_once(function, candidates), strict=True))


def _identify(candidate: Candidate) -> RecordFile | StudioError:
    """A link that fails is an error of the whole opening, or files would be left out by chance."""
    try:
        return identify(*candidate)
    except NotRecordsError as error:
        return error
    except Denied as error:
        return StudioError(*error.args)

"""One request: retried for some seconds, cancelled with its job, and failing in our own words.

obstore's messages hold the whole address, so neither they nor their exceptions ever leave this module.
"""

from __future__ import annotations

import asyncio
import re
import threading
import time
from collections.abc import Awaitable, Callable, Iterable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar

from obstore import exceptions

from ...errors import Cancelled, RemoteError
from ...run.jobs import UPDATE_INTERVAL, Job, job_of_thread, working_for
from ..address import BUCKETS, RemotePath
from . import access

T = TypeVar("T")
Value = TypeVar("Value")
RETRY_SECONDS = 12.0
_AT_ONCE = 8
_STATUS = re.compile(r"status code: (\d{3}) ([A-Za-z ]*)")
_SIGN_IN = {
    "s3": "Sign in with `aws configure` or `aws sso login`, or set AWS_PROFILE, and check the address.",
    "gs": "Sign in with `gcloud auth application-default login`, and check the address.",
}
_needs_signing: set[tuple[str, ...]] = set()
_waiting: dict[int, float] = {}


class Refused(RemoteError):
    """The server has answered, and would answer the same again."""


class Denied(Refused):
    pass


class Missing(Refused):
    pass


class PastTheEnd(Refused):
    pass


class _Passing(RemoteError):
    """Worth another try."""


class _Elsewhere(RemoteError):
    """The bucket may lie in another region."""


def start_afresh() -> None:
    _needs_signing.clear()
    access.forget_stores()


def request(
    path: RemotePath, call: Callable[[access.Store, str], Awaitable[T]], url: str = "", optional: bool = False
) -> T:
    """`call` takes the store and the path's key in it. `url` is a web address with its secrets.

    What is `optional` is not worth looking for credentials.
    """
    if path.scheme not in BUCKETS:
        return _retried(path, lambda: access.web_store(url or str(path)), "", call)
    scheme, bucket = path.scheme, path.parts[1]
    if (scheme, bucket) not in _needs_signing:
        try:
            return _retried(path, lambda: access.bucket_store(scheme, bucket, False), path.key, call)
        except Denied:
            if optional:
                raise
    try:
        result = _retried(path, lambda: access.bucket_store(scheme, bucket, True), path.key, call)
    except (Missing, PastTheEnd):
        _needs_signing.add((scheme, bucket))
        raise
    _needs_signing.add((scheme, bucket))
    return result


def at_once(function: Callable[[Value], T], values: Iterable[Value]) -> list[T]:
    """For calls that each wait for a server."""
    job, values = job_of_thread(), list(values)
    if len(values) < 2:
        return list(map(function, values))
    own = Job()

    def call(value: Value) -> T:
        with working_for(own):
            own.check()
            return function(value)

    with ThreadPoolExecutor(_AT_ONCE) as pool:
        try:
            futures = [pool.submit(call, value) for value in values]
            for future in futures:
                while not future.done():
                    job.check()
                    wait([future], UPDATE_INTERVAL)
                future.result()
        finally:
            own.cancel()
    return [future.result() for future in futures]


def _retried(
    path: RemotePath, store: Callable[[], access.Store], key: str, call: Callable[[access.Store, str], Awaitable[T]]
) -> T:
    deadline, pause = None, RETRY_SECONDS / 120
    while True:
        started = time.monotonic()
        try:
            return _once(path, store, key, call)
        except _Elsewhere as error:
            if path.scheme != "s3" or not access.learn_region(path.parts[1]):
                raise Refused(*error.args) from None
        except _Passing as error:
            # A slow request that breaks off late gets its further tries too.
            deadline = deadline or max(started + RETRY_SECONDS, time.monotonic() + pause)
            if time.monotonic() + pause > deadline:
                cause = f"{error.cause}, and trying again for some seconds did not help"
                raise RemoteError(cause, path, advice="This says nothing about the file. Try again later.") from None
            _run(asyncio.sleep(pause))
            pause = min(2 * pause, RETRY_SECONDS / 6)


def _once(
    path: RemotePath, store: Callable[[], access.Store], key: str, call: Callable[[access.Store, str], Awaitable[T]]
) -> T:
    try:
        opened = store()
    except access.NoCredentials:
        failure: RemoteError = Denied(
            "access is denied: it is not public, and no credentials were found", path, advice=_SIGN_IN[path.scheme]
        )
    except Exception as error:
        cause = f"the credentials or settings cannot be used ({_reason(error)})"
        failure = Denied(cause, path, advice=_SIGN_IN[path.scheme]) if path.scheme in BUCKETS else _bad_address(path)
    else:
        try:
            return _run(call(opened, key))
        except (exceptions.BaseError, FileNotFoundError, ValueError) as error:
            failure = _failure(error, path)
    raise failure


def _reason(error: Exception) -> str:
    """botocore's names for its errors say enough. A message could quote a file of secrets."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", type(error).__name__).lower()


def _bad_address(path: RemotePath) -> RemoteError:
    return RemoteError("this is no usable address", path)


def _run(work: Awaitable[T]) -> T:
    job = job_of_thread()

    async def watched() -> T:
        task = asyncio.ensure_future(work)
        while not (await asyncio.wait([task], timeout=UPDATE_INTERVAL))[0]:
            if job.cancelled:
                raise Cancelled
        return task.result()

    _waiting[threading.get_ident()] = time.monotonic()
    try:
        return asyncio.run(watched())
    finally:
        del _waiting[threading.get_ident()]


def is_waiting() -> bool:
    """Whether an answer has taken long enough for the user to wonder."""
    return any(time.monotonic() - start > 1 for start in _waiting.copy().values())


def _failure(error: Exception, path: RemotePath) -> RemoteError:
    text = str(error)
    found = _STATUS.search(text)
    status, answer = (int(found[1]), f"the server answered {found[1]} {found[2].strip()}") if found else (0, "")
    if isinstance(error, exceptions.NotSupportedError):
        cause = "this server does not send parts of a file (it ignores HTTP ranges)"
        return Refused(cause, path, advice="Download the file, and open the copy.")
    if status in (401, 403) or re.search("ExpiredToken|InvalidToken|TokenRequest|token request", text):
        if path.scheme in BUCKETS:
            cause = "access is denied, to the public and to your credentials"
            return Denied(cause, path, advice=_SIGN_IN[path.scheme])
        return Denied("access is denied", path, advice="If the address was signed, it may have expired.")
    if status in (404, 410):
        return Missing("there is no such bucket" if "NoSuchBucket" in text else "no such file or folder", path)
    if status == 416:
        return PastTheEnd(answer, path)
    if "redirect without LOCATION" in text or re.search("AuthorizationHeaderMalformed|IllegalLocation", text):
        return _Elsewhere("the server points elsewhere, and does not say where", path)
    if status:
        return (_Passing if status >= 500 or status in (408, 429) else Refused)(answer, path)
    if re.search(r"InvalidCertificate", text):
        return RemoteError("the server's certificate cannot be trusted", path)
    if kind := re.search(r"kind: (Connect|Timeout|Interrupted|Request|Unknown|Decode)", text):
        causes = {"Connect": "the server cannot be reached", "Timeout": "the server does not answer"}
        return _Passing(causes.get(kind[1], "the connection broke off"), path)
    if isinstance(error, ValueError | exceptions.InvalidPathError) or "InvalidPath" in text or "EmptySegment" in text:
        name = re.search(r'Path "(.*?)" contained', text) if path.scheme in BUCKETS else None
        cause = f"{repr(name[1]) if name else 'a name'} has an empty part, a part of dots or a control character"
        return Refused(cause, path, advice="Give the files' own addresses, or a folder without that name.")
    return Refused("the server's answer cannot be understood", path)

"""The errors that are meant for users. Any other exception is a bug of ours."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike

OUT_OF_MEMORY = "there is not enough memory for this data"
_USER = re.compile(r"\b((?:https?|gs|s3):[/\\]+)[^\s/\\?#]*@", re.IGNORECASE)
_QUERY = re.compile(r"(\bhttps?:[/\\][^\n?#]*)[?#]\S*|(\b(?:gs|s3):[/\\][^\n]*?)\?(?=[\w-]{3,}=)\S*", re.IGNORECASE)


def without_secrets(text: str, mark: str = "?…") -> str:
    """The addresses in it lose their passwords, and their queries, where signatures are."""
    return _QUERY.sub(rf"\1\2{mark}", _USER.sub(r"\1", text))


class ExplainedError(Exception):
    """The cause, where it is, and what to do about it."""

    def __init__(
        self, cause: str, path: str | PathLike[str] | None = None, record: int | None = None, advice: str = ""
    ) -> None:
        # Passing every field on lets the error cross from a worker process unchanged.
        super().__init__(cause, path, record, advice)
        self.cause = cause
        self.path = path
        self.record = record
        self.advice = advice

    def __str__(self) -> str:
        place = [without_secrets(str(self.path))] if self.path is not None else []
        if self.record is not None:
            place.append(f"record {self.record}")
        text = f"{', '.join(place)}: {self.cause}" if place else self.cause
        return f"{text.rstrip('.')}. {self.advice}" if self.advice else text


class StudioError(ExplainedError):
    """A call or an input that cannot be used."""


class RemoteError(ExplainedError):
    """A bucket or a server does not give what was asked for.

    It is no StudioError, so that code which passes over a bad file or record cannot take it for one.
    """


class NotRecordsError(StudioError):
    """The path exists, but holds no TFRecord."""


class DamagedRecordError(StudioError):
    """A record is cut short or fails its checksum."""


class FileChangedError(StudioError):
    """A file was rewritten, cut or removed after it was opened."""


class MediaError(StudioError):
    """Bytes are not the picture or the array that they should be."""


class Cancelled(Exception):
    """The user stopped the job."""


def os_error(error: OSError, path: str | PathLike[str] | None = None) -> StudioError:
    """Put the system's complaint in our form."""
    return StudioError(error.strerror or str(error), error.filename or path)


@contextmanager
def naming(path: str | PathLike[str]) -> Iterator[None]:
    """The system's errors in the block, and those of ours that name no file, become errors about `path`."""
    try:
        yield
    except OSError as error:
        raise StudioError(error.strerror or str(error), path) from error
    except StudioError as error:
        error.path = error.path or path
        raise

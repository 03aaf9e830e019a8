"""Find the command, run it, and turn its errors into a message and an exit status."""

from __future__ import annotations

import argparse
import errno
import importlib
import io
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import NoReturn, TextIO

from .. import __version__
from ..errors import OUT_OF_MEMORY, Cancelled, ExplainedError, os_error, without_secrets

# A command's module has `add_arguments(parser)` and `run(arguments) -> int`. Only the one that is called is imported.
COMMANDS = {
    "info": "count the records and list the features",
    "show": "print one record and what it means",
    "stats": "describe each feature, the classes and the images",
    "check": "find damage and mistakes, each with its file and record",
    "repair": "write a clean copy of every record that can be saved",
    "edit": "write a copy with classes, features or joints changed",
    "diff": "list the records that were added, removed or changed between two datasets",
    "export": "write all or some of the records as TFRecord, Parquet, WebDataset, images, COCO or another format",
    "loader": "print a Python module that reads the dataset with TensorFlow or PyTorch",
    "build": "make a dataset from images or another source",
    "install-launcher": "add the app to the desktop's menu, and open record files with it",
    "uninstall-launcher": "remove the menu entry and the file associations",
}
UNUSABLE = 2
INTERRUPTED = 130


def names_a_command(arguments: Sequence[str]) -> bool:
    """Anything else is a list of paths for the window."""
    if not arguments:
        return False
    return arguments[0] in COMMANDS or (arguments[0].startswith("-") and not os.path.exists(arguments[0]))


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        super().error(without_secrets(message))


def _parser(chosen: str) -> argparse.ArgumentParser:
    parser = _Parser(
        prog="tfrecord-studio",
        usage="%(prog)s [PATH...]\n       %(prog)s COMMAND ...",
        description="See what is inside TFRecord files, and build them. Without a command, the window opens.",
    )
    parser.add_argument("--version", action="version", version=f"TFRecord Studio {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True, prog="tfrecord-studio")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if name == chosen:
            module = importlib.import_module(f".{name.replace('-', '_')}", __package__)
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    return parser


class _Output(io.TextIOWrapper):
    """When the reader of a pipe has seen enough, the command goes on to its end, so that its status still tells."""

    def write(self, text: str) -> int:
        with self._unless_closed():
            super().write(text)
        return len(text)

    def flush(self) -> None:
        with self._unless_closed():
            super().flush()

    @contextmanager
    def _unless_closed(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            if error.errno not in (errno.EPIPE, errno.EINVAL):  # Windows gives the second for a closed pipe.
                raise
            with open(os.devnull, "wb") as nowhere:
                os.dup2(nowhere.fileno(), self.fileno())


@contextmanager
def _output_to(stream: TextIO) -> Iterator[TextIO]:
    if not isinstance(stream, io.TextIOWrapper):
        yield stream
        return
    output = _Output(stream.buffer, stream.encoding, "backslashreplace", line_buffering=stream.line_buffering)
    output.reconfigure(write_through=stream.write_through)
    try:
        yield output
    finally:
        output.detach()


def run(arguments: Sequence[str]) -> int:
    try:
        with _output_to(sys.stdout) as out, _output_to(sys.stderr) as err, redirect_stdout(out), redirect_stderr(err):
            return _run(arguments)
    except OSError:  # The output's disk is full, which has been said if it could be.
        return UNUSABLE


def _run(arguments: Sequence[str]) -> int:
    options = _parser(arguments[0]).parse_args(arguments)
    try:
        status: int = options.run(options)
        sys.stdout.flush()
    except (ExplainedError, OSError) as error:
        print(f"error: {os_error(error) if isinstance(error, OSError) else error}", file=sys.stderr)
        return UNUSABLE
    except MemoryError:
        print(f"error: {OUT_OF_MEMORY}", file=sys.stderr)
        return UNUSABLE
    except (KeyboardInterrupt, Cancelled):
        print("Cancelled.", file=sys.stderr)
        return INTERRUPTED
    return status

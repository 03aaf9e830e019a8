"""The checkout's private environment, made from the pin files with nothing but the standard library."""

from __future__ import annotations

import hashlib
import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NoReturn

from core.desktop.libraries import Package, how_to_install, try_to_install
from core.errors import StudioError, os_error
from core.storage.files import replacing

ROOT = Path(__file__).resolve().parents[1]
# These have no build for some Pythons and platforms. The text says what is lost without them.
OPTIONAL = {
    "tensorflow": 'TensorFlow could not be installed. Everything but "Check with TensorFlow" works without it.',
    "torch": "PyTorch's CPU build could not be installed, so the tests that need it are skipped.",
}


def say(text: str) -> None:
    """Standard output belongs to the command that runs afterwards."""
    print(text, file=sys.stderr, flush=True)


def _digest(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode(errors="surrogateescape")).hexdigest()


class Environment:
    """Each step can be repeated and is recorded only when it has ended, so an interruption costs that step alone."""

    def __init__(self, root: Path = ROOT) -> None:
        self.root = root
        self.folder = root / ".environment"
        self.programs = self.folder / ("Scripts" if os.name == "nt" else "bin")
        self.python = self.programs / ("python.exe" if os.name == "nt" else "python")
        self._record = self.folder / "installed.json"
        self._held: tuple[int, ...] = ()

    def prepare(self, required: Sequence[str], optional: Sequence[str] = ()) -> None:
        """Install these pin files and the checkout itself. An optional one that fails is not tried at each start."""
        wanted = {name: self._fingerprint(name) for name in (*required, *optional, "project")}

        def pending(done: dict[str, str]) -> list[str]:
            return [
                name
                for name, fingerprint in wanted.items()
                if done.get(name) != fingerprint and not (name in optional and done.get(f"no {name}") == fingerprint)
            ]

        if not pending(self._done()):
            return
        with self._lock():
            done = self._done() or self._create()
            for name in pending(done):
                if self._install(name):
                    done[name] = wanted[name]
                elif name in optional:
                    say(f"{OPTIONAL[name]} To try again, delete {self.folder}")
                    done[f"no {name}"] = wanted[name]
                else:
                    raise StudioError(
                        f'pip could not install the "{name}" packages; its reason is above',
                        advice="Check the network and the free disk space, then run the same command again. "
                        "If pip found no matching version, see docs/install.md for the oldest systems that work.",
                    )
                self._save(done)

    def _pins(self, name: str) -> Path:
        return self.root / "scripts" / "pins" / f"{name}.txt"

    def _fingerprint(self, name: str) -> str:
        if name == "project":
            return _digest(str(self.root), (self.root / "pyproject.toml").read_text(encoding="utf-8"))
        return _digest(self._pins(name).read_text(encoding="utf-8"))

    def _done(self) -> dict[str, str]:
        """The finished steps; none when the environment has lost its Python or holds versions no longer pinned."""
        try:
            done: dict[str, str] = json.loads(self._record.read_text(encoding="utf-8"))
            usable = os.path.exists(done["python"]) and self.python.exists()
        except (OSError, ValueError, KeyError, TypeError):
            return {}
        stale = any(self._pins(name).exists() and self._fingerprint(name) != done[name] for name in done)
        return done if usable and not stale else {}

    def _save(self, done: dict[str, str]) -> None:
        with replacing(self._record) as part:
            part.write_text(json.dumps(done, indent=1), encoding="utf-8")

    @contextmanager
    def _lock(self) -> Iterator[None]:
        """A second double-click waits for the first. The system frees the lock however its holder ends."""
        with open(self.root / ".environment.lock", "ab") as file:
            if not _try_lock(file.fileno()):
                say("Waiting for another set-up of this folder to finish...")
                while not _try_lock(file.fileno()):
                    time.sleep(0.2)
            # pip shares the lock, because it outlives us if we are killed.
            self._held = () if os.name == "nt" else (file.fileno(),)
            yield

    def _run(self, *command: str | Path, quiet: bool = False) -> bool:
        # With the caller's PYTHONPATH, pip would take packages outside the environment for its own.
        variables = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        variables.update(PIP_DISABLE_PIP_VERSION_CHECK="1", PIP_USER="0", PYTHONSAFEPATH="1")
        # On Windows, pip fails to print a path that the code page cannot spell.
        variables["PYTHONUTF8"] = "1"
        output = subprocess.DEVNULL if quiet else 2
        return not subprocess.call(
            command, stdin=subprocess.DEVNULL, stdout=output, stderr=output, env=variables, pass_fds=self._held
        )

    def _create(self) -> dict[str, str]:
        say(f"Setting up a private Python environment in {self.folder}. This takes a few minutes, once.")
        self._record.unlink(missing_ok=True)
        if self.folder.exists():
            shutil.rmtree(self.folder)
        # Resolved, because an upgrade of the system may point `python3` at another version.
        base = os.path.realpath(getattr(sys, "_base_executable", sys.executable))
        if not self._make_venv(base):
            # Debian and Ubuntu ship ensurepip as a package of its own.
            name = f"python{sys.version_info.major}.{sys.version_info.minor}-venv"
            package = [Package(name, "python3-pip", "python-pip", "python3-pip")]
            try_to_install(package)
            if not self._make_venv(base):
                raise StudioError("this Python has neither ensurepip nor pip", advice=how_to_install(package))
        done = {"python": base}
        self._save(done)
        return done

    def _make_venv(self, base: str) -> bool:
        return self._run(base, "-m", "venv", "--without-pip", self.folder) and (
            self._run(self.python, "-m", "ensurepip", quiet=True)
            or self._run(sys.executable, "-m", "pip", "--python", self.python, "install", "pip", quiet=True)
        )

    def _install(self, name: str) -> bool:
        # The pins are complete, so nothing is resolved. Writing over what is there mends an interrupted step.
        pip = [str(self.python), "-m", "pip", "install", "--no-deps", "--no-compile", "--no-warn-script-location"]
        if name == "project":
            say("Linking the checkout into the environment...")
            return self._run(*pip, "--quiet", "--no-build-isolation", "--editable", self.root)
        say(f'Installing the "{name}" packages...')
        # ensurepip's own setuptools must be replaced, not written over: two versions of its metadata confuse it.
        if name == "app":
            self._run(self.python, "-m", "pip", "uninstall", "--yes", "setuptools", quiet=True)
        # Where there is no wheel, pip would spend an hour on compiling, and most likely fail.
        return self._run(*pip, "--ignore-installed", "--only-binary", ":all:", "--requirement", self._pins(name))

    def hand_over(self, *arguments: str) -> NoReturn:
        """Become the environment's Python, so that signals and the exit status are its own."""
        command = [str(self.python), "-P", *arguments]
        if os.name != "nt":
            os.execv(self.python, command)
        # Windows has no real exec. Ctrl+C reaches the child too, which decides how it ends.
        child = subprocess.Popen(command)
        while True:
            try:
                sys.exit(child.wait())
            except KeyboardInterrupt:
                continue


def _try_lock(descriptor: int) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    return True


def run_script(work: Callable[[], int]) -> NoReturn:
    """End with the work's status, or with a message where a traceback would not help."""
    try:
        sys.exit(work())
    except (StudioError, OSError) as error:
        say(f"error: {os_error(error) if isinstance(error, OSError) else error}")
        sys.exit(2)
    except KeyboardInterrupt:
        say("Interrupted. The same command carries on from here.")
        sys.exit(130)

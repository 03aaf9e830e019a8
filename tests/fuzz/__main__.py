"""Fuzz one parser: python -m fuzz NAME FOLDER [SECONDS], from tests/. What fails or hangs is saved in FOLDER."""

import sys
import traceback
import warnings
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["tfrecord_studio"]):
    from . import targets


def main(name, folder, seconds=150):
    target, folder, places = getattr(targets, name), Path(folder, name), set()
    (inputs := folder / "inputs").mkdir(parents=True, exist_ok=True)
    for number, data in enumerate(targets.STARTING_INPUTS[target]):
        (inputs / f"start-{number}").write_bytes(data)

    def attempt(data):
        """One find does not end the run: the first input for each failing line is kept."""
        try:
            with warnings.catch_warnings(action="error", category=RuntimeWarning):
                target(data, folder)
        except Exception as error:
            place = type(error), *(frame.lineno for frame in traceback.extract_tb(error.__traceback__))
            if place not in places:
                places.add(place)
                (folder / f"find-{len(places)}").write_bytes(data)
                print(f"Find {len(places)}: {data!r}\n{traceback.format_exc(-2)}", flush=True)

    options = f"-max_total_time={seconds}", "-timeout=20", "-max_len=2048", f"-artifact_prefix={folder}/"
    atheris.Setup([sys.argv[0], str(inputs), *options], attempt)
    atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])

"""Fuzzing of the parsers that we wrote. It needs `pip install atheris`, and CI does not run it."""

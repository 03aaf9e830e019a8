"""Everything that needs no window."""

from .run.memory import prepare_allocators

__version__ = "0.1.0"

prepare_allocators()

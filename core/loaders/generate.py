"""A dataset's loader module for either framework."""

from __future__ import annotations

from .blueprint import Blueprint
from .dialects import Framework
from .for_tensorflow import tensorflow_module
from .for_torch import torch_module


def write_module(plan: Blueprint) -> str:
    plan.check()
    return tensorflow_module(plan) if plan.framework is Framework.TENSORFLOW else torch_module(plan)

"""Pipelines over point clouds, images and arrays, on a GPU or the CPU.

`run` does what the command does, with files. Each operator is also a function on arrays, such as
`onepath.points.features(xyz, k=20)`, and a `Pipeline` joins several in one job.
"""

from typing import Any

from onepath import _native, array, image, points
from onepath._batch import run
from onepath._errors import (
    Error,
    JobError,
    OutOfMemoryError,
    PipelineWarning,
    UnavailableError,
    UsageError,
)
from onepath._families import family_or_operator
from onepath._operator import Operator, operator, operators
from onepath._options import configure, options, release_memory
from onepath._pipeline import Pipeline, last_report
from onepath._tracking import TransferTracker
from onepath._values import Image, Points, Value

__version__: str = _native.version

__all__ = [
    "Error",
    "Image",
    "JobError",
    "Operator",
    "OutOfMemoryError",
    "Pipeline",
    "PipelineWarning",
    "Points",
    "TransferTracker",
    "UnavailableError",
    "UsageError",
    "Value",
    "array",
    "configure",
    "image",
    "last_report",
    "operator",
    "operators",
    "options",
    "points",
    "release_memory",
    "run",
]


def __getattr__(name: str) -> Any:
    """`expr`, `kernel`, and the families of other plugins."""
    found = family_or_operator(name)
    if name in ("expr", "kernel"):
        globals()[name] = found
    return found

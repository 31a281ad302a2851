"""Times a Python library at the fastest of its settings."""

import importlib.metadata
import importlib.util
import multiprocessing
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from typing import Any

from onepath_bench import answers
from onepath_bench.answers import Columns, Floats, Mask, Rows
from onepath_bench.cloud import Cloud
from onepath_bench.results import BenchError, Measurement, Missing, rate


@dataclass
class Task:
    grid: Floats  # coordinates, in steps of `unit`
    unit: float
    rows: Rows  # where the answer is checked
    threads: int
    radius: float  # in grid steps, for a library that has no k nearest


@dataclass
class Attempt:
    compute: Callable[[], Any]  # all that is timed
    features: Callable[[Any], Columns]  # what that result says about the task's rows


@dataclass
class Library:
    label: str
    module: str
    settings: list[dict[str, Any]]
    prepare: Callable[..., Attempt]  # takes a task and one of the settings
    trial_points: int = 200_000
    wrong_share: float = 0  # of the points, up to which its faults are noted rather than refused


def _time(attempt: Attempt) -> tuple[float, Any]:
    start = time.perf_counter()
    result = attempt.compute()
    return time.perf_counter() - start, result


def _fastest_setting(library: Library, task: Task) -> dict[str, Any]:
    """Tries each on the first points, which also warms the library up."""
    trial = Task(task.grid[: library.trial_points], task.unit, task.rows, task.threads, task.radius)
    seconds = {}
    for index, setting in enumerate(library.settings):
        try:
            attempt = library.prepare(trial, **setting)
            seconds[index] = min(_time(attempt)[0] for _ in range(2))
        except (RuntimeError, MemoryError) as error:  # limits differ between versions and devices
            print(f"  {library.label} fails with {setting}: {error}", flush=True)
    if not seconds:
        raise BenchError(f"{library.label} fails with each of its settings")
    return library.settings[min(seconds, key=seconds.__getitem__)]


def _measure_here(library: Library, task: Task, repeats: int) -> tuple[Measurement, Columns]:
    setting = _fastest_setting(library, task)
    attempt = library.prepare(task, **setting)
    _, result = _time(attempt)  # grows the library's memory pools to the full size
    features = attempt.features(result)
    del result
    seconds = [_time(attempt)[0] for _ in range(repeats)]
    version = getattr(importlib.import_module(library.module), "__version__", None)
    version = version or importlib.metadata.version(library.module)
    note = ", ".join([version, *(f"{name}={value}" for name, value in setting.items())])
    return rate(library.label, len(task.grid), seconds, note), features


def measure(
    library: Library, task: Task, repeats: int, onepath: Columns, where: Mask
) -> Measurement | Missing:
    """The library's speed, provided that its features equal onepath's at the rows in `where`."""
    if importlib.util.find_spec(library.module) is None:
        return Missing(library.label, f"{library.module} is not installed")
    # In a new process, no thread pool and no GPU context outlives its measurement.
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        speed, features = process.submit(_measure_here, library, task, repeats).result()
    wrong = answers.wrong_share(features, onepath, where)
    if 0 < wrong <= library.wrong_share:
        speed.note += f"; wrong at {wrong:.1%} of the points"
    else:
        answers.require_equal(f"{library.label} and onepath", features, onepath, where)
    return speed


def task_for(cloud: Cloud, threads: int, radius: float = 0) -> Task:
    return Task(cloud.grid, cloud.unit, cloud.rows, threads, radius)

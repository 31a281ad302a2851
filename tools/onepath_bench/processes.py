"""Starts commands, and keeps them to a number of cores."""

import os
import shlex
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from onepath_bench.results import BenchError

STOPWATCH = Path(__file__).with_name("stopwatch.py")


@dataclass
class Cost:
    seconds: float
    peak_bytes: int


def output_of(*command: str | Path) -> str:
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        words = shlex.join(map(str, command))
        raise BenchError(f"{words} ended with status {done.returncode}:\n{done.stderr.strip()}")
    return done.stdout.strip()


def cost_of(*command: str | Path) -> Cost:
    seconds, peak_bytes = output_of(sys.executable, "-I", "-S", STOPWATCH, *command).split()
    return Cost(float(seconds), int(peak_bytes))


@contextmanager
def on_cores(count: int) -> Iterator[None]:
    """Processes started within get `count` cores, even those that take no thread count."""
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(allowed)[:count])
    try:
        yield
    finally:
        os.sched_setaffinity(0, allowed)

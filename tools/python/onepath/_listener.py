"""Hears of a run, on the thread that started it."""

import json
import sys
import warnings
from collections.abc import Callable
from typing import Any

from onepath import _native
from onepath._errors import PipelineWarning
from onepath._tracking import active_trackers

Job = dict[str, Any]
Progress = Callable[[Job, int, int], object]


def warn(message: str) -> None:
    """In the name of the first caller outside this package."""
    level, frame = 1, sys._getframe()
    while frame.f_back and frame.f_globals.get("__package__") == "onepath":
        level, frame = level + 1, frame.f_back
    warnings.warn(message, PipelineWarning, stacklevel=level)


def printable(text: str) -> str:
    """Without the control characters that would steer a terminal."""
    return "".join("?" if letter < " " or letter == "\x7f" else letter for letter in text)


def about(job: Job, text: str) -> str:
    return f"{job['input']}: {text}" if job["input"] else text


class Listener:
    """An exception from any of these stops the run, and comes out of it."""

    @property
    def trackers(self) -> tuple[_native.Tracker, ...]:
        return active_trackers.get()

    def warn(self, message: str) -> None:
        warn(message)

    def on_job(self, line: str) -> None:
        """`line` is the job's JSON in the report."""

    def show(self, profile: str) -> None:
        sys.stderr.write(profile)

    def poll(self) -> None:
        """Called several times a second."""


class BatchListener(Listener):
    def __init__(self, total: int, progress: Progress | None, is_quiet: bool) -> None:
        self._total, self._progress, self._is_quiet = total, progress, is_quiet
        self._done = 0

    def on_job(self, line: str) -> None:
        job = json.loads(line)
        if job["status"] != "skipped":
            self._done += 1
            self.on_finished(job)

    def on_finished(self, job: Job) -> None:
        if not self._is_quiet:
            print(f"[{self._done}/{self._total}] {printable(self._outcome(job))}", file=sys.stderr)
        if self._progress:
            self._progress(job, self._done, self._total)

    @staticmethod
    def _outcome(job: Job) -> str:
        if job["status"] != "ok":
            return about(job, "failed")
        return about(job, f"{job['items']:,} items in {job['wall_ms']:,.0f} ms on {job['backend']}")

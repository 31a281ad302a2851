"""What onepath raises, and warns of."""

from typing import Any


class Error(Exception):
    """A job failed."""


class UsageError(Error, ValueError):
    """A bad pipeline, option or argument, found before any work."""


class UnavailableError(Error):
    """A backend, a driver or a library is missing."""


class OutOfMemoryError(Error, MemoryError):
    """On the host or on a device."""


class JobError(Error):
    """Some jobs of a batch failed. The others have finished, and `report` tells of all."""

    def __init__(self, message: str, report: dict[str, Any]) -> None:
        super().__init__(message, report)
        self.report = report

    def __str__(self) -> str:
        return str(self.args[0])


class PipelineWarning(UserWarning):
    """What the command would print as a warning."""

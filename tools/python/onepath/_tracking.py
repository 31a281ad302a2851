"""Counts the copies between the host and the GPUs."""

import itertools
import json
import weakref
from contextvars import ContextVar, Token
from typing import Any, Literal, Self

from onepath import _native
from onepath._errors import UsageError

active_trackers: ContextVar[tuple[_native.Tracker, ...]] = ContextVar(
    "onepath trackers", default=()
)

_numbers = itertools.count(1)
_keys: dict[int, str] = {}


def key_of(array: object) -> str:
    """The same for as long as that object lives."""
    if id(array) not in _keys:
        try:
            weakref.finalize(array, _keys.pop, id(array), None)
        except TypeError:
            return ""
        _keys[id(array)] = f"array {next(_numbers)}"
    return _keys[id(array)]


class TransferTracker:
    """Inside a `with`, it hears of each copy that this thread's calls make.

    An upload is redundant if the same array object has been uploaded before.
    """

    def __init__(self, hot_threshold: int = 3) -> None:
        self._tracker = _native.Tracker(hot_threshold)
        self._tokens: list[Token[tuple[_native.Tracker, ...]]] = []

    def __enter__(self) -> Self:
        others = [each for each in active_trackers.get() if each is not self._tracker]
        self._tokens.append(active_trackers.set((*others, self._tracker)))
        return self

    def __exit__(self, *_: object) -> None:
        active_trackers.reset(self._tokens.pop())

    def record(
        self,
        direction: Literal["upload", "download"],
        size: int,
        ms: float = 0,
        *,
        key: str = "",
        pinned: bool = False,
        device: int = 0,
    ) -> None:
        """Adds a copy of `size` bytes that the program made itself. Equal data has equal keys."""
        if direction not in ("upload", "download"):
            raise UsageError(f"the direction must be 'upload' or 'download', not {direction!r}")
        self._tracker.record(direction == "upload", key, size, ms, pinned, device)

    def statistics(self) -> dict[str, Any]:
        """As a report's "transfers"."""
        figures: dict[str, Any] = json.loads(self._tracker.statistics())
        return figures

    def reset(self) -> None:
        self._tracker.reset()

"""The process's one engine, and the options in force."""

import contextlib
import functools
import os
from collections.abc import Iterator, Mapping
from contextvars import ContextVar
from pathlib import Path
from typing import Any

from onepath import _native
from onepath._listener import warn
from onepath._words import paths_in, words_for

PREFIX = Path(__file__).absolute().parent


class Context:
    """What is kept from call to call. A forked child lacks its threads, and gets a new one."""

    def __init__(self) -> None:
        self.engine = _native.Engine(str(PREFIX))
        self.setup = functools.lru_cache(64)(self._make_setup)
        self.pipeline = functools.lru_cache(512)(self._make_pipeline)

    def tell_of_plugins(self) -> None:
        for message in self.engine.take_warnings():
            warn(message)

    def _make_setup(self, words: tuple[str, ...]) -> _native.Setup:
        setup = _native.Setup(self.engine, words)
        self.tell_of_plugins()
        return setup

    def _make_pipeline(self, words: tuple[str, ...], text: str, file: str) -> _native.Pipeline:
        return _native.Pipeline(self.setup(words), text, file)


class Options:
    def __init__(self, values: Mapping[str, Any]) -> None:
        self.values = {name: value for name, value in values.items() if value is not None}
        folders = paths_in(self.values.get("plugin_dir", ()))
        self.plugin_folders = tuple(str(Path(folder).absolute()) for folder in folders)
        self.values["plugin_dir"] = self.plugin_folders
        self.words = tuple(words_for(self.values))

    def updated(self, values: Mapping[str, Any]) -> "Options":
        """It refuses bad ones at once."""
        result = Options({**self.values, **values})
        context().setup(result.words)
        return result


_context = Context()
_default = Options({})
_local: ContextVar[Options] = ContextVar("onepath options")


def _start_anew() -> None:
    global _context
    _native.keep_forever(_context)
    _context = Context()


os.register_at_fork(after_in_child=_start_anew)


def context() -> Context:
    return _context


def current_options() -> Options:
    return _local.get(_default)


def configure(**values: Any) -> None:
    """Sets options for all later calls, on all threads. None takes one back.

    They are the command's: backend, device, threads, device_memory, host_memory, pinning, seed,
    allow_code and plugin_dir.
    """
    global _default
    _default = _default.updated(values)


@contextlib.contextmanager
def options(**values: Any) -> Iterator[None]:
    """As `configure`, but for the calls that this thread makes inside a `with`."""
    token = _local.set(current_options().updated(values))
    try:
        yield
    finally:
        _local.reset(token)


def release_memory() -> None:
    """Gives back the memory that is kept for later calls, on the host and on the GPUs."""
    _context.engine.release_memory()

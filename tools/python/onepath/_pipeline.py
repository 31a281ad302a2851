"""Pipelines that take their inputs from memory, and leave their results there."""

import json
import os
from collections.abc import Mapping, Sequence
from contextvars import ContextVar
from pathlib import Path
from typing import Any

from onepath import _native
from onepath._conversion import Conversion
from onepath._errors import UsageError
from onepath._listener import Listener
from onepath._options import context, current_options
from onepath._words import StrPath, to_json

Description = StrPath | Mapping[str, Any] | Sequence[Mapping[str, Any]]

_listener = Listener()
_last_run: ContextVar[_native.Run] = ContextVar("onepath run")


def text_and_file(pipeline: Description) -> tuple[str, str]:
    if isinstance(pipeline, Mapping):
        return to_json(dict(pipeline)), ""
    if not isinstance(pipeline, str | os.PathLike):
        return to_json({"steps": list(pipeline)}), ""
    try:
        return Path(pipeline).read_bytes().decode(errors="surrogateescape"), os.fspath(pipeline)
    except OSError as error:
        raise UsageError(f"{os.fspath(pipeline)}: {error.strerror}") from None


def run_in_memory(
    words: tuple[str, ...], text: str, file: str, inputs: Sequence[Any], kinds: Sequence[str]
) -> tuple[list[Any], _native.Run]:
    kept = context()
    pipeline = kept.pipeline(words, text, file)
    conversion = Conversion(kept.engine, kept.setup(words))
    run = pipeline.run(list(map(conversion.to_native, inputs, kinds)), _listener)
    _last_run.set(run)
    return [conversion.to_python(value, run) for value in run.take_outputs()], run


def last_report() -> dict[str, Any]:
    """The report of this thread's last call of an operator or a Pipeline that succeeded."""
    run = _last_run.get(None)
    if run is None:
        raise UsageError("this thread has run nothing in memory yet")
    report: dict[str, Any] = json.loads(run.report())
    return report


class Pipeline:
    """Several steps as one job, with no round trips between them.

    It is given as a list of steps, a whole document, or a file. Each step {"op": "input", "kind":
    KIND} takes an argument, by its place or its id, and each {"op": "output"} gives a result.
    The options are those of `configure`, and set, output and overwrite.
    """

    def __init__(self, pipeline: Description, /, **options: Any) -> None:
        self._text, self._file = text_and_file(pipeline)
        self._options = options
        self._ports = context().pipeline(self._words(), self._text, self._file).inputs()

    def _words(self) -> tuple[str, ...]:
        around = current_options()
        return around.updated(self._options).words if self._options else around.words

    def __call__(self, /, *inputs: Any, **named: Any) -> Any:
        """Gives the one result, a tuple of several, or None."""
        rest = [name for name, _ in self._ports[len(inputs) :]]
        if len(inputs) > len(self._ports) or set(rest) != set(named) or "" in rest:
            wanted = ", ".join(name or kind for name, kind in self._ports)
            raise TypeError(f"the pipeline takes these inputs: {wanted or 'none'}")
        given = [*inputs, *(named[name] for name in rest)]
        kinds = [kind for _, kind in self._ports]
        outputs, _ = run_in_memory(self._words(), self._text, self._file, given, kinds)
        return outputs[0] if len(outputs) == 1 else tuple(outputs) or None

"""Any operator as a function."""

import collections
import functools
import json
import os
from pathlib import Path
from typing import Any

from onepath._conversion import kind_of
from onepath._declaration import Declaration, python_name, suggestion
from onepath._errors import UsageError
from onepath._options import context, current_options
from onepath._pipeline import run_in_memory
from onepath._words import to_json

_SIMPLE_TYPES = frozenset((bool, int, float, str))


@functools.cache
def _declarations(plugin_folders: tuple[str, ...]) -> dict[str, dict[str, Any]]:
    described = json.loads(context().engine.operators(plugin_folders))
    context().tell_of_plugins()
    return {each["name"]: each for each in described}


def operators() -> dict[str, dict[str, Any]]:
    """The declaration of each operator that is loaded, as `onepath ops --json` has it."""
    return dict(_declarations(current_options().plugin_folders))


@functools.cache
def _operator(name: str, plugin_folders: tuple[str, ...]) -> "Operator":
    known = _declarations(plugin_folders)
    if name not in known:
        raise UsageError(f"there is no operator '{name}'{suggestion(name, list(known))}")
    return Operator(known[name])


def operator(name: str) -> "Operator":
    """The function of that operator, such as "points.features"."""
    return _operator(name, current_options().plugin_folders)


def _literal(value: Any) -> Any:
    """In a pipeline, "$name" would stand for a value."""
    if isinstance(value, str):
        return "$" + value if value.startswith("$") else value
    return [_literal(item) for item in value] if isinstance(value, list) else value


@functools.lru_cache(256, typed=True)
def _simple_json(**params: str | float) -> str:
    return to_json(params)


def _params_json(params: dict[str, Any]) -> str:
    """Encoding takes a tenth of a small call's time."""
    if _SIMPLE_TYPES.issuperset(map(type, params.values())):
        return _simple_json(**params)
    return to_json(params)


class Operator:
    """Gives the operator's one output, a named tuple of several, or the files that it wrote."""

    def __init__(self, described: dict[str, Any]) -> None:
        self._declared = declared = Declaration(described)
        self.__name__ = self.__qualname__ = declared.name
        self.__doc__ = declared.doc()
        self.__signature__ = declared.signature()
        self._arrangement = functools.lru_cache(128)(declared.arrange)
        kinds = tuple(port["kind"] for port in declared.inputs)
        self._kinds = kinds if all(kinds) and not declared.is_variadic else ()  # if they are fixed
        self._text = functools.lru_cache(128)(self._make_text)
        fields = [python_name(port["name"]) for port in declared.outputs]
        self._outputs: Any = collections.namedtuple("Outputs", fields, rename=True)  # type: ignore[misc]

    def __repr__(self) -> str:
        return f"<onepath operator {self.__name__}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return operator, (self.__name__,)

    def __call__(self, /, *arguments: Any, **named: Any) -> Any:
        declared = self._declared
        count, names, keys = self._arrangement(len(arguments), tuple(named))
        inputs = [*arguments[:count], *map(named.pop, names)] if names else arguments[:count]
        while declared.is_variadic and inputs and inputs[-1] is None:
            inputs = inputs[:-1]
        values = zip(keys, (*arguments[count:], *named.values()), strict=True) if keys else ()
        params = {key: value for key, value in values if value is not None}
        words = current_options().words
        if declared.has_file:
            words += self._words_for_file(params)
        kinds = self._kinds or tuple(map(self._kind_at, range(len(inputs)), inputs))
        text = self._text(kinds, names, _params_json(params))
        try:
            outputs, run = run_in_memory(words, text, "", inputs, kinds)
        except UsageError as error:
            # The caller wrote no JSON, so a place in it would mean nothing.
            if str(error).startswith("/steps/"):
                raise UsageError(str(error).partition(": ")[2]) from None
            if str(error).endswith(flags := "--overwrite or --skip-existing"):
                raise UsageError(str(error).removesuffix(flags) + "overwrite=True") from None
            raise
        if declared.role == "writer":
            return [Path(file) for file in run.files()]
        return outputs[0] if len(outputs) == 1 else self._outputs(*outputs)

    def _kind_at(self, place: int, given: Any) -> str:
        ports = self._declared.inputs
        return ports[min(place, len(ports) - 1)]["kind"] or kind_of(given)

    def _words_for_file(self, params: dict[str, Any]) -> tuple[str, ...]:
        """A path is taken as it is. Only a writer's {part} is filled in."""
        if "path" not in params:
            raise TypeError(f"{self.__name__} lacks its argument 'path'")
        path = Path(os.fsdecode(params.pop("path")))
        if self._declared.role == "reader":
            if path.is_dir():
                raise UsageError(f"{path} is a folder; onepath.run takes those")
            return ("--", str(path.absolute() if str(path).startswith("@") else path))
        words = ("--overwrite",) if params.pop("overwrite", False) else ()
        if "{part}" in path.name:
            pieces = (
                each.replace("{", "{{").replace("}", "}}") for each in path.name.split("{part}")
            )
            params["path"] = "{part}".join(pieces)
            return (f"--output={path.parent}/", *words)
        known = tuple("." + extension for extension in self._declared.described["extensions"])
        if not path.name.lower().endswith(known) or path.is_dir():
            raise UsageError(f"{self.__name__} cannot write {path}; it writes {', '.join(known)}")
        return (f"--output={path}", *words)

    def _make_text(self, kinds: tuple[str, ...], names: tuple[str, ...], params: str) -> str:
        declared = self._declared
        ids = [f"input_{place + 1}" for place in range(len(kinds) - len(names))] + list(names)
        steps: list[dict[str, Any]] = [
            {"op": "input", "kind": kind} | ({"id": name} if len(ids) > 1 or names else {})
            for kind, name in zip(kinds, ids, strict=True)
        ]
        step = {name: _literal(value) for name, value in json.loads(params).items()}
        steps.append({"op": declared.name} | step | ({"inputs": ids} if len(ids) > 1 else {}))
        if len(declared.outputs) > 1:
            steps[-1]["id"] = "call"
            steps += [
                {"op": "output", "inputs": f"call.{port['name']}"} for port in declared.outputs
            ]
        elif declared.outputs:
            steps.append({"op": "output"})
        return to_json({"steps": steps})

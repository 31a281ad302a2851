"""`python -m onepath.stubs FAMILY` prints the type stub of a family of operators."""

import argparse
import inspect
import json
from typing import Any

from onepath._declaration import Declaration, python_name
from onepath._operator import operators
from onepath._options import configure

_HEAD = '''"""`python -m onepath.stubs {family}` makes this file from the declarations."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeVar

from onepath import Image, Points, Value

_Pixels = TypeVar("_Pixels")
'''
_TYPES = {"boolean": "bool", "integer": "int", "number": "float", "string": "str"}


def _param_type(name: str, param: dict[str, Any]) -> str:
    if name in ("path", "file"):
        return "str | os.PathLike[str]"
    if name == "dtype":
        return "Any"
    item = _TYPES.get(param.get("type", ""), "Any")
    if "enum" in param:
        item = f"Literal[{', '.join(map(json.dumps, param['enum']))}]"
    return f"{item} | Sequence[{item}]" if param["list"] else item


def _output_type(declared: Declaration, kind: str | None) -> str:
    if kind == "image":
        return (
            "_Pixels" if any(port["kind"] == "image" for port in declared.inputs[:1]) else "Image"
        )
    return {"points": "Points", "array": "Any", None: "Any"}.get(kind, "Value")


def _function(declared: Declaration) -> str:
    word = declared.name.rpartition(".")[2]
    outputs = {python_name(p["name"]): _output_type(declared, p["kind"]) for p in declared.outputs}
    lines = []
    result = "list[Path]" if declared.role == "writer" else next(iter(outputs.values()), "Any")
    if len(outputs) > 1:
        result = f"_{word.title().replace('_', '')}Outputs"
        lines += [f"class {result}(NamedTuple):"]
        lines += [f"    {name}: {kind.replace('_Pixels', 'Any')}" for name, kind in outputs.items()]
        lines += [""]
    lines.append(f"def {python_name(word)}(")
    last: Any = None
    for place, parameter in enumerate(declared.signature().parameters.values()):
        name, kind = parameter.name, parameter.kind
        if last == parameter.POSITIONAL_ONLY and kind != last:
            lines.append("    /,")
        if kind == parameter.KEYWORD_ONLY and last not in (kind, parameter.VAR_POSITIONAL):
            lines.append("    *,")
        annotation = "_Pixels" if place == 0 and result == "_Pixels" else "Any"
        if name in declared.params:
            annotation = _param_type(name, declared.params[name])
        if parameter.default is not parameter.empty:
            annotation += " = ..." if annotation == "Any" else " | None = ..."
        stars = {inspect.Parameter.VAR_POSITIONAL: "*", inspect.Parameter.VAR_KEYWORD: "**"}
        lines.append(f"    {stars.get(kind, '')}{name}: {annotation},")  # type: ignore[call-overload]
        last = kind
    if last == inspect.Parameter.POSITIONAL_ONLY:
        lines.append("    /,")
    doc = json.dumps(declared.described["description"], ensure_ascii=False)
    return "\n".join([*lines, f") -> {result}:", f"    {doc}"])


def stub_of(family: str) -> str:
    members = [each for name, each in operators().items() if name.startswith(family + ".")]
    functions = (_function(Declaration(described)) for described in members)
    return "\n".join([_HEAD.format(family=family), "\n\n".join(functions), ""])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("family")
    parser.add_argument("--plugin-dir", action="append", default=[], metavar="DIR")
    arguments = parser.parse_args()
    configure(plugin_dir=arguments.plugin_dir)
    print(stub_of(arguments.family), end="")

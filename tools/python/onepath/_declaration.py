"""An operator's declaration, as the arguments of a function."""

import difflib
import inspect
import keyword
import textwrap
from typing import Any


def python_name(name: str) -> str:
    return name + "_" if keyword.iskeyword(name) else name


def suggestion(name: str, known: list[str]) -> str:
    nearest = difflib.get_close_matches(name, known, 1)
    return f"; did you mean '{nearest[0]}'?" if nearest else ""


class Declaration:
    """The arguments are the inputs, then the path and the required parameters. After an optional or
    a repeated input, those can only be named, as the other parameters are."""

    def __init__(self, described: dict[str, Any]) -> None:
        self.described = described
        self.name: str = described["name"]
        self.role: str = described["role"]
        self.inputs: list[dict[str, Any]] = described["inputs"]
        self.outputs: list[dict[str, Any]] = described["outputs"]
        self.has_file = self.role != "compute" and bool(described["extensions"])
        self.params = {python_name(param["name"]): param for param in described["params"]}
        if self.has_file:
            self.params["path"] = {**self.params["path"], "required": True}
            self.params["path"].pop("default", None)
            self.params["path"]["description"] = "The file. Its extension picks a writer's format."
        if self.has_file and self.role == "writer":
            overwrite = {"name": "overwrite", "type": "boolean", "list": False, "required": False}
            doc = {"description": "Replace the file if it exists.", "default": False}
            self.params.setdefault("overwrite", overwrite | doc)
        self.is_variadic = any(port["optional"] or port["repeated"] for port in self.inputs)
        required = [name for name, param in self.params.items() if param["required"]]
        self.leading = [] if self.is_variadic else required
        self.takes_named_inputs = bool(self.inputs) and self.inputs[-1]["repeated"]

    def arrange(
        self, placed: int, named: tuple[str, ...]
    ) -> tuple[int, tuple[str, ...], tuple[str, ...]]:
        """For a call with that many arguments by place, and those by name: how many of the first
        are inputs, which of the second are, and the parameter that each other one is."""
        count = placed if self.is_variadic else min(placed, len(self.inputs))
        has_extra_inputs = count > len(self.inputs) and not self.takes_named_inputs
        if has_extra_inputs or placed - count > len(self.leading):
            raise TypeError(f"{self.name}{self.signature()} was given too many arguments")
        inputs = tuple(name for name in named if name not in self.params)
        if inputs and not self.takes_named_inputs:
            hint = suggestion(inputs[0], list(self.params))
            raise TypeError(f"{self.name} has no parameter '{inputs[0]}'{hint}")
        for port in self.inputs[count + len(inputs) :]:
            if not port["optional"]:
                raise TypeError(f"{self.name} lacks its input '{port['name']}'")
        params = [*self.leading[: placed - count], *(name for name in named if name in self.params)]
        for name in params:
            if params.count(name) > 1:
                raise TypeError(f"{self.name} was given '{name}' twice")
        return count, inputs, tuple(self.params[name]["name"] for name in params)

    def input_names(self) -> list[str]:
        names = (python_name(port["name"]) for port in self.inputs)
        return [name + "_input" if name in self.params else name for name in names]

    def signature(self) -> inspect.Signature:
        parameter = inspect.Parameter
        listed = []
        for name, port in zip(self.input_names(), self.inputs, strict=True):
            if port["repeated"]:
                listed.append(parameter(name, parameter.VAR_POSITIONAL))
            else:
                default = None if port["optional"] else parameter.empty
                listed.append(parameter(name, parameter.POSITIONAL_ONLY, default=default))
        listed += [parameter(name, parameter.POSITIONAL_OR_KEYWORD) for name in self.leading]
        for name, param in self.params.items():
            if name not in self.leading:
                default = parameter.empty if param["required"] else param.get("default")
                listed.append(parameter(name, parameter.KEYWORD_ONLY, default=default))
        if self.takes_named_inputs:
            listed.append(parameter("named_inputs", parameter.VAR_KEYWORD))
        return inspect.Signature(listed)

    def doc(self) -> str:
        lines = [self.described["description"], ""]
        for name, param in self.params.items():
            choices = f" One of {', '.join(param['enum'])}." if "enum" in param else ""
            lines += textwrap.wrap(
                f"{name}: {param['description']}{choices}", 92, subsequent_indent="    "
            )
        return "\n".join(lines).strip()

"""Python's values as the command line's words, and as JSON."""

import json
import os
from collections.abc import Mapping
from typing import Any

from onepath._errors import UsageError

StrPath = str | os.PathLike[str]

_SWITCHES = {"pinning", "tracking"}


def _plain(value: Any) -> Any:
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if hasattr(value, "tolist") and not isinstance(value, type):
        return value.tolist()
    if isinstance(value, range):
        return list(value)
    # An element type, of NumPy or of PyTorch.
    if isinstance(value, type) or type(value).__name__.lower().endswith("dtype"):
        return getattr(value, "__name__", str(value)).removeprefix("torch.")
    raise UsageError(f"a {type(value).__name__} cannot be the value of a parameter")


_encode = json.JSONEncoder(default=_plain, allow_nan=False, ensure_ascii=False).encode


def to_json(value: Any) -> str:
    try:
        return _encode(value)
    except UsageError:
        raise
    except (TypeError, ValueError) as error:
        raise UsageError(f"a parameter cannot be given to a step: {error}") from None


def paths_in(value: Any) -> list[str]:
    """Of one path, or of several."""
    many = [value] if isinstance(value, str | bytes | os.PathLike) else value
    return [os.fsdecode(path) for path in many]


def _values_of(name: str, value: Any) -> list[str]:
    if name == "set" and isinstance(value, Mapping):
        return [f"{key}={to_json(item)}" for key, item in value.items()]
    if name in ("set", "plugin_dir"):
        return paths_in(value)
    if name in _SWITCHES and isinstance(value, bool):
        return ["on" if value else "off"]
    if isinstance(value, list | tuple):
        return [("/" if name == "shard" else ",").join(map(str, value))]
    return [os.fsdecode(value) if isinstance(value, bytes | os.PathLike) else str(value)]


def words_for(options: Mapping[str, Any]) -> list[str]:
    """`skip_existing=True` is `--skip-existing`. None and False leave an option out."""
    words = []
    for name, value in options.items():
        option = "--" + name.replace("_", "-")
        if isinstance(value, bool) and name not in _SWITCHES:
            words += [option] if value else []
        elif value is not None:
            words += [f"{option}={text}" for text in _values_of(name, value)]
    return words

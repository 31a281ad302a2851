"""`onepath.FAMILY.WORD`, for whatever plugins are loaded."""

from typing import Any

from onepath._declaration import python_name, suggestion
from onepath._operator import Operator, operator, operators


class Family:
    def __init__(self, name: str, kept: dict[str, Any] | None = None) -> None:
        """Functions that are found go into `kept`."""
        self._name = name
        self._kept = kept

    def _members(self) -> dict[str, str]:
        start = self._name + "."
        names = (name for name in operators() if name.startswith(start))
        return {python_name(name.removeprefix(start)): name for name in names}

    def __dir__(self) -> list[str]:
        return list(self._members())

    def __getattr__(self, word: str) -> Operator:
        members = {} if word.startswith("__") else self._members()
        if word not in members:
            hint = suggestion(word, list(members))
            raise AttributeError(f"there is no operator '{self._name}.{word}'{hint}")
        found = operator(members[word])
        if self._kept is not None:
            self._kept[word] = found
        return found


def family_or_operator(name: str) -> Family | Operator:
    known = {} if name.startswith("_") else operators()
    if name in known:
        return operator(name)
    for family in {each.partition(".")[0] for each in known}:
        if python_name(family) == name:
            return Family(family)
    raise AttributeError(
        f"onepath has no '{name}', and no plugin that is loaded has such operators"
    )

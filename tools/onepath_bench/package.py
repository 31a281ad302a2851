"""The Python package that belongs to the executable."""

import importlib
import sys
from pathlib import Path
from typing import Any


def package_of(executable: Path) -> Any:
    """A build's, or else whichever is installed. Raises ImportError."""
    folder = executable.parents[1] / "python"
    if folder.is_dir():
        sys.path.insert(0, str(folder))
    return importlib.import_module("onepath")

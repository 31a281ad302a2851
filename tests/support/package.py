"""The Python package under test: the build's, or the one in the folder ONEPATH_PACKAGE."""

import importlib
import os
import sys

import pytest

from programs import EXECUTABLE, ROOT

FOLDER = os.environ.get("ONEPATH_PACKAGE") or str(ROOT / "build/python")
TEST_PLUGINS = EXECUTABLE.parents[1] / "lib/onepath/tests/plugins"
ENVIRONMENT = {**os.environ, "PYTHONPATH": os.pathsep.join([FOLDER, *sys.path])}

sys.path.insert(0, FOLDER)
onepath = importlib.import_module("onepath")


def gpu_library(name):
    """CuPy or PyTorch. Skips the test without that, or without a GPU."""
    try:
        with onepath.options(backend="cuda"):
            onepath.array.sort([1])
        return importlib.import_module(name)
    except (ImportError, onepath.UnavailableError) as error:
        (pytest.fail if os.environ.get("ONEPATH_REQUIRE_GPU") == "1" else pytest.skip)(str(error))

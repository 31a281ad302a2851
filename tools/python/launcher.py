#!python
"""The `onepath` command of a wheel. It starts the real one without importing the package."""

import importlib.util
import os
import signal
import sys

if __name__ == "__main__":
    spec = importlib.util.find_spec("onepath")
    if spec is None or not spec.submodule_search_locations:
        sys.exit(f"onepath: error: {sys.executable} does not have the package onepath")
    program = f"{spec.submodule_search_locations[0]}/bin/onepath"
    os.environ.setdefault("ONEPATH_PYTHON", sys.executable)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # which Python ignores, and exec would pass on
    os.execv(program, [program, *sys.argv[1:]])

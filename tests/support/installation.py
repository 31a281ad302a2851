"""onepath as someone has it who never saw the checkout."""

import functools
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from programs import EXECUTABLE, ROOT, run

TREE = EXECUTABLE.parents[1]
needs_build = pytest.mark.skipif(
    not (TREE / "CMakeCache.txt").exists(), reason="the executable is not that of a build folder"
)
HAS_CUDA_HALVES = (TREE / "lib/onepath/backends/cuda.backend.so").exists() and shutil.which("nvcc")


@functools.cache
def _hiding():
    """The start of a command for which the checkout is empty, where the system allows that."""
    hide = ["sh", "-c", 'mount -t tmpfs none "$0" && exec "$@"', ROOT]
    for start in (["unshare", "--mount"], ["unshare", "--mount", "--map-root-user"]):
        if (
            shutil.which("unshare")
            and subprocess.run([*start, *hide, "true"], capture_output=True).returncode == 0
        ):
            return [*start, *hide]
    return []


def without_checkout(*command, status=0):
    return run(*_hiding(), *command, status=status)


class Installation:
    """Installed into one folder, and moved to another."""

    def __init__(self, folder: Path):
        self.prefix = folder / "moved here"
        if (TREE / "CMakeCache.txt").exists():
            run("cmake", "--install", TREE, "--prefix", folder / "installed")
            (folder / "installed").rename(self.prefix)
        else:
            shutil.copytree(TREE, self.prefix, symlinks=True)
        self.onepath = self.prefix / "bin/onepath"
        self.examples = self.prefix / "share/onepath/examples"

    def put_on_path(self, monkeypatch):
        monkeypatch.setenv("PATH", str(self.prefix / "bin"), prepend=os.pathsep)
        monkeypatch.setenv("CUDAARCHS", os.environ.get("CUDAARCHS", "75"))  # with PTX, for any GPU

    def build(self, example, folder):
        options = [f"-DCMAKE_PREFIX_PATH={self.prefix}", "-DCMAKE_BUILD_TYPE=Release"]
        options += ["-DCMAKE_COMPILE_WARNING_AS_ERROR=ON", "-DCMAKE_CUDA_ARCHITECTURES=75"]
        run("cmake", "-S", self.examples / example, "-B", folder, *options)
        run("cmake", "--build", folder, "--parallel", "2")
        return folder

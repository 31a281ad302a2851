"""Runs many steps on many arrays in one process, since a GPU is slow to start."""

import json
import os
import subprocess

import numpy as np
import scipy.sparse

from programs import EXECUTABLE


class Sheet:
    """A pipeline that is written a step at a time. Each method gives its step's id."""

    def __init__(self, folder, backend="cpu"):
        self.folder = folder
        self.backend = backend
        self.steps = []
        self.top = {}
        self.checks = []
        self.report = None
        self.environment = os.environ | {"ONEPATH_CACHE_DIR": str(folder / "cache")}
        folder.mkdir(parents=True, exist_ok=True)

    def step(self, op, *inputs, **params):
        """An input is a step's id, or an array."""
        names = [each if isinstance(each, str) else self.read(each) for each in inputs]
        step = {"op": op, "id": f"s{len(self.steps)}"} | params
        self.steps.append(step | {"inputs": names} if names else step)
        return step["id"]

    def read(self, array, **params):
        if scipy.sparse.issparse(array):
            path = f"{len(self.steps)}.npz"
            scipy.sparse.save_npz(self.folder / path, array)
        else:
            path = f"{len(self.steps)}.npy"
            np.save(self.folder / path, array)
        return self.step("array.read", path=path, **params)

    def strided(self, array, **params):
        """The same values, as a view that runs backwards, with gaps, in Fortran's order."""
        wide = np.ones([2 * extent for extent in array.shape], array.dtype)
        wide[(slice(None, None, -2),) * array.ndim] = array
        index = ", ".join(["::-2"] * array.ndim) or "..."
        return self.step("array.slice", np.array(wide, order="F"), index=index, **params)

    def then(self, source, check):
        """`run` will call check(array) with that step's result."""
        path = f"{len(self.checks)}.npy"
        self.checks.append((path, check, self.steps[-1]))
        self.step("array.write", source, path=path)

    def expect(self, source, expected, tolerance=0):
        """Its type and shape, and its values within that share of the largest."""
        self.then(source, lambda found: assert_same(found, np.asarray(expected), tolerance))

    def run(self, *options, status=0):
        """Gives the arrays that were checked."""
        self.execute(*options, status=status)
        results = [np.load(self.folder / "out" / path) for path, _, _ in self.checks]
        for found, (_, check, step) in zip(results, self.checks, strict=True):
            try:
                check(found)
            except AssertionError as error:
                error.add_note(f"after {step}")
                raise
        return results

    def refusal(self, *options, status=1):
        """The error's text."""
        self.step("array.write", path="never.npy")
        return self.execute(*options, status=status).stderr

    def plan(self, *options):
        return json.loads(self.command("plan", "--json", *options).stdout)

    def execute(self, *options, status=0):
        done = self.command("run", "-q", "--overwrite", "--report=r.json", *options, status=status)
        if (self.folder / "r.json").exists():
            self.report = json.loads((self.folder / "r.json").read_text())
        return done

    def command(self, verb, *options, status=0):
        (self.folder / "p.json").write_text(json.dumps({"steps": self.steps} | self.top))
        done = subprocess.run(
            [EXECUTABLE, verb, "p.json", "-o", "out", f"--backend={self.backend}", *options],
            cwd=self.folder,
            env=self.environment,
            capture_output=True,
            text=True,
            timeout=300,
            check=False,
        )
        assert done.returncode == status, f"status {done.returncode}\n{done.stderr[-2000:]}"
        return done


def assert_same(found, expected, tolerance=0):
    assert (found.dtype, found.shape) == (expected.dtype, expected.shape)
    if tolerance == 0 or expected.dtype.kind in "biu":
        np.testing.assert_array_equal(found, expected)
    else:
        largest = np.abs(expected[np.isfinite(expected)]).max(initial=0)
        np.testing.assert_allclose(found, expected, rtol=0, atol=tolerance * float(largest))


def noise(shape, dtype="float64", seed=0):
    """Normal numbers, or small integers."""
    random = np.random.default_rng([seed, *np.atleast_1d(shape).astype(int)])
    kind = np.dtype(dtype).kind
    if kind in "biu":
        return np.asarray(
            random.integers(-100 * (kind == "i"), 2 if kind == "b" else 100, shape), dtype
        )
    values = random.normal(size=shape) + (1j * random.normal(size=shape) if kind == "c" else 0)
    return np.asarray(values, dtype)

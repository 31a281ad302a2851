"""SciPy's cKDTree. Only its build and search are timed, and no features."""

from typing import Any

from scipy.spatial import cKDTree

from onepath_bench.answers import K, features_of
from onepath_bench.peers.library import Attempt, Library, Task


def prepare(task: Task, **options: Any) -> Attempt:
    return Attempt(
        lambda: cKDTree(task.grid, **options).query(task.grid, K, workers=task.threads)[1],
        lambda index: features_of(task.grid[index[task.rows]] * task.unit),
    )


SCIPY = Library(
    "SciPy cKDTree, build and search alone",
    "scipy",
    [
        {"leafsize": leafsize, "balanced_tree": careful, "compact_nodes": careful}
        for leafsize in (16, 32)
        for careful in (False, True)
    ],
    prepare,
)

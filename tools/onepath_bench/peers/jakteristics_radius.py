"""jakteristics, whose neighbourhood is always a sphere."""

from typing import Any

from onepath_bench.answers import NORMAL, RATIOS, Columns
from onepath_bench.peers.library import Attempt, Library, Task

# Its names for NORMAL and RATIOS. Its eigenvalues divide by n - 1, so those are not compared.
COMPARED = ["nx", "ny", "nz", "surface_variation", "linearity", "planarity", "sphericity"]
NAMES = [*COMPARED, "eigenvalue1", "eigenvalue2", "eigenvalue3"]


def prepare(task: Task, **options: Any) -> Attempt:
    import jakteristics

    def compute() -> Any:
        tree = jakteristics.cKDTree(task.grid, **options)
        return jakteristics.compute_features(
            task.grid, task.radius, kdtree=tree, num_threads=task.threads, feature_names=NAMES
        )

    def features(table: Any) -> Columns:
        return dict(zip(NORMAL + RATIOS, table[task.rows, : len(COMPARED)].T, strict=True))

    return Attempt(compute, features)


JAKTERISTICS = Library(
    "jakteristics, by radius",
    "jakteristics",
    [{"balanced_tree": careful, "compact_nodes": careful} for careful in (False, True)],
    prepare,
)

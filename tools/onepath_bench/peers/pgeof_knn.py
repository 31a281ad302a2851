"""pgeof's k nearest neighbours and features, in float32. It uses every core that it may."""

from typing import Any

import numpy as np

from onepath_bench.answers import EIGENVALUES, NORMAL, Columns, K
from onepath_bench.peers.library import Attempt, Library, Task

EPSILON = 1e-3  # what pgeof adds to its denominators


def prepare(task: Task) -> Attempt:
    import pgeof

    points = task.grid.astype(np.float32)
    starts = np.arange(len(points) + 1, dtype=np.uint32) * np.uint32(K)

    def compute() -> Any:
        index, _ = pgeof.knn_search(points, points, K)
        return pgeof.compute_features(points, index.reshape(-1), starts)

    def features(table: Any) -> Columns:
        linearity, _, scattering, _, x, y, z, length = table[task.rows, :8].T.astype(np.float64)
        # Its ratios are of the eigenvalues' square roots, of which `length` is the largest.
        roots = [length, length - linearity * (length + EPSILON), scattering * (length + EPSILON)]
        values = [(root * task.unit) ** 2 for root in roots]
        return dict(zip(NORMAL + EIGENVALUES, [x, y, z, *values], strict=True))

    return Attempt(compute, features)


PGEOF = Library("pgeof", "pgeof", [{}], prepare)

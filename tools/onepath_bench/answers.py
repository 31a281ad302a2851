"""The right features of a neighbourhood, and when two answers count as equal."""

import numpy as np
from numpy.typing import NDArray

from onepath_bench.results import BenchError

Floats = NDArray[np.float64]
Rows = NDArray[np.int64]
Mask = NDArray[np.bool_]
Columns = dict[str, Floats]  # by onepath's names

K = 20
NORMAL = ("normal_x", "normal_y", "normal_z")
EIGENVALUES = ("eigenvalue_1", "eigenvalue_2", "eigenvalue_3")
RATIOS = ("curvature", "linearity", "planarity", "sphericity")
FEATURES = NORMAL + EIGENVALUES + RATIOS

# Wide enough for peers that work in float32. One wrong neighbour of 20 moves a ratio by far more.
TOLERANCE = 1e-3
NORMAL_DEGREES = 1
# With less planarity e2 is so near e3 that rounding decides the normal.
LEAST_PLANARITY = 0.01


def features_of(neighborhoods: Floats) -> Columns:
    """From an array of shape (points, neighbours, 3)."""
    local = neighborhoods - neighborhoods.mean(axis=1, keepdims=True)
    values, vectors = np.linalg.eigh(local.transpose(0, 2, 1) @ local / local.shape[1])
    e3, e2, e1 = np.maximum(values, 0).T
    top = np.where(e1 > 0, e1, 1)
    ratios = [e3 / (top + e2 + e3), (e1 - e2) / top, (e2 - e3) / top, e3 / top]
    return dict(zip(FEATURES, [*vectors[:, :, 0].T, e1, e2, e3, *ratios], strict=True))


def _wrong_rows(got: Columns, want: Columns, where: Mask) -> dict[str, Mask]:
    # Each test says what holds, so that a NaN fails it.
    holds = {}
    for name in got.keys() - set(NORMAL):
        scale = want["eigenvalue_1"] if name in EIGENVALUES else 1
        holds[name] = abs(got[name] - want[name]) <= TOLERANCE * scale
    ours, theirs = (np.column_stack([side[name] for name in NORMAL]) for side in (got, want))
    parallel = abs((ours * theirs).sum(axis=1)) >= np.cos(np.radians(NORMAL_DEGREES))
    holds["the normal"] = parallel | (want["planarity"] < LEAST_PLANARITY)
    return {name: where & ~held for name, held in sorted(holds.items())}


def wrong_share(got: Columns, want: Columns, where: Mask) -> float:
    """Of the rows in `where`, the share at which any feature differs."""
    return float(np.any(list(_wrong_rows(got, want, where).values()), axis=0).sum() / where.sum())


def require_equal(who: str, got: Columns, want: Columns, where: Mask) -> None:
    """Compares the normals, and whichever other features `got` has, at the rows in `where`."""
    if where.mean() < 0.5:
        raise BenchError(f"{who} cannot be compared: most points have no single right answer")
    wrong = _wrong_rows(got, want, where)
    if faults := [f"{name} at {rows.sum()}" for name, rows in wrong.items() if rows.any()]:
        raise BenchError(f"{who} disagree on {', '.join(faults)} of {where.sum()} points")

"""CuPy's KDTree and batched `eigh`, from coordinates on the device to features on the device."""

from typing import Any

from onepath_bench.answers import FEATURES, Columns, K
from onepath_bench.peers.library import Attempt, Library, Task

QUERIES_AT_ONCE = 1 << 20  # their neighbours take about a kilobyte for each


def prepare(task: Task, dtype: str, eigh_batch: int) -> Attempt:
    import cupy
    from cupyx.scipy.spatial import KDTree

    points = cupy.asarray(task.grid.astype(dtype))

    def describe(covariance: Any, table: Any) -> None:
        values, vectors = cupy.linalg.eigh(covariance)
        values = cupy.maximum(values, 0) * task.unit**2
        e3, e2, e1 = values[:, 0], values[:, 1], values[:, 2]
        top = e1 + (e1 == 0)
        normal = vectors[:, :, 0]
        table[:3] = cupy.where(normal[:, 2:] < 0, -normal, normal).T
        ratios = [e3 / (top + e2 + e3), (e1 - e2) / top, (e2 - e3) / top, e3 / top]
        table[3:] = cupy.stack([e1, e2, e3, *ratios])

    def compute() -> Any:
        tree = KDTree(points)
        table = cupy.empty((len(FEATURES), len(points)), dtype=cupy.float32)
        for start in range(0, len(points), QUERIES_AT_ONCE):
            queries = points[start : start + QUERIES_AT_ONCE]
            _, index = tree.query(queries, k=K)
            local = points[index] - queries[:, None, :]
            local -= local.mean(axis=1, keepdims=True)
            covariance = cupy.matmul(local.transpose(0, 2, 1), local) / K
            for first in range(0, len(queries), eigh_batch):
                batch = covariance[first : first + eigh_batch]
                describe(batch, table[:, start + first : start + first + len(batch)])
        cupy.cuda.Device().synchronize()
        return table

    def features(table: Any) -> Columns:
        sample = cupy.asnumpy(table[:, cupy.asarray(task.rows)])
        return dict(zip(FEATURES, sample, strict=True))

    return Attempt(compute, features)


# cuSOLVER's batched solvers refuse large batches: one from about 2 M matrices, another from 32 k.
CUPY = Library(
    "CuPy KDTree and eigh",
    "cupy",
    [
        {"dtype": dtype, "eigh_batch": batch}
        for dtype in ("float32", "float64")
        for batch in (1 << 14, 1 << 19)
    ],
    prepare,
    trial_points=2_000_000,
    wrong_share=0.03,
)

"""An input file, its coordinates, and the sample of its points at which outputs are compared."""

from collections.abc import Sequence
from pathlib import Path

import laspy
import numpy as np
from scipy.spatial import cKDTree

from onepath_bench.answers import Columns, Floats, K, Mask, Rows, features_of
from onepath_bench.results import BenchError

# The sample is a few runs of consecutive points, so that little of a large output is decoded.
RUNS = 8


class Cloud:
    def __init__(self, path: Path, description: str, sample_size: int = 20_000) -> None:
        self.path = path
        points = laspy.read(path)
        self.count = len(points.points)
        self.description = f"{description}, {self.count:,} points"
        if self.count <= RUNS * K:
            raise BenchError(f"{self.description}: too few to measure")

        # Steps of the file's grid from its corner. float32 holds these exactly, so the peers that
        # work in float32 find the right neighbours too.
        self.unit = float(points.header.scales.min())
        self.grid: Floats = np.stack([points.X, points.Y, points.Z], axis=1, dtype=np.float64)
        self.grid -= self.grid.min(axis=0)
        self.grid *= np.round(points.header.scales / self.unit, 9)

        self._run_length = min(sample_size, self.count) // RUNS
        self._starts = np.linspace(0, self.count - self._run_length, RUNS, dtype=np.int64)
        self.rows: Rows = (self._starts[:, None] + np.arange(self._run_length)).ravel()

        self._tree = cKDTree(self.grid, leafsize=64, balanced_tree=False, compact_nodes=False)
        distance, index = self._tree.query(self.grid[self.rows], K + 1, workers=-1)
        self.reference = features_of(self.grid[index[:, :K]] * self.unit)
        # Each program breaks a tie for the last place in its own way.
        last, following = distance[:, K - 1], distance[:, K]
        self.untied: Mask = (following > last * (1 + 1e-9)) | (last == 0)

    def radius_holding(self, neighbors: int) -> tuple[float, float]:
        """The radius, in grid steps, that holds about so many points on average, and that mean."""
        centers = self.grid[np.random.default_rng(0).integers(self.count, size=5000)]

        def mean_count(radius: float) -> float:
            return float(self._tree.query_ball_point(centers, radius, return_length=True).mean())

        low, high = 0.0, 1.0
        while mean_count(high) < neighbors:
            low, high = high, 2 * high
        for _ in range(10):
            middle = (low + high) / 2
            low, high = (middle, high) if mean_count(middle) < neighbors else (low, middle)
        # Squared distances are whole numbers, so no point lies on this sphere.
        radius = float(np.sqrt(np.floor(high**2) + 0.5))
        return radius, mean_count(radius)

    def sample_of(self, output: Path, names: Sequence[str]) -> Columns:
        """Those columns of a file that was made from this one, at the sample's rows."""
        runs = []
        with laspy.open(output) as reader:
            if (written := reader.header.point_count) != self.count:
                raise BenchError(f"{output.name} has {written:,} of {self.count:,} points")
            for start in self._starts:
                reader.seek(int(start))
                runs.append(reader.read_points(self._run_length))
        return {
            name: np.concatenate([np.asarray(run[name], np.float64) for run in runs])
            for name in names
        }

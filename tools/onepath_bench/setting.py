"""What the suites share. A tile is made and read only if a suite asks for it."""

import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from onepath_bench.cloud import Cloud
from onepath_bench.inputs import repeat_block
from onepath_bench.onepath import Onepath
from onepath_bench.photo import Photo
from onepath_bench.results import BenchError

SAMPLE_BLOCK_POINTS = 400_000  # about as many as the IGN block has


@dataclass
class Setting:
    onepath: Onepath
    scratch: Path
    repeats: int
    hard_size: int
    tile_path: Path | None
    peer_tile_path: Path | None
    photo_width: int
    small_images: int

    @property
    def device_backend(self) -> str:
        """ONEPATH_SIM lets the suites be tried without a GPU. Their figures then mean nothing."""
        return "sim" if os.environ.get("ONEPATH_SIM") else "cuda"

    @cached_property
    def tile_file(self) -> tuple[Path, str]:
        """With its description."""
        return (self.tile_path, self.tile_path.name) if self.tile_path else self._make_tile(7, 6)

    @cached_property
    def peer_tile_file(self) -> tuple[Path, str]:
        """For the peers that would take minutes on the tile."""
        if self.peer_tile_path:
            return self.peer_tile_path, self.peer_tile_path.name
        return self.tile_file if self.tile_path else self._make_tile(2, 2)

    @cached_property
    def tile(self) -> Cloud:
        return Cloud(*self.tile_file)

    @cached_property
    def peer_tile(self) -> Cloud:
        is_same = self.tile_path and not self.peer_tile_path
        return self.tile if is_same else Cloud(*self.peer_tile_file)

    @cached_property
    def photo(self) -> Photo:
        return Photo.make(self.onepath, self.scratch, self.photo_width)

    def _make_tile(self, columns: int, rows: int) -> tuple[Path, str]:
        path = self.scratch / f"tile-{columns}x{rows}.laz"
        data = os.environ.get("ONEPATH_TEST_DATA")
        if not data:
            self.onepath.sample(path, columns * rows * SAMPLE_BLOCK_POINTS)
            return path, "A synthetic tile from `onepath sample points`"
        folder = Path(data, "points", "ign-block")
        parts = sorted(folder.glob("*.laz"))
        if not parts:
            raise BenchError(f"{folder} has no LAZ files; correct or unset ONEPATH_TEST_DATA")
        repeat_block(parts, columns, rows, path)
        return path, f"The IGN LiDAR HD block, replicated {columns} x {rows}"

"""Writes the inputs: a real block repeated on a grid, and the clouds that slow a search down."""

import struct
from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path

import laspy
import numpy as np

from onepath_bench.answers import Floats


def repeat_block(parts: Sequence[Path], columns: int, rows: int, path: Path) -> None:
    """Lays copies of the parts' union edge to edge. Each keeps its order and attributes."""
    clouds = [laspy.read(part) for part in parts]
    header = clouds[0].header
    for cloud in clouds[1:]:
        cloud.change_scaling(header.scales, header.offsets)
    block = np.concatenate([cloud.points.array for cloud in clouds])
    width, height = (int(np.ptp(block[axis])) for axis in "XY")
    with laspy.open(path, "w", header=header) as writer:
        for row, column in product(range(rows), range(columns)):
            moved = block.copy()
            moved["X"] += column * width
            moved["Y"] += row * height
            writer.write_points(laspy.PackedPointRecord(moved, header.point_format))


def lay_out_copies(tile: Path, side: int, folder: Path) -> None:
    """A square of tiles, edge to edge. Only the offsets and bounds in their headers differ."""
    content = bytearray(tile.read_bytes())
    place, fields = 155, struct.Struct("<7d")
    x, y, z, east, west, north, south = fields.unpack_from(content, place)
    folder.mkdir()
    for row, column in product(range(side), repeat=2):
        dx, dy = column * round(east - west), row * round(north - south)
        moved = x + dx, y + dy, z, east + dx, west + dx, north + dy, south + dy
        fields.pack_into(content, place, *moved)
        (folder / f"{row}_{column}{tile.suffix}").write_bytes(content)


def _ground(count: int, density: float) -> Floats:
    """A square of rolling ground around the origin, with `density` points a square metre."""
    random = np.random.default_rng(count)
    half = np.sqrt(count / density) / 2
    x, y = random.uniform(-half, half, (2, count))
    noise = random.normal(0, 0.15 / np.sqrt(density), count)
    return np.column_stack([x, y, 3 * np.sin(x / 20) * np.cos(y / 30) + noise])


def ordinary_cloud(count: int) -> Floats:
    return _ground(count, density=25)


def hard_clouds(count: int) -> Iterator[tuple[str, Floats, float]]:
    """Each with its name, and how many times the ordinary cloud's time it may take."""
    yield "copies of one point", np.ones((count, 3)), 1
    along = np.random.default_rng(0).integers(100 * count, size=count) / 1000
    yield "all points on a line", np.outer(along, [2, 1, 1]), 1
    yield "one stray point 1,000 km away", np.vstack([ordinary_cloud(count - 1), [1e6, 0, 0]]), 2
    scans = [_ground(count // 2, density=1), _ground(count - count // 2, density=5000)]
    yield "a dense scan inside a sparse one", np.vstack(scans), 2


def write_cloud(metres: Floats, path: Path) -> None:
    header = laspy.LasHeader(version="1.4", point_format=6)
    header.scales, header.offsets = np.full(3, 0.001), np.zeros(3)
    cloud = laspy.LasData(header)
    cloud.x, cloud.y, cloud.z = metres.T
    cloud.write(path)

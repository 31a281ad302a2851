"""PDAL's version of examples/survey.json, on one tile. It has no stage for the hillshade."""

import json
from pathlib import Path

import laspy
import numpy as np

from onepath_bench import answers
from onepath_bench.peers import pdal_command
from onepath_bench.processes import Cost, cost_of
from onepath_bench.results import BenchError

HEIGHT = "HeightAboveGround"


def run(tile: Path, isolation: float, threads: int, output: Path) -> Cost:
    columns = [HEIGHT, *pdal_command.NAMES]
    stages = [
        {"type": "readers.las", "filename": str(tile), "threads": threads},
        # The same points as filters.outlier's radius method, which lists all within the radius.
        {"type": "filters.nndistance", "mode": "kth", "k": 2},
        {
            "type": "filters.expression",
            "expression": f"NNDistance <= {isolation} && Classification != 7",
        },
        {"type": "filters.smrf"},
        {"type": "filters.hag_nn"},
        *pdal_command.feature_stages(answers.K, threads),
        {
            "type": "writers.las",
            "filename": str(output),
            "forward": "all",
            "extra_dims": ",".join(f"{name}=float" for name in columns),
        },
        {
            "type": "writers.gdal",
            "filename": str(output.with_suffix(".tif")),
            "where": "Classification == 2",
            "resolution": 1,
            "output_type": "idw",
            "data_type": "float32",
        },
    ]
    pipeline = output.with_suffix(".json")
    pipeline.write_text(json.dumps(stages))
    return cost_of("pdal", "pipeline", pipeline)


def agreement(ours: Path, theirs: Path) -> float:
    """The share of equal classes. Fails unless the points, classes and heights agree."""
    a, b = laspy.read(ours), laspy.read(theirs)
    if len(a) != len(b):
        raise BenchError(f"onepath keeps {len(a):,} points, and PDAL {len(b):,}")
    # PDAL's ground filter puts the returns that it looks at after the others.
    first, second = (np.lexsort((c.return_number, c.gps_time, c.Z, c.Y, c.X)) for c in (a, b))
    classes = float(
        np.mean(np.array(a.classification)[first] == np.array(b.classification)[second])
    )
    heights = np.mean(np.abs(a.height_above_ground[first] - b[HEIGHT][second]) < 0.1)
    if classes < 0.99 or heights < 0.95:
        raise BenchError(
            f"PDAL has only {classes:.1%} of onepath's classes, {heights:.1%} of heights"
        )
    return classes

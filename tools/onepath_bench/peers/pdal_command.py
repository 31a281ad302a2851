"""PDAL's whole command, from file to LAZ."""

import json
import shutil
from pathlib import Path

from onepath_bench import answers
from onepath_bench.cloud import Cloud
from onepath_bench.processes import Cost, cost_of, output_of

# Its names for NORMAL and RATIOS. These two filters give no eigenvalues.
NAMES = ["NormalX", "NormalY", "NormalZ", "Curvature", "Linearity", "Planarity", "Scattering"]


def version() -> str | None:
    """None if it is not installed."""
    if shutil.which("pdal") is None:
        return None
    words = output_of("pdal", "--version").split()
    return words[words.index("pdal") + 1]


def feature_stages(k: int, threads: int) -> list[dict[str, object]]:
    knn = k - 1  # it adds the point itself
    return [
        {"type": "filters.normal", "knn": knn},
        {
            "type": "filters.covariancefeatures",
            "knn": knn,
            "mode": "raw",
            "feature_set": "Linearity,Planarity,Scattering",
            "threads": threads,
        },
    ]


def run(cloud: Cloud, threads: int, scratch: Path, onepath: answers.Columns) -> Cost:
    """Its cost, provided that its features equal onepath's."""
    pipeline, output = scratch / "pdal.json", scratch / "pdal.laz"
    stages = [
        {"type": "readers.las", "filename": str(cloud.path), "threads": threads},
        *feature_stages(answers.K, threads),
        {
            "type": "writers.las",
            "filename": str(output),
            "forward": "all",
            "extra_dims": ",".join(f"{name}=float" for name in NAMES),
        },
    ]
    pipeline.write_text(json.dumps(stages))
    cost = cost_of("pdal", "pipeline", pipeline)
    columns = cloud.sample_of(output, NAMES).values()
    output.unlink()
    features = dict(zip(answers.NORMAL + answers.RATIOS, columns, strict=True))
    answers.require_equal("PDAL and onepath", features, onepath, cloud.untied)
    return cost

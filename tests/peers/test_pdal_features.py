"""The features that PDAL defines as onepath does have the same values in both."""

import json
from pathlib import Path

import numpy as np

from onepath_bench.answers import K
from onepath_bench.cloud import Cloud
from programs import features_pipeline, needs_pdal, onepath, public, run

pytestmark = needs_pdal

PDAL_NAMES = {
    "curvature": "Curvature",
    "linearity": "Linearity",
    "planarity": "Planarity",
    "sphericity": "Scattering",
    "anisotropy": "Anisotropy",
}


def assert_same_as_pdal(source: Path, backend: str, folder: Path) -> None:
    ours, theirs = folder / "onepath.las", folder / "pdal.las"
    pipeline = features_pipeline(folder, k=K, features=list(PDAL_NAMES))
    onepath("run", pipeline, source, "-o", ours, "--backend", backend)
    stages = [
        str(source),
        {"type": "filters.normal", "knn": K - 1},
        {
            "type": "filters.covariancefeatures",
            "knn": K - 1,
            "mode": "raw",
            "feature_set": "Linearity,Planarity,Scattering,Anisotropy",
        },
        {"type": "writers.las", "filename": str(theirs), "forward": "all", "extra_dims": "all"},
    ]
    (folder / "pdal.json").write_text(json.dumps(stages))
    run("pdal", "pipeline", folder / "pdal.json")

    cloud = Cloud(source, source.name, sample_size=100_000)
    assert cloud.untied.mean() > 0.9
    got = cloud.sample_of(ours, list(PDAL_NAMES))
    want = cloud.sample_of(theirs, list(PDAL_NAMES.values()))
    for name, pdal_name in PDAL_NAMES.items():
        np.testing.assert_allclose(
            got[name][cloud.untied], want[pdal_name][cloud.untied], atol=1e-5, err_msg=name
        )


def test_on_a_synthetic_tile(synthetic_tile: Path, backend: str, tmp_path: Path) -> None:
    assert_same_as_pdal(synthetic_tile, backend, tmp_path)


def test_on_a_real_tile(backend: str, tmp_path: Path) -> None:
    source = public("ign-block/test_data_77050_627760_LA93_IGN69.laz")
    assert_same_as_pdal(source, backend, tmp_path)

"""The main job on real LiDAR, held to an independent float64 computation."""

from pathlib import Path

import pytest

from programs import EXAMPLES, check_features, onepath, public, public_files


@pytest.mark.parametrize("name", public_files("ign-block/*.laz", "tiles/*.laz"))
def test_features_are_exact_and_nothing_is_lost(name: str, backend: str, tmp_path: Path) -> None:
    source, result = public(name), tmp_path / "result.laz"
    onepath("run", EXAMPLES / "features.json", source, "-o", result, "--backend", backend)
    check_features(source, result)

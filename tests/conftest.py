import os
from collections import defaultdict
from pathlib import Path

import pytest

from arrays import Sheet
from clouds import Site
from onepath_bench.onepath import Onepath
from programs import EXECUTABLE, onepath
from workbench import Workbench


def pytest_collection_modifyitems(config, items):
    """A quick run takes the first and the last case of each test that is not large."""
    if "ONEPATH_QUICK_TESTS" not in os.environ:
        return
    cases = defaultdict(list)
    for item in items:
        if not item.get_closest_marker("large") and "cuda" not in item.name.partition("[")[2]:
            cases[item.nodeid.partition("[")[0]].append(item)
    kept = {item for each in cases.values() for item in (each[0], each[-1])}
    config.hook.pytest_deselected(items=[item for item in items if item not in kept])
    items[:] = [item for item in items if item in kept]


@pytest.fixture(scope="session", params=["cpu", "cuda"])
def backend(request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory) -> str:
    name: str = request.param
    if reason := Onepath(EXECUTABLE, tmp_path_factory.getbasetemp()).why_missing(name):
        required = name == "cpu" or os.environ.get("ONEPATH_REQUIRE_GPU") == "1"
        (pytest.fail if required else pytest.skip)(f"{name} is unavailable: {reason}")
    return name


@pytest.fixture(scope="session")
def synthetic_tile(tmp_path_factory: pytest.TempPathFactory) -> Path:
    path = tmp_path_factory.mktemp("sample") / "tile.laz"
    onepath("sample", "points", path, "--size=30000")
    return path


@pytest.fixture
def sheet(tmp_path, backend):
    return Sheet(tmp_path, backend)


@pytest.fixture
def site(tmp_path, backend):
    return Site(tmp_path, backend)


@pytest.fixture
def bench(tmp_path):
    workbench = Workbench(tmp_path)
    yield workbench
    workbench.close()

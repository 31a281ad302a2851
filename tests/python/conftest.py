import numpy as np
import pytest

from package import onepath


@pytest.fixture
def on_backend(backend):
    with onepath.options(backend=backend):
        yield backend


@pytest.fixture(scope="session")
def xyz():
    """Hills in map coordinates, to the centimetre."""
    x, y = np.random.default_rng(1).uniform(0, 60, (2, 20000))
    points = np.column_stack([x + 651000, y + 6862000, 100 + 3 * np.sin(x / 9) * np.cos(y / 7)])
    points = points.round(2)
    points.flags.writeable = False
    return points

"""The compute time of clouds that slow a search down, against an ordinary one of equal size."""

from collections.abc import Iterator

from onepath_bench.answers import Floats, K
from onepath_bench.cloud import Cloud
from onepath_bench.inputs import hard_clouds, ordinary_cloud, write_cloud
from onepath_bench.results import Heading, Measurement, Missing, Result, Score
from onepath_bench.setting import Setting

SAMPLE_SIZE = 256  # among copies of one point, the reference visits every point for each of these


def _cloud(setting: Setting, name: str, metres: Floats) -> Cloud:
    path = setting.scratch / f"{name}.las"
    write_cloud(metres, path)
    return Cloud(path, name, SAMPLE_SIZE)


def _time(setting: Setting, cloud: Cloud, backend: str) -> Measurement:
    onepath = setting.onepath
    batch = onepath.run(cloud, backend, onepath.threads, jobs=1 + setting.repeats)
    return Measurement(cloud.path.stem, "ms", [1e3 * each for each in batch.compute_seconds[1:]])


def run(setting: Setting) -> Iterator[Result]:
    size = setting.hard_size
    ordinary = _cloud(setting, "an ordinary cloud", ordinary_cloud(size))
    hard = [(_cloud(setting, name, metres), limit) for name, metres, limit in hard_clouds(size)]
    for backend in ("cpu", "cuda"):
        yield Heading(f"Synthetic, {size:,} points; k = {K}; {backend}; later jobs of a process")
        if reason := setting.onepath.why_missing(backend):
            yield Missing(f"onepath on {backend}", reason)
            continue
        yield (usual := _time(setting, ordinary, backend))
        for cloud, limit in hard:
            yield (time := _time(setting, cloud, backend))
            yield Score(
                "against the ordinary cloud", time.median / usual.median, "x", at_most=limit
            )

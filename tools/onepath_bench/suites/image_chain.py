"""Five steps on many small images, from host memory to host memory: batching and graphs."""

import shutil
from collections.abc import Iterator

from onepath_bench.in_memory import run_experiment
from onepath_bench.onepath import Step
from onepath_bench.results import BenchError, Heading, Measurement, Missing, Result, Score
from onepath_bench.setting import Setting

STEPS: list[Step] = [
    {"op": "memory.read_image"},
    {"op": "image.rotate", "angle": 15},
    {"op": "image.resize", "width": 224},
    {"op": "image.gaussian_blur", "sigma": 1},
    {"op": "image.flip"},
    {"op": "image.grayscale"},
    {"op": "memory.check_image"},
]
VARIANTS = {
    "neither": ["shared_transfers", "shared_launches", "graphs"],
    "shared transfers": ["shared_launches", "graphs"],
    "and shared launches": ["graphs"],
    "and graphs": [],
}


def run(setting: Setting) -> Iterator[Result]:
    backend = setting.device_backend
    if reason := setting.onepath.why_missing(backend):
        yield Missing(f"onepath on {backend}", reason)
        return
    yield Heading(f"{setting.small_images:,} images of 256 x 256 RGB8 noise; {backend}")
    folder = setting.scratch / "small-images"
    folder.mkdir()
    for number in range(setting.small_images):
        (folder / f"{number}.rgb").touch()
    common = {"backend": backend, "runs": 1 + setting.repeats}
    variants = [common | {"without": off} for off in VARIANTS.values()]
    *results, on_cpu = run_experiment(
        setting, STEPS, folder, [*variants, common | {"backend": "cpu"}]
    )
    shutil.rmtree(folder)

    measured = []
    for label, (_, *runs) in zip(VARIANTS, results, strict=True):
        if any(batch["checksums"] != on_cpu[0]["checksums"] for batch in runs):
            raise BenchError(f"the CPU path and the variant '{label}' disagree")
        note = "{uploads:,} uploads, {replayed:,} images replayed".format(**runs[-1])
        measured.append(Measurement(label, "ms", [batch["wall_ms"] for batch in runs], note))
    yield from measured
    yield Score("all against neither", measured[0].median / measured[-1].median, "x", at_least=3)
    yield Measurement("the CPU path", "ms", [batch["wall_ms"] for batch in on_cpu[1:]])

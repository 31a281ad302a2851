"""The whole command under --backend auto, against the faster path, from tiny clouds to a tile."""

from collections.abc import Iterator

from onepath_bench.onepath import FEATURES_JOB
from onepath_bench.results import Heading, Measurement, Missing, Result, Score
from onepath_bench.setting import Setting

SIZES = (1000, 100_000, 1_000_000, 4_000_000, 9_000_000, 17_000_000)


def run(setting: Setting) -> Iterator[Result]:
    onepath, file = setting.onepath, setting.scratch / "sample.laz"
    if reason := onepath.why_missing("cuda"):
        yield Missing("onepath on cuda", reason)
        return
    for size in SIZES:
        yield Heading(f"Synthetic, {size:,} points; LAZ to LAZ; threads = {onepath.threads}")
        onepath.sample(file, size)
        times: dict[str, list[float]] = {"cpu": [], "cuda": [], "auto": []}
        for _ in range(setting.repeats):
            for backend, milliseconds in times.items():
                with onepath.batch(FEATURES_JOB, file, 1, f"--backend={backend}") as batch:
                    milliseconds.append(1e3 * batch.cost.seconds)
        file.unlink()
        cpu, cuda, auto = (Measurement(name, "ms", values) for name, values in times.items())
        auto.note = f"ran on {batch.backends().pop()}"
        yield from (cpu, cuda, auto)
        best = min(cpu.median, cuda.median)
        allowed = round(max(20, best / 10))
        yield Score("behind the faster path", auto.median - best, "ms", at_most=allowed)

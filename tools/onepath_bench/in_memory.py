"""Drives onepath-ablation, which runs batches from host memory to host memory."""

import json
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from onepath_bench.answers import Floats
from onepath_bench.processes import output_of
from onepath_bench.results import BenchError
from onepath_bench.setting import Setting

Batch = dict[str, Any]  # the figures of one run


def run_experiment(
    setting: Setting,
    steps: Sequence[dict[str, Any]],
    inputs: Path,
    variants: Sequence[dict[str, Any]],
) -> list[list[Batch]]:
    """The runs of each variant."""
    experiment = {
        "pipeline": {"steps": steps},
        "inputs": str(inputs),
        "out": str(inputs.with_name("out")),
        "variants": variants,
    }
    program = setting.onepath.executable.with_name("onepath-ablation")
    results: list[list[Batch]] = json.loads(output_of(program, json.dumps(experiment)))
    return results


def run_variants(
    setting: Setting,
    grid: Floats,
    jobs: int,
    steps: Sequence[dict[str, Any]],
    variants: Sequence[dict[str, Any]],
) -> list[list[Batch]]:
    """For each variant: a first run that fills its pools, and then the timed ones.

    Every job of every run must give the checksum that the CPU path does.
    """
    folder = setting.scratch / "in-memory"
    (folder / "in").mkdir(parents=True)

    def run(inputs: str, listed: Sequence[dict[str, Any]]) -> list[list[Batch]]:
        whole = [{"op": "memory.read"}, *steps, {"op": "memory.check"}]
        return run_experiment(setting, whole, folder / inputs, listed)

    try:
        np.ascontiguousarray(grid.T, dtype=np.int32).tofile(folder / "cloud.int32")
        for job in range(jobs):
            (folder / "in" / f"{job:05}.int32").symlink_to(folder / "cloud.int32")
        expected = run("cloud.int32", [{"backend": "cpu", "runs": 1}])[0][0]["checksums"]
        common = {"backend": setting.device_backend, "runs": 1 + setting.repeats}
        results = run("in", [common | variant for variant in variants])
    finally:
        shutil.rmtree(folder)
    for variant, runs in zip(variants, results, strict=True):
        if any(batch["checksums"] != expected for batch in runs):
            raise BenchError(f"the CPU path and the variant {variant} disagree")
    return results

"""Drives the executable, and reads its reports."""

import json
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from onepath_bench import answers
from onepath_bench.cloud import Cloud
from onepath_bench.processes import Cost, cost_of, output_of


@dataclass
class Run:
    """One process, with a job for each time that it was given the cloud."""

    cost: Cost
    backend: str
    compute_seconds: list[float]
    peak_device_bytes: float
    features: answers.Columns  # of the last job, at the cloud's sample rows


class Onepath:
    def __init__(self, executable: Path, scratch: Path) -> None:
        self._executable = executable
        self._folder = scratch / "run"
        self.version = output_of(executable, "--version")
        listed = json.loads(output_of(executable, "devices", "--json"))["backends"]
        self.devices: dict[str, Any] = {backend["name"]: backend for backend in listed}
        self.threads: int = self.devices["cpu"]["devices"][0]["threads"]

    def why_missing(self, backend: str) -> str | None:
        found = self.devices.get(backend, {"available": False, "reason": "it was not built"})
        return None if found["available"] else str(found["reason"])

    def hardware(self) -> list[str]:
        cpu = self.devices["cpu"]["devices"][0]
        gpu = self.why_missing("cuda")
        return [
            "CPU: {name}, {threads} threads, {vector_target}, {memory_mb:,} MB".format(**cpu),
            f"GPU: none ({gpu})"
            if gpu
            else "GPU: {name}, {memory_mb:,} MB".format(**self.devices["cuda"]["devices"][0]),
        ]

    def sample(self, path: Path, size: int) -> None:
        output_of(self._executable, "sample", "points", path, f"--size={size}")

    def run(
        self, cloud: Cloud, backend: str, threads: int, jobs: int = 1, radius: float | None = None
    ) -> Run:
        """Adds the ten default features. Those of the k nearest are held to the reference."""
        inputs, outputs = self._folder / "in", self._folder / "out"
        pipeline, report = self._folder / "pipeline.json", self._folder / "report.json"
        neighborhood = {"k": answers.K} if radius is None else {"radius": radius}
        steps = [
            {"op": "points.read"},
            {"op": "points.features", **neighborhood},
            {"op": "points.write", "path": "{stem}.laz"},
        ]
        inputs.mkdir(parents=True)
        try:
            pipeline.write_text(json.dumps({"version": 1, "steps": steps}))
            for job in range(jobs):
                (inputs / f"{job}{cloud.path.suffix}").symlink_to(cloud.path)
            options = [f"--backend={backend}", f"--threads={threads}", f"--report={report}"]
            cost = cost_of(self._executable, "run", pipeline, inputs, "-o", outputs, *options)
            records = json.loads(report.read_text())["jobs"]
            last = records[-1]
            features = cloud.sample_of(Path(last["outputs"][0]), answers.FEATURES)
        finally:
            shutil.rmtree(self._folder)
        if radius is None:
            who = f"onepath on {last['backend']} and the float64 reference"
            answers.require_equal(who, features, cloud.reference, cloud.untied)
        seconds = [record["phases_ms"]["compute"] / 1e3 for record in records]
        return Run(cost, last["backend"], seconds, last["peak_device_mb"] * 2**20, features)

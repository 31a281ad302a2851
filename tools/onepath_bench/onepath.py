"""Drives the executable, and reads its reports."""

import json
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from onepath_bench import answers
from onepath_bench.cloud import Cloud
from onepath_bench.processes import Cost, cost_of, output_of

Step = dict[str, Any]
READ: Step = {"op": "points.read"}
WRITE: Step = {"op": "points.write", "path": "{stem}.laz"}
FEATURES_JOB = [READ, {"op": "points.features", "k": answers.K}, WRITE]


@dataclass
class Batch:
    """One process, and its report's jobs."""

    cost: Cost
    jobs: list[dict[str, Any]]

    def backends(self) -> set[str]:
        return {job["backend"] for job in self.jobs}

    def last_output(self) -> Path:
        return Path(self.jobs[-1]["outputs"][0])


@dataclass
class Run:
    """A batch of one cloud's features, whose jobs ran one after another."""

    cost: Cost
    backend: str
    compute_seconds: list[float]
    peak_device_bytes: float
    features: answers.Columns  # of the last job, at the cloud's sample rows


class Onepath:
    def __init__(self, executable: Path, scratch: Path) -> None:
        self.executable = executable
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
        output_of(self.executable, "sample", "points", path, f"--size={size}")

    @contextmanager
    def command(self, steps: Sequence[Step], file: Path, jobs: int) -> Iterator[list[str | Path]]:
        """For those steps on that many links to the file. Its outputs last within the block."""
        inputs, pipeline = self._folder / "in", self._folder / "pipeline.json"
        inputs.mkdir(parents=True)
        try:
            pipeline.write_text(json.dumps({"version": 1, "steps": steps}))
            for job in range(jobs):
                (inputs / f"{job}{file.suffix}").symlink_to(file)
            yield [self.executable, "run", pipeline, inputs, f"--output={self._folder / 'out'}"]
        finally:
            shutil.rmtree(self._folder)

    @contextmanager
    def batch(self, steps: Sequence[Step], file: Path, jobs: int, *options: str) -> Iterator[Batch]:
        """Runs that command."""
        report = self._folder / "report.json"
        with self.command(steps, file, jobs) as command:
            cost = cost_of(*command, f"--report={report}", *options)
            yield Batch(cost, json.loads(report.read_text())["jobs"])

    def run(
        self, cloud: Cloud, backend: str, threads: int, jobs: int = 1, radius: float | None = None
    ) -> Run:
        """Adds the ten default features. Those of the k nearest are held to the reference."""
        by_radius = [READ, {"op": "points.features", "radius": radius}, WRITE]
        steps = FEATURES_JOB if radius is None else by_radius
        options = [f"--backend={backend}", f"--threads={threads}", "--jobs=1"]
        with self.batch(steps, cloud.path, jobs, *options) as batch:
            features = cloud.sample_of(batch.last_output(), answers.FEATURES)
        last = batch.jobs[-1]
        if radius is None:
            who = f"onepath on {last['backend']} and the float64 reference"
            answers.require_equal(who, features, cloud.reference, cloud.untied)
        seconds = [record["phases_ms"]["compute"] / 1e3 for record in batch.jobs]
        return Run(batch.cost, last["backend"], seconds, last["peak_device_mb"] * 2**20, features)

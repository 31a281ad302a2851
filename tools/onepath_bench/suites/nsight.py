"""The report's copy and kernel times, against those that Nsight Systems takes of the same run."""

import json
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from typing import Any

from onepath_bench.onepath import FEATURES_JOB
from onepath_bench.processes import output_of
from onepath_bench.results import Heading, Measurement, Missing, Result, Score
from onepath_bench.setting import Setting

JOBS = 4
ACTIVITIES = {
    "upload": "CUPTI_ACTIVITY_KIND_MEMCPY WHERE copyKind = 1",
    "compute": "CUPTI_ACTIVITY_KIND_KERNEL WHERE TRUE",
    "download": "CUPTI_ACTIVITY_KIND_MEMCPY WHERE copyKind = 2",
}


def _nsight_ms(database: sqlite3.Connection, phase: str, jobs: list[dict[str, Any]]) -> float:
    """From the start of the first of these jobs' NVTX ranges to the end of the last."""
    ranges = [
        database.execute(
            "SELECT start, end FROM NVTX_EVENTS WHERE text = ?", [job["input"]]
        ).fetchone()
        for job in jobs
    ]
    span = min(start for start, _ in ranges), max(end for _, end in ranges)
    query = f"SELECT TOTAL(end - start) FROM {ACTIVITIES[phase]} AND start BETWEEN ? AND ?"
    return float(database.execute(query, span).fetchone()[0]) / 1e6


def _compare(setting: Setting, option: str, parts: dict[str, slice]) -> Iterator[Result]:
    stem, report = setting.scratch / "nsight", setting.scratch / "nsight.json"
    nsys = ["nsys", "profile", "--trace=cuda,nvtx", "--sample=none", "--cpuctxsw=none"]
    nsys += ["--export=sqlite", "--force-overwrite=true", f"--output={stem}"]
    with setting.onepath.command(FEATURES_JOB, setting.tile.path, JOBS) as command:
        output_of(*nsys, *command, "--backend=cuda", "--device=0", f"--report={report}", option)
    with closing(sqlite3.connect(stem.with_suffix(".sqlite"))) as database:
        for label, part in parts.items():
            yield Heading(f"{JOBS} times: {setting.tile.description}; {label}")
            jobs = json.loads(report.read_text())["jobs"][part]
            for phase in ACTIVITIES:
                ours = sum(job["phases_ms"][phase] for job in jobs)
                theirs = _nsight_ms(database, phase, jobs)
                yield Measurement(phase, "ms", [ours], f"Nsight: {theirs:.2f} ms")
                yield Score("the difference", 100 * abs(ours / theirs - 1), "%", at_most=5)


def run(setting: Setting) -> Iterator[Result]:
    if reason := setting.onepath.why_missing("cuda"):
        yield Missing("onepath on cuda", reason)
    elif not shutil.which("nsys"):
        yield Missing("Nsight Systems", "nsys is not on PATH")
    else:
        parts = {"the first, alone": slice(1), "the others, one by one": slice(1, None)}
        yield from _compare(setting, "--jobs=1", parts)
        yield from _compare(setting, f"--jobs={JOBS}", {"all, overlapping": slice(None)})

"""What other profilers are given: the trace for Perfetto, and NVTX ranges for Nsight."""

from collections import defaultdict
from decimal import Decimal

import pytest

from workbench import HOSTILE_NAME, MODULES


def tracks_of(trace):
    """The slices of each (process, thread), by their names."""
    events = trace["traceEvents"]
    names = {(e["name"], e["pid"], e["tid"]): e["args"]["name"] for e in events if e["ph"] == "M"}
    tracks = defaultdict(list)
    for event in events:
        if event["ph"] == "X":
            process, thread = event["pid"], event["tid"]
            key = names["process_name", process, process], names["thread_name", process, thread]
            tracks[key].append(event)
    return tracks


def check_nesting(slices):
    """Perfetto drops a slice that overlaps another of its track only in part."""
    ends = []
    for start, length in sorted((Decimal(str(s["ts"])), -Decimal(str(s["dur"]))) for s in slices):
        while ends and ends[-1] <= start:
            ends.pop()
        assert not ends or start - length <= ends[-1]
        ends.append(start - length)


def test_a_trace_has_a_track_for_each_thread_and_stream_and_the_reports_times(bench, backend):
    path = backend.replace("cpu", "sim")
    bench.onepath("sample", "points", "in/0.laz", "--size=120000")
    for name in ("1.laz", "2.laz", HOSTILE_NAME + ".laz"):
        (bench.folder / "in" / name).symlink_to("0.laz")
    bench.pipeline({"op": "points.read"}, {"op": "points.features"}, {"op": "points.write"})
    report = bench.report(f"--backend={path}", "--device=0", "--threads=3", "--trace=t.json")
    tracks = tracks_of(bench.read_json("t.json"))

    kinds = {(process, thread.strip("0123456789 ").split(": ")[-1]) for process, thread in tracks}
    on_device = {(f"{path} device 0", use) for use in ("uploads", "kernels", "downloads")}
    assert kinds == {("onepath", "worker"), ("onepath", "jobs")} | on_device
    assert sum(thread.startswith("worker") for _, thread in tracks) <= 3
    for slices in tracks.values():
        check_nesting(slices)
    work = [s for slices in tracks.values() for s in slices if "helping" not in s["args"]]
    for phase, ms in report["totals"]["phases_ms"].items():
        assert sum(s["dur"] for s in work if s["cat"] == phase) / 1000 == pytest.approx(
            ms, abs=0.01
        )
    assert {s["name"] for s in work if s["cat"] == "job"} == {
        job["input"] for job in report["jobs"]
    }
    upload = next(s["args"] for s in work if s["cat"] == "upload")
    assert upload["data"] == [f"{upload['input']}: {axis}" for axis in "xyz"]
    assert (upload["bytes"], upload["pinned"]) == (120000 * 12, True)


def test_nvtx_ranges_name_the_job_its_steps_and_its_copies(bench):
    tool = MODULES / "libnvtx_tool.so"
    if not tool.exists():
        pytest.skip("this build has no CUDA backend")
    bench.environment["NVTX_INJECTION64_PATH"] = str(tool)
    bench.tables(1)
    inside = ("table.read", "upload", "table.scale", "download", "table.write")
    expected = "nvtx push in/0.tab\n" + "".join(f"nvtx push {n}\nnvtx pop\n" for n in inside)
    assert bench.run("--backend=sim").stderr == expected + "nvtx pop\n"

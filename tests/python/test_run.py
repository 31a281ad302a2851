"""onepath.run"""

import json

import numpy as np
import pytest

import programs
from package import onepath

DOUBLE = {
    "params": {"factor": 2},
    "steps": [
        {"op": "array.read"},
        {"op": "expr", "formula": "x * $factor"},
        {"op": "array.write", "path": "{stem}-{factor}.npy"},
    ],
}


@pytest.fixture
def arrays(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in").mkdir()
    for number in range(4):
        np.save(f"in/{number}.npy", [number])
    return tmp_path


def test_the_main_job_gives_the_commands_bytes_and_report(synthetic_tile, tmp_path):
    pipeline = programs.EXAMPLES / "features.json"
    programs.onepath("run", pipeline, synthetic_tile, "-o", tmp_path / "command.laz")
    report = onepath.run(
        pipeline, synthetic_tile, tmp_path / "python.laz", report=tmp_path / "r.json"
    )
    assert (tmp_path / "python.laz").read_bytes() == (tmp_path / "command.laz").read_bytes()
    assert report == json.loads((tmp_path / "r.json").read_text())
    assert programs.schema_faults("report", report) == []


def test_options_are_the_commands(arrays, capsys):
    seen = []
    report = onepath.run(
        DOUBLE,
        ["in"],
        set={"factor": 5},
        shard=(1, 2),
        backend="sim",
        device=[0],
        device_memory=2**24,
        pinning=False,
        threads=1,
        trace="trace.json",
        profile=True,
        quiet=False,
        progress=lambda job, done, total: seen.append((job["status"], done, total)),
    )
    assert [np.load(path).tolist() for path in sorted(arrays.glob("out/*"))] == [[5], [15]]
    assert seen == [("ok", 1, 2), ("ok", 2, 2)]
    assert report["settings"]["pinning"] is False
    assert report["settings"]["device_memory_mb"] == 16
    assert json.loads((arrays / "trace.json").read_text())["traceEvents"]
    assert "[2/2] in/" in (shown := capsys.readouterr().err)
    assert "upload" in shown


def test_existing_outputs_are_refused_or_skipped(arrays):
    onepath.run(DOUBLE, "in/0.npy")
    with pytest.raises(onepath.UsageError, match="exists"):
        onepath.run(DOUBLE, "in")
    assert onepath.run(DOUBLE, "in", skip_existing=True)["totals"]["skipped"] == 1


def test_a_failed_job_raises_once_the_others_have_finished(arrays):
    (arrays / "in/1.npy").write_text("damaged")
    with pytest.raises(onepath.JobError, match=r"^in/1\.npy: array\.read") as caught:
        onepath.run(DOUBLE, "in")
    assert caught.value.report["totals"]["ok"] == len(list(arrays.glob("out/*"))) == 3
    assert onepath.run(DOUBLE, "in", overwrite=True, check=False)["totals"]["failed"] == 1


def test_a_name_that_looks_like_an_option_is_an_input(arrays):
    np.save("--overwrite.npy", [1])
    assert onepath.run(DOUBLE, "--overwrite.npy")["jobs"][0]["outputs"] == ["out/--overwrite-2.npy"]


@pytest.mark.parametrize(
    ("pipeline", "options", "error", "words"),
    [
        ("no.json", {}, onepath.UsageError, "no.json: No such file"),
        ([{"op": "array.raed"}], {}, onepath.UsageError, "/steps/0/op"),
        ([{"op": "input", "kind": "array"}], {}, onepath.UsageError, "in memory"),
        (DOUBLE, {"help": True}, onepath.UsageError, "--help"),
        (DOUBLE, {"retries": 1}, onepath.UsageError, "scheduler"),
        (DOUBLE, {"backend": "none"}, onepath.UnavailableError, "'none' is unavailable"),
    ],
)
def test_bad_usage_is_refused_before_any_work(arrays, pipeline, options, error, words):
    with pytest.raises(error, match=words):
        onepath.run(pipeline, "in", **options)
    assert not (arrays / "out").exists()

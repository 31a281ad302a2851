"""`onepath report`: printing, comparing, merging, and files that are no sound report."""

import json
import re

import pytest

from programs import schema_faults
from workbench import READ, WRITE

# Only the fields that every report of version 1 has.
LEAST = """{"version": 1, "onepath": "0.1.0", "host": {}, "params": {}, "wall_ms": 50,
  "jobs": [{"input": "a.laz", "status": "ok", "error": null, "outputs": ["out/a.laz"],
    "backend": "cuda", "device": 0, "reason": "", "fell_back": false, "items": 1000, "chunks": 1,
    "uploads": 1, "downloads": 1, "peak_device_mb": 2,
    "phases_ms": {"read": 10, "upload": 1, "compute": 6, "download": 3, "write": 30},
    "steps": [{"id": "", "op": "points.features", "ms": 6, "result": {}}]}],
  "phases_pct": {"read": 20, "upload": 2, "compute": 12, "download": 6, "write": 60},
  "device_busy_pct": 60, "exposed_transfer_pct": 40,
  "transfers": {"total_uploads": 1, "total_downloads": 1, "total_upload_mb": 1,
    "total_download_mb": 3, "total_transfer_mb": 4, "avg_upload_bandwidth_gbps": 1.049,
    "avg_download_bandwidth_gbps": 1.049, "redundant_uploads": 0, "redundant_uploads_mb": 0,
    "potential_savings_pct": 0, "cache_hits": 0, "cache_misses": 0, "cache_efficiency": 0,
    "hot_data": []},
  "recommendations": []}"""


def without_figures(text):
    return re.sub(r"[\d.# ]+", " ", text)


@pytest.fixture
def shards(bench):
    """Three shards of seven jobs that share an input, of which one fails, and the whole batch."""
    bench.simulate("link=0.1")
    bench.tables(7, 1000)
    bench.write("in/4.tab", "x damaged")
    bench.write("shared.txt", "x" + " 1" * 5000)
    shared = {"op": "table.read", "id": "all", "path": "shared.txt"}
    bench.pipeline(READ, shared, {"op": "table.offset", "inputs": ["own", "all"]}, WRITE)
    options = ["--jobs=1", "--hot-threshold=1"]
    for i in range(3):
        bench.report(*options, f"--shard={i}/3", name=f"{i}.json", status=int(i == 1))
    return bench.report(*options, status=1)


def test_a_report_prints_as_its_run_did(bench):
    bench.simulate("link=0.01")
    bench.tables(3, 10_000)
    bench.write("in/bad\x1b[2J.tab", "x damaged")
    printed = bench.run("--profile", "--pinning=off", "--report=r.json", status=1).stderr
    again = bench.onepath("report", "r.json").stdout
    assert "in/bad?[2J.tab: table.read 'own': 'damaged' is not a number" in again
    assert "Remedy: leave out --pinning off" in again
    assert without_figures(printed).endswith(without_figures(again))


def test_a_report_with_only_the_promised_fields_opens(bench):
    assert schema_faults("report", json.loads(LEAST)) == []
    bench.write("a.json", LEAST)
    bench.write("b.json", "\ufeff" + LEAST.replace("a.laz", "b.laz").replace("\n", "\r\n"))
    assert "Bottleneck: write, 60% of the run" in bench.onepath("report", "a.json").stdout
    bench.onepath("report", "a.json", "b.json", "--merge=m.json", "--html=m.html")
    merged = bench.read_json("m.json")
    assert (merged["device_busy_pct"], merged["transfers"]["total_transfer_mb"]) == (60, 8)
    assert merged["transfers"]["avg_upload_bandwidth_gbps"] == 1.049


def test_runs_are_compared_with_the_first(bench):
    bench.write("a.json", LEAST)
    bench.write("b.json", LEAST.replace('"wall_ms": 50', '"wall_ms": 75').replace("features", "x"))
    lines = [
        line.split() for line in bench.onepath("report", "a.json", "b.json").stdout.split("\n")
    ]
    assert lines[0] == ["a.json", "b.json"]
    assert ["Wall", "time", "50.0", "ms", "(+50%)", "75.0", "ms"] in lines
    assert ["points.x", "0", "ms", "6.00", "ms"] in lines


def test_merged_shards_are_the_whole_batch(bench, shards):
    done = bench.onepath("report", "2.json", "0.json", "1.json", "--merge=all.json")
    assert done.stderr == ""
    merged, parts = bench.read_json("all.json"), [bench.read_json(f"{i}.json") for i in range(3)]
    assert schema_faults("report", merged) == []
    assert merged["jobs"] == [parts[j % 3]["jobs"][j // 3] for j in range(7)]
    for key in ("jobs", "ok", "failed", "items", "backends"):
        assert merged["totals"][key] == shards["totals"][key]
    assert merged["wall_ms"] == max(part["wall_ms"] for part in parts)
    transfers = merged["transfers"]
    assert (transfers["cache_hits"], transfers["cache_misses"]) == (3, 3)
    assert (transfers["hot_data"][0]["key"], transfers["hot_data"][0]["uses"]) == (
        "shared.txt: x",
        6,
    )
    mb, ms = (sum(p["transfers"][f"total_upload_{u}"] for p in parts) for u in ("mb", "ms"))
    assert transfers["avg_upload_bandwidth_gbps"] == pytest.approx(mb * 2**20 / ms / 1e6, rel=0.01)
    assert sum(merged["timeline"]["upload_ms"]) == pytest.approx(ms, rel=0.05)

    bench.onepath("report", "0.json", "1.json", "--merge=half.json")
    bench.onepath("report", "half.json", "2.json", "--merge=again.json")
    assert bench.read_json("again.json")["jobs"] == merged["jobs"]


@pytest.mark.usefixtures("shards")
def test_a_doubtful_merge_warns_and_drops_nothing(bench):
    assert (
        "3 shards, and these reports cover 2"
        in bench.onepath("report", "0.json", "1.json", "--merge=a.json").stderr
    )
    assert (
        "in/0.tab is in more than one"
        in bench.onepath("report", "0.json", "r.json", "--merge=b.json").stderr
    )
    assert len(bench.read_json("b.json")["jobs"]) == 10
    bench.write("other.json", LEAST)
    assert (
        "differ in their pipeline"
        in bench.onepath("report", "r.json", "other.json", "--merge=c.json").stderr
    )


def test_no_report_is_replaced_by_a_slip(bench):
    for name in ("a.json", "b.json"):
        bench.write(name, LEAST)
    for option in ("--merge", "--html"):
        assert (
            "give --overwrite"
            in bench.onepath("report", option, "a.json", "b.json", status=2).stderr
        )
        assert (
            "both"
            in bench.onepath("report", "a.json", option, "./a.json", "--overwrite", status=2).stderr
        )
    assert (bench.folder / "a.json").read_text() == LEAST
    for _ in range(2):
        bench.onepath("report", "a.json", "--html=page.html")


NEWER = '{"jobs": [{"shape": "unheard of"}], "version": 2}'
DAMAGED = {
    "the file is empty": "",
    "not valid JSON": LEAST[:400],
    'it has no "version"': "[]",
    'it has no list of "jobs"': '{"version": 1, "steps": [{"op": "points.read"}]}',
    "has version 2, and this onepath reads up to 1": NEWER,
    "/jobs/0 must be an object, not 7": LEAST.replace('"jobs": [', '"jobs": [7, '),
    "/jobs/0/status must be one of ok, failed, skipped": LEAST.replace('"ok"', '"fine"'),
    "/jobs/0/items must be a count, not -5": LEAST.replace("1000", "-5"),
    "/jobs/0/steps/0/ms must be a number": LEAST.replace('"ms": 6', '"ms": 1e300'),
    "/transfers/hot_data is missing": LEAST.replace("hot_data", "cold_data"),
    '/wall_ms must be a number from 0 to 2^53, not "50"': LEAST.replace(": 50", ': "50"'),
    "over 100 levels of nesting": LEAST.replace('"result": {}', '"result": ' + "[" * 100_000),
}


@pytest.mark.parametrize("message", DAMAGED)
def test_a_damaged_or_newer_report_gets_a_clear_error_and_no_output(bench, message):
    bench.write("good.json", LEAST)
    bench.write("bad.json", DAMAGED[message])
    done = bench.onepath(
        "report", "good.json", "bad.json", "--merge=m.json", "--html=m.html", status=2
    )
    assert done.stderr.startswith("onepath: error: bad.json: ")
    assert message in done.stderr
    assert (done.stdout, list(bench.folder.glob("m.*"))) == ("", [])


@pytest.mark.usefixtures("shards")
def test_a_report_that_has_lost_a_line_is_damaged(bench):
    lines = (bench.folder / "r.json").read_text().split("\n")
    bench.write("r.json", "\n".join(lines[:3] + lines[4:]))
    assert (
        "/jobs has 6, and /totals/jobs says 7" in bench.onepath("report", "r.json", status=2).stderr
    )


def test_shards_of_different_counts_get_a_warning(bench):
    bench.tables(4)
    bench.report("--shard=0/2", name="a.json")
    bench.report("--shard=1/3", name="b.json")
    warnings = bench.onepath("report", "a.json", "b.json", "--merge=all.json").stderr
    assert "differ in their number of shards" in warnings

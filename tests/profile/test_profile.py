"""What `run` prints and reports, and its settings."""

import re

import pytest

from workbench import READ, SCALE, WRITE

ROWS = 2**17  # a megabyte


def test_ten_jobs_that_upload_one_file_make_nine_redundant_uploads(bench):
    bench.simulate("link=0.5")
    bench.tables(10)
    bench.write("in/weights.txt", "x" + " 1" * ROWS)
    bench.pipeline(READ | {"path": "{dir}/../in/weights.txt"}, SCALE, WRITE)
    report = bench.report("--jobs=1")
    transfers = report["transfers"]
    assert transfers["hot_data"] == [
        {"key": "in/weights.txt: x", "mb": 1, "uses": 10, "uploads": 10, "redundant_mb": 9}
    ]
    expected = {
        "total_uploads": 10,
        "total_transfer_mb": 20,
        "redundant_uploads": 9,
        "redundant_uploads_mb": 9,
        "potential_savings_pct": 90,
        "cache_efficiency": 90,
        "link_gbps": 0.5,
    }
    assert {key: transfers[key] for key in expected} == expected
    assert 0 < transfers["avg_upload_bandwidth_gbps"] <= 0.5


def test_the_totals_and_the_timeline_are_the_sums_of_the_jobs(bench):
    bench.simulate("devices=2,link=0.5")
    bench.tables(7, ROWS)
    report = bench.report()
    for phase, ms in report["totals"]["phases_ms"].items():
        assert ms > 0
        assert sum(job["phases_ms"][phase] for job in report["jobs"]) == pytest.approx(ms, abs=0.01)
        assert sum(report["timeline"][f"{phase}_ms"]) == pytest.approx(ms, abs=0.15)
    assert sum(report["timeline"]["upload_mb"]) == pytest.approx(7, abs=0.15)
    assert sum(report["phases_pct"].values()) == pytest.approx(100, abs=0.01)
    slowest = max(job["wall_ms"] for job in report["jobs"])
    assert report["slowest_jobs"][0]["wall_ms"] == slowest


def test_the_profile_has_phases_steps_transfers_and_the_bottleneck(bench):
    bench.simulate("link=0.01")
    bench.tables(2, ROWS)
    bench.pipeline(READ, SCALE, SCALE | {"id": "again", "to": "y"}, WRITE)
    done = bench.run("--profile")
    assert done.stdout == ""
    for start in ("read", "upload", "compute", "download", "write", "table.scale 'again'"):
        assert re.search(rf"^  {start} +[\d.]+ m?s +[\d.]+%", done.stderr, re.MULTILINE)
    assert re.search(r"downloads +2 +4.00 MB .* of the link's 0.01 GB/s", done.stderr)
    assert "Bottleneck: download" in done.stderr
    assert "No transfers" in bench.run("--profile", "--backend=cpu").stderr
    assert bench.run().stderr == ""


def test_an_interval_reports_every_n_jobs_and_at_the_end(bench):
    bench.tables(7)
    printed = bench.run("--report-interval=3").stderr
    assert re.findall(r"After (\d) of 7 jobs", printed) == ["3", "6"]
    assert re.findall(r"Profile of p.json: (\d) done", printed) == ["3", "6", "7"]


def test_settings_stand_in_the_pipeline_and_options_override_them(bench):
    bench.simulate()
    bench.tables(2)
    profile = {"hot_threshold": 1, "link_gbps": 25, "print": True, "report_interval": 1}
    bench.pipeline(READ, SCALE, WRITE, profile=profile)
    assert "After 1 of 2" in bench.run().stderr
    transfers = bench.report()["transfers"]
    assert (transfers["link_gbps"], len(transfers["hot_data"])) == (25, 2)
    transfers = bench.report("--hot-threshold=2", "--link-gbps=12.5")["transfers"]
    assert (transfers["link_gbps"], transfers["hot_data"]) == (12.5, [])

    bench.pipeline(READ, SCALE, WRITE, profile={"tracking": False})
    report = bench.report()
    assert (report["transfers"]["total_uploads"], report["jobs"][0]["uploads"]) == (0, 1)
    assert "not tracked" in bench.run("--profile").stderr
    assert bench.report("--tracking=on")["transfers"]["total_uploads"] > 0


@pytest.mark.parametrize(
    ("profile", "message"),
    [
        (True, "/profile: expected an object"),
        ({"hot_treshold": 2}, "hot_threshold"),
        ({"hot_threshold": 0}, "/profile/hot_threshold: 'hot_threshold' must be an integer from 1"),
        ({"link_gbps": "fast"}, "/profile/link_gbps"),
    ],
)
def test_a_bad_setting_is_refused_with_its_place(bench, profile, message):
    bench.pipeline(READ, WRITE, profile=profile)
    assert message in bench.onepath("validate", "p.json", status=2).stderr


@pytest.mark.parametrize(
    "options",
    [
        ["--hot-threshold=0"],
        ["--link-gbps=nan"],
        ["--link-gbps=3x"],
        ["--tracking=no"],
        ["--report-interval=-1"],
        ["--trace=in/0.tab"],
        ["--trace=same.json", "--report=same.json"],
        ["--trace=p.json/t.json"],
        ["--history=p.json"],
    ],
    ids=" ".join,
)
def test_a_bad_option_is_refused_before_any_work(bench, options):
    bench.tables(1)
    assert options[0].split("=")[1] in bench.run(*options, status=2).stderr
    assert sorted(path.name for path in bench.folder.rglob("*")) == ["0.tab", "in", "p.json"]


@pytest.mark.parametrize(("full", "kept"), [("--report", "--trace"), ("--trace", "--report")])
def test_a_full_disk_under_one_file_does_not_cost_the_other(bench, full, kept):
    bench.tables(40)
    done = bench.run(f"{full}=/dev/full", f"{kept}=kept.json", status=1)
    assert "cannot write /dev/full: No space left" in done.stderr
    assert bench.read_json("kept.json")


@pytest.mark.parametrize("option", ["--report", "--trace"])
def test_only_an_earlier_report_or_trace_is_replaced_unasked(bench, option):
    bench.tables(1)
    for name in ("kept.tab", "notes.json"):
        bench.write(name, "x 1")
    assert "kept.tab exists" in bench.run(option, "kept.tab", status=2).stderr
    command = "run", "p.json", "in", "--skip-existing", option, "notes.json"
    assert "or --overwrite" in bench.onepath(*command, status=2).stderr
    assert {(bench.folder / name).read_text() for name in ("kept.tab", "notes.json")} == {"x 1"}
    bench.run(option, "notes.json")
    bench.onepath(*command)


def test_an_upload_counts_though_its_device_is_then_lost(bench):
    bench.simulate("fail=kernel:1")
    bench.tables(1, 2**17)
    report = bench.report()
    assert report["jobs"][0]["fell_back"]
    assert report["transfers"]["total_upload_mb"] == 1

"""The history folder, and the server that shows it."""

import http.client
import json
import os
import signal
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from programs import schema_faults
from workbench import eventually

NAME = "run-20300101T000000.000Z-0000000{}.json"


class Dashboard:
    def __init__(self, bench):
        self.port = urlsplit(bench.start_dashboard()).port

    def ask(self, path, method="GET", host=None):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)
        connection.putrequest(method, path, skip_host=host is not None)
        if host:
            connection.putheader("Host", host)
        connection.endheaders()
        response = connection.getresponse()
        return response.status, response.read().decode()

    def overview(self):
        return json.loads(self.ask("/api/runs")[1])

    def states(self):
        return [(run["state"], run["totals"]["ok"]) for run in self.overview()["runs"]]


@pytest.fixture
def dashboard(bench):
    return Dashboard(bench)


def test_runs_that_write_at_once_each_leave_a_valid_entry(bench, dashboard):
    assert dashboard.overview() == {"folder": "runs", "runs": [], "problems": [], "unlisted": 0}
    bench.tables(12)
    bench.environment["ONEPATH_HISTORY"] = "runs"
    for process in [bench.start("run", "p.json", "in", f"--shard={i}/6") for i in range(6)]:
        assert process.wait() == 0
    assert dashboard.states() == [("finished", 2)] * 6
    for file in (bench.folder / "runs").iterdir():
        entry = json.loads(file.read_text())
        assert schema_faults("history", entry) == []
        assert schema_faults("report", entry["summary"] | {"version": 1, "jobs": []}) == []


@pytest.mark.parametrize(
    ("sent", "state"), [(signal.SIGKILL, "killed"), (signal.SIGTERM, "interrupted")]
)
def test_a_run_that_is_stopped_keeps_what_it_had_done(bench, dashboard, sent, state):
    bench.let_pass(0)
    process = bench.start_gated_run(4)
    eventually(lambda: dashboard.states() == [("running", 1)])
    process.send_signal(sent)
    process.wait()
    assert dashboard.states() == [(state, 1)]
    assert 25 <= dashboard.overview()["runs"][0]["done_pct"] <= 50


def test_another_machines_run_is_live_while_it_keeps_storing(bench, dashboard):
    bench.tables(1)
    bench.run("--history=runs")
    (file,) = (bench.folder / "runs").iterdir()
    entry = json.loads(file.read_text())
    entry["state"], entry["summary"]["host"]["name"] = "running", "another machine"
    file.write_text(json.dumps(entry))
    assert dashboard.states() == [("running", 1)]
    os.utime(file, (0, 0))
    assert dashboard.states() == [("killed", 1)]


def test_a_history_that_breaks_costs_one_warning_and_no_job(bench):
    process = bench.start_gated_run(1)
    eventually(lambda: list(bench.folder.glob("runs/run-*")))
    (bench.folder / "runs").rename(bench.folder / "moved")
    (bench.folder / "runs").symlink_to("p.json")
    bench.let_pass(0)
    assert process.wait() == 0
    assert process.stderr.read().count("the history is behind") == 1


def test_a_damaged_entry_does_not_hide_the_others(bench, dashboard):
    bench.tables(1)
    bench.run("--history=runs")
    (good,) = (bench.folder / "runs").iterdir()
    text = good.read_text()
    for number, content in enumerate(
        [text[:200], '{"version": 2}', text.replace("finished", "odd")]
    ):
        bench.write("runs/" + NAME.format(number), content)
    os.mkfifo(bench.folder / "runs" / NAME.format(3))
    overview = dashboard.overview()
    assert [run["name"] for run in overview["runs"]] == [good.name]
    causes = [problem["cause"] for problem in reversed(overview["problems"])]
    for cause, part in zip(
        causes, ["not valid JSON", "version 2", "/state", "regular"], strict=True
    ):
        assert part in cause
    assert dashboard.ask("/api/runs/" + NAME.format(1))[0] == 422


def test_nothing_else_is_served_from_disk(bench, dashboard):
    bench.tables(1)
    bench.run("--history=elsewhere")
    (outside,) = (bench.folder / "elsewhere").iterdir()
    bench.write("runs/notes.json", outside.read_text())
    (bench.folder / "runs" / NAME.format(0)).symlink_to(outside)
    for path in (
        "/p.json",
        "/runs/notes.json",
        "/api/runs/notes.json",
        "/api/runs/" + NAME.format(0),
        f"/api/runs/../elsewhere/{outside.name}",
        f"/api/runs/..%2Felsewhere%2F{outside.name}",
    ):
        status, body = dashboard.ask(path)
        assert status in (404, 422)
        assert "table.read" not in body
    assert dashboard.overview()["runs"] == []
    assert dashboard.ask("/api/runs", "DELETE")[0] == 405


def test_only_requests_for_loopback_are_answered(dashboard):
    for host in ("localhost", "LOCALHOST:9", "127.0.0.1:1234", "[::1]:80"):
        assert dashboard.ask("/", host=host)[0] == 200
    for host in ("example.test", f"example.test:{dashboard.port}", "localhost.example.test", ""):
        assert dashboard.ask("/api/runs", host=host)[0] in (400, 403)


def test_it_listens_on_loopback_alone_shares_its_port_with_nobody_and_stops(bench, dashboard):
    tables = [path.read_text() for path in Path("/proc/net").glob("tcp*")]
    rows = [line.split() for table in tables for line in table.splitlines()]
    port = f":{dashboard.port:04X}"
    assert [r[1] for r in rows if r[1].endswith(port) and r[3] == "0A"] == ["0100007F" + port]
    second = bench.onepath("dashboard", "--history=runs", f"--port={dashboard.port}", status=2)
    assert "Address already in use; choose another with --port" in second.stderr
    bench.started[0].send_signal(signal.SIGINT)
    assert bench.started[0].wait(60) == 130


def test_the_dashboard_says_how_to_name_its_folder(bench):
    assert "--history or ONEPATH_HISTORY" in bench.onepath("dashboard", status=2).stderr

"""Batches on a real Dask scheduler and its workers, on loopback."""

import concurrent.futures
import contextlib
import json
import os
import signal
import subprocess
import sys

import pytest

import programs
from package import ENVIRONMENT, TEST_PLUGINS, onepath
from workbench import eventually

distributed = pytest.importorskip("distributed")

GATED = [
    {"op": "table.read"},
    {"op": "table.scale", "to": "y"},
    {"op": "table.write"},
    {"op": "test.gate", "folder": "gates", "path": "{stem}.passed"},
]


class Cluster:
    """Its processes run in a folder of their own."""

    def __init__(self, folder):
        self.folder = folder
        self.processes = []
        self.start("scheduler", "--port=0", "--no-dashboard", "--dashboard-address=127.0.0.1:0")
        self.client = distributed.Client(
            scheduler_file=folder / "scheduler.json", set_as_default=False
        )
        self.address = self.client.scheduler.address

    def start(self, role, *options):
        command = [sys.executable, "-m", "dask", role, "--host=127.0.0.1", *options]
        command.append("--scheduler-file=scheduler.json")
        self.processes.append(
            subprocess.Popen(command, cwd=self.folder, env=ENVIRONMENT, start_new_session=True)
        )

    def have_workers(self, count):
        for _ in range(count - len(self.client.nthreads())):
            self.start("worker", "--nthreads=1", "--no-nanny", "--no-dashboard")
        self.client.wait_for_workers(count, timeout=120)

    def close(self):
        self.client.close()
        for process in self.processes:
            process.kill()
            process.wait()


@pytest.fixture(scope="module")
def standing_cluster(tmp_path_factory):
    made = Cluster(tmp_path_factory.mktemp("cluster"))
    yield made
    made.close()


@pytest.fixture
def cluster(standing_cluster, tmp_path, monkeypatch):
    standing_cluster.have_workers(2)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", ENVIRONMENT["PYTHONPATH"])
    monkeypatch.setenv("ONEPATH_PYTHON", sys.executable)
    return standing_cluster


@contextlib.contextmanager
def in_background(folder):
    """A test that fails leaves no job at its gate, for which the pool would wait for ever."""
    with concurrent.futures.ThreadPoolExecutor() as pool:
        try:
            yield pool
        finally:
            for number in range(100):
                (folder / f"gates/{number}").touch()


def contents(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def make_tables(folder, count):
    (folder / "in").mkdir()
    (folder / "gates").mkdir()
    for number in range(count):
        (folder / f"in/{number:02}.tab").write_text(f"x {number}")
    return [*GATED[:3], GATED[3] | {"folder": str(folder / "gates")}]


def test_buffers_and_random_values_are_those_of_a_local_run(cluster, synthetic_tile, tmp_path):
    onepath.points.write(
        onepath.points.split(onepath.points.read(synthetic_tile), length=15), "in/deep/{part}.laz"
    )
    pipeline = {
        "random": {"k": [8, 16]},
        "steps": [
            {"op": "points.read", "buffer": 4},
            {"op": "points.features", "k": "$k"},
            {"op": "points.write"},
        ],
    }
    local = onepath.run(pipeline, "in", "local", seed=7)
    seen = []
    report = onepath.run(
        pipeline,
        "in",
        "remote",
        seed=7,
        scheduler=cluster.address,
        report="report.json",
        progress=lambda job, done, total: seen.append((done, total)),
    )
    jobs = len(local["jobs"])
    assert jobs > 4
    assert contents(tmp_path / "remote") == contents(tmp_path / "local")
    assert seen == [(done + 1, jobs) for done in range(jobs)]
    assert report == json.loads((tmp_path / "report.json").read_text())
    assert programs.schema_faults("report", report) == []
    assert [job["input"] for job in report["jobs"]] == [
        str(tmp_path / job["input"]) for job in local["jobs"]
    ]
    assert report["totals"]["items"] == local["totals"]["items"]
    assert report["host"]["threads"] == len({job["worker"] for job in report["jobs"]}) == 2


def test_a_worker_keeps_one_engine(cluster, tmp_path):
    def engine_of_worker():
        return id(sys.modules["onepath._options"].context().engine)

    steps = make_tables(tmp_path, 8)[:3]
    engines = []
    for _ in range(2):
        onepath.run(steps, "in", scheduler=cluster.client, plugin_dir=TEST_PLUGINS, overwrite=True)
        engines.append(cluster.client.run(engine_of_worker))
    assert engines[0] == engines[1]


def test_a_worker_that_is_killed_in_mid_batch_loses_no_job(cluster, tmp_path):
    steps = make_tables(tmp_path, 24)
    for number in range(10):
        (tmp_path / f"gates/{number}").touch()
    victim, pid = next(iter(cluster.client.run(os.getpid).items()))
    done = []
    with in_background(tmp_path) as pool:
        options = {"plugin_dir": TEST_PLUGINS, "progress": lambda job, *_: done.append(job)}
        running = pool.submit(onepath.run, steps, "in", scheduler=cluster.address, **options)
        # Each worker then waits at a gate, with a job's outputs half written.
        eventually(lambda: done and len(list(tmp_path.glob("out/.onepath-*"))) >= 4)
        eventually(lambda: cluster.client.processing()[victim])
        os.kill(pid, signal.SIGKILL)
        eventually(lambda: victim not in cluster.client.nthreads())
        for number in range(10, 24):
            (tmp_path / f"gates/{number}").touch()
        report = running.result(timeout=120)
    onepath.run(steps, "in", "local", plugin_dir=TEST_PLUGINS)
    assert report["totals"]["ok"] == len(report["jobs"]) == len(done) == 24
    assert contents(tmp_path / "out") == contents(tmp_path / "local")


def test_a_job_whose_input_vanishes_fails_alone(cluster, tmp_path):
    steps = make_tables(tmp_path, 6)[:3]

    def lose_an_input(*_):
        (tmp_path / "in/05.tab").unlink(missing_ok=True)

    options = {"scheduler": cluster.address, "plugin_dir": TEST_PLUGINS, "retries": 1}
    with pytest.raises(onepath.JobError, match=r"05\.tab") as caught:
        onepath.run(steps, "in", progress=lose_an_input, **options)
    assert [job["status"] for job in caught.value.report["jobs"]] == ["ok"] * 5 + ["failed"]


def test_a_backend_that_the_workers_lack_ends_the_run(cluster, tmp_path, monkeypatch):
    steps = make_tables(tmp_path, 2)[:3]
    monkeypatch.setenv("ONEPATH_BACKEND", "none")
    with pytest.raises(onepath.UnavailableError, match="'none' is unavailable"):
        onepath.run(steps, "in", scheduler=cluster.address, plugin_dir=TEST_PLUGINS)


def test_a_worker_that_joins_after_all_have_died_finishes_the_batch(cluster, tmp_path):
    """The outputs lie among the inputs, where a new search would find them."""
    steps = make_tables(tmp_path, 8)
    steps[2] = steps[2] | {"path": "{stem}-new.tab"}
    for number in range(4):
        (tmp_path / f"gates/{number}").touch()
    with in_background(tmp_path) as pool:
        options = {"scheduler": cluster.address, "plugin_dir": TEST_PLUGINS}
        running = pool.submit(onepath.run, steps, "in", "in", **options)
        eventually(lambda: list(tmp_path.glob("in/*-new.tab")))
        for pid in cluster.client.run(os.getpid).values():
            os.kill(pid, signal.SIGKILL)
        eventually(lambda: not cluster.client.nthreads())
        for number in range(4, 8):
            (tmp_path / f"gates/{number}").touch()
        cluster.have_workers(1)
        assert running.result(timeout=120)["totals"]["ok"] == 8


def test_the_command_takes_a_scheduler(cluster, tmp_path):
    make_tables(tmp_path, 5)
    (tmp_path / "in/03.tab").write_text("x damaged")
    (tmp_path / "list.txt").write_text("in\n")
    command = ["apply", "table.scale:factor=3", "@list.txt", f"--plugin-dir={TEST_PLUGINS}"]
    local = programs.onepath(*command, "-o", "local", status=1)
    command += ["--scheduler", cluster.address]
    programs.onepath(*command, "--shard=0/2")
    assert "exists" in programs.onepath(*command, status=2).stderr
    done = programs.onepath(*command, "--skip-existing", "--profile", status=1)
    assert done.stdout == f"{tmp_path}/out/01.tab\n"
    assert "1 done, 3 skipped, 1 failed" in done.stderr
    assert local.stderr.split("03.tab: ")[1].splitlines()[0] in done.stderr
    assert contents(tmp_path / "out") == contents(tmp_path / "local")
    assert (
        "cannot go with" in programs.onepath(*command, "--overwrite", "--trace=t", status=2).stderr
    )


def test_an_interrupted_command_stops_its_workers_and_stores_its_report(cluster, tmp_path):
    (tmp_path / "p.json").write_text(json.dumps({"steps": make_tables(tmp_path, 6)}))
    options = [f"--plugin-dir={TEST_PLUGINS}", f"--scheduler={cluster.address}", "--report=r.json"]
    with subprocess.Popen([programs.EXECUTABLE, "run", "p.json", "in", *options]) as process:
        eventually(lambda: list(tmp_path.glob("out/.onepath-*")))
        process.terminate()
        assert process.wait(60) == 143
    eventually(lambda: not list(tmp_path.glob("out/*")))
    report = json.loads((tmp_path / "r.json").read_text())
    assert report["interrupted"]
    assert report["totals"]["failed"] == 6


def test_the_command_says_what_is_missing_for_a_scheduler(monkeypatch):
    command = ["apply", "array.sort", "a.npy", "--scheduler=127.0.0.1:1"]
    monkeypatch.setenv("ONEPATH_PYTHON", "/no/python")
    assert "/no/python does not start" in programs.onepath(*command, status=2).stderr

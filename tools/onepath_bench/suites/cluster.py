"""A batch on a Dask cluster on this one machine, against the same batch without it."""

import filecmp
import os
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from onepath_bench.onepath import FEATURES_JOB
from onepath_bench.package import package_of
from onepath_bench.processes import cost_of
from onepath_bench.results import BenchError, Heading, Measurement, Missing, Result, Score
from onepath_bench.setting import Setting

JOBS_A_THREAD = 16


def compare(setting: Setting, address: str) -> Iterator[Result]:
    jobs = JOBS_A_THREAD * setting.onepath.threads
    times: dict[str, list[float]] = {"local": [], "cluster": []}
    backend = "cpu" if setting.onepath.why_missing("cuda") else "cuda"
    # A LocalCluster sets OMP_NUM_THREADS=1 in this process too.
    own = {"local": f"--threads={setting.onepath.threads}", "cluster": f"--scheduler={address}"}
    with setting.onepath.command(FEATURES_JOB, setting.peer_tile_file[0], jobs) as command:
        for _ in range(setting.repeats):
            for name, seconds in times.items():
                shutil.rmtree(setting.scratch / name, ignore_errors=True)
                options = [f"--output={setting.scratch / name}", f"--backend={backend}", own[name]]
                seconds.append(cost_of(*command[:-1], *options).seconds)
    names = [f"{job}.laz" for job in range(jobs)]
    equal, _, _ = filecmp.cmpfiles(
        setting.scratch / "local", setting.scratch / "cluster", names, shallow=False
    )
    if equal != names:
        raise BenchError("the cluster's outputs are not those of the local run")
    local, cluster = (Measurement(name, "s", seconds, backend) for name, seconds in times.items())
    yield from (local, cluster)
    yield Score("slower by", 100 * (cluster.median / local.median - 1), "%", at_most=10)
    for name in times:
        shutil.rmtree(setting.scratch / name)


def run(setting: Setting) -> Iterator[Result]:
    try:
        package = package_of(setting.onepath.executable)
        import distributed
    except ImportError as error:
        yield Missing("Dask and the Python package", str(error))
        return
    os.environ["ONEPATH_PYTHON"] = sys.executable
    os.environ["PYTHONPATH"] = os.pathsep.join([str(Path(package.__file__).parents[1]), *sys.path])
    threads = setting.onepath.threads
    for workers in sorted({1, min(2, threads)}):
        yield Heading(
            f"{JOBS_A_THREAD * threads} of: {setting.peer_tile_file[1]}; LAZ to LAZ, the whole "
            f"command; workers = {workers}, of {threads // workers} threads"
        )
        with distributed.LocalCluster(
            n_workers=workers,
            threads_per_worker=threads // workers,
            host="127.0.0.1",
            dashboard_address=None,
            memory_limit=0,
        ) as cluster:
            yield from compare(setting, cluster.scheduler_address)

"""Each recommendation: a run earns it, its remedy is applied, and it goes.

The time that is lost is slept or spun, and is most of the run, so no test depends on the machine.
"""

import re

import pytest

from programs import EXAMPLES
from workbench import MODULES, READ, SCALE, WRITE

MEGABYTE_ROWS = 2**17


def advice(bench, *options):
    report = bench.report(*options)
    for one in report["recommendations"]:
        assert 0 < one["saving_ms"] <= report["wall_ms"]
    return {one["id"]: one for one in report["recommendations"]}


def with_reference(bench, path):
    reference = {"op": "table.read", "id": "reference", "path": path}
    bench.pipeline(READ, reference, {"op": "table.offset", "inputs": ["own", "reference"]}, WRITE)


@pytest.mark.parametrize("machine", ["", "1", "devices=2,link=0.05,latency=2"])
@pytest.mark.parametrize("rows", [10, 3 * MEGABYTE_ROWS])
def test_a_healthy_run_gets_none(bench, machine, rows):
    bench.simulate(machine)
    bench.tables(6, rows)
    bench.write("reference.txt", "x 1 2")
    with_reference(bench, "reference.txt")
    assert advice(bench) == {}


@pytest.mark.parametrize("path", ["cpu", "sim"])
def test_the_main_job_on_the_host_is_healthy(bench, synthetic_tile, path):
    bench.onepath(
        "run", EXAMPLES / "features.json", synthetic_tile, "--backend", path, "--report=r.json"
    )
    assert bench.read_json("r.json")["recommendations"] == []


def test_cache_hot_data(bench):
    bench.simulate("link=0.05")
    bench.tables(5)
    bench.write("in/reference.txt", "x" + " 1" * MEGABYTE_ROWS)
    with_reference(bench, "{dir}/reference.txt")
    earned = advice(bench)["cache_hot_data"]
    assert "in/reference.txt again 4 times" in earned["evidence"]
    assert "4.00 MB that the device had had before" in earned["evidence"]
    assert "table.read 'reference' a \"path\" with no placeholder" in earned["remedy"]
    assert advice(bench, "--hot-threshold=6") == {}
    with_reference(bench, "in/reference.txt")
    assert advice(bench) == {}


def test_cache_hot_data_that_chunks_send_again(bench):
    bench.simulate("link=0.05")
    bench.tables(1, MEGABYTE_ROWS)
    steps = READ, SCALE | {"factor": "$f"}, WRITE | {"path": "{f}.tab"}
    bench.pipeline(*steps, sweep={"f": [1, 2, 3]})
    earned = advice(bench, "--device-memory=1M")["cache_hot_data"]
    assert "(67% of the bytes)" in earned["evidence"]
    assert advice(bench, *suggested_memory(earned)) == {}


def suggested_memory(recommendation):
    return re.search(r"raise (--device-memory) to (\d+M)", recommendation["remedy"]).groups()


@pytest.mark.parametrize("limit", ["--jobs=1", "--host-memory=600"])
def test_batch_small_transfers(bench, limit):
    bench.simulate("latency=15")
    bench.tables(20)
    earned = advice(bench, limit)
    assert list(earned) == ["batch_small_transfers"]
    assert f"raise {limit.split('=')[0]}," in earned["batch_small_transfers"]["remedy"]
    assert advice(bench) == {}
    assert bench.read_json("r.json")["transfers"]["total_uploads"] < 20


def test_pin_memory(bench):
    bench.simulate("link=0.05")
    bench.tables(1, 2 * MEGABYTE_ROWS)
    earned = advice(bench, "--pinning=off")["pin_memory"]
    assert "4.00 MB were copied without pinning" in earned["evidence"]
    assert earned["remedy"] == "leave out --pinning off"
    assert advice(bench) == {}


def test_overlap_streams(bench):
    bench.simulate("link=0.02")
    bench.tables(4, 3 * MEGABYTE_ROWS)
    earned = advice(bench, "--jobs=1")
    assert list(earned) == ["overlap_streams"]
    assert earned["overlap_streams"]["remedy"] == "raise --jobs, or leave it out"
    assert advice(bench) == {}


@pytest.mark.parametrize("memory", ["1G", "1M"])
def test_drop_an_unused_download(bench, memory):
    bench.simulate("link=0.02")
    bench.tables(1, MEGABYTE_ROWS)
    spare = SCALE | {"id": "spare", "to": "y"}
    bench.pipeline(READ, SCALE, spare, {"op": "test.greedy"})
    earned = advice(bench, f"--device-memory={memory}")["drop_unused_download"]
    assert "'y' from table.scale 'spare' was downloaded (1.00 MB)" in earned["evidence"]
    bench.pipeline(READ, SCALE, spare, {"op": "test.greedy"}, WRITE)
    assert "drop_unused_download" not in advice(bench, f"--device-memory={memory}")
    bench.pipeline(READ, SCALE, {"op": "test.greedy"})
    assert "drop_unused_download" not in advice(bench, f"--device-memory={memory}")


def test_avoid_a_step_that_forces_the_cpu_path(bench):
    bench.environment["ONEPATH_PLUGIN_PATH"] += f":{MODULES / 'toy'}"
    bench.tables(1, 50_000)
    costly = {"op": "test.costly"}
    bench.pipeline(READ, costly, {"op": "table.window", "rows": 2000}, WRITE)
    earned = advice(bench)["avoid_cpu_step"]
    assert "1 job ran on the CPU" in earned["evidence"]
    assert "table.window" in earned["evidence"]

    bench.environment["TOY_UNPLUGGED"] = "1"
    assert advice(bench) == {}, "where there is no GPU, no step is to blame"
    del bench.environment["TOY_UNPLUGGED"]
    bench.pipeline(READ, costly, WRITE)
    assert advice(bench) == {}
    assert bench.read_json("r.json")["jobs"][0]["backend"] == "toy"


def test_lighten_the_codec(bench):
    bench.tables(1)
    bench.pipeline(READ, SCALE, {"op": "test.slow", "path": "{stem}.heavy"})
    bench.environment["OMP_NUM_THREADS"] = "2"
    earned = advice(bench, "--threads=1")
    assert list(earned) == ["lighten_codec"]
    assert 'give test.slow "path": "{stem}.light"' in earned["lighten_codec"]["remedy"]
    assert "raise --threads" in earned["lighten_codec"]["remedy"]
    assert bench.read_json("r.json")["bottleneck"]["step"] == "test.slow"
    assert "--threads" not in advice(bench)["lighten_codec"]["remedy"]
    bench.pipeline(READ, SCALE, {"op": "test.slow", "path": "{stem}.light"})
    assert advice(bench) == {}


def test_use_a_faster_disk(bench):
    bench.tables(1)
    bench.pipeline(READ, SCALE, {"op": "test.slow", "path": "{stem}.light"})
    earned = advice(bench, "--threads=2", "-o", "slow-disk")
    assert list(earned) == ["use_faster_disk"]
    assert "point -o at a local disk" in earned["use_faster_disk"]["remedy"]
    assert advice(bench, "--threads=2", "-o", "local-disk") == {}


def test_raise_a_memory_limit_that_forces_chunks(bench):
    bench.onepath("sample", "points", "in/tile.las", "--size=200000")
    bench.pipeline({"op": "points.read"}, {"op": "points.features"}, {"op": "points.write"})
    earned = advice(bench, "--backend=sim", "--device-memory=4M")["raise_device_memory"]
    assert "1 job had to be cut" in earned["evidence"]
    assert advice(bench, "--backend=sim", *suggested_memory(earned)) == {}
    assert bench.read_json("r.json")["jobs"][0]["chunks"] == 1


def test_raise_a_memory_limit_that_forces_the_cpu_path(bench):
    bench.simulate()
    bench.tables(1, 50_000)
    bench.pipeline(READ, {"op": "table.window", "rows": 2000}, {"op": "table.subtract"}, WRITE)
    earned = advice(bench, "--device-memory=100K")["raise_device_memory"]
    assert "1 job ran on the CPU instead" in earned["evidence"]
    assert advice(bench, *suggested_memory(earned)) == {}
    assert bench.read_json("r.json")["jobs"][0]["backend"] == "sim"


def test_pinning_is_no_remedy_for_latency(bench):
    bench.simulate("link=2,latency=15")
    bench.tables(3)
    assert "pin_memory" not in advice(bench, "--pinning=off")


def test_a_file_that_one_job_reads_three_times_is_to_be_read_once(bench):
    bench.simulate("link=0.05")
    bench.tables(1, MEGABYTE_ROWS)
    steps = [(READ | {"id": name}, SCALE, WRITE | {"path": f"{name}.tab"}) for name in "abc"]
    bench.pipeline(*(step for three in steps for step in three))
    assert "read that file in one step" in advice(bench)["cache_hot_data"]["remedy"]
    scaled = [(SCALE | {"inputs": "own"}, WRITE | {"path": f"{name}.tab"}) for name in "abc"]
    bench.pipeline(READ, *(step for two in scaled for step in two))
    assert advice(bench) == {}

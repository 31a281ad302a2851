"""The package among threads, signals and forks."""

import concurrent.futures
import re
import signal
import subprocess
import sys
import textwrap

import numpy as np
import pytest

from package import ENVIRONMENT, TEST_PLUGINS, gpu_library, onepath
from programs import ROOT
from workbench import eventually


def start(script, *arguments):
    command = [sys.executable, "-c", textwrap.dedent(script), *arguments]
    return subprocess.Popen(command, env=ENVIRONMENT, text=True, stdout=subprocess.PIPE)


def test_other_threads_go_on_while_a_job_runs(tmp_path):
    def wait_at_gate():
        with onepath.options(plugin_dir=TEST_PLUGINS):
            (tmp_path / "started").touch()
            onepath.test.gate({"x": [7.0]}, folder=tmp_path, path=tmp_path / "a.passed")

    with concurrent.futures.ThreadPoolExecutor() as pool:
        waiting = pool.submit(wait_at_gate)
        eventually(lambda: list(tmp_path.glob(".onepath-*")))
        assert onepath.array.sort([2, 1]).tolist() == [1, 2]
        (tmp_path / "7").touch()
        waiting.result()
    assert (tmp_path / "a.passed").exists()


def test_threads_call_side_by_side(on_backend):
    def total(size):
        with onepath.options(backend=on_backend):
            return onepath.array.reduce(np.ones(size)) == size

    with concurrent.futures.ThreadPoolExecutor(6) as pool:
        assert all(pool.map(total, [3, 300_000] * 40))


@pytest.mark.parametrize(
    "call",
    [
        "onepath.test.gate({'x': [0.0]}, folder=folder, path=f'{folder}/a.passed')",
        "onepath.run([{'op': 'table.read'}, {'op': 'test.gate', 'folder': folder}], table, folder)",
    ],
)
def test_ctrl_c_stops_a_job_and_leaves_the_engine_usable(tmp_path, call):
    (tmp_path / "in.tab").write_text("x 0")
    script = f"""
        import signal, sys, onepath
        signal.signal(signal.SIGINT, signal.default_int_handler)
        _, plugins, folder, table = sys.argv
        onepath.configure(plugin_dir=plugins)
        try:
            {call}
        except KeyboardInterrupt:
            print(onepath.array.sort([2, 1]))
    """
    with start(script, TEST_PLUGINS, tmp_path, tmp_path / "in.tab") as process:
        eventually(lambda: list(tmp_path.glob(".onepath-*")))
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=60)[0] == "[1 2]\n"
    assert [path.name for path in tmp_path.iterdir()] == ["in.tab"]


def test_a_forked_child_has_an_engine_of_its_own():
    script = """
        import os, sys, numpy as np, onepath
        onepath.configure(backend="cpu")
        before = onepath.array.cumsum(np.ones(10**6))
        if os.fork() == 0:
            print(onepath.array.reduce(before / before), flush=True)
            sys.exit(0)
        sys.exit(os.wait()[1] != 0)
    """
    with start(script) as process:
        assert process.communicate(timeout=60)[0] == "1000000.0\n"
    assert process.returncode == 0


def test_a_program_may_end_while_other_threads_are_in_a_call():
    script = """
        import threading, numpy as np, onepath
        called = threading.Event()
        def work():
            while True:
                onepath.array.sort(np.ones(1000))
                called.set()
        for _ in range(3):
            threading.Thread(target=work, daemon=True).start()
        called.wait()
    """
    with start(script) as process:
        assert process.wait(60) == 0


def test_the_manuals_examples_run(backend, tmp_path, monkeypatch):
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)
    if backend == "cuda":
        gpu_library("cupy")
    monkeypatch.chdir(tmp_path)
    with start("".join(b for b in blocks if backend == "cuda" or "cupy" not in b)) as process:
        assert process.wait(60) == 0
    assert (tmp_path / "pictures/tile.png").exists()


@pytest.mark.parametrize("family", ["array", "image", "points"])
def test_the_type_stubs_are_those_of_the_declarations(family):
    command = [sys.executable, "-m", "onepath.stubs", family]
    made = subprocess.run(command, env=ENVIRONMENT, text=True, capture_output=True, check=True)
    assert made.stdout == (ROOT / f"tools/python/onepath/{family}.pyi").read_text(), (
        "run tools/generate"
    )

"""Whatever befalls a batch, no input is harmed, outputs are whole, and a second run finishes it."""

import json
import os
import shutil
import signal
import subprocess

import numpy as np
import pytest

from clouds import READ, WRITE, write_cloud
from programs import EXECUTABLE, onepath, run
from workbench import MODULES, eventually

STEPS = [
    READ,
    {"op": "points.features", "features": ["planarity"], "id": "cloud"},
    WRITE,
    {"op": "points.render", "inputs": ["cloud"]},
]
PARTS = [
    {"op": "points.split", "inputs": ["cloud"], "length": 6},
    WRITE | {"path": "{stem}/{part}.ply"},
]


def contents(folder, hidden=False):
    """Each file's bytes. Temporary ones are `hidden`."""
    files = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return {
        str(file): (folder / file).read_bytes()
        for file in files
        if hidden or ".onepath-" not in str(file)
    }


class Survey:
    def __init__(self, folder, has_parts):
        self.folder, self.out, self.has_parts = folder, folder / "out", has_parts
        for seed, name in enumerate("ab"):
            xyz = np.random.default_rng(seed).random((300, 3)) * [10, 5, 1]
            write_cloud(folder / "in" / f"{name}.laz", xyz)
        (folder / "p.json").write_text(json.dumps({"steps": STEPS + PARTS * has_parts}))
        self.inputs = contents(folder / "in")
        self.command = [EXECUTABLE, "run", folder / "p.json", folder / "in", "-o", self.out, "-q"]
        run(*self.on_faulty_disk(f"LOG={folder / 'calls'}"))
        self.calls = [line.split(" ", 1) for line in (folder / "calls").read_text().splitlines()]
        self.outputs = contents(self.out)
        shutil.rmtree(self.out)

    def on_faulty_disk(self, setting):
        library = MODULES / "libfaulty_disk.so"
        return ["env", f"LD_PRELOAD={library}", f"FAULTY_DISK_{setting}", *self.command]

    def check_and_finish(self):
        assert contents(self.out).items() <= self.outputs.items()
        finished = [file.with_suffix(".laz") for file in self.out.glob("*.png")]
        inodes = [file.stat().st_ino for file in finished]
        run(*self.command, "--skip-existing")
        assert self.has_parts or inodes == [file.stat().st_ino for file in finished]
        assert contents(self.out, hidden=True) == self.outputs
        assert contents(self.folder / "in", hidden=True) == self.inputs
        shutil.rmtree(self.out)


@pytest.fixture(params=["files", "parts"])
def survey(tmp_path, request):
    return Survey(tmp_path, request.param == "parts")


def test_an_output_is_flushed_after_its_last_write_and_before_its_rename(survey):
    renamed = [path for call, path in survey.calls if call == "rename"]
    assert len(renamed) == len(survey.outputs) == (8 if survey.has_parts else 4)
    for file in renamed:
        calls = [call for call, path in survey.calls if path == file]
        assert calls[-2:] == ["flush", "rename"]


def test_a_kill_at_any_write_flush_or_rename(survey):
    for call in range(1, len(survey.calls) + 1):
        run(*survey.on_faulty_disk(f"KILL={call}"), status=-signal.SIGKILL)
        survey.check_and_finish()


def test_a_disk_that_fills_at_any_write_flush_or_rename(survey):
    for call in range(1, len(survey.calls) + 1):
        assert "No space left" in run(*survey.on_faulty_disk(f"FULL={call}"), status=1).stderr
        assert not list(survey.out.rglob(".onepath-*"))
        survey.check_and_finish()


@pytest.mark.parametrize(
    ("source", "formats"),
    [
        ("points.sample:size=9000", "las laz copc.laz ply csv npy png"),
        ("image.sample:size=300", "png jpg tif webp ppm npy"),
        ("array.random:shape=[90,90]", "npy npz mtx csv"),
    ],
)
def test_no_writer_passes_over_a_write_that_fails(tmp_path, source, formats):
    # With no room for its own kilobyte, LLVM's OpenMP leaves a file that crashes later runs.
    backend = EXECUTABLE.parents[1] / "lib/onepath/backends/cpu.backend.so"
    least = 1024 if b"libomp.so" in backend.read_bytes() else 0
    for extension in formats.split():
        output = tmp_path / f"a.{extension}"
        onepath("apply", source, "-o", output)
        before = output.read_bytes()
        for room in (least, max(least, len(before) // 2), len(before) - 1):
            command = [EXECUTABLE, "apply", source, "-o", output, "--overwrite"]
            assert "too large" in run("prlimit", f"--fsize={room}", *command, status=1).stderr
            assert contents(tmp_path, hidden=True) == {output.name: before}
        output.unlink()


def test_a_report_behind_a_link_is_replaced_only_when_it_is_whole(survey):
    link, report = survey.folder / "latest.json", survey.folder / "report.json"
    link.symlink_to(report.name)
    run(*survey.command, "--report", link)
    before = report.read_bytes()
    run(*survey.on_faulty_disk("KILL=1"), "--report", link, "--overwrite", status=-signal.SIGKILL)
    assert link.is_symlink()
    assert report.read_bytes() == before


def test_a_read_only_folder(survey):
    survey.out.mkdir(mode=0o555)
    as_user = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    assert "Permission denied" in run(*as_user, *survey.command, status=1).stderr
    survey.out.chmod(0o755)
    survey.check_and_finish()


def test_runs_that_race_for_one_folder_leave_the_outputs_of_one(survey):
    for _ in range(5):
        runs = [subprocess.Popen([*survey.command, "--skip-existing"]) for _ in range(3)]
        assert [each.wait(60) for each in runs] == [0, 0, 0]
        assert contents(survey.out, hidden=True) == survey.outputs
        shutil.rmtree(survey.out)


def start_waiting(bench):
    """A run whose first job is about to write, and whose third has not begun."""
    bench.tables(3)
    bench.pipeline({"op": "table.read"}, {"op": "test.gate", "folder": "gates"})
    process = bench.start("run", "p.json", "in", "--jobs=1")
    eventually(lambda: list(bench.folder.glob("out/.onepath-*")))
    return process


def finish(bench, process):
    for job in range(3):
        bench.let_pass(job)
    errors = process.communicate(timeout=60)[1]
    assert process.returncode == 1
    return errors


def test_an_input_that_vanishes_fails_its_own_job(bench):
    process = start_waiting(bench)
    (bench.folder / "in/2.tab").unlink()
    assert "in/2.tab: table.read" in finish(bench, process)
    assert len(contents(bench.folder / "out", hidden=True)) == 2


def test_a_file_that_another_run_has_made_meanwhile_is_kept(bench):
    process = start_waiting(bench)
    theirs = bench.write("out/0.passed", "theirs")
    assert "0.passed has appeared since this run began" in finish(bench, process)
    assert theirs.read_text() == "theirs"


@pytest.mark.parametrize("way", ["same", "dots", "linked folder", "linked input", "list"])
def test_an_output_never_replaces_an_input(tmp_path, way):
    source = write_cloud(tmp_path / "in/a.laz", [[1, 2, 3]])
    (tmp_path / "link").symlink_to("in")
    (tmp_path / "a.laz").symlink_to(source)
    (tmp_path / "list.csv").write_text("in/a.laz\n")
    before = contents(tmp_path)
    given, out = {
        "same": (source, source),
        "dots": (source.parent, tmp_path / "in/../in/."),
        "linked folder": (source, tmp_path / "link"),
        "linked input": (tmp_path / "a.laz", source.parent),
        "list": (f"@{tmp_path}/list.csv", tmp_path / "list.csv"),
    }[way]
    errors = onepath("apply", "points.features", given, "-o", out, "--overwrite", status=2).stderr
    assert "input" in errors
    assert contents(tmp_path, hidden=True) == before

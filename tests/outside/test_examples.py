"""The tutorial and the examples, built against an installation alone."""

import json
import re
import sys

import laspy
import numpy as np
import pytest

from installation import HAS_CUDA_HALVES
from package import ENVIRONMENT
from package import onepath as module
from programs import DATA, ROOT, onepath, run


def checks_in(folder, *files, status=0):
    listed = json.loads(onepath("check-plugin", folder, *files, "--json", status=status).stdout)
    return {(each["subject"], each["check"]): each for each in listed["checks"]}


def has_gpu():
    listed = json.loads(onepath("devices", "--json").stdout)["backends"]
    return any(each["name"] == "cuda" and each["available"] for each in listed)


def require_parity(checks, operators):
    for name in operators:
        for backend in ["sim", "cuda"] if has_gpu() else ["sim"]:
            assert checks[name, f"parity on {backend}"]["status"] == "passed"


def test_the_tutorial_makes_a_plugin_for_both_paths(installation, tmp_path, monkeypatch):
    """A block of C++ or Python is saved under the name in its first line, or else run."""
    page = (ROOT / "docs/plugin-tutorial.md").read_text()
    script = []
    for language, block in re.findall(r"```(\w+)\n(.*?)```", page, re.DOTALL):
        if language == "sh":
            script.append(block)
        elif language == "cpp":
            script.append(f"cat > {block.split()[1].rstrip(':')} <<'END'\n{block}END\n")
        elif language == "python":
            script.append(f"'{sys.executable}' - <<'END'\n{block}END\n")
    monkeypatch.chdir(tmp_path)
    installation.put_on_path(monkeypatch)
    monkeypatch.setenv("PYTHONPATH", ENVIRONMENT["PYTHONPATH"])
    said = run("bash", "-e", "-c", "".join(script)).stdout

    project = tmp_path / "forest"
    assert "100% tests passed" in said
    assert (project / "build/forest.cuda.so").exists() == bool(HAS_CUDA_HALVES)
    assert b"starter" not in b"".join(p.read_bytes() for p in project.iterdir() if p.is_file())
    require_parity(checks_in(project), ["forest.scale", "forest.layers"])
    cloud = laspy.read(project / "out/tile.laz")
    heights = np.array(cloud["height_above_ground"], "f8")
    np.testing.assert_array_equal(cloud["layer"], np.digitize(heights, [0.5, 5]))
    assert set(cloud["layer"]) == {0, 1, 2}
    assert said.endswith("[0 1 2]\n")


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("my-plugin", "small letters"),
        ("points", "is taken"),
        ("terrain", "is taken"),
        ("here", "exists"),
    ],
)
def test_new_plugin_refuses_a_bad_name_or_a_folder_in_use(name, words, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "here").mkdir()
    (tmp_path / "here/README.md").write_text("mine")
    assert words in onepath("new-plugin", name, status=2).stderr
    assert [path.read_text() for path in tmp_path.rglob("*.*")] == ["mine"]


def test_stereo_matching_finds_the_true_disparity(installation, tmp_path):
    plugin = installation.build("plugins/stereo", tmp_path / "build")
    require_parity(checks_in(plugin), ["stereo.disparity", "stereo.depth", "stereo.points"])
    if DATA is None:
        pytest.skip("ONEPATH_TEST_DATA is not set")
    pipeline = installation.examples / "plugins/stereo/stereo.json"
    left = DATA / "images/photos/motorcycle_left.png"
    backend = "cuda" if has_gpu() else "cpu"
    onepath("run", pipeline, left, "-o", tmp_path, "--plugin-dir", plugin, "--backend", backend)

    (truth,) = np.load(DATA / "arrays/npy/motorcycle_disp.npz").values()
    disparity, depth = (
        module.image.read(tmp_path / f"{name}.tif").pixels[..., 0]
        for name in ("disparity", "depth")
    )
    is_found = np.isfinite(disparity)
    errors = np.abs(disparity - truth)[is_found & np.isfinite(truth)]
    assert is_found.mean() > 0.85
    assert np.mean(errors < 1) > 0.88
    np.testing.assert_allclose(depth, 994.978 * 0.193001 / (disparity + 31.086), rtol=1e-6)
    cloud = laspy.read(tmp_path / "cloud.laz")
    rows, columns = np.nonzero(is_found)
    np.testing.assert_allclose(cloud.y, depth[is_found], atol=1e-6)
    np.testing.assert_allclose(cloud.x, (columns - 311.193) * depth[is_found] / 994.978, atol=1e-6)
    np.testing.assert_allclose(cloud.z, (254.877 - rows) * depth[is_found] / 994.978, atol=1e-6)


def test_a_reader_for_a_new_format_serves_every_command(installation, tmp_path):
    plugin = installation.build("plugins/kitti", tmp_path / "build")
    scan = (np.random.default_rng(0).random((3000, 4)) * [80, 80, 3, 1]).astype("<f4")
    scan.tofile(tmp_path / "scan.bin")
    options = ["--plugin-dir", plugin, "-o", tmp_path / "scan.laz", "--overwrite"]
    onepath("apply", "points.features", tmp_path / "scan.bin", *options)
    cloud = laspy.read(tmp_path / "scan.laz")
    np.testing.assert_allclose(cloud.xyz, scan[:, :3], rtol=0, atol=1e-6)
    np.testing.assert_array_equal(cloud["reflectance"], scan[:, 3])
    assert checks_in(plugin)["kitti.read", "run"]["status"] == "skipped"
    assert (
        checks_in(plugin, tmp_path / "scan.bin")["kitti.read", "determinism"]["status"] == "passed"
    )

    (tmp_path / "scan.bin").write_bytes(scan.tobytes()[:-1])
    refusal = onepath("apply", "points.features", tmp_path / "scan.bin", *options, status=1)
    assert "ends within a point" in refusal.stderr


def test_a_minimal_backend_runs_the_main_job(installation, synthetic_tile, tmp_path):
    plugin = installation.build("plugins/mirror", tmp_path / "build")
    assert checks_in(plugin)["mirror.backend.so", "parity of points.features"]["status"] == "passed"
    for backend in ("cpu", "mirror"):
        options = ["--plugin-dir", plugin, "--backend", backend, "--report", tmp_path / "r.json"]
        onepath(
            "apply", "points.features", synthetic_tile, "-o", tmp_path / f"{backend}.laz", *options
        )
    (job,) = json.loads((tmp_path / "r.json").read_text())["jobs"]
    assert (job["backend"], job["uploads"], job["downloads"]) == ("mirror", 1, 1)
    assert (tmp_path / "mirror.laz").read_bytes() == (tmp_path / "cpu.laz").read_bytes()


def test_a_program_embeds_the_engine(installation, tmp_path):
    source = (installation.examples / "embedding/normals.cpp").read_text()
    shown = re.search(r"```cpp\n(.*?)```", (ROOT / "docs/embedding.md").read_text(), re.DOTALL)[1]
    assert "".join(shown.split()) in "".join(source.split())
    program = installation.build("embedding", tmp_path / "build") / "normals"
    normal, report = run(program).stdout.split("\n", 1)
    assert float(normal) == pytest.approx(0.8)
    assert json.loads(report)["jobs"][0]["items"] == 10000

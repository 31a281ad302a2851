"""Users' own kernels, and the examples of formulas and kernels."""

import json
import shutil
import subprocess

import numpy as np
import pytest

from arrays import Sheet, assert_same, noise
from programs import EXAMPLES

ALLOW = "--allow-code"
SCALE = """
extern "C" __global__ void scale(const float* in, float* out, float gain, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) out[i] = in[i] * gain;
}"""
SCALING = {"entry": "scale", "args": ["x", "out", 3.0, "size()"]}
VALUES = noise((30, 47), "float32")


@pytest.fixture
def gpu(sheet):
    if sheet.backend != "cuda":
        pytest.skip("only a GPU runs a kernel's code")
    return sheet


def test_code_runs_only_with_consent(tmp_path):
    sheet = Sheet(tmp_path)
    sheet.step("kernel", VALUES, source=SCALE, formula="x * 3", **SCALING)
    assert "give --allow-code" in sheet.refusal(status=2)


@pytest.mark.parametrize("asked", ["cpu", "sim"])
def test_without_a_formula_a_kernel_needs_cuda(tmp_path, asked):
    sheet = Sheet(tmp_path, asked)
    sheet.step("kernel", VALUES, source=SCALE, **SCALING)
    assert "it has no 'formula' for the CPU" in sheet.refusal(ALLOW)


def test_a_kernel_and_its_formula_agree_on_any_layout(sheet):
    sheet.top = {"params": {"gain": 3}}
    step = {"source": SCALE, "entry": "scale", "args": ["x", "out", "$gain", "int32(size(x))"]}
    for source, values in [
        (VALUES, VALUES),
        (sheet.strided(VALUES), VALUES),
        (sheet.step("array.slice", VALUES, index="1:"), VALUES[1:]),
        (VALUES[:0], VALUES[:0]),
    ]:
        sheet.expect(sheet.step("kernel", source, formula="x * $gain", **step), values * 3)
    sheet.run(ALLOW)


def test_an_outputs_shape_takes_parameters(sheet):
    sheet.top = {"params": {"n": 3, "sides": [2, 3], "type": "float32"}}
    for shape in ([2, "1 * $n"], "$sides"):
        outputs = {"shape": shape, "dtype": "$type"}
        params = {"source": SCALE, "formula": "x * 3", "outputs": outputs} | SCALING
        sheet.expect(sheet.step("kernel", VALUES[:2, :3], **params), VALUES[:2, :3] * 3)
    sheet.run(ALLOW)


def test_several_outputs_make_a_bundle_and_no_input_is_needed(sheet):
    source = [
        "template <class T> __global__ void fill(T* up, short* down) {",
        "  const int i = blockIdx.y * 4 + threadIdx.x + threadIdx.y * 2;",
        "  up[i] = i;",
        "  down[i] = -i * STEP;",
        "}",
    ]
    outputs = [
        {"name": "up", "dtype": "float64", "shape": [3, 4]},
        {"name": "down", "dtype": "int16", "shape": "3 * 4"},
    ]
    launch = {"grid": [1, "size(0)"], "block": [2, 2], "options": "-DSTEP=2"}
    formulas = ["index(0) * 4 + index(1)", "-2 * index(0)"]
    sheet.step(
        "kernel", source=source, entry="fill<double>", outputs=outputs, formula=formulas, **launch
    )
    sheet.expect(sheet.step("expr", "s0", formula="up"), np.arange(12.0).reshape(3, 4))
    sheet.expect(sheet.step("expr", "s0", formula="down"), np.arange(12) * -2)
    sheet.run(ALLOW)


def test_outputs_start_as_zero_and_inputs_stay_as_they_were(gpu):
    source = """#include <cuda_fp16.h>
    __global__ void total(long long* a, const __half* h, unsigned long long* sum, size_t count) {
      extern __shared__ long long part[];
      part[120 * threadIdx.x] = a[threadIdx.x];
      a[threadIdx.x] = -1;
      __syncthreads();
      atomicAdd(sum, part[120 * (99 - threadIdx.x)] + int(h[0]) + count);
    }"""
    a = gpu.read(np.arange(100))
    output = {"dtype": "uint64", "shape": []}
    launch = {"source": source, "entry": "total", "block": 100, "shared_memory": "100 * 1024"}
    for _ in range(2):
        step = gpu.step("kernel", a, np.float16([2]), outputs=output, **launch)
        gpu.expect(step, np.uint64(4950 + 300))
    gpu.expect(gpu.step("expr", a, formula="x"), np.arange(100))
    gpu.run(ALLOW)


def test_compiled_code_runs_and_a_short_file_is_refused(gpu):
    if not shutil.which("nvcc"):
        pytest.skip("nvcc is not on PATH")
    (gpu.folder / "k.cu").write_text(SCALE)
    for kind in ["ptx", "cubin"]:
        subprocess.run(["nvcc", f"--{kind}", "-arch=native", "k.cu"], cwd=gpu.folder, check=True)
        gpu.expect(gpu.step("kernel", VALUES, file=f"k.{kind}", **SCALING), VALUES * 3)
    gpu.run(ALLOW)
    gpu.steps[1]["entry"] = "other"
    assert "has no kernel 'other'" in gpu.execute(ALLOW, status=1).stderr
    gpu.steps[1]["entry"] = "scale"
    for kind, message in [("cubin", "is cut short"), ("ptx", "the code is damaged")]:
        file = gpu.folder / f"k.{kind}"
        file.write_bytes(file.read_bytes()[:-200])
        assert message in gpu.execute(ALLOW, status=1).stderr


def test_a_changed_header_is_seen(gpu):
    (gpu.folder / "code").mkdir()
    (gpu.folder / "code/k.cu").write_text('#include "gain.h"' + SCALE.replace("* gain", "* GAIN"))
    gpu.step("kernel", VALUES, file="code/k.cu", **SCALING)
    gpu.step("array.write", path="a.npy")
    for gain in [2, 4]:
        (gpu.folder / "code/gain.h").write_text(f"#define GAIN {gain}\n")
        gpu.execute(ALLOW)
        assert_same(np.load(gpu.folder / "out/a.npy"), VALUES * gain)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"source": SCALE.replace("in[i]", "inn[i]")}, 'source(4): error: identifier "inn"'),
        ({"args": ["x", "out"]}, "has 4 parameters, and is given 2 arguments (x, out)"),
        ({"outputs": {"dtype": "float64"}}, "float* cannot take 'out', an array of float64"),
        ({"shared_memory": 10**7}, "with 10000000 bytes of shared memory"),
    ],
)
def test_a_kernel_that_cannot_start_leaves_the_device_alive(gpu, change, message):
    gpu.step("kernel", VALUES, **{"source": SCALE} | SCALING | change)
    error = gpu.refusal(ALLOW)
    assert message in error
    assert "is lost" not in error


def test_a_crash_fails_its_job_and_the_others_go_to_the_cpu(gpu):
    source = SCALE.replace("out[i] =", "out[in[0] < 0 ? 1L << 40 : i] =")
    slow = "x * 3" + " + 0 * (x ** x > 0)" * 300  # so that `auto` takes the GPU
    gpu.steps = [{"op": "array.read"}]
    gpu.step("kernel", source=source, formula=slow, **SCALING)
    gpu.step("array.write")
    for name, value in {"a": 1, "b": -1, "c": 2}.items():
        np.save(gpu.folder / f"{name}.npy", np.full(2_000_000, value, "float32"))
    gpu.backend = "auto"
    gpu.execute(ALLOW, "--jobs=1", "--threads=1", "a.npy", "b.npy", "c.npy", status=1)
    first, crashed, last = gpu.report["jobs"]
    assert (first["backend"], last["backend"]) == ("cuda", "cpu")
    assert "the kernel 'scale' crashed: an illegal memory access" in crashed["error"]
    assert sorted(path.name for path in (gpu.folder / "out").iterdir()) == ["a.npy", "c.npy"]
    assert (np.load(gpu.folder / "out/c.npy") == 6).all()


@pytest.mark.parametrize(
    ("change", "status", "message"),
    [
        ({"source": None}, 2, "give the code as 'source' or 'file'"),
        ({"source": None, "file": "none.cu"}, 2, "there is no file none.cu"),
        ({"source": None, "file": "p.json"}, 2, "must be a .cu, .ptx or .cubin file"),
        ({"outputs": {"type": "int8"}}, 2, "did you mean 'dtype'?"),
        ({"outputs": [{}, {}]}, 2, "two outputs are named out"),
        ({"outputs": []}, 2, "'outputs' is empty"),
        ({"formula": ["x", "x"]}, 2, "one formula for each output"),
        ({"args": [[1]]}, 2, "expected a number or a formula"),
        ({"block": [16, 16]}, 2, "needs a 'grid'"),
        ({"block": 2048}, 1, "a block has 1 to 1024 threads, not 2048"),
        ({"grid": "size() / 256"}, 1, "'grid' must be a whole number"),
        ({"args": ["x + 1"]}, 1, "neither an input, an output nor a real constant"),
        ({"outputs": {"name": "x"}}, 1, "has the name of an input"),
        ({"outputs": {"shape": 5}}, 1, "(30, 47), which does not fit (5,)"),
    ],
)
def test_a_bad_step_is_refused_on_any_path(tmp_path, change, status, message):
    sheet = Sheet(tmp_path)
    params = {"source": SCALE, "formula": "x * 3"} | SCALING | change
    sheet.step(
        "kernel", VALUES, **{key: value for key, value in params.items() if value is not None}
    )
    assert message in sheet.refusal(ALLOW, status=status)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("double", VALUES * 2),
        ("softplus", np.logaddexp(VALUES, 0)),
        ("custom-kernel", np.where(VALUES > 0, VALUES, VALUES * 0.1)),
        ("add", VALUES + 1),
    ],
)
def test_the_examples(sheet, name, expected):
    shutil.copy(EXAMPLES / "leaky_relu.cu", sheet.folder)
    np.save(sheet.folder / "a.npy", VALUES)
    np.save(sheet.folder / "b.npy", np.ones_like(VALUES))
    sheet.top = json.loads((EXAMPLES / f"{name}.json").read_text())
    sheet.execute(ALLOW, "a.npy")
    (output,) = (sheet.folder / "out").iterdir()
    assert_same(np.load(output), expected, 1e-6)

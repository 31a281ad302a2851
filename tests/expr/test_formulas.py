"""Formulas on arrays, against NumPy."""

import os
import random

import numpy as np
import pytest
import scipy.special

from arrays import Sheet, noise
from programs import onepath

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

EXACT_UNARY = """negative positive square abs fabs sign isnan isinf isfinite signbit logical_not
    floor ceil trunc rint round sqrt radians real imag conj"""
EXACT_BINARY = """add subtract multiply divide floor_divide remainder fmod copysign heaviside less
    less_equal greater greater_equal equal not_equal logical_and logical_or logical_xor minimum
    maximum fmin fmax"""
CLOSE_UNARY = """cbrt exp exp2 expm1 log log2 log10 log1p sin cos tan sinh cosh tanh arcsin arccos
    arctan arcsinh arccosh arctanh angle softplus sigmoid erf degrees"""
CLOSE_BINARY = "power hypot arctan2 logaddexp"
NAMES = vars(np) | {
    "np": np,
    "softplus": lambda x: np.logaddexp(x, 0),
    "sigmoid": lambda x: np.exp(-np.logaddexp(-x, 0)),
    "erf": scipy.special.erf,
}
LOWEST = np.iinfo("int64").min


def oracle(formula, **arrays):
    wide = {k: v.astype("int64") if v.dtype.kind in "iu" else v for k, v in arrays.items()}
    return np.asarray(eval(formula, NAMES | wide))


def within_places(expected, places):
    """Each element by itself, in units of its last place."""

    def check(found):
        assert (found.dtype, found.shape) == (expected.dtype, expected.shape)
        kind = np.finfo(expected.dtype)
        np.testing.assert_allclose(found, expected, rtol=places * kind.eps, atol=kind.tiny)

    return check


def all_finite(found):
    assert np.isfinite(found).all()


def compare(sheet, formulas, places=0, **arrays):
    """The arrays' names are the ids of their steps."""
    for name, array in arrays.items():
        sheet.read(array, id=name)
    for formula in formulas:
        step = sheet.step("expr", *arrays, formula=formula)
        expected = oracle(formula, **arrays)
        if places and expected.dtype.kind in "fc":
            sheet.then(step, within_places(expected, places))
        else:
            sheet.expect(step, expected)


def awkward(dtype):
    top = np.finfo(dtype).max
    edges = [0, 0.1, 0.5, 1, 1.5, 2.5, 3, 1e-20, np.log(top) + 0.5, 1000, top / 2, np.inf]
    return np.array([*edges, *np.negative(edges), np.nan, *noise(40)], dtype)


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_exact_functions_have_numpys_bits(sheet, dtype):
    formulas = [f"{name}(a)" for name in EXACT_UNARY.split()]
    formulas += [f"{name}(a, b)" for name in EXACT_BINARY.split()]
    formulas += ["clip(a, -1, b)", "where(a, b, 2)", "round(b, 1)", "round(b, -1)", "reciprocal(a)"]
    compare(sheet, formulas, a=awkward(dtype)[:, None], b=awkward(dtype))
    sheet.run()


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_library_functions_are_close_over_the_whole_range(sheet, dtype):
    values = awkward(dtype)
    a, b = sheet.read(values[:, None], id="a"), sheet.read(values, id="b")
    formulas = [f"{name}(a)" for name in CLOSE_UNARY.split()]
    for formula in formulas + [f"{name}(a, b)" for name in CLOSE_BINARY.split()]:
        wide = values.astype("float64")
        expected = oracle(formula, a=wide[:, None], b=wide).astype(dtype)
        places = 2000 if formula.startswith("logaddexp") else 8  # its sum can cancel
        sheet.then(sheet.step("expr", a, b, formula=formula), within_places(expected, places))
    sheet.run()


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_whole_results_are_exact_so_that_casts_agree_on_all_paths(sheet, dtype):
    n = np.arange(1, 101).astype(dtype)
    powers_of_two = np.ldexp(np.ones_like(n), np.arange(-50, 50))
    powers_of_ten = (10 ** np.arange(1, 11)).astype(dtype)
    for formula, x, expected in [
        ("x ** 3", -n, -n * n * n),
        ("cbrt(x)", n * n * n, n),
        ("hypot(3 * x, 4 * x)", n, 5 * n),
        ("2 ** x", n - 51, powers_of_two),
        ("exp2(x)", n - 51, powers_of_two),
        ("log2(x)", powers_of_two, n - 51),
        ("10 ** x", n[:10], powers_of_ten),
        ("log10(x)", powers_of_ten, n[:10]),
    ]:
        sheet.expect(sheet.step("expr", x, formula=formula), expected)
    sheet.run()


@pytest.mark.parametrize("dtype", ["complex64", "complex128"])
def test_complex_functions(sheet, dtype):
    unary = "abs angle real imag conj sign square reciprocal rint sqrt exp log log2 log10 isnan"
    formulas = [f"{name}(a)" for name in [*unary.split(), "sin", "cos", "tan", "sinh", "cosh"]]
    formulas += ["a + b - 1j", "-a * b", "a / b", "a ** b", "a ** 3", "a ** -2", "tanh(100 * a)"]
    formulas += ["(a == b) | (a != 1)", "where(real(a) > 0, a, 2)", "isinf(a) | isfinite(b)"]
    a = np.append(noise(50, dtype), np.array([4, -4, 2j, -2j], dtype))
    compare(sheet, formulas, 200, a=a, b=a[::-1])
    zero = np.zeros(1, dtype)
    sheet.expect(
        sheet.step("expr", zero, formula="sqrt(x) + x ** 0.5 + x ** x + sign(x)"), zero + 1
    )
    sheet.expect(sheet.step("expr", "a", formula="complex(imag(x), real(x))"), 1j * a.conj())
    sheet.run()


def test_integers_wrap_and_never_trap(sheet):
    values = np.array([0, 1, -1, 2, 7, -7, 63, 64, 200, LOWEST, -(LOWEST + 1)])
    formulas = [
        f"a {sign} b" for sign in ["+", "-", "*", "/", "//", "%", "&", "|", "^", "<<", ">>"]
    ]
    formulas += ["fmod(a, b)", "a ** (b & 7)", "abs(-a) + ~b", "sign(a) * minimum(a, b)"]
    formulas += ["floor(maximum(a, b))", "(a < b) ^ (a >= 2) ^ (a == 7)", "round(a % 999, -1)"]
    compare(sheet, formulas, a=values[:, None], b=values)
    small = np.array([1, -1, 2])
    sheet.expect(sheet.step("expr", small, formula="x ** (x - 4)"), [1, -1, 0])
    sheet.expect(sheet.step("expr", small, formula="x ** -1"), [1, -1, 0.5])
    sheet.run()


def test_the_answers_that_are_promised(sheet):
    sheet.expect(sheet.step("expr", np.uint8([200]), formula="x + 100"), [300])
    sheet.expect(sheet.step("expr", np.uint8([7]), formula="x // 0 + x % 0"), [0])
    sheet.expect(sheet.step("expr", np.uint8([7]), formula="x / 2"), [3.5])
    softplus = sheet.step("expr", np.float32([-1000, 0, 1000]), formula="softplus(x)")
    sheet.expect(softplus, np.float32([0, np.log(2), 1000]))
    sheet.run()


def test_types_meet_as_in_numpy_and_literals_are_weak(sheet):
    kinds = {"t": "bool", "u": "uint8", "i": "int32", "h": "float16", "f": "float32"}
    kinds |= {"d": "float64", "c": "complex64"}
    formulas = [
        "t + t * t",
        "t + 1",
        "t * 2.5",
        "t * f",
        "u - 200",
        "u * h",
        "i + f",
        "h * h + 0.1",
    ]
    formulas += ["h + f", "h * 1j", "f * 0.1", "f > 0.1", "f + d", "f * 2j", "c + d", "c * 2", "u"]
    formulas += ["where(t, 1, 2.5)", "where(t, f, 0)", "clip(u, 0.5, 9)", "f * float64(0.1)"]
    formulas += ["float32(i) / 3", "uint8(i)", "int16(f * 100)", "float16(d)", "complex128(f)"]
    compare(sheet, formulas, **{name: noise(37, dtype) for name, dtype in kinds.items()})
    sheet.expect(sheet.step("expr", "f", formula="x * sqrt(4)"), noise(37, "float32") * 2)
    sheet.expect(sheet.step("expr", "t", formula="x - (not x)"), noise(37, "bool") * 2 - 1)
    sheet.expect(sheet.step("expr", "d", formula="int8(300) + uint8(2.9)"), np.full(37, 46))
    sheet.expect(sheet.step("expr", "d", formula="bool(x)"), np.ones(37, bool))
    sheet.run()


def test_every_type_is_read_and_written(sheet):
    names = "bool int8 int16 int32 int64 uint8 uint16 uint32 uint64 float16 float32 float64"
    for dtype in [*names.split(), "complex64", "complex128"]:
        values = noise(21, dtype)
        sheet.expect(sheet.step("expr", values, formula="x", dtype=dtype), values)
    wild = np.array([1.9, -1.9, 1e9, -1e9, np.nan])
    sheet.expect(
        sheet.step("expr", wild, formula="x", dtype="int8"), np.int8([1, -1, 127, -128, 0])
    )
    sheet.run()


def test_the_grammar_is_pythons(sheet):
    formulas = ["-a ** 2", "a - 1 - 2 * 3 // 4 % 5", "1 | a << 2 & 0xF_F ^ 0b11"]
    formulas += [
        "np.abs(a,) * np.pi + e",
        "+-+a * 1_0.e-1 + .5E1",
        "(\n a\t) + True",
        "a * 0 + inf",
    ]
    a = np.arange(1, 6)
    compare(sheet, formulas, a=a)
    for formula, expected in [
        ("2.0 ** -x ** 2", 2.0 ** -(a**2)),
        ("1 < x <= 3 != x", a == 2),
        ("not x == 2 and x < 4 or x == 5", np.isin(a, [1, 3, 5])),
        ("!(x == 2) && x < 4 || `a` == 5", np.isin(a, [1, 3, 5])),
        ("1 if x < 2 else 2 if x < 4 else 3", [1, 2, 2, 3, 3]),
        ("x * 10**20 + 18446744073709551616 * 0", a * 1e20),
    ]:
        sheet.expect(sheet.step("expr", "a", formula=formula), expected)
    sheet.run()


def test_shapes_broadcast_and_subscripts_are_views(sheet):
    arrays = {"a": noise((5, 7, 3), "float32"), "b": noise((7, 1), "float32"), "c": noise(())}
    arrays |= {"f": np.asfortranarray(noise((7, 3))), "none": noise((0, 3)), "long": noise(300_001)}
    formulas = ["a + b * c", "c + 1", "a - f", "none * f[0]", "long * 2", "long[1:] - long[:-1]"]
    formulas += ["a[..., 0] / a[..., -1]", "a[::-2, 1:5, None, ::2]", "(a + b)[2, :, 1:][::3]"]
    formulas += ["a[1, 2, 0]", "a[9:]", "long[::-1000, newaxis] * long[:999]", "a[:size(b) // 2]"]
    compare(sheet, formulas, **arrays)
    sheet.expect(sheet.step("expr", sheet.strided(arrays["a"]), formula="-x"), -arrays["a"])
    sheet.expect(sheet.step("expr", "b", formula="1.5"), np.full((7, 1), 1.5))
    sheet.run()


def test_index_size_and_fftfreq_are_those_of_the_result(sheet):
    x = noise((37, 50, 3), "complex64")
    rows, columns, channels = np.indices(x.shape)
    places = sheet.step("expr", x, formula="index(0) * size(1) + index(1) - index(-1) * size()")
    sheet.expect(places, rows * 50 + columns - channels * x.size)
    sheet.top = {"params": {"sigma": 2}}
    blur = "x * exp(-2 * (pi * $sigma)**2 * (fftfreq(0)**2 + fftfreq(1)**2))"
    squares = np.fft.fftfreq(37)[rows] ** 2 + np.fft.fftfreq(50)[columns] ** 2
    expected = (x * np.exp(-8 * np.pi**2 * squares)).astype("complex64")
    sheet.expect(sheet.step("expr", x, formula=blur), expected, 1e-6)
    sheet.run()


def test_a_bundles_members_go_by_their_names(sheet):
    np.savez(sheet.folder / "both.npz", u=np.arange(3), **{"v 2": np.ones((2, 1))})
    both = sheet.step("array.read", path="both.npz", id="both")
    sheet.expect(sheet.step("expr", both, formula="u + `v 2` + both.u"), [[1.0, 3, 5]] * 2)
    sheet.run()


def random_formula(draw, depth):
    if depth == 0:
        return draw.choice(["a", "b", "c", "a", "b", "(c + 2)", "(a * 0.5)"])
    forms = ["({} + {})", "({} - {})", "({} * {})", "({} / (abs({}) + 1))", "maximum({}, {})"]
    forms += ["sin({})", "tanh({})", "sqrt(abs({}) + 1)", "exp(-({}) ** 2)", "hypot({}, {})"]
    forms += ["where(a > b, {}, {})", "clip({}, -1, 2)", "softplus({})", "arctan({} * 3)"]
    form = draw.choice(forms)
    return form.format(*(random_formula(draw, depth - 1) for _ in range(form.count("{}"))))


def test_seeded_random_formulas(sheet):
    arrays = {"a": noise((33, 65)), "b": noise(65, seed=1), "c": noise((33, 1), "int8") // 20}
    for name, array in arrays.items():
        sheet.read(array, id=name)
    for seed in range(40):
        formula = random_formula(random.Random(seed), 2 + seed % 4)
        sheet.expect(sheet.step("expr", *arrays, formula=formula), oracle(formula, **arrays), 1e-11)
    sheet.run()


def test_a_long_formula_needs_no_deep_stack(sheet):
    x = np.arange(5)
    sheet.expect(sheet.step("expr", x, formula="x" + " + 1" * 500), x + 500)
    sheet.run()


def test_neighbours_fuse_and_give_the_same_bits(tmp_path, backend):
    def chain(name, keeps_all):
        sheet = Sheet(tmp_path / name, backend)
        sheet.read(noise((40, 30), "float32"), id="a")
        sheet.read(noise(30), id="b")
        for step, inputs, formula, more in [
            ("ramp", ["b"], "x * index(0)", {"dtype": "float16"}),
            ("bytes", ["a"], "x * 100", {"dtype": "int8"}),
            ("sum", ["bytes", "ramp"], "bytes * 3 + ramp", {}),
            ("last", ["sum", "bytes", "a"], "sin(sum) + bytes + a", {}),
        ]:
            sheet.step("expr", *inputs, formula=formula, id=step, **more)
            if keeps_all or step == "last":
                sheet.then(step, all_finite)
        result = sheet.run()[-1]
        return result, [step["op"] for step in sheet.report["jobs"][0]["steps"]].count("expr")

    (fused, fused_steps), (apart, steps_apart) = chain("fused", False), chain("apart", True)
    assert (fused_steps, steps_apart) == (1, 4)
    np.testing.assert_array_equal(fused, apart, strict=True)


def test_an_error_in_a_fused_step_quotes_that_step(tmp_path):
    sheet = Sheet(tmp_path)
    sheet.step("expr", sheet.step("expr", np.eye(2), formula="x + 1", column="z"), formula="x * 2")
    assert "in the earlier step \"x + 1\": 'column' is for points" in sheet.refusal()


def test_a_subscript_sees_the_earlier_formulas_result(sheet):
    sheet.step("expr", np.arange(6), formula="x * x + index(0)")
    sheet.step("expr", formula="x[1:] - x[:-1]")
    sheet.expect(sheet.step("expr", formula="x + size(0)"), np.arange(7, 17, 2))
    sheet.run()


def test_a_sweep_compiles_once_and_the_next_run_not_at_all(sheet):
    sheet.top = {"sweep": {"gain": [1.5, 2.0, -3.0]}}
    sheet.step("expr", np.arange(4.0), formula="x * $gain")
    sheet.step("expr", formula="x + 2")
    sheet.step("array.write", path="{gain}.npy")
    for origin in ["compiled", "cached"]:
        sheet.execute()
        for gain in sheet.top["sweep"]["gain"]:
            (path,) = (p for p in (sheet.folder / "out").iterdir() if float(p.stem) == gain)
            np.testing.assert_array_equal(np.load(path), np.arange(4.0) * gain + 2)
        results = [step.get("result", {}) for step in sheet.report["jobs"][0]["steps"]]
        origins = [each["code"] for each in results if "code" in each]
        assert origins == ([origin] if sheet.backend == "cuda" else [])


def test_apply_takes_a_formula_for_any_kind_of_file(tmp_path):
    (tmp_path / "a.csv").write_text("u,v\n1,2\n3,4\n")
    steps = "expr:formula=clip(x, 2, 3)", "expr:formula=x * 2"
    onepath("apply", *steps, tmp_path / "a.csv", "-o", tmp_path / "b.csv")
    assert (tmp_path / "b.csv").read_text().split() == ["u,v", "4,4", "6,6"]


def test_bits_depend_on_no_thread_and_no_place_in_a_block(tmp_path):
    x = noise(300_007, "float32")
    results = []
    for threads in [1, 3]:
        sheet = Sheet(tmp_path / str(threads))
        sheet.read(x, id="a")
        for formula in ["softplus(x) ** sin(x)", "softplus(x[13:]) ** sin(x[13:])"]:
            sheet.then(sheet.step("expr", "a", formula=formula), all_finite)
        whole, shifted = sheet.run(f"--threads={threads}")
        results += [whole[13:], shifted]
    for other in results[1:]:
        np.testing.assert_array_equal(other, results[0])


def test_a_grid_of_over_four_billion_elements(sheet):
    if sheet.backend != "cuda":
        pytest.skip("it takes too much memory")
    down, across = np.arange(70_001)[:, None], np.arange(62_001)
    inputs = sheet.read(down, id="down"), sheet.read(across, id="across")
    sheet.step("expr", *inputs, formula="(down * 3 + across) % 251", dtype="uint8")
    expected = (down[::-1000] * 3 + across[::-1000]) % 251
    sheet.expect(sheet.step("expr", formula="x[::-1000, ::-1000]"), expected)
    sheet.run()


def test_without_nvrtc_cuda_is_refused_with_that_reason(sheet):
    if sheet.backend != "cuda":
        pytest.skip("the CPU needs no compiler")
    sheet.environment["ONEPATH_CUDA_LIBRARIES"] = os.fspath(sheet.folder)
    sheet.step("expr", np.ones(3), formula="x + 1")
    assert "NVRTC is not available" in sheet.refusal()


@pytest.mark.parametrize(
    ("formula", "status", "message"),
    [
        ("a + * b", 2, "column 5 of \"a + <?>* b\": expected a number, a name or '('"),
        ("", 2, "expected a number, a name or '('"),
        ("(a + b", 2, "column 7 of \"(a + b<?>\": expected ')'"),
        ("a) + b", 2, "this bracket was never opened"),
        ("a b", 2, "expected an operator"),
        ("2a", 2, "'2a' is no number"),
        ("a = 1", 2, "'==' compares"),
        ("é +\n#", 2, 'column 5 of "é + <?>#"'),
        ("`a", 2, "never closed"),
        ("sqr(a)", 2, "unknown function 'sqr'; did you mean 'sqrt'?"),
        ("a - mean(a)", 2, "array.reduce gives the mean"),
        ("clip(a, 0, None)", 1, "use minimum() or maximum()"),
        ("clip(a, 1)", 2, "clip takes 3 arguments, not 2"),
        ("a * $gian", 2, "did you mean '$gain'?"),
        ("(" * 500 + "a" + ")" * 500, 2, "over 100 levels of nesting"),
        ("a if a else " * 500 + "a", 2, "over 100 levels of nesting"),
        ("a" + "+a" * 5000, 2, "over 4096 tokens"),
        ("a * $gain", 1, "$gain must be a number"),
        ("1 + bb", 1, "column 5 of \"1 + <?>bb\": unknown name 'bb'; did you mean 'b'?"),
        ("a + b", 1, 'column 3 of "a <?>+ b": the shapes (2, 3) and (4,) do not broadcast'),
        ("a ^ 2", 1, "a power is written **"),
        ("floor(a * 1j)", 1, "floor does not take complex numbers"),
        ("float32(a * 1j)", 1, "float32 cannot hold complex128"),
        ("a[2]", 1, "the index 2 is out of range"),
        ("a[::0]", 1, "step cannot be 0"),
        ("a[..., ...]", 1, "one '...'"),
        ("a[b]", 1, "an index must be a constant integer"),
        ("a[:size(0)]", 1, "as in size(x, 0)"),
        ("a + index(2)", 1, "the shape (2, 3) has no axis 2"),
    ],
    ids=lambda value: str(value)[:16],
)
def test_a_bad_formula_is_refused_in_one_line(tmp_path, formula, status, message):
    sheet = Sheet(tmp_path)
    sheet.top = {"params": {"gain": "high"}}
    inputs = sheet.read(np.ones((2, 3)), id="a"), sheet.read(np.ones(4), id="b")
    sheet.step("expr", *inputs, formula=formula)
    assert message in sheet.refusal(status=status).splitlines()[0]

"""Each operator agrees with its oracle, and gives the same bytes on every path."""

import json

import numpy as np
import pytest

import oracles
from cases import CHAINS, PICTURES, TILED_CHAINS, name_of
from chains import Picture, apply, random_picture, run_chains, step
from programs import onepath


@pytest.fixture(scope="module")
def on_cpu(tmp_path_factory):
    return run_chains(tmp_path_factory.mktemp("cpu"), PICTURES, CHAINS, "--backend=cpu")


def oracle_of(picture, chain):
    earlier = []
    for one in chain:
        params = {key: value for key, value in one.items() if key not in ("op", "id", "inputs")}
        earlier = [getattr(oracles, one["op"].removeprefix("image."))(picture, *earlier, **params)]
    return earlier[0]


def nodata_of(picture, last, dtype):
    if last["op"] == "image.convert":
        only = Picture(np.full((1, 1, 1), picture.nodata, picture.pixels.dtype))
        return oracles.convert(only, last.get("dtype"), last.get("rescale", True)).item()
    return np.nan if dtype != picture.pixels.dtype or "mean" in last else picture.nodata


@pytest.mark.parametrize("number", range(len(CHAINS)), ids=map(name_of, CHAINS))
def test_it_agrees_with_its_oracle(on_cpu, number):
    last = CHAINS[number][-1]
    for name, picture in PICTURES.items():
        found, expected = on_cpu[name, number], oracle_of(picture, CHAINS[number])
        usual = "float32" if "mean" in last else picture.pixels.dtype
        dtype = "uint8" if last["op"] == "image.colormap" else last.get("dtype", usual)
        assert (found.shape, found.dtype) == (expected.shape, dtype), name
        is_known = ~np.ma.getmaskarray(expected)
        assert is_known.mean() > 0.7 or found.size < 300, name
        expected = np.ma.getdata(expected)
        if picture.nodata is not None:
            expected = np.where(np.isnan(expected), nodata_of(picture, last, dtype), expected)
        if found.dtype.kind == "f":
            close = {"rtol": 1e-5, "atol": 2e-5 * np.nanmax(np.abs(expected[is_known]), initial=1)}
            if picture.nodata == -9999:
                close["atol"] = 2e-5
        else:
            # Rounded once: past a half, there is only room for the error of float32.
            expected = np.nan_to_num(expected, nan=-np.inf).clip(
                np.iinfo(dtype).min, np.iinfo(dtype).max
            )
            close = {
                "rtol": 0,
                "atol": 0.5 + (2e-5 if picture.alpha else 2e-6) * np.iinfo(dtype).max,
            }
        np.testing.assert_allclose(found[is_known], expected[is_known], err_msg=name, **close)


def test_every_operator_has_a_case():
    listed = json.loads(onepath("ops", "--json").stdout)["operators"]
    names = {op["name"] for op in listed if op["role"] == "compute"}
    elsewhere = {
        f"image.{op}" for op in ("histogram", "decode", "encode", "hillshade", "from_memory")
    }
    tested = {one["op"] for chain in CHAINS for one in chain}
    assert {name for name in names if name.startswith("image.")} - elsewhere == tested


def assert_same_bytes(found, expected, what):
    np.testing.assert_array_equal(found, expected, err_msg=what, strict=True)


@pytest.mark.large
def test_threads_and_paths_change_no_byte(on_cpu, tmp_path, backend):
    options = ["--backend=sim", "--threads=3"] if backend == "cpu" else ["--backend=cuda"]
    results = run_chains(tmp_path, PICTURES, CHAINS, *options)
    different = {
        f"{name_of(chain)} of {name}"
        for number, chain in enumerate(CHAINS)
        for name in PICTURES
        if not np.array_equal(results[name, number], on_cpu[name, number], equal_nan=True)
    }
    assert sorted(different) == []


LARGER = {
    "rgb": random_picture(301, 403, 3),
    "rgba": random_picture(260, 352, 4, alpha=True),
    "heights": random_picture(333, 281, 1, "float32", nodata=-9999),
}
LONG_CHAINS = [
    [step("rotate", angle=20), step("gaussian_blur", sigma=1), step("resize", scale=0.6)],
    [step("box_blur", border="wrap"), step("crop", width=250, height=230), step("pixelate")],
    [step("warp_perspective", matrix=[1, 0, 0, 0, 1, 0, 0.001, 0, -1], border="symmetric")],
]
# A resize to a few pixels needs most of the source for each, and a tile's first of two steps cannot
# go round an edge.
CUT_CHAINS = LONG_CHAINS + [
    chain
    for chain in TILED_CHAINS
    if chain[0].get("height") not in (2, 3)
    and chain[0].get("sigma") != 81
    and (chain[0].get("operation"), chain[0].get("border")) != ("open", "wrap")
]


@pytest.mark.parametrize("chain", CUT_CHAINS, ids=name_of)
def test_tiles_change_no_byte(tmp_path, backend, chain):
    whole = run_chains(tmp_path / "whole", LARGER, [chain], "--backend=cpu")
    device = "sim" if backend == "cpu" else backend
    tiled = run_chains(tmp_path, LARGER, [chain], f"--backend={device}", "--device-memory=340K")
    for name in LARGER:
        assert_same_bytes(tiled[name, 0], whole[name, 0], name)
        assert tiled.jobs[name]["uploads"] == tiled.jobs[name]["chunks"] >= 1
        assert tiled.jobs[name]["peak_device_mb"] <= 340 / 1024


@pytest.mark.parametrize("dtype", ["uint8", "uint16", "int16", "float32"])
@pytest.mark.parametrize("how", [{}, {"bins": 1500, "range": [0.25, 200]}])
def test_a_histogram_is_numpys(tmp_path, backend, dtype, how):
    picture = random_picture(70, 1100, 3, dtype, nodata=7)
    results = run_chains(
        tmp_path, {"a": picture}, [[step("histogram", **how)]], "--backend", backend
    )
    assert_same_bytes(results["a", 0], picture.pixels, "it is passed on")
    values = oracles.values_of(picture)
    usual = np.nanmin(values), np.nanmax(values)
    if dtype != "float32":
        usual = np.iinfo(dtype).min, np.iinfo(dtype).max + 1
    limits = list(how.get("range", usual))
    counts = [np.histogram(values[..., c], how.get("bins", 256), limits)[0] for c in range(3)]
    result = results.jobs["a"]["steps"][1]["result"]
    assert result == {"range": limits, "counts": np.array(counts).tolist()}


@pytest.mark.parametrize("dtype", ["int8", "uint32", "int64", "float64"])
def test_other_types_are_moved_exactly_and_can_be_converted(tmp_path, backend, dtype):
    pixels = (np.arange(-6, 6).reshape(3, 4, 1) * (2**55 + 1) / 3).astype("int64").astype(dtype)
    moves = step("flip"), step("pad", left=1, fill=5), step("rotate", angle=90, expand=True)
    expected = np.rot90(np.pad(pixels[:, ::-1], [(0, 0), (1, 0), (0, 0)], constant_values=5))
    assert_same_bytes(apply(tmp_path / "a", pixels, *moves, backend=backend), expected, dtype)
    to_floats = step("convert", dtype="float32", rescale=False)
    converted = apply(tmp_path / "b", pixels, to_floats, backend=backend)
    assert_same_bytes(converted, pixels.astype("float32"), dtype)

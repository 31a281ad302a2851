import numpy as np
import pytest
import scipy.stats

from arrays import Sheet

SEED = 0x1234_5678_9ABC_DEF1


def philox(key, counter):
    """Philox4x32-10, as Salmon and others define it."""
    words, keys = [counter % 2**32, counter >> 32, 0, 0], [key % 2**32, key >> 32]
    for _ in range(10):
        high0, low0 = divmod(0xD2511F53 * words[0], 2**32)
        high1, low1 = divmod(0xCD9E8D57 * words[2], 2**32)
        words = [high1 ^ words[1] ^ keys[0], low1, high0 ^ words[3] ^ keys[1], low0]
        keys = [(keys[0] + 0x9E3779B9) % 2**32, (keys[1] + 0xBB67AE85) % 2**32]
    return words


def test_a_seed_gives_philoxs_stream(sheet):
    assert philox(0, 0) == [0x6627E8D5, 0xE169C58D, 0xBC57AC4C, 0x9B00DBD8]  # the published answer
    words = np.array([philox(SEED, counter) for counter in range(3000)], "uint32")
    singles = ((words.ravel() >> 8) * 2.0**-24).astype("float32")
    doubles = (words.view("uint64").ravel() >> 11) * 2.0**-53

    def draw(**params):
        return sheet.step("array.random", seed=SEED, **params)

    sheet.expect(draw(shape=11_999, dtype="float32"), singles[:-1])
    sheet.expect(draw(shape=[1999, 3]), doubles[:-3].reshape(-1, 3))
    sheet.expect(draw(shape=5, low=-2, high=6), -2 + 8 * doubles[:5])
    sheet.expect(draw(shape=5, dtype="complex64"), singles[:10].view("complex64"))
    sheet.expect(draw(shape=[]), doubles[0])
    sheet.expect(draw(shape=[2, 0]), np.zeros((2, 0)))
    fractions = [int.from_bytes(row.tobytes(), "little") for row in words]
    for low, high, dtype in ((-3, 4, "int8"), (0, 2**64, "uint64"), (0, 2, "bool")):
        expected = np.array([low + (each * (high - low) >> 128) for each in fractions], dtype)
        bounds = {"low": low, "high": float(high), "dtype": dtype}
        sheet.expect(draw(shape=3000, distribution="integers", **bounds), expected)
    turned = np.sqrt(-2 * np.log(1 - doubles[::2])) * np.exp(2j * np.pi * doubles[1::2])
    sheet.expect(draw(shape=6000, distribution="normal"), turned.view("float64"), 1e-14)
    sheet.run()


def test_the_distributions_have_their_shapes(sheet):
    def fits(distribution):
        def check(found):
            assert scipy.stats.kstest(found.astype(float), distribution.cdf).pvalue > 1e-3

        return check

    for dtype in ("float32", "float64"):
        common = {"shape": 200_001, "dtype": dtype, "seed": 7}
        uniform = sheet.step("array.random", low=2, high=5, **common)
        sheet.then(uniform, fits(scipy.stats.uniform(2, 3)))
        normal = sheet.step("array.random", distribution="normal", mean=3, std=2, **common)
        sheet.then(normal, fits(scipy.stats.norm(3, 2)))
    narrow = sheet.step("array.random", shape=99, low=1, high=1 + 2**-23, dtype="float32")
    sheet.expect(narrow, np.ones(99, "float32"))
    sheet.run()


def test_without_a_seed_each_step_and_run_seed_draws_its_own(tmp_path):
    def draws(*options):
        sheet = Sheet(tmp_path)
        for name in "ab":
            source = sheet.step("array.random", shape=1)
            sheet.step("array.write", source, path=f"{name}.npy")
        sheet.run(*options)
        return [np.load(path).item() for path in sorted((tmp_path / "out").iterdir())]

    assert draws() == draws()
    assert len({*draws(), *draws("--seed=1")}) == 4


@pytest.mark.parametrize(
    ("params", "message"),
    [
        ({"low": 1}, "'low' must be below 'high'"),
        ({"mean": 1}, "'uniform' has no 'mean'"),
        ({"distribution": "normal", "high": 1}, "'normal' has no 'high'"),
        ({"dtype": "int8"}, "cannot be of int8"),
        ({"high": 1e39, "dtype": "float32"}, "too wide for float32"),
        ({"distribution": "integers"}, "need 'high'"),
        ({"distribution": "integers", "high": 2.5}, "must be whole"),
        ({"distribution": "integers", "high": 129, "dtype": "int8"}, "from -128 to 128"),
        ({"shape": [2**40, 2**40]}, "overflows"),
    ],
)
def test_impossible_draws_are_refused(tmp_path, params, message):
    sheet = Sheet(tmp_path)
    sheet.step("array.random", **{"shape": 3} | params)
    assert message in sheet.refusal(status=2)

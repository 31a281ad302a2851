"""Input past a limit is refused with the remedy, in little memory, and the remedy works."""

import io
import json
import re
import struct

import numpy as np
import pytest

from programs import EXECUTABLE, ROOT, is_sanitized, onepath, run

RANDOM = {"op": "array.random", "shape": [2]}
# The sanitizers map terabytes.
UNDER_1_GB = [] if is_sanitized() else ["prlimit", f"--as={2**30}"]


def pipeline(*steps, **more):
    return json.dumps({"steps": steps or [RANDOM, {"op": "array.write"}], **more})


def formula(text):
    return pipeline(RANDOM, {"op": "expr", "formula": text}, {"op": "array.write"})


def sweep(count, steps=0):
    last = {"op": "array.write", "path": "{n}.npy"}
    casts = [{"op": "array.cast"}] * steps
    return pipeline(RANDOM | {"seed": "$n"}, *casts, last, sweep={"n": {"from": 0, "to": count}})


def npy(descr, shape="(1,)", padding=0):
    header = f"{{'descr': {descr}, 'fortran_order': False, 'shape': {shape}}}{' ' * padding}\n"
    return b"\x93NUMPY\2\0" + struct.pack("<I", len(header)) + header.encode() + bytes(8)


def ply(comments):
    fields = "".join(f"property float {axis}\n" for axis in "xyz")
    return f"ply\nformat ascii 1.0\n{comments}element vertex 1\n{fields}end_header\n1 2 3\n"


def jpeg(scans):
    """One grey block, with a scan for each bit of each coefficient."""

    def segment(marker, *values):
        return struct.pack(f">2BH{len(values)}B", 255, marker, len(values) + 2, *values)

    tables = [segment(0xC4, kind, 1, *[0] * 16) for kind in (0, 16)]
    head = [segment(0xDB, 0, *[1] * 64), segment(0xC2, 8, 0, 8, 0, 8, 1, 1, 17, 0), *tables]
    bits = [10, *(16 * (low + 1) + low for low in range(9, -1, -1))]
    all_scans = [segment(0xDA, 1, 1, 0, k, k, bit) + b"\x7f" for k in range(64) for bit in bits]
    return b"".join([b"\xff\xd8", *head, *all_scans[:scans], b"\xff\xd9"])


def wide(columns):
    stream = io.BytesIO()
    np.save(stream, np.zeros((1, columns), "u1"))
    return stream.getvalue()


# The limit, a value that is just past it, one that is far past it, and a file with that value.
CASES = {
    "nested JSON": ("nesting", 101, 10**6, "p.json", lambda n: "[" * n + "]" * n),
    "nested formula": ("nesting", 101, 2000, "p.json", lambda n: formula("(" * n + "x" + ")" * n)),
    "nested type": (
        "nesting",
        101,
        50_000,
        "array.npy",
        lambda n: npy("[('a', " * n + "'<f8'" + ")]" * n),
    ),
    "long JSON": ("pipeline_bytes", 2**22, 2**26, "p.json", lambda n: pipeline() + " " * n),
    "keys": (
        "keys",
        10_001,
        200_000,
        "p.json",
        lambda n: pipeline(params={f"a{i}": 1 for i in range(n)}),
    ),
    "sweep": ("combinations", 100_002, 10**15, "p.json", sweep),
    "steps": ("steps", 30, 20_000, "p.json", lambda n: sweep(70_000, n)),
    "formula": ("formula_tokens", 2100, 10**6, "p.json", lambda n: formula("x" + "+x" * n)),
    "PLY header": ("header_bytes", 2**17, 2**22, "points.ply", lambda n: ply("comment a\n" * n)),
    "npy header": ("header_bytes", 2**20, 2**26, "array.npy", lambda n: npy("'<f8'", padding=n)),
    "line": ("line_bytes", 2**24 + 9, 2**26, "array.csv", lambda n: f"1\n#{'a' * n}\n2\n"),
    "cell": ("cell_lines", 1001, 10**6, "array.csv", lambda n: '"a' + "\nb" * n + '"\n1\n'),
    "columns": ("columns", 4097, 10**7, "points.npy", wide),
    "scans": ("jpeg_scans", 501, 704, "image.jpg", jpeg),
}


def attempt(folder, name, content, limits="", status=None):
    """Validates a pipeline, or reads a file as the kind that its name says. Gives stderr."""
    path = folder / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    words = ["validate", path]
    if path.suffix != ".json":
        words = ["apply", f"{path.stem}.read", path, "-o", folder / "out.npy", "--threads=2"]
    if status is None:
        status = 2 if path.suffix == ".json" else 1
    cap = [] if limits else UNDER_1_GB
    return run("env", f"ONEPATH_LIMITS={limits}", *cap, EXECUTABLE, *words, status=status).stderr


@pytest.mark.large
@pytest.mark.parametrize("case", CASES)
def test_input_past_a_limit_is_refused_with_the_remedy(tmp_path, case):
    limit, near, far, name, make = CASES[case]
    for size in (near, far):
        errors = attempt(tmp_path, name, make(size))
        assert f"ONEPATH_LIMITS={limit}=N allows more" in errors
        assert len(errors) < 1000


# Those two have no sound input, or take seconds to read.
@pytest.mark.large
@pytest.mark.parametrize("case", sorted(CASES.keys() - {"nested JSON", "steps"}))
def test_a_limit_can_be_raised(tmp_path, case):
    limit, near, _, name, make = CASES[case]
    higher = {"nesting": "1000", "formula_tokens": "16K"}.get(limit, "1G")
    attempt(tmp_path, name, make(near), f"{limit}={higher}", status=0)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("array.npy", npy("'<f8'", "(1000000, 1000000)")),
        ("points.ply", ply("").replace("vertex 1", "vertex 2000000000")),
        ("image.pgm", "P5 30000 30000 255 a"),
        ("array.mtx", "%%MatrixMarket matrix array real general\n100000 100000\n1\n"),
        ("array.mtx", "%%MatrixMarket matrix coordinate real general\n9 9 2000000000\n1 1 1\n"),
    ],
)
def test_a_header_that_promises_more_than_the_file_holds_gets_no_memory(tmp_path, name, content):
    assert "memory" not in attempt(tmp_path, name, content).replace(str(tmp_path), "")


def test_a_job_that_no_machine_holds_is_refused_from_its_plan(tmp_path, monkeypatch):
    command = [EXECUTABLE, "apply", "-o", tmp_path / "a.npy"]
    errors = run(*UNDER_1_GB, *command, "array.random:shape=[9000000,9000000]", status=1).stderr
    assert "ONEPATH_LIMITS=job_bytes=N" in errors
    monkeypatch.setenv("ONEPATH_LIMITS", "job_bytes=1M")
    assert "over 1048576 bytes" in run(*command, "array.random:shape=[999,999]", status=1).stderr
    run(*command, "array.random:shape=[99,99]")


@pytest.mark.parametrize("text", ["nestin=5", "nesting", "nesting=0", "nesting=1001", "keys=1X"])
def test_a_bad_setting_is_refused(monkeypatch, text):
    monkeypatch.setenv("ONEPATH_LIMITS", text)
    assert "ONEPATH_LIMITS" in onepath("ops", status=2).stderr


def test_the_manual_has_every_limit(monkeypatch):
    monkeypatch.setenv("ONEPATH_LIMITS", "none=1")
    names = onepath("ops", status=2).stderr.strip().split("it has ")[1].split(", ")
    rows = re.findall(r"^\| `(\w+)`", (ROOT / "docs/limits.md").read_text(), re.MULTILINE)
    assert set(names) <= set(rows)

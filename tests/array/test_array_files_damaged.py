"""A damaged file of any format reads or is refused. It never takes the process down."""

import json
import subprocess

import numpy as np
import pytest
import scipy.io
import scipy.sparse

from arrays import noise
from programs import EXECUTABLE

COPIES = 150
MATRIX = scipy.sparse.coo_array(np.triu(noise((4, 4), "i1")) + np.triu(noise((4, 4), "i1")).T)
SAVERS = {
    "plain.npy": lambda path: np.save(path, noise((3, 4), ">c8").T),
    "records.npy": lambda path: np.save(path, np.ones(3, [("a", ">f4", 2), ("b", [("c", "?")])])),
    "stored.npz": lambda path: np.savez(path, a=noise(3), b=noise((2, 2), "i2")),
    "deflated.npz": lambda path: scipy.sparse.save_npz(path, MATRIX.tocsr()),
    "dense.mtx": lambda path: scipy.io.mmwrite(path, MATRIX.toarray()),
    "sparse.mtx": lambda path: scipy.io.mmwrite(path, MATRIX),
    "table.csv": lambda path: path.write_text('Run 1\n"a";"b c"\r\n1,5;1.000\n# x\n;2-3i\n'),
}


def damaged_copies(content):
    """Every fourth is cut short. In the others, bytes are changed, half of them to the file's."""
    random = np.random.default_rng(0)
    for number in range(COPIES):
        copy = bytearray(content)
        if number % 4 == 0:
            del copy[random.integers(len(copy)) :]
        for place in random.integers(len(content), size=number % 4):
            copy[place] = content[random.integers(len(copy))] if place % 2 else random.integers(256)
        yield copy


@pytest.mark.parametrize("name", SAVERS)
def test_each_damaged_copy_reads_or_is_refused(tmp_path, name):
    SAVERS[name](tmp_path / name)
    (tmp_path / "in").mkdir()
    for number, copy in enumerate(damaged_copies((tmp_path / name).read_bytes())):
        (tmp_path / "in" / f"{number}-{name}").write_bytes(copy)
    steps = [{"op": "array.read"}, {"op": "array.write", "path": "{stem}.npz"}]
    (tmp_path / "p.json").write_text(json.dumps({"steps": steps}))
    command = [EXECUTABLE, "run", "p.json", "in", "-q", "-o", "out", "--report=r.json"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, timeout=300, check=False)
    assert done.returncode == 1, done.stderr[-2000:]
    jobs = json.loads((tmp_path / "r.json").read_text())["jobs"]
    errors = [job["error"] for job in jobs if job.get("error")]
    assert len(jobs) == COPIES
    assert len(errors) + len(list(tmp_path.glob("out/*.npz"))) == COPIES
    assert [error for error in errors if "\n" in error or "std::" in error or "::_" in error] == []

"""Takes one file at a time through array.read and array.write."""

import json

import numpy as np
import pytest
import scipy.sparse

from arrays import Sheet, assert_same
from programs import DATA, onepath

DTYPES = ["?", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8", "c8", "c16"]


class Files:
    def __init__(self, folder):
        self.folder = folder
        self.warnings = ""

    def put(self, name, content):
        path = self.folder / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def save(self, array):
        if scipy.sparse.issparse(array):
            scipy.sparse.save_npz(self.folder / "saved.npz", array)
            return self.folder / "saved.npz"
        np.save(self.folder / "saved.npy", array)
        return self.folder / "saved.npy"

    def convert(self, source, target, read=None, write=None):
        """Gives the new file's path."""
        self.warnings = self._run(source, target, read, write, 0)
        return self.folder / "out" / target

    def array(self, source, **read):
        return np.load(self.convert(source, "result.npy", read))

    def matrix(self, source, **read):
        return scipy.sparse.load_npz(self.convert(source, "result.npz", read))

    def bundle(self, source, **read):
        with np.load(self.convert(source, "result.npz", read)) as archive:
            return dict(archive)

    def refusal(self, source, target="never.npz", write=None, status=1, **read):
        """The error's text."""
        message = self._run(source, target, read, write, status)
        assert not (self.folder / "out" / target).exists()
        return message

    def _run(self, source, target, read, write, status):
        sheet = Sheet(self.folder)
        step = sheet.step("array.read", path=str(source), **read or {})
        sheet.step("array.write", step, path=target, **write or {})
        errors = sheet.execute(status=status).stderr
        if status != 0:
            return errors
        (job,) = sheet.report["jobs"]
        return "\n".join(text for step in job["steps"] for text in step.get("warnings", []))


def info(path):
    return json.loads(onepath("info", path, "--json").stdout)


def public_arrays(pattern):
    """Test parameters: the public files that match, or one that is skipped."""
    if DATA is None:
        return [pytest.param(None, marks=pytest.mark.skip("ONEPATH_TEST_DATA is not set"))]
    paths = sorted((DATA / "arrays").glob(pattern))
    assert paths, f"{DATA}/arrays has no {pattern}"
    return [pytest.param(path, id=path.name) for path in paths]


def native(array):
    return array.astype(array.dtype.newbyteorder("="))


def assert_canonical(found, expected, form="csr"):
    """The same buffers as SciPy has once it has sorted the entries and summed the duplicates."""
    expected = expected.asformat(form, copy=True)
    expected.sum_duplicates()
    assert (found.format, found.shape) == (form, expected.shape)
    assert_same(found.indptr, expected.indptr.astype("i4"))
    assert_same(found.indices, expected.indices.astype("i4"))
    assert_same(found.data, expected.data)

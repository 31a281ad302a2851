import numpy as np
import scipy.sparse

from arrays import Sheet, noise


def test_arrays_pass_through(tmp_path):
    sheet = Sheet(tmp_path)
    for array in noise((3, 4, 5)), noise((), "int16"), noise((0, 3)), noise((3, 4), "c8").T:
        sheet.expect(sheet.read(array), array)
    matrix = scipy.sparse.random_array((7, 9), density=0.3, rng=0)
    for form in "csr", "csc", "coo", "dia", "bsr":
        sheet.expect(sheet.read(matrix.asformat(form), dense=True), matrix.toarray())
    sheet.step("array.write", sheet.read(matrix), path="m.npz", compress=True)
    sheet.run()
    assert np.array_equal(scipy.sparse.load_npz(tmp_path / "out/m.npz").toarray(), matrix.toarray())

"""`seeds.py FOLDER` makes small, sound inputs for each target of the fuzzer, in a folder each."""

import io
import json
import sys
import tempfile
from pathlib import Path

import laspy
import numpy as np
import scipy.io
import scipy.sparse

from programs import EXAMPLES, onepath

MOST_ROUTES = 7  # fuzz.cpp picks one by the input's size
RANDOM = np.random.default_rng(1)
WKT = 'PROJCS["a",GEOGCS["b",UNIT["degree",0.01]],UNIT["metre",1],AUTHORITY["EPSG","2154"]]'


def saved(save, *values, **named):
    stream = io.BytesIO()
    save(stream, *values, **named)
    return stream.getvalue()


def converted(content, source, target, reader):
    with tempfile.TemporaryDirectory() as name:
        (Path(name) / source).write_bytes(content)
        onepath("apply", reader, Path(name) / source, "-o", Path(name) / target, "-q")
        return (Path(name) / target).read_bytes()


def las():
    for number, version in enumerate(["1.1", "1.2", "1.2", "1.2", "1.3", "1.3", *["1.4"] * 5]):
        header = laspy.LasHeader(point_format=number, version=version)
        if number % 2:
            header.add_extra_dim(laspy.ExtraBytesParams("more", "3f4"))
            header.add_extra_dim(laspy.ExtraBytesParams("h", "i2", scales=[0.1], offsets=[5]))
        keys = np.array([1, 1, 0, 2, 1024, 0, 1, 1, 3072, 0, 1, 2154], "u2").tobytes()
        record = (2112, WKT.encode() + b"\0") if number > 5 else (34735, keys)
        header.vlrs.append(laspy.VLR("LASF_Projection", record[0], record_data=record[1]))
        points = laspy.ScaleAwarePointRecord.zeros(24, header=header)
        noise = RANDOM.integers(0, 2, points.array.nbytes, dtype="u1")
        points.array[:] = noise.view(points.array.dtype)
        cloud = laspy.LasData(header, points)
        if number > 7:
            cloud.evlrs = laspy.vlrs.vlrlist.VLRList([laspy.VLR("own", 1, record_data=b"more")])
        yield saved(cloud.write, do_compress=False)
        yield (packed := saved(cloud.write, do_compress=True))
        if number in (6, 7):
            yield converted(packed, "a.laz", "b.copc.laz", "points.read")


def ply():
    fields = "property float x\nproperty float y\nproperty double z\nproperty uchar red\n"
    faces = "element face 1\nproperty list uchar int vertex_indices\n"
    head = "ply\nformat {} 1.0\ncomment made up\n{}element vertex 2\n" + fields + "{}end_header\n"
    yield (head.format("ascii", "", faces) + "1 2 3 4\n5.5 6e1 -7 8\n3 0 1 0\n").encode()
    for order, name in (("<", "binary_little_endian"), (">", "binary_big_endian")):
        rows = np.array([(1, 2, 3, 4), (5, 6, 7, 8)], ",".join(order + c for c in "ffdB")).tobytes()
        face = b"\3" + np.arange(3, dtype=order + "i4").tobytes()
        yield head.format(name, "", faces).encode() + rows + face
        yield head.format(name, faces, "").encode() + face + rows
    yield converted(list(las())[14], "a.las", "b.ply", "points.read")


def text():
    yield b"x,y,z,intensity\n1.5,2,3,4\n-5e2,6,7,8\n"
    yield b'\xef\xbb\xbfsep=;\r\nA title\r\n"X";"Y";"Z [m]"\r\n1,5;2;3\r\n4;5;"6"\r\n;;\r\n'
    yield b"2\n1 2 3 -100 255 0 0\n4 5 6 7 0 255 0\n"
    yield b'# a\tb\tc\n1\tnan\t(1+2j)\n"1,000.5"\t#N/A\t50%\n'
    yield b'//X Y Z "two\nlines"\n1 2 3 true\n4 5 6 false\n'
    yield "east,north,height\n1,2,3\n".encode("utf-16")


def npy():
    for code in ("?", "u1", ">i2", "f2", "f4", "f8", "c8"):
        yield saved(np.save, RANDOM.integers(0, 9, (4, 3)).astype(code))
    yield saved(np.save, np.asfortranarray(np.ones((2, 3, 3), "u2")))
    records = [("x", "f8"), ("y", "f8"), ("z", "f4"), ("é", "u1", 3), ("in", [("a", "i2")])]
    yield saved(np.save, np.ones(3, records))
    yield saved(np.savez, a=np.arange(3), b=np.float32(2))
    yield saved(np.savez_compressed, a=np.zeros((9, 9)))
    for layout in ("csr", "csc", "coo", "dia", "bsr"):
        yield saved(
            scipy.sparse.save_npz, scipy.sparse.eye_array(4, format=layout), compressed=False
        )


def mtx():
    square = np.triu(RANDOM.integers(0, 3, (4, 4)))
    for matrix in (square, square + square.T, 0.5 * (square - square.T), 1j * (square - square.T)):
        yield saved(scipy.io.mmwrite, matrix)
        yield saved(scipy.io.mmwrite, scipy.sparse.coo_array(matrix))
    yield saved(scipy.io.mmwrite, scipy.sparse.coo_array(square), field="pattern")


def pnm():
    yield from (b"P1\n# c\n2 2\n0 1\n10\n", b"P2 2 1 9 3 4\n", b"P3 1 1 65535 1 2 3\n")
    yield from (b"P4\n9 1\n\xaa\x80", b"P5\n2 1\n255\nab", b"P6\n1 1\n1000\n\0a\0b\0c")
    yield b"P7\nWIDTH 1\nHEIGHT 2\nDEPTH 2\nMAXVAL 255\nTUPLTYPE GRAYSCALE_ALPHA\nENDHDR\nabcd"
    yield b"PF\n1 1\n-1.0\n" + bytes(12)


FORMULAS = [
    "maximum(x, 0) + log1p(exp(-abs(x)))",
    "where(x > $a and not x == 3, x // 2, x % $b) ** 2",
    "(uint8(x) << 1 | 0x0f) ^ ~int16(x) if 1 < x <= 2e1 else -1",
    "classification in (2, 6) or `intensity` >= 1_000 and z != nan",
    "clip(arctan2(x, pi), -inf, hypot(x, 2j)) * float32(round(x))",
]


def formula():
    return (each.encode() for each in FORMULAS)


def example_steps():
    """One for each operator, with a value for each parameter that it needs, and then for all."""
    for declared in json.loads(onepath("ops", "--json").stdout)["operators"]:
        plain = {"boolean": True, "integer": 3, "number": 1.5, "string": "z"}
        for is_full in (False, True):
            step = {"op": declared["name"]}
            for param in declared["params"]:
                name = param["name"]
                if name not in ("path", "where", "neighbors") and (is_full or param["required"]):
                    value = param.get("enum", [plain.get(param.get("type"), 1)])[0]
                    step[name] = param.get("default", [value] * 2 if param["list"] else value)
            yield declared, step


def pipeline():
    yield from (path.read_bytes() for path in sorted(EXAMPLES.glob("*.json")))
    for declared, step in example_steps():
        kinds = [port["kind"] or "array" for port in declared["inputs"]]
        steps = [{"op": f"{kinds[0]}.read", "id": "a"}] if kinds else []
        steps.append(step | ({"inputs": ["a"] * len(kinds)} if len(kinds) > 1 else {}))
        steps += [{"op": f"{port['kind'] or 'array'}.write"} for port in declared["outputs"][:1]]
        yield json.dumps({"steps": steps}).encode()


def apply():
    yield from (
        b"=k=5,f=[normal_z,'linearity'],name=\"a,b\"",
        b'=n={"from":1,"to":3},r=[1,4],repeat=2',
    )
    yield b"points.read\nexpr:formula=where(z > 1, x, y),column=new\npoints.write:path={stem}.ply"
    for _, step in example_steps():
        name = step.pop("op")
        values = (f"{key}={json.dumps(value)}" for key, value in step.items())
        yield f"{name}:{','.join(values)}".encode()


TARGETS = {
    make.__name__: make for make in (las, ply, text, npy, mtx, pnm, formula, pipeline, apply)
}


def write_seeds(folder):
    for name, make in TARGETS.items():
        (folder / name).mkdir(parents=True, exist_ok=True)
        is_file = make not in (formula, pipeline, apply)
        for number, seed in enumerate(make()):
            for padding in range(MOST_ROUTES if is_file else 1):
                (folder / name / f"seed-{number}-{padding}").write_bytes(seed + b"\n" * padding)


if __name__ == "__main__":
    write_seeds(Path(sys.argv[1]))

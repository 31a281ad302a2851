"""Makes small LAS files, and runs onepath and PDAL on them."""

import json

import laspy
import numpy as np

from programs import EXECUTABLE, run

READ = {"op": "points.read"}
WRITE = {"op": "points.write"}


def write_cloud(path, xyz, scale=0.01, point_format=6, epsg=None, **columns):
    """A column that the point format lacks becomes extra bytes."""
    xyz = np.asarray(xyz, float).reshape(-1, 3)
    header = laspy.LasHeader(point_format=point_format)
    header.scales = np.broadcast_to(scale, 3).astype(float)
    header.offsets = np.floor(xyz.min(axis=0)) if len(xyz) else np.zeros(3)
    if epsg is not None:
        header.vlrs.append(geo_keys(epsg))
    for name, values in columns.items():
        if name not in header.point_format.dimension_names:
            header.add_extra_dim(laspy.ExtraBytesParams(name, np.asarray(values).dtype))
    cloud = laspy.LasData(header, laspy.ScaleAwarePointRecord.zeros(len(xyz), header=header))
    cloud.x, cloud.y, cloud.z = xyz.T
    for name, values in columns.items():
        cloud[name] = np.broadcast_to(values, len(xyz))
    path.parent.mkdir(parents=True, exist_ok=True)
    cloud.write(path)
    return path


def geo_keys(epsg):
    model, key = (2, 2048) if epsg == 4326 else (1, 3072)
    directory = np.array([1, 1, 0, 2, 1024, 0, 1, model, key, 0, 1, epsg], "<u2")
    return laspy.VLR("LASF_Projection", 34735, record_data=directory.tobytes())


def xyz_of(cloud):
    return np.column_stack([cloud.x, cloud.y, cloud.z])


class Site:
    """A folder with one backend. Outputs go to `out`."""

    def __init__(self, folder, backend="cpu"):
        self.folder = folder
        self.out = folder / "out"
        self.backend = backend
        self.report = None

    def cloud(self, xyz, name="in.las", **more):
        return write_cloud(self.folder / name, xyz, **more)

    def run(self, steps, *arguments, status=0):
        """`arguments` are inputs and options. Gives stderr, and keeps the report."""
        pipeline, report = self.folder / "pipeline.json", self.folder / "report.json"
        pipeline.write_text(json.dumps(steps if isinstance(steps, dict) else {"steps": steps}))
        report.unlink(missing_ok=True)
        options = ["-o", self.out, "--backend", self.backend, "--report", report]
        if "--skip-existing" not in arguments:
            options.append("--overwrite")
        done = run(EXECUTABLE, "run", pipeline, *arguments, *options, status=status)
        self.report = json.loads(report.read_text()) if report.exists() else None
        return done.stderr

    def apply(self, source, *steps):
        """The cloud that those steps make of one file."""
        self.run([READ, *steps, WRITE | {"path": "result.las"}], source)
        return laspy.read(self.out / "result.las")

    def raster(self, name):
        """The samples of an output, for a machine without GDAL."""
        array = self.folder / "raster.npy"
        run(
            EXECUTABLE,
            "apply",
            "image.read",
            "image.write",
            self.out / name,
            "-o",
            array,
            "--overwrite",
        )
        return np.load(array)

    def refusal(self, source, *steps, status=1):
        return self.run([READ, *steps, WRITE], source, status=status)

    def result(self, op):
        """What the first step of that operator told the last report."""
        return next(s["result"] for s in self.report["jobs"][0]["steps"] if s["op"] == op)

    def pdal(self, *stages, options=()):
        pipeline = self.folder / "pdal.json"
        pipeline.write_text(json.dumps(stages, default=str))
        run("pdal", "pipeline", pipeline, *options)

    def pdal_apply(self, source, *stages):
        path = self.folder / "pdal.las"
        writer = {"type": "writers.las", "filename": path, "forward": "all", "extra_dims": "all"}
        self.pdal(source, *stages, writer)
        return laspy.read(path)

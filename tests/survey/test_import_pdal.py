"""`onepath import-pdal`: what it makes gives PDAL's result, and all that is missing is named."""

import json
import shlex
import shutil
from contextlib import chdir
from pathlib import Path

import laspy
import numpy as np
import pytest
import tifffile

from clouds import write_cloud, xyz_of
from programs import needs_pdal, onepath, public, public_files, run

CORNER = np.array([500_000, 4_000_000, 100])
UTM_31N = (
    'PROJCS["WGS 84 / UTM zone 31N",GEOGCS["WGS 84",DATUM["WGS_1984",'
    'SPHEROID["WGS 84",6378137,298.257223563]],PRIMEM["Greenwich",0],'
    'UNIT["degree",0.0174532925199433]],PROJECTION["Transverse_Mercator"],'
    'PARAMETER["latitude_of_origin",0],PARAMETER["central_meridian",3],'
    'PARAMETER["scale_factor",0.9996],PARAMETER["false_easting",500000],'
    'PARAMETER["false_northing",0],UNIT["metre",1],AUTHORITY["EPSG","32631"]]'
)
OUT = {"type": "writers.las", "filename": "out.las", "forward": "all", "extra_dims": "all"}


def stage(name, **options):
    return {"type": name if "." in name else f"filters.{name}", **options}


def write_scene(path, count=1500):
    """A slope with a tree in each fifth place, over 30 m by 30 m."""
    random = np.random.default_rng(7)
    xyz = random.uniform(0, 30, (count, 3))
    is_tree = np.arange(count) % 5 == 0
    xyz[:, 2] = 0.1 * xyz[:, 0] + np.where(is_tree, 2 + xyz[:, 2] / 3, xyz[:, 2] / 300)
    returns = random.integers(1, 4, count)
    write_cloud(
        path,
        xyz + CORNER,
        scale=0.001,
        point_format=7,
        intensity=random.integers(0, 200, count),
        classification=np.where(is_tree, 5, 2),
        number_of_returns=returns,
        return_number=random.integers(1, returns + 1),
        scan_angle=random.integers(-3000, 3000, count),
        gps_time=np.arange(count),
    )
    cloud = laspy.read(path)
    cloud.header.vlrs.append(laspy.vlrs.known.WktCoordinateSystemVlr(UTM_31N))
    cloud.header.global_encoding.wkt = True
    cloud.write(path)
    return path


class Conversion:
    """Converts a pipeline in the working folder, and holds the result to `onepath validate`."""

    def __init__(self, stages, *options, status=0):
        Path("pdal.json").write_text(stages if isinstance(stages, str) else json.dumps(stages))
        arguments = ["pdal.json", "-o", "ours.json", "--overwrite", *options]
        self.messages = onepath("import-pdal", *arguments, status=status).stderr
        self.missing = self.told("missing: pdal.json")
        if status == 0:
            onepath("validate", "ours.json")
            self.steps = json.loads(Path("ours.json").read_text())["steps"]

    def told(self, level):
        head = f"onepath: {level}: "
        lines = self.messages.splitlines()
        return [line.removeprefix(head) for line in lines if line.startswith(head)]

    def run(self):
        """The command that it suggests. Gives stdout."""
        (command,) = self.told("to run it")
        words = ["in.las" if word == "INPUT" else word for word in shlex.split(command)]
        return onepath(*words[1:]).stdout


@pytest.fixture(autouse=True)
def scene(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return laspy.read(write_scene(tmp_path / "in.las"))


def ours(*stages):
    Conversion(["in.las", *stages, OUT]).run()
    return laspy.read("out.las")


def run_pdal(stages, *options):
    """In the folder `pdal`, which gets a copy of the working folder's files."""
    shutil.copytree(".", "pdal", ignore=shutil.ignore_patterns("pdal"))
    with chdir("pdal"):
        Path("pdal.json").write_text(json.dumps(stages))
        run("pdal", "pipeline", "pdal.json", *options)


def in_time_order(cloud):
    return cloud[np.argsort(cloud.gps_time, kind="stable")]


def in_place_order(cloud):
    return cloud[np.lexsort((cloud.intensity, *np.round(xyz_of(cloud), 2).T))]


def check_same_points(name, order=lambda cloud: cloud, reach=1e-6, tolerance=1e-4):
    """In each dimension that both files have. Ours must have all of PDAL's extra ones."""
    got, wanted = order(laspy.read(name)), order(laspy.read(Path("pdal", name)))
    assert len(got) == len(wanted) > 0
    np.testing.assert_allclose(xyz_of(got), xyz_of(wanted), rtol=0, atol=reach)
    for field in wanted.point_format.dimensions:
        is_ours = field.name in got.point_format.dimension_names
        if field.name not in "XYZ" and (is_ours or not field.is_standard):
            allowed = 0 if field.is_standard else tolerance
            np.testing.assert_allclose(
                got[field.name], wanted[field.name], allowed, allowed, err_msg=field.name
            )


def check_same_raster(name, tolerance=1e-6):
    rasterio = pytest.importorskip("rasterio")
    with rasterio.open(name) as got, rasterio.open(Path("pdal", name)) as wanted:
        np.testing.assert_allclose(got.bounds, wanted.bounds, rtol=0, atol=0.01)
        np.testing.assert_allclose(got.read(), wanted.read(), rtol=0, atol=tolerance, strict=True)


@pytest.mark.parametrize(
    ("given", "keeps"),
    [
        (
            stage("expression", expression="!Intensity > 50 || Classification == 5 && Z - 1 < 105"),
            lambda c: (c.intensity <= 50) | (c.classification == 5) & (np.array(c.z) < 106),
        ),
        (
            stage("expression", expression="200 - (Intensity - 20) > 600 / (2 * 3) - -1"),
            lambda c: c.intensity < 119,
        ),
        (
            stage("range", limits="Intensity[:10), intensity(190:], ReturnNumber![2:2]"),
            lambda c: ((c.intensity < 10) | (c.intensity > 190)) & (c.return_number != 2),
        ),
        (
            stage("range", limits="Intensity[0:50]", where="Classification == 2"),
            lambda c: (c.intensity <= 50) | (c.classification != 2),
        ),
    ],
)
def test_conditions_keep_their_meaning(scene, given, keeps):
    assert ours(given).gps_time.tolist() == scene.gps_time[keeps(scene)].tolist()


def test_where_is_tested_before_the_assignments_and_halves_round_up(scene):
    values = ["Classification = 9", "UserData = Intensity / 2 WHERE Intensity > 9"]
    cloud = ours(stage("assign", value=values, where="Classification == 5"))
    is_tree = scene.classification == 5
    halves = np.where(is_tree & (scene.intensity > 9), (scene.intensity + 1) // 2, 0)
    assert np.array_equal(cloud.classification, np.where(is_tree, 9, 2))
    assert np.array_equal(cloud.user_data, halves)
    assert not list(cloud.point_format.extra_dimension_names)


@pytest.mark.parametrize("name", ["{stem}", "$k", "a b'}{", "-o", "@list", "$$é"])
def test_file_names_stay_text(scene, name):
    shutil.copy("in.las", f"./{name}.1.las")
    shutil.copy("in.las", f"./{name}.2.las")
    Conversion([f"{name}.1.las", f"{name}.2.las", f"{name}/{name}.las"]).run()
    assert len(laspy.read(Path(name, f"{name}.las"))) == 2 * len(scene)


def test_a_second_input_is_found_from_where_the_pipeline_is_saved(scene):
    Path("pdal.json").write_text(json.dumps(["in.las", "in.las", "both.las"]))
    onepath("import-pdal", "pdal.json", "-o", "saved/ours.json")
    onepath("run", "saved/ours.json", "in.las")
    assert len(laspy.read("out/both.las")) == 2 * len(scene)


@pytest.mark.parametrize(
    ("given", "words"),
    [
        (stage("pmf", slope=1), "/1: filters.pmf (with slope): no operator does this"),
        (stage("smrf", slop=0.2), "/1/slop: filters.smrf: no counterpart of 'slop' = '0.2'"),
        (stage("smrf", slope=-1), "/1: filters.smrf (with slope): its step is refused: slope"),
        (stage("smrf", slope="0,2"), "'slope' must be a number, not '0,2'"),
        (stage("normal", refine=True), "/1/refine: filters.normal: no counterpart"),
        (stage("head", where="Z > 1", where_merge=False), "/1/where_merge"),
        (stage("expression", expression="Z > $limit"), '"Z > <?>$limit": expected a number'),
        (stage("expression", expression="Z > 1 or True"), '"Z > 1 <?>or True": expected the end'),
        (stage("expression", expression="(" * 5000), "nested too deeply"),
        (stage("assign", value="Z = " + "round(.5 + " * 40 + "Z" + ")" * 40), "too long"),
        (stage("crop", bounds=["([0,1],[0,1])", "([2,3],[2,3])"]), "only one value of 'bounds'"),
        (stage("voxelcenternearestneighbor"), "PDAL's voxels start at the least x, y and z"),
        (stage("reprojection"), "give --set filters.reprojection.out_srs=VALUE"),
        (stage("writers.gdal", resolution=1, output_type="max,p50"), "the statistic 'p50'"),
        (stage("writers.las", filename="s3://bucket/a.las"), "only local files"),
    ],
)
def test_what_is_missing_is_named_and_partial_writes_the_rest(given, words):
    stages = ["in.las", given, stage("decimation", step=3), OUT]
    (missing,) = Conversion(stages, status=1).missing
    assert words in missing
    assert not Path("ours.json").exists()
    partial = Conversion(stages, "--partial")
    assert partial.missing == [missing]
    assert missing in json.loads(Path("ours.json").read_text())["description"]
    assert {"op": "points.decimate", "step": 3}.items() <= partial.steps[-2].items()


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        ("<Pipeline/>", [], "not valid JSON"),
        ('{"steps": []}', [], "a PDAL pipeline is a list of stages"),
        ('["a.las", 5]', [], "/1: a stage must be"),
        ('{"pipeline": [{"type": "filters.merge", "inputs": ["a"]}]}', [], "/pipeline/0/inputs"),
        ('["a.las"]', ["--set", "filters.smrf.cell=1"], "the pipeline has no filters.smrf"),
        ('["a.las"]', ["--set", "cell=0.5"], "expected STAGE.OPTION=VALUE"),
    ],
)
def test_what_is_no_pipeline_is_bad_usage(text, options, words):
    assert words in Conversion(text, *options, status=2).messages


def test_set_replaces_options_by_type_and_then_by_tag():
    stages = ["in.las", stage("decimation", step=9), stage("decimation", tag="b"), OUT]
    options = ["--set", "stage.b.step=3", "--set", "filters.decimation.step=2"]
    assert [step["step"] for step in Conversion(stages, *options).steps[1:3]] == [2, 3]


def test_the_result_goes_to_stdout_and_replaces_no_file_unasked():
    Conversion(["in.las", "out.laz"])
    assert onepath("import-pdal", "pdal.json").stdout == Path("ours.json").read_text()
    assert "exists" in onepath("import-pdal", "pdal.json", "-o", "ours.json", status=2).stderr
    done = onepath("import-pdal", "pdal.json", "-o", "./pdal.json", "--overwrite", status=2)
    assert "is the input" in done.stderr


def test_statistics_are_printed_and_no_points_written(scene):
    printed = Conversion(["in.las", stage("stats", dimensions="Z", count="ReturnNumber")]).run()
    result = json.loads(printed)["result"]
    assert result["columns"]["z"]["mean"] == pytest.approx(np.mean(scene.z))
    assert result["counts"]["return_number"]["3"] == np.sum(scene.return_number == 3)


def test_a_split_names_its_parts(scene):
    Conversion(["in.las", stage("groupby", dimension="Classification"), "class#.las"]).run()
    assert len(laspy.read("class5.las")) == np.sum(scene.classification == 5)


FEATURES = (
    "Linearity,Planarity,Scattering,Omnivariance,Anisotropy,Eigenentropy,EigenvalueSum,"
    "SurfaceVariation,DemantkeVerticality"
)
POLYGON = "POLYGON((500001 4000001, 500029 4000003, 500015 4000029, 500001 4000001))"
CHAINS = {
    "formulas": [
        stage("ferry", dimensions="X=>East, =>Empty"),
        stage("assign", assignment="Intensity(50:100]=7", condition="ReturnNumber[1:1]"),
        stage("assign", value=["A = sqrt(Z) / (Intensity - 7)", "Red = Z WHERE ScanAngleRank > 3"]),
        stage("transformation", matrix="0 1 0 -3500000  1 0 0 3500000  0 0 2 1  0 0 0 1"),
    ],
    "selections": [
        stage("crop", polygon=POLYGON),
        stage("crop", point="POINT(500015 4000010)", distance=4, outside=True),
        stage("voxeldownsize", cell=1.5, mode="first"),
        stage("head", count=20, invert=True),
        stage("decimation", step=2, offset=3, limit=200),
        stage("returns", groups="only,first"),
    ],
    "classes": [
        stage("assign", value="Classification = 0"),
        stage("outlier", method="radius", radius=2, min_k=2),
        stage("smrf", ignore="Classification[7:7]", window=6),
        stage("hag_nn", count=3),
    ],
    "features": [
        stage("normal", knn=12),
        stage("eigenvalues", normalize=True),
        stage("nndistance", k=4),
        stage("radialdensity", radius=2),
        stage("covariancefeatures", feature_set=FEATURES),
    ],
    "features_in_a_radius": [
        stage("covariancefeatures", feature_set=FEATURES, mode="raw", radius=2, min_k=6),
        stage("eigenvalues", knn=6, where="Classification == 2"),
    ],
    "branches": [
        stage("head", count=100, tag="few"),
        stage("readers.las", filename="in.las", start=700, count=50, tag="more"),
        stage("assign", value="UserData = 1", tag="marked", inputs="few"),
        stage("merge", inputs=["marked", "more"]),
    ],
}


@needs_pdal
@pytest.mark.parametrize("chain", CHAINS)
def test_stages_give_pdals_points(chain):
    run_pdal(["in.las", *CHAINS[chain], OUT])
    ours(*CHAINS[chain])
    check_same_points("out.las", in_time_order)


@needs_pdal
def test_writers_give_pdals_files():
    stages = [
        "in.las",
        stage(
            "writers.gdal", filename="a.tif", resolution=2, output_type="count,max", binmode=True
        ),
        stage("writers.text", filename="a.txt", order="Z,X", keep_unspecified=False, delimiter=";"),
        stage("reprojection", out_srs="EPSG:4326"),
        OUT | {"forward": "header", "scale_x": 1e-7, "scale_y": 1e-7, "scale_z": 0.001},
    ]
    run_pdal(stages)
    Conversion(stages).run()
    check_same_raster("a.tif")
    check_same_points("out.las", reach=1.1e-7)
    tables = [np.loadtxt(name, delimiter=";", skiprows=1) for name in ("a.txt", "pdal/a.txt")]
    assert np.array_equal(*tables)


@needs_pdal
def test_colours_are_pdals():
    photo = np.random.default_rng(1).integers(0, 256, (16, 16, 3), np.uint8)
    tifffile.imwrite("photo.tif", photo)
    Path("photo.tfw").write_text("2\n0\n0\n-2\n500000.0005\n4000030.0005\n")
    stages = [
        stage("colorization", raster="photo.tif"),
        stage("colorization", raster="photo.tif", dimensions="Blue:1:256, Shade:2:0.5"),
    ]
    run_pdal(["in.las", *stages, OUT])
    ours(*stages)
    check_same_points("out.las")


# What is missing from each of PDAL's own examples.
EXAMPLES = {
    "batch_srs_gdal": ["/pipeline/1: filters.reprojection: it has no 'out_srs'"],
    "covariancefeatures": [
        "/1/feature_set: filters.covariancefeatures: Verticality",
        "/2: writers.bpf",
    ],
    "decimate": ["/pipeline/2/write_header: writers.text: with no header"],
    "ground-filters-pipeline": ["/pipeline/2: filters.elm: no operator does this"],
    "normal": ["/2: writers.bpf (with filename, output_dims)"],
}


@pytest.mark.parametrize("file", public_files("pdal-pipelines/*.json"))
def test_pdals_examples_convert_or_say_what_is_missing(file):
    missing = Conversion(public(file).read_text(), "--partial").missing
    wanted = EXAMPLES.get(Path(file).stem, [])
    assert len(missing) == len(wanted)
    assert all(line.startswith(head) for line, head in zip(missing, wanted, strict=True))


def stages_of(name):
    """Of one of those examples, with all files in the working folder."""
    document = json.loads(public(f"pdal-pipelines/{name}.json").read_text())
    stages = document["pipeline"] if isinstance(document, dict) else document
    stages = [{"filename": each} if isinstance(each, str) else each for each in stages]
    for each in stages:
        if "filename" in each:
            each["filename"] = Path(each["filename"]).name
    return stages


@needs_pdal
@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("assign", "epsg_4326.las"),
        ("crop", "1.2-with-color.las"),
        ("denoise", "1.2-with-color.las"),
        ("gdal", "1.2-with-color.copc.laz"),
        ("hag_nn", "simple.laz"),
        ("range_z_classification", "1.2-with-color.las"),
    ],
)
def test_pdals_whole_examples_give_its_result(name, source):
    stages = stages_of(name)
    stages[0]["filename"] = str(public(f"variety/{source}"))
    if name == "gdal":
        stages[1]["resolution"] = 100
    run_pdal(stages, *(["--nostream"] if name == "gdal" else []))
    for output in Conversion(stages).run().splitlines():
        if output.endswith(".tif"):
            check_same_raster(output)
        else:
            order = in_place_order if name != "assign" else lambda cloud: cloud
            check_same_points(output, order, reach=0.005 if name == "assign" else 1e-6)


# The least change to each of the others that leaves nothing missing: by place, None to leave out.
REPAIRS = {
    "batch_srs_gdal": {
        0: {"filename": "in.las"},
        1: {"out_srs": "EPSG:25831"},
        4: {"filename": "a.tif"},
    },
    "covariancefeatures": {1: {"feature_set": "Linearity,Planarity,Scattering"}, 2: None},
    "decimate": {2: {"order": "X,Y,Z,Intensity,GpsTime", "keep_unspecified": False}},
    "ground-filters-pipeline": {0: {"out_srs": "EPSG:25831"}, 2: None},
    "normal": {2: None},
}


@needs_pdal
@pytest.mark.parametrize("name", REPAIRS)
def test_pdals_other_examples_give_its_result_but_for_what_is_missing(name):
    changes = [REPAIRS[name].get(place, {}) for place in range(len(stages_of(name)))]
    stages = [a | b for a, b in zip(stages_of(name), changes, strict=True) if b is not None]
    if "filename" in stages[0]:
        stages[0]["filename"] = "in.las"
    else:
        stages.insert(0, {"filename": "in.las"})
    if "filename" not in stages[-1]:
        stages.append(OUT)
    run_pdal(stages)
    output = Conversion(stages).run().strip()
    if output.endswith(".tif"):
        check_same_raster(output, tolerance=0.01)
    elif output.endswith(".txt"):
        assert np.array_equal(*(np.loadtxt(Path(f, output), delimiter=",") for f in (".", "pdal")))
    else:
        check_same_points(output, in_time_order, reach=0.0011)


def test_thinning_several_clouds_gets_a_note():
    assert "on its own" in Conversion(["in.las", "in.las", stage("head", count=9), OUT]).messages

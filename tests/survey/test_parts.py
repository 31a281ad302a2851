"""What a batch does about outputs whose names are known only once they are written."""

import laspy
import numpy as np
import pytest

from clouds import READ, WRITE, Site
from programs import EXECUTABLE, run

SPLIT = {"op": "points.split", "column": "point_source_id"}


@pytest.fixture
def site(tmp_path):
    return Site(tmp_path)


def strips(site, name="a.las", count=3):
    return site.cloud(np.arange(3 * count), name, point_source_id=np.arange(count) + 5)


def steps(path):
    return [READ, SPLIT, WRITE | {"path": path}]


def written(site):
    return sorted(str(path.relative_to(site.out)) for path in site.out.rglob("*") if path.is_file())


def run_again(site, source, *options, status=0):
    pipeline = site.folder / "pipeline.json"
    return run(EXECUTABLE, "run", pipeline, source, "-o", site.out, *options, status=status).stderr


@pytest.mark.parametrize(
    ("path", "names"),
    [
        ("{stem}_{part:03}.las", ["a_005.las", "a_006.las", "a_007.las"]),
        ("strip{part}/{name}", ["strip5/a.las", "strip6/a.las", "strip7/a.las"]),
    ],
)
def test_parts_are_named_listed_and_not_replaced_unasked(site, path, names):
    source = strips(site)
    site.run(steps(path), source)
    assert written(site) == names
    assert site.report["jobs"][0]["outputs"] == [str(site.out / name) for name in names]
    assert f"{names[0]} exists" in run_again(site, source, status=2)
    (site.out / names[2]).unlink()
    run_again(site, source, "--skip-existing")
    assert laspy.read(site.out / names[2]).point_source_id.tolist() == [7]


def test_a_part_never_replaces_an_input_or_another_part(site):
    site.out = site.folder
    inputs = strips(site), strips(site, "a_6.las")
    before = inputs[1].read_bytes()
    assert "a_6.las is both an input and a part" in site.run(
        steps("{stem}_{part}.las"), *inputs, status=1
    )
    assert inputs[1].read_bytes() == before
    assert not (site.folder / "a_5.las").exists()
    assert not list(site.folder.glob(".onepath-*"))
    assert "is both" in site.run(steps("{part}.las"), *inputs, status=2)


def test_more_parts_than_open_files(site):
    source = strips(site, count=300)
    site.run(steps("{part}.las"), source)
    command = 'ulimit -n 64 && "$0" run "$1" "$2" -o "$3" --overwrite'
    run("bash", "-c", command, EXECUTABLE, site.folder / "pipeline.json", source, site.out)
    assert len(written(site)) == 300


def test_a_dead_runs_parts_are_removed(site):
    left = site.out / ".onepath-0123456789abcdef.tmp"
    left.mkdir(parents=True)
    (left / "0").touch()
    site.run(steps("{part}/{name}"), strips(site))
    assert not left.exists()

"""LAS and LAZ files from many writers: each comes back whole, or is refused with the cause."""

import re
from pathlib import Path

import laspy
import pytest

from programs import (
    EXAMPLES,
    check_features,
    features_pipeline,
    needs_pdal,
    onepath,
    public,
    public_files,
    run,
)

DAMAGED = {
    "variety/1.2-no-points.las": "promises 1065 points, but the file holds 0",
    "variety/1.2-with-color-clipped.las": "promises 1065 points, but the file holds 1064",
    "variety/10_points_format_9.laz": "LAZ items do not match point format 9",
    "variety/bad_vlr_count.las": "counts 3 VLRs, but only 2 fit",
    "variety/garbage_nVariableLength.las": "counts 1069128089 VLRs",
}
IN_DEGREES = ["variety/epsg_4326.las", "variety/no-points.las", "variety/spurious.las"]
UNCHUNKED = "variety/simple-laszip-compressor-version-1.2r0.laz"  # which neither peer reads
VALID = [name for name in public_files("variety/*.la[sz]") if name not in [*DAMAGED, UNCHUNKED]]


def add_features(name: str, folder: Path) -> Path:
    pipeline = EXAMPLES / "features.json"
    if name in IN_DEGREES:
        pipeline = features_pipeline(folder, allow_degrees=True)
    onepath("run", pipeline, public(name), "-o", folder / "out")
    (result,) = (folder / "out").iterdir()
    return result


def assert_refused(name: str, cause: str, folder: Path) -> None:
    source = public(name)
    message = onepath("run", EXAMPLES / "features.json", source, "-o", folder, status=1).stderr
    assert re.search(f"{re.escape(source.name)}.*{cause}", message)
    assert not list(folder.iterdir())


@pytest.mark.parametrize("name", VALID)
def test_a_valid_file_loses_nothing_and_opens_in_laspy(name: str, tmp_path: Path) -> None:
    result = add_features(name, tmp_path)
    check_features(public(name), result)
    # That check mends some of laspy's reading. A user's laspy must see the new columns unaided.
    assert "planarity" in laspy.read(result).point_format.dimension_names


@needs_pdal
@pytest.mark.parametrize("name", VALID)
def test_an_output_opens_in_pdal_where_its_input_did(name: str, tmp_path: Path) -> None:
    result = add_features(name, tmp_path)
    if laspy.read(result).point_format.has_waveform_packet:
        pytest.skip("PDAL reads no waveform format")
    for path in (public(name), result):
        run("pdal", "translate", path, "unused", "--writer", "writers.null")


def test_laz_without_chunks_gives_the_features_of_its_twin(tmp_path: Path) -> None:
    ours = laspy.read(add_features(UNCHUNKED, tmp_path / "a"))
    twin = laspy.read(add_features("variety/simple.laz", tmp_path / "b"))
    assert ours.points == twin.points


@pytest.mark.parametrize("name", DAMAGED)
def test_a_damaged_file_gets_the_cause_and_no_output(name: str, tmp_path: Path) -> None:
    assert_refused(name, DAMAGED[name], tmp_path)


@pytest.mark.parametrize("name", IN_DEGREES)
def test_degrees_are_refused_with_the_remedy(name: str, tmp_path: Path) -> None:
    assert_refused(name, 'degrees.*reproject.*"allow_degrees": true', tmp_path)

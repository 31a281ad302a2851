"""Pipelines, lists and names as people have them."""

import csv
import json

import numpy as np
import pytest

from clouds import write_cloud
from programs import onepath

PIPELINE = json.dumps(
    {"steps": [{"op": "points.read"}, {"op": "points.write", "path": "{stem} é.csv"}]},
    indent=2,
    ensure_ascii=False,
)
NAMES = ["two words", "l'été", '"quoted"', "測量", "-o", "{stem}", "$k", "a,b=c", "%s %n", "a\\b"]
SAVED = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "blank lines": lambda text: f"\n{text}\n \n\n".encode(),
    "trailing spaces": lambda text: text.replace("\n", " \t\n").encode(),
}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("a", "é b"):
        write_cloud(tmp_path / "in" / f"{name}.las", [[1, 2, 3]])
    return tmp_path


@pytest.mark.parametrize("way", SAVED)
def test_a_pipeline_and_a_list_work_however_they_are_saved(folder, way):
    (folder / "p.json").write_bytes(SAVED[way](PIPELINE))
    (folder / "list.txt").write_bytes(SAVED[way]('in/a.las\n"in/é b.las"'))
    assert onepath("run", "p.json", "@list.txt").stdout == "out/a é.csv\nout/é b é.csv\n"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (PIPELINE.encode("utf-16"), "UTF-8"),
        (PIPELINE.encode("cp1252"), "UTF-8"),
        (PIPELINE.replace('"points.read"', "“points.read”").encode(), "straight and double"),
        (PIPELINE.replace('"', "'").encode(), "straight and double"),
        (PIPELINE.replace("  ", "\xa0").encode(), "no-break space"),
        (PIPELINE.replace('"points.read"', '"points.read",').encode(), "line 5"),
        (PIPELINE.replace("{stem}", "C:\\data").encode(), "write paths with /"),
    ],
)
def test_a_pipeline_that_is_no_json_is_refused_with_the_cause(folder, content, cause):
    (folder / "p.json").write_bytes(content)
    assert cause in onepath("run", "p.json", "in", status=2).stderr


def test_a_list_in_utf_16_is_refused_with_the_cause(folder):
    (folder / "list.txt").write_bytes("in/a.las\r\n".encode("utf-16"))
    assert "UTF-8" in onepath("apply", "points.read", "@list.txt", status=2).stderr


@pytest.mark.parametrize("name", NAMES)
def test_any_name_serves_for_a_folder_an_input_and_a_report(folder, name):
    source = write_cloud(folder / name / f"{name}.las", [[1, 2, 3]])
    pipeline, out, report = (folder / name / f"{name}{end}" for end in (".json", " out", " r.json"))
    pipeline.write_text(PIPELINE)
    onepath("run", pipeline, source, "-o", out, "--report", report)
    (job,) = json.loads(report.read_text())["jobs"]
    assert (job["input"], job["outputs"]) == (str(source), [str(out / f"{name} é.csv")])
    assert (out / f"{name} é.csv").read_text().splitlines()[1].startswith("1.0,2.0,3.0")


@pytest.mark.parametrize("kind", ["array", "points"])
def test_names_in_a_csv_stay_text_for_a_spreadsheet(folder, kind):
    names = ["x", "y", "z", "=1+1", "+a", "-b", 'd,"e', "f\ng"]
    np.save("in.npy", np.ones(2, [(name, "f8") for name in names]))
    onepath("apply", f"{kind}.read", "in.npy", "-o", "a.csv")
    with (folder / "a.csv").open(newline="") as file:
        header, *rows = csv.reader(file)
    assert header == [f"'{name}" if name[0] in "=+-@" else name for name in names]
    assert np.array(rows, float).shape == (2, len(names))

"""The commands of the README and of docs/tutorial.md work as they stand."""

import os
import re
import shutil

import laspy
import numpy as np
import pytest

from programs import EXAMPLES, EXECUTABLE, ROOT, run


def follow(page, tmp_path, monkeypatch):
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
    shutil.copytree(EXAMPLES, tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(EXECUTABLE.parent), prepend=os.pathsep)
    run("bash", "-e", "-c", "".join(block for block in blocks if not block.startswith("tools/")))


@pytest.mark.large
def test_the_readmes_commands_run_in_order(tmp_path, monkeypatch):
    follow("README.md", tmp_path, monkeypatch)
    assert len(list(tmp_path.glob("turned/*"))) == 36


@pytest.mark.large
def test_the_tutorial_finds_the_samples_ground(tmp_path, monkeypatch):
    follow("docs/tutorial.md", tmp_path, monkeypatch)
    assert len(list(tmp_path.glob("out/*"))) == len(list(tmp_path.glob("fine/*"))) == 12
    truth, found = laspy.read("land.laz"), laspy.read("out/500000_5000000.laz")
    truth = truth[(np.array(truth.X) < found.X.max() + 1) & (np.array(truth.Y) < found.Y.max() + 1)]
    assert len(truth) == len(found)
    assert np.mean((truth.classification == 2) == (found.classification == 2)) > 0.99

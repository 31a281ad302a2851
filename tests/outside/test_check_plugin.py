"""`onepath check-plugin` and `onepath plugins` find what is wrong."""

import json
import shutil

from programs import onepath
from workbench import MODULES


def failures_in(folder):
    checks = json.loads(onepath("check-plugin", folder, "--json", status=1).stdout)["checks"]
    return {(c["subject"], c["check"]): c["detail"] for c in checks if c["status"] == "failed"}


def test_each_flaw_fails_its_check():
    failures = failures_in(MODULES / "flawed")
    assert (
        failures["flawed.threads", "determinism"]
        == "with 7 threads: element 1 of 'data' is 1, not 0"
    )
    assert "element 2" in failures["flawed.calls", "determinism"]
    assert "element 3" in failures["flawed.gap", "parity on sim"]
    assert "not yet written" in failures["flawed.broken", "run"]
    assert "a family of your own" in failures["array.mine", "declaration"]
    assert "needs a doc" in failures["array.mine", "declaration"]
    assert ("flawed.threads", "parity on sim") not in failures
    assert ("array.mine", "determinism") not in failures


def test_a_library_that_does_not_load_is_named_with_its_reason(tmp_path):
    shutil.copytree(MODULES / "broken", tmp_path, dirs_exist_ok=True)
    shutil.copy(MODULES / "toy/costly.cpu.so", tmp_path)
    shutil.copy(MODULES / "plugins/plain_c.cpu.so", tmp_path / "costly.cuda.so")
    failures = failures_in(tmp_path)
    assert "upgrade onepath" in failures["newer_abi.cpu.so", "ABI"]
    assert "already declared by" in failures["duplicate.cpu.so", "ABI"]
    assert "costly.cuda.so: it is of version 1" in failures["costly.cpu.so", "ABI"]

    loaded, left_out = onepath("plugins", "--plugin-dir", tmp_path).stdout.split("Not loaded\n")
    assert f"{tmp_path}\n  costly.cpu.so" in loaded
    assert f"{tmp_path}/refusing.cpu.so: it refused to start: its licence has expired" in left_out
    assert f"{tmp_path}/costly.cuda.so: it is of version 1" in left_out


def test_a_folder_without_plugins_does_not_pass(tmp_path):
    assert "holds no plugin" in onepath("check-plugin", tmp_path, status=2).stderr

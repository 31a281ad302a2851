"""CPack's packages, the man page and the completion."""

import json
import re
import shutil
import tarfile

import laspy
import pytest

from installation import TREE, needs_build, without_checkout
from programs import ROOT, onepath, run

LICENCE_OF = {
    "libLerc": "lerc",
    "libboost_program_options": "boost",
    "libdeflate": "libdeflate",
    "libfmt": "fmt",
    "libgomp": "gcc-runtime",
    "libhwy": "highway",
    "libisal": "isa-l",
    "libjbig": "jbigkit",
    "libjpeg": "libjpeg-turbo",
    "liblzma": "xz",
    "libnvjpeg": "nvjpeg",
    "libpng16": "libpng",
    "libsharpyuv": "libwebp",
    "libsleef": "sleef",
    "libtiff": "libtiff",
    "libwebp": "libwebp",
    "libwebpdemux": "libwebp",
    "libwebpmux": "libwebp",
    "libzstd": "zstd",
}


def check_licences(prefix):
    libraries = {path.name.split(".")[0] for path in prefix.glob("lib/onepath/vendor/*")}
    for name in {LICENCE_OF[library] for library in libraries} | {"openblas", "eigen", "pocketfft"}:
        assert any((prefix / "share/doc/onepath/licenses" / name).iterdir())


def backends_of(prefix):
    listed = json.loads(without_checkout(prefix / "bin/onepath", "plugins", "--json").stdout)
    assert listed["not_loaded"] == []
    return {library["backend"] for library in listed["loaded"]} - {None}


@needs_build
@pytest.mark.parametrize("generator", ["TGZ", "DEB"])
def test_the_cpu_package_runs_alone_and_the_cuda_add_on_drops_in(generator, tmp_path, monkeypatch):
    if generator == "DEB" and not shutil.which("dpkg-deb"):
        pytest.skip("this system has no dpkg-deb")
    monkeypatch.chdir(tmp_path)
    run("cpack", "--config", TREE / "CPackConfig.cmake", "-G", generator, "-B", "packages")
    packages = sorted(
        (p for p in tmp_path.glob("packages/*") if p.is_file()), key=lambda p: "cuda" in p.name
    )

    def unpack(package):
        if generator == "DEB":
            run("dpkg-deb", "--extract", package, "root")
            return tmp_path / "root/usr"
        with tarfile.open(package) as archive:
            archive.extractall("root", filter="tar")
        (prefix,) = tmp_path.glob("root/*")
        return prefix

    prefix = unpack(packages[0])
    assert not [path for path in prefix.glob("lib/**/*.so*") if re.search("cuda|libnv", path.name)]
    assert backends_of(prefix) == {"cpu", "sim"}
    check_licences(prefix)
    without_checkout(prefix / "bin/onepath", "sample", "points", "tile.laz", "--size=20000")
    pipeline = prefix / "share/onepath/examples/features.json"
    without_checkout(prefix / "bin/onepath", "run", pipeline, "tile.laz")
    assert laspy.read("out/tile.laz")["normal_z"].max() > 0.99

    if not (TREE / "lib/onepath/backends/cuda.backend.so").exists():
        assert len(packages) == 1
        return
    before = {path: path.stat().st_ino for path in prefix.rglob("*") if path.is_file()}
    assert unpack(packages[1]) == prefix
    assert all(path.stat().st_ino == inode for path, inode in before.items()), "they share a file"
    assert backends_of(prefix) == {"cpu", "cuda", "sim"}
    check_licences(prefix)
    if generator == "DEB":
        assert "onepath (= " in run("dpkg-deb", "--field", packages[1], "Depends").stdout


def test_the_man_page_has_every_option_and_no_fault(installation):
    page = installation.prefix / "share/man/man1/onepath.1"
    if not shutil.which("groff"):
        pytest.skip("groff is not on PATH")
    shown = run("groff", "-man", "-Tascii", "-ww", "-P-cbou", page)
    assert shown.stderr == ""
    commands = re.findall(r"^  (\S+)  ", onepath("--help").stdout, re.MULTILINE)
    assert len(commands) > 10
    for command in commands:
        assert f"onepath {command}" in shown.stdout
        for option in re.findall(r"--[a-z-]+", onepath(command, "--help").stdout):
            assert option in shown.stdout


@pytest.mark.parametrize(
    ("line", "word", "expected"),
    [
        ("onepath ch", "ch", ["check-plugin"]),
        ("onepath run p.json --sk", "--sk", ["--skip-existing"]),
        ("onepath run --backend s", "s", ["sim"]),
        ("onepath run --pinning=", "", ["on", "off"]),
        ("onepath run ", "", []),
        ("onepath schema r", "r", ["report"]),
        ("onepath apply points.fea", "points.fea", ["points.features"]),
        ("onepath apply points.features:ra", "ra", ["radius="]),
        ("onepath apply image.rotate:angle=3,interpolation=c", "c", ["cubic"]),
    ],
)
def test_bash_completes(installation, line, word, expected):
    """`word` is what Bash replaces: it breaks at colons and equals signs."""
    script = """source "$0"; COMP_LINE=$2 COMP_POINT=${#2}
        _onepath "$1" "$3"; echo "${COMPREPLY[*]}" """
    completion = installation.prefix / "share/bash-completion/completions/onepath"
    assert (
        run("bash", "-c", script, completion, installation.onepath, line, word).stdout.split()
        == expected
    )


def test_the_operators_reference_is_that_of_the_declarations():
    made = onepath("manual", "operators").stdout
    assert made == (ROOT / "docs/operators.md").read_text(), "run tools/generate"

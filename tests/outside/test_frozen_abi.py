"""What was built against a released ABI works with today's onepath. frozen/N never changes."""

import json
import shutil

import numpy as np
import pytest

from installation import TREE
from programs import ROOT, onepath, run

FROZEN = ROOT / "tests/outside/frozen"
VERSIONS = sorted(path.name for path in FROZEN.iterdir() if path.is_dir())
CLANG = shutil.which("clang-14") or shutil.which("clang")

each_version = pytest.mark.parametrize("version", VERSIONS)


def compile_against(version, compiler, source, output, *options):
    if compiler == "clang" and not CLANG:
        pytest.skip("clang is not on PATH")
    is_c = source.suffix == ".c"
    driver = ["gcc" if is_c else "g++"] if compiler == "gcc" else [CLANG]
    driver += ["--driver-mode=g++"] if compiler == "clang" and not is_c else []
    language = ["-std=c99", "-pedantic"] if is_c else ["-std=c++20"]
    run(
        *driver,
        *language,
        "-Wall",
        "-Werror",
        f"-I{FROZEN / version}",
        source,
        "-o",
        output,
        *options,
    )


def build_plugin(version, compiler, source, folder, *options):
    compile_against(
        version, compiler, source, folder / "frozen.cpu.so", "-shared", "-fPIC", *options
    )


def declarations_in(headers):
    """Each struct's fields, and each constant, type and function, as the compiler sees them."""
    dump = run(
        CLANG,
        "-xc",
        "-fsyntax-only",
        "-Xclang",
        "-ast-dump=json",
        f"-I{headers}",
        headers / "onepath/engine.h",
    )
    structs, others = {}, {}
    for node in json.loads(dump.stdout)["inner"]:
        name, members = node.get("name", ""), node.get("inner", [])
        if node["kind"] == "EnumDecl":
            others |= {member["name"]: member["inner"][0]["value"] for member in members}
        elif node["kind"] == "RecordDecl" and name.startswith("onepath_") and members:
            structs[name] = [(member["name"], member["type"]["qualType"]) for member in members]
        elif node["kind"] != "RecordDecl" and name.startswith("onepath_"):
            others[name] = node["type"]["qualType"]
    return structs, others


@pytest.mark.skipif(not CLANG, reason="clang is not on PATH")
@each_version
def test_the_headers_have_only_grown(version):
    old_structs, old_others = declarations_in(FROZEN / version)
    structs, others = declarations_in(ROOT / "core/include")
    assert len(old_structs) > 15
    assert old_others.items() <= others.items()
    for name, fields in old_structs.items():
        may_grow = fields[0][0] == "struct_size"
        assert (structs[name][: len(fields)] if may_grow else structs[name]) == fields
    if version == VERSIONS[-1] and (structs, others) != (old_structs, old_others):
        header = (ROOT / "core/include/onepath/abi.h").read_text()
        assert f"ONEPATH_ABI_VERSION {version}\n" not in header, "the ABI grew: raise its version"


@pytest.mark.skipif(not CLANG, reason="clang is not on PATH")
def test_no_growing_struct_ends_in_padding(tmp_path):
    """A field that was added there would not change the size, and would read as garbage."""
    lines = ["#include <onepath/engine.h>", "#include <stddef.h>"]
    for name, fields in declarations_in(ROOT / "core/include")[0].items():
        if fields[0][0] == "struct_size":
            end = f"offsetof({name}, {fields[-1][0]}) + sizeof((({name}*)0)->{fields[-1][0]})"
            lines.append(f'_Static_assert({end} == sizeof({name}), "{name}");')
    assert len(lines) > 10
    (tmp_path / "sizes.c").write_text("\n".join(lines))
    run(CLANG, "-fsyntax-only", f"-I{ROOT}/core/include", tmp_path / "sizes.c")


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
@each_version
def test_a_plugin_in_c_plus_plus_runs(version, compiler, tmp_path):
    build_plugin(version, compiler, FROZEN / "plugin.cpp", tmp_path)
    onepath("apply", "frozen.count:size=5", "-o", tmp_path / "a.npy", "--plugin-dir", tmp_path)
    assert np.load(tmp_path / "a.npy").tolist() == [0, 1, 2, 3, 4]
    onepath("check-plugin", tmp_path)


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
@each_version
def test_a_plugin_and_a_backend_in_c_run_with_their_short_tables(version, compiler, tmp_path):
    build_plugin(version, compiler, ROOT / "tests/modules/plain_c.c", tmp_path)
    backend = ["-shared", "-fPIC", "-D_POSIX_C_SOURCE=200112L", '-DONEPATH_BACKEND_VERSION="1"']
    source = ROOT / "examples/plugins/mirror/backend.c"
    compile_against(version, compiler, source, tmp_path / "mirror.backend.so", *backend)
    (tmp_path / "a.bin").write_bytes(b"HAL")
    options = ["-o", tmp_path / "b.bin", "--plugin-dir", tmp_path, "--backend=mirror"]
    onepath("apply", "bytes.add", tmp_path / "a.bin", *options)
    assert (tmp_path / "b.bin").read_bytes() == b"IBM"


@each_version
def test_a_program_in_c_runs(version, tmp_path):
    libraries = [f"-L{TREE / 'lib'}", f"-Wl,-rpath,{TREE / 'lib'}", "-lonepath"]
    compile_against(version, "gcc", FROZEN / "program.c", tmp_path / "program", *libraries)
    assert run(tmp_path / "program").stdout == "1 2 3\n"


@pytest.mark.parametrize(
    ("spot", "status", "words"),
    [
        ("entry", 2, "frozen.cpu.so: it threw an exception while starting: a wire is loose"),
        ("plan", 1, "frozen.count: a wire is loose"),
        ("kernel", 1, "frozen.count: a wire is loose"),
    ],
)
@each_version
def test_an_exception_from_a_plugin_is_a_message(version, spot, status, words, tmp_path):
    build_plugin(version, "gcc", FROZEN / "plugin.cpp", tmp_path, f"-DTHROWS={spot}")
    options = ["-o", tmp_path / "a.npy", "--plugin-dir", tmp_path]
    assert words in onepath("apply", "frozen.count", *options, status=status).stderr

"""Runs onepath and its peers on the same input, checks that they agree, and compares their speed.

The exit status is 1 if a program fails or an output is wrong. A missed target is only shown.
"""

import argparse
import dataclasses
import json
import sys
import tempfile
import traceback
from pathlib import Path

from onepath_bench.onepath import Onepath
from onepath_bench.results import BenchError, Result
from onepath_bench.setting import Setting
from onepath_bench.suites import (
    ablation,
    arrays,
    auto,
    batch,
    cluster,
    cpu,
    cuda,
    files,
    formulas,
    hard,
    image_chain,
    image_cpu,
    image_cuda,
    image_files,
    nsight,
    profiler,
    python,
    scale,
    survey,
    threads,
)

SUITES = {
    "cpu": cpu,
    "cuda": cuda,
    "files": files,
    "threads": threads,
    "scale": scale,
    "hard": hard,
    "survey": survey,
    "ablation": ablation,
    "batch": batch,
    "auto": auto,
    "image_cpu": image_cpu,
    "image_cuda": image_cuda,
    "image_files": image_files,
    "image_chain": image_chain,
    "formulas": formulas,
    "arrays": arrays,
    "python": python,
    "cluster": cluster,
    "profiler": profiler,
    "nsight": nsight,
}
BUILT = Path(__file__).resolve().parents[2] / "build" / "bin" / "onepath"


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def existing(text: str) -> Path:
    if not Path(text).exists():
        raise argparse.ArgumentTypeError(f"{text} does not exist")
    return Path(text).resolve()


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="tools/bench",
        description=__doc__,
        epilog="suites:\n" + "\n".join(f"  {name:13}{s.__doc__}" for name, s in SUITES.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,  # tools/bench looks for --no-setup by its full name
    )
    add = parser.add_argument
    add("suites", nargs="*", metavar="SUITE", help="the suites to run (default: all)")
    add(
        "--tile",
        type=existing,
        metavar="FILE",
        help="the input (default: the IGN block in $ONEPATH_TEST_DATA, 7 x 6 times, or a sample)",
    )
    add(
        "--peer-tile",
        type=existing,
        metavar="FILE",
        help="a smaller input for the CPU peers (default: --tile, or the block 2 x 2 times)",
    )
    add("--hard-size", type=positive, default=1_000_000, metavar="N", help="points in a hard cloud")
    add("--photo-width", type=positive, default=4000, metavar="N", help="of the image suites")
    add("--small-images", type=positive, default=10_000, metavar="N", help="in image_chain")
    add("--repeats", type=positive, default=5, metavar="N", help="timed runs of each (default: 5)")
    add("--onepath", type=existing, default=str(BUILT), metavar="PATH", help="the executable")
    add("--scratch", type=existing, metavar="DIR", help="where to make the temporary folder")
    add("--json", type=Path, metavar="FILE", help="also write every measurement to FILE")
    add("--no-setup", action="store_true", help="install and build nothing; use python3 as it is")
    arguments = parser.parse_args()
    for name in set(arguments.suites) - set(SUITES):
        parser.error(f"no suite is named {name}; choose from {', '.join(SUITES)}")
    if arguments.json and not arguments.json.parent.is_dir():
        parser.error(f"{arguments.json.parent} is no folder")
    return arguments


def run_suite(name: str, setting: Setting) -> tuple[list[Result], str | None]:
    """The results, and the error that cut them short. The other suites still run."""
    print(f"\n== {name}: {SUITES[name].__doc__}", flush=True)
    results: list[Result] = []
    try:
        for result in SUITES[name].run(setting):
            print(result, flush=True)
            results.append(result)
    except Exception as error:
        if not isinstance(error, BenchError):
            traceback.print_exc()
        print(f"FAILED: {error}", flush=True)
        return results, str(error) or repr(error)
    return results, None


def main() -> int:
    arguments = parse_arguments()
    with tempfile.TemporaryDirectory(prefix="onepath-bench-", dir=arguments.scratch) as scratch:
        onepath = Onepath(arguments.onepath, Path(scratch))
        setting = Setting(
            onepath,
            Path(scratch),
            arguments.repeats,
            arguments.hard_size,
            arguments.tile,
            arguments.peer_tile,
            arguments.photo_width,
            arguments.small_images,
        )
        print(onepath.version, *onepath.hardware(), sep="\n")
        print(f"Each figure is the median of {setting.repeats} runs, then their range.")
        suites = {name: run_suite(name, setting) for name in arguments.suites or SUITES}
    if arguments.json:
        document = {
            "onepath": onepath.version,
            "hardware": onepath.devices,
            "suites": {
                name: {"results": [dataclasses.asdict(r) for r in results], "error": error}
                for name, (results, error) in suites.items()
            },
        }
        arguments.json.write_text(json.dumps(document, indent=2) + "\n")
    return 1 if any(error for _, error in suites.values()) else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except BenchError as failure:
        sys.exit(f"tools/bench: {failure}")

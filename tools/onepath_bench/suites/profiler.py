"""What profiling costs in time and memory, and how soon the page of a long run can be used."""

import statistics
import time
from collections.abc import Iterator
from pathlib import Path

from onepath_bench.browser import chromium, why_no_browser
from onepath_bench.onepath import FEATURES_JOB
from onepath_bench.processes import cost_of, output_of
from onepath_bench.results import Heading, Measurement, Missing, Result, Score
from onepath_bench.setting import Setting

SMALL_POINTS = 1000
SMALL_JOBS_A_THREAD = 500
PAGE_JOBS = 100_000
ROUNDS_A_REPEAT = 4  # a hundredth is less than runs differ by


def _cost(setting: Setting, file: Path, jobs: int, backend: str) -> Iterator[Result]:
    """The variants take turns, in a rotating order, and each is set against its own round's."""
    folder = setting.scratch / "profile"
    files = [f"--{name}={folder / name}" for name in ("report", "trace", "history")]
    variants = {
        "tracking off": ["--tracking=off"],
        "--profile": ["--profile"],
        "and a report, a trace and a history": ["--profile", *files],
    }
    seconds: dict[str, list[float]] = {name: [] for name in variants}
    names = list(variants)
    with setting.onepath.command(FEATURES_JOB, file, jobs) as command:
        command += [f"--backend={backend}", "--quiet", "--overwrite"]
        output_of(*command)
        for turn in range(ROUNDS_A_REPEAT * setting.repeats * len(names)):
            name = names[(turn + turn // len(names)) % len(names)]
            seconds[name].append(cost_of(*command, *variants[name]).seconds)
    yield Measurement(names[0], "s", seconds[names[0]])
    for name in names[1:]:
        pairs = zip(seconds[name], seconds[names[0]], strict=True)
        costs = [100 * (on / off - 1) for on, off in pairs]
        error = statistics.stdev(costs) / len(costs) ** 0.5
        yield Measurement(name, "s", seconds[name], f"standard error of its cost: {error:.1f}%")
        yield Score("its mean cost", statistics.mean(costs), "%", at_most=1)


def _costs(setting: Setting) -> Iterator[Result]:
    onepath, small = setting.onepath, setting.scratch / "thousand.laz"
    onepath.sample(small, SMALL_POINTS)
    backend = "cpu" if onepath.why_missing(setting.device_backend) else setting.device_backend
    large = setting.peer_tile if backend == "cpu" else setting.tile
    yield Heading(f"{large.description}; {backend}")
    yield from _cost(setting, large.path, 1, backend)
    jobs = SMALL_JOBS_A_THREAD * onepath.threads
    yield Heading(f"{jobs:,} synthetic files of {SMALL_POINTS:,} points; {backend}")
    yield from _cost(setting, small, jobs, backend)


def _memory(setting: Setting) -> Iterator[Result]:
    yield Heading("The tracker, when every upload is of new data")
    program = setting.onepath.executable.with_name("onepath-tracker-cost")
    most = 0.0
    for events in (1000, 30_000, 65_000, 1_000_000, 10_000_000):
        held, nanoseconds = map(float, output_of(program, str(events)).split())
        yield Measurement(f"{events:,} events", "MB", [held / 2**20], f"{nanoseconds:.0f} ns each")
        most = max(most, held / events)
    yield Score("the most for an event", most, "bytes", at_most=100)


def _page(setting: Setting) -> Iterator[Result]:
    yield Heading(f"The page of a run of {PAGE_JOBS:,} jobs, in headless Chromium")
    if reason := why_no_browser():
        yield Missing("Chromium", reason)
        return
    tiny, report, file = (setting.scratch / name for name in ("tiny.las", "long.json", "long.html"))
    setting.onepath.sample(tiny, 20)
    with setting.onepath.command(FEATURES_JOB, tiny, PAGE_JOBS) as command:
        output_of(*command, "--backend=cpu", "--quiet", f"--report={report}")
    making = cost_of(setting.onepath.executable, "report", report, f"--html={file}")
    sizes = (f"{path.stat().st_size / 2**20:.0f} MB" for path in (report, file))
    yield Measurement("onepath report --html", "s", [making.seconds], " to ".join(sizes))

    painted = "new Promise(done => requestAnimationFrame(() => setTimeout(done)))"
    times: dict[str, list[float]] = {"opened and drawn": [], "sorted": [], "searched": []}
    for _ in range(setting.repeats):
        with chromium() as browser:
            page = browser.new_page()
            marks = [time.perf_counter()]
            page.goto(file.as_uri())
            for action in (None, "sort", "search"):
                if action == "sort":
                    page.locator("th button", has_text="Time").click()
                elif action == "search":
                    page.locator("input").fill("/99999.las")
                count = "1 of 1" if action == "search" else f"of {PAGE_JOBS:,}"
                page.locator("[role=status]", has_text=count).wait_for()
                page.evaluate(painted)
                marks.append(time.perf_counter())
        for seconds, start, end in zip(times.values(), marks, marks[1:], strict=False):
            seconds.append(end - start)
    results = [Measurement(label, "s", seconds) for label, seconds in times.items()]
    yield from results
    yield Score("until it can be used", results[0].median, "s", at_most=2)


def run(setting: Setting) -> Iterator[Result]:
    yield from _costs(setting)
    yield from _memory(setting)
    yield from _page(setting)

"""Folders from file to file: their time, also against the codec's alone, and their memory."""

from collections.abc import Iterator

from onepath_bench import answers
from onepath_bench.onepath import FEATURES_JOB, READ, WRITE
from onepath_bench.results import Heading, Measurement, Result, Score
from onepath_bench.setting import Setting

FILES = 64
TILES = 16
SMALL_POINTS = 20_000


def _tiles(setting: Setting) -> Iterator[Result]:
    onepath, cloud = setting.onepath, setting.tile
    yield Heading(f"{TILES} times: {cloud.description}; threads = {onepath.threads}")
    seconds = []
    for _ in range(setting.repeats):
        with onepath.batch(FEATURES_JOB, cloud.path, TILES) as batch:
            seconds.append(batch.cost.seconds / TILES)
            features = cloud.sample_of(batch.last_output(), answers.FEATURES)
    answers.require_equal("onepath and the reference", features, cloud.reference, cloud.untied)
    paths = " and ".join(sorted(batch.backends()))
    yield (ours := Measurement("the whole command, for each tile", "s", seconds, f"ran on {paths}"))
    yield Score("a tile", ours.median, "s", at_most=None if paths == "cpu" else 0.7)


def _against_the_codec(setting: Setting) -> Iterator[Result]:
    onepath, cloud = setting.onepath, setting.peer_tile
    yield Heading(f"{FILES} times: {cloud.description}; threads = {onepath.threads}")
    featured = setting.scratch / "featured.laz"
    whole, alone, paths = [], [], set()
    for _ in range(setting.repeats):
        with onepath.batch(FEATURES_JOB, cloud.path, FILES) as batch:
            whole.append(batch.cost.seconds)
            paths |= batch.backends()
            batch.last_output().replace(featured)
        # An output's encoding takes what copying it does, less its decoding.
        seconds = []
        for steps, file in (([READ], cloud.path), ([READ, WRITE], featured), ([READ], featured)):
            with onepath.batch(steps, file, FILES) as batch:
                seconds.append(batch.cost.seconds)
        alone.append(seconds[0] + seconds[1] - seconds[2])
    features = cloud.sample_of(featured, answers.FEATURES)
    answers.require_equal("onepath and the reference", features, cloud.reference, cloud.untied)

    yield (ours := Measurement("the job", "s", whole, "ran on " + " and ".join(sorted(paths))))
    yield (codec := Measurement("decoding and encoding alone", "s", alone))
    target = None if paths == {"cpu"} else 1.15
    yield Score("against the codec", ours.median / codec.median, "x", at_most=target)


def _memory(setting: Setting) -> Iterator[Result]:
    onepath, file = setting.onepath, setting.scratch / "small.laz"
    onepath.sample(file, SMALL_POINTS)
    for backend in ("cpu", setting.device_backend):
        if onepath.why_missing(backend):
            continue
        yield Heading(f"Synthetic, {SMALL_POINTS:,} points a job; {backend}; with a report")
        peaks = []
        for jobs in (100, 1000):
            megabytes = []
            for _ in range(min(setting.repeats, 3)):
                with onepath.batch(FEATURES_JOB, file, jobs, f"--backend={backend}") as batch:
                    megabytes.append(batch.cost.peak_bytes / 2**20)
            peaks.append(Measurement(f"peak memory of {jobs:,} jobs", "MB", megabytes))
        yield from peaks
        yield Score("1,000 against 100", peaks[1].median / peaks[0].median, "x", at_most=1.1)


def run(setting: Setting) -> Iterator[Result]:
    yield from _tiles(setting)
    yield from _against_the_codec(setting)
    yield from _memory(setting)

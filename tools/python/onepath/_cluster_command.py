"""`onepath run --scheduler` and `onepath apply --scheduler`, which the command hands to Python."""

import json
import signal
import sys
from types import FrameType

from onepath import _native
from onepath._errors import Error, UnavailableError, UsageError
from onepath._listener import BatchListener, Job, about, printable
from onepath._options import context


class _Stopped(BaseException):
    pass


def _say(level: str, text: str) -> None:
    print(f"onepath: {level}: {printable(text)}", file=sys.stderr)


class _Console(BatchListener):
    def warn(self, message: str) -> None:
        _say("warning", message)

    def on_finished(self, job: Job) -> None:
        if job["status"] == "failed":
            _say("error", about(job, job["error"]))
        super().on_finished(job)


def _list_results(job: Job) -> None:
    for step in job["steps"] if job["status"] == "ok" else ():
        if any(isinstance(found, dict) for found in step["result"].values()):
            line = {"input": job["input"] or "", "op": step["op"]}
            line |= {key: step[key] for key in ("id", "values") if step.get(key)}
            print(json.dumps(line | {"result": step["result"]}, separators=(",", ":")))
    for output in job["outputs"]:
        print(printable(output))


def _run(words: list[str]) -> int:
    from onepath._cluster import run_on_cluster

    try:
        batch = _native.Batch(context().engine, words, None)
    finally:
        for message in context().engine.take_warnings():
            _say("warning", message)
    console = _Console(len(batch.inputs_to_run()), None, batch.is_quiet())
    report = json.loads(run_on_cluster(batch, batch.scheduler(), console))
    totals = report["totals"]
    if not batch.is_quiet():
        for job in report["jobs"]:
            _list_results(job)
        counts = f"{totals['ok']} done, {totals['skipped']} skipped, {totals['failed']} failed"
        print(f"{counts} in {report['wall_ms'] / 1000:.2f} s", file=sys.stderr)
    return 1 if totals["failed"] else 0


def _stop(number: int, _: FrameType | None) -> None:
    raise _Stopped(number)


def main(words: list[str]) -> int:
    """Gives the command's exit status."""
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, _stop)
    try:
        return _run(words)
    except _Stopped as stopped:
        _say("error", "interrupted; finished outputs are kept")
        return 128 + int(stopped.args[0])
    except Error as error:
        _say("error", str(error))
        return {UsageError: 2, UnavailableError: 3}.get(type(error), 1)

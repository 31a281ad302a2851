"""`onepath run`, as a function."""

import json
import os
from collections.abc import Iterable
from typing import Any

from onepath import _native
from onepath._errors import JobError, UsageError
from onepath._listener import BatchListener, Progress, about
from onepath._options import context, current_options
from onepath._pipeline import Description, text_and_file
from onepath._words import StrPath, paths_in, words_for


def run(
    pipeline: Description,
    inputs: StrPath | Iterable[StrPath] = (),
    output: StrPath | None = None,
    *,
    scheduler: Any = None,
    progress: Progress | None = None,
    check: bool = True,
    quiet: bool = True,
    **options: Any,
) -> dict[str, Any]:
    """Runs a pipeline once for each input file, and gives the report.

    pipeline: A file, a whole document, or a list of steps.
    inputs: Files, folders and "@list.txt".
    scheduler: The address of a Dask scheduler, or a Client, on whose workers the jobs then run.
    progress: Called with each job's part of the report, the number that have ended, and the total.
    check: Raise JobError if a job has failed, once the others have finished.
    quiet: Without it, a line for each job goes to stderr.
    options: The command's, such as backend="cpu", skip_existing=True or set={"k": 30}.
    """
    if hasattr(inputs, "__dlpack__") or isinstance(inputs, dict):
        raise UsageError("onepath.run takes files; onepath.Pipeline takes arrays")
    if scheduler is None and options.get("retries") is not None:
        raise UsageError("retries needs a scheduler")
    text, file = text_and_file(pipeline)
    chosen = {**current_options().values, "output": output, **options}
    words = ["run", *words_for(chosen), "--", os.fspath(file or "pipeline"), *paths_in(inputs)]
    try:
        batch = _native.Batch(context().engine, words, (text, file))
    finally:
        context().tell_of_plugins()
    listener = BatchListener(len(batch.inputs_to_run()), progress, quiet)
    if scheduler is None:
        report: dict[str, Any] = json.loads(batch.run(listener))
    else:
        from onepath._cluster import run_on_cluster  # Dask is optional, and slow to import

        report = json.loads(run_on_cluster(batch, scheduler, listener))
    failed = [job for job in report["jobs"] if job["status"] == "failed"]
    if check and failed:
        first = about(failed[0], failed[0]["error"])
        more = f" ({len(failed) - 1} more jobs failed)" if len(failed) > 1 else ""
        raise JobError(first + more, report)
    return report

"""Hands a batch's jobs to the workers of a Dask scheduler, a few at a time."""

import collections
import contextlib
import json
import pickle
import queue
import time
import uuid
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from onepath import _native
from onepath._errors import Error, UnavailableError
from onepath._listener import Listener

try:
    import distributed

    from onepath._worker import Order, Outcome, end_batch, run_jobs, unpack
except ImportError as error:
    raise UnavailableError(f"a scheduler needs Dask; install onepath[dask] ({error})") from None

_TASKS_A_WORKER = 2  # one runs while the other is on its way
_SECONDS_A_TASK = 2.0  # long beside Dask's cost, and short beside a batch
_SECONDS_A_LOOK = 1.0  # for workers that have come or gone
_SECONDS_A_RESULT = 5  # to fetch one, before a look at whether its worker has died with it
_MOST_DEATHS = 3  # of workers that had one job to themselves


@dataclass
class _Task:
    inputs: list[str]
    failures: int = 0
    deaths: int = 0
    is_repeat: bool = True  # it may then find outputs of its own
    worker: str | None = None

    @property
    def load(self) -> int:
        """One that may have killed a worker gets the next to itself."""
        return _TASKS_A_WORKER if self.deaths else 1


class _Dealer:
    """A worker runs several jobs of a task side by side, within its memory. Dask would start a task
    on each of its threads, so only a few are submitted at a time."""

    def __init__(
        self, client: Any, batch: _native.Batch, report: _native.ClusterReport, listener: Listener
    ) -> None:
        self._client, self._report, self._listener = client, report, listener
        self._token = uuid.uuid4().hex
        order = pickle.dumps(Order(self._token, _native.version, *batch.elsewhere()))
        self._order = client.submit(unpack, order, key=f"onepath-order-{self._token}")
        self._retries, self._may_replace = batch.retries(), batch.may_replace()
        self._waiting = collections.deque(batch.inputs_to_run())
        self._again: collections.deque[_Task] = collections.deque()
        self._running: dict[Any, _Task] = {}
        self._ended: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._workers: list[str] = []
        self._looked = -_SECONDS_A_LOOK
        self._jobs_a_task = 1
        self._has_warned = False

    def run(self) -> None:
        try:
            while self._waiting or self._again or self._running:
                self._look_for_workers()
                self._submit()
                with contextlib.suppress(queue.Empty):
                    self._collect(self._ended.get(timeout=_SECONDS_A_LOOK))
        finally:
            with contextlib.suppress(Exception):  # the scheduler may be what has failed
                if self._running:
                    self._client.cancel(list(self._running))
                self._client.run(end_batch, self._token, on_error="ignore")

    def _look_for_workers(self) -> None:
        if time.monotonic() - self._looked < _SECONDS_A_LOOK:
            return
        if self._client.status != "running":
            raise UnavailableError("the connection to the scheduler is lost")
        self._workers, self._looked = list(self._client.nthreads()), time.monotonic()
        for future, task in list(self._running.items()):
            if task.worker not in self._workers:
                self._note_death(future)
        if not self._workers and not self._has_warned:
            self._has_warned = True
            self._listener.warn("the scheduler has no workers; waiting for some")

    def _next_task(self) -> _Task:
        if self._again:
            return self._again.popleft()
        fair_share = len(self._waiting) // (_TASKS_A_WORKER * len(self._workers))
        count = max(1, min(self._jobs_a_task, fair_share))
        return _Task([self._waiting.popleft() for _ in range(count)], is_repeat=False)

    def _submit(self) -> None:
        loads: collections.Counter[str | None] = collections.Counter()
        for task in self._running.values():
            loads[task.worker] += task.load
        while self._workers and (self._waiting or self._again):
            worker = min(self._workers, key=loads.__getitem__)
            load = self._again[0].load if self._again else 1
            if loads[worker] + load > _TASKS_A_WORKER:
                return
            loads[worker] += load
            task = self._next_task()
            task.worker = worker
            future = self._client.submit(
                run_jobs,
                self._order,
                tuple(task.inputs),
                self._may_replace or task.is_repeat,
                key=f"onepath-{uuid.uuid4().hex}",
                workers=[worker],
            )
            self._running[future] = task
            future.add_done_callback(self._ended.put)

    def _collect(self, future: Any) -> None:
        if future not in self._running:
            return
        task = self._running[future]
        try:
            outcome: Outcome = future.result(timeout=_SECONDS_A_RESULT)
        except TimeoutError:
            self._ended.put(future)
            return
        except distributed.KilledWorker:
            self._note_death(future)
            return
        except UnavailableError:
            raise
        except Error as error:
            self._try_again(task, str(error))
        else:
            self._note(outcome)
        del self._running[future]

    def _note_death(self, future: Any) -> None:
        """Dask would move the task by itself, but never to a worker that joins later."""
        future.cancel()
        task = self._running.pop(future)
        if task.deaths == 0:
            self._again.append(_Task(task.inputs, task.failures, 1))
        elif task.deaths < _MOST_DEATHS:
            self._again += (_Task([one], task.failures, task.deaths + 1) for one in task.inputs)
        else:
            cause = "each worker that ran it died"
            self._listener.on_job(self._report.add_failure(task.inputs[0], cause))

    def _note(self, outcome: Outcome) -> None:
        self._report.add(outcome.report, outcome.worker)
        report = json.loads(outcome.report)
        rate = len(report["jobs"]) / max(report["wall_ms"] / 1000, 1e-3)
        self._jobs_a_task = max(1, min(int(rate * _SECONDS_A_TASK), 8 * self._jobs_a_task))
        for message in outcome.warnings:
            self._listener.warn(message)
        for job in report["jobs"]:
            self._listener.on_job(json.dumps(job | {"worker": outcome.worker}))

    def _try_again(self, task: _Task, cause: str) -> None:
        """Each job goes alone, so that one does not take the others down."""
        self._looked = -_SECONDS_A_LOOK
        if len(task.inputs) > 1:
            self._again += (_Task([one]) for one in task.inputs)
        elif task.failures < self._retries:
            self._again.append(_Task(task.inputs, task.failures + 1))
        else:
            self._listener.on_job(self._report.add_failure(task.inputs[0], cause))

    def unfinished(self) -> list[str]:
        tasks = (*self._running.values(), *self._again)
        return [*(one for task in tasks for one in task.inputs), *self._waiting]


@contextlib.contextmanager
def _connection(scheduler: Any) -> Iterator[Any]:
    if isinstance(scheduler, distributed.Client):
        yield scheduler
        return
    try:
        client = distributed.Client(scheduler, set_as_default=False)
    except (OSError, ValueError) as error:
        raise UnavailableError(f"the scheduler {scheduler} cannot be reached: {error}") from None
    with client:
        yield client


def run_on_cluster(batch: _native.Batch, scheduler: Any, listener: Listener) -> str:
    """Gives the report, which is also stored if the run is cut short."""
    report = _native.ClusterReport(batch)
    with _connection(scheduler) as client:
        dealer = _Dealer(client, batch, report, listener)
        try:
            dealer.run()
        except BaseException:
            for job_input in dealer.unfinished():
                report.add_failure(job_input, "interrupted")
            report.finish(True, listener)
            raise
    return report.finish(False, listener)

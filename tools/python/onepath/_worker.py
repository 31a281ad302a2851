"""A Dask worker's side of a batch. All batches share the process's engine."""

import pickle
import threading
from dataclasses import dataclass, field

import distributed

from onepath import _native
from onepath._errors import Error
from onepath._listener import Listener
from onepath._options import context

_MOST_KEPT = 8  # in case a client dies before it can end its batch


@dataclass(frozen=True)
class Order:
    """A batch, as any process can make it again."""

    token: str
    version: str
    words: list[str]
    pipeline: tuple[str, str]
    inputs: list[tuple[str, str]]  # each file, and its folder under the output


@dataclass(frozen=True)
class Outcome:
    worker: str
    report: str
    warnings: list[str]


@dataclass
class _Share:
    batch: _native.Batch
    is_ended: threading.Event = field(default_factory=threading.Event)


class _TaskListener(Listener):
    def __init__(self, share: _Share) -> None:
        self.warnings: list[str] = []
        self._share = share

    def warn(self, message: str) -> None:
        self.warnings.append(message)

    def show(self, profile: str) -> None:
        """The client shows the whole batch's."""

    def poll(self) -> None:
        if self._share.is_ended.is_set():
            raise Error("interrupted")


_lock = threading.Lock()
_shares: dict[str, _Share] = {}


def _share_of(order: Order, threads: int) -> _Share:
    """The jobs are made once for each worker, not for each task."""
    with _lock:
        if order.token not in _shares:
            _native.keep_freed_memory()  # Dask's nanny sets the opposite
            command, *words = order.words
            if not any(word.startswith("--threads=") for word in words[: words.index("--")]):
                words.insert(0, f"--threads={threads}")
            if len(_shares) == _MOST_KEPT:
                del _shares[next(iter(_shares))]
            batch = _native.Batch(context().engine, [command, *words], order.pipeline, order.inputs)
            _shares[order.token] = _Share(batch)
        return _shares[order.token]


def unpack(order: bytes) -> Order:
    """As a task of its own, so that a worker fetches the order once, and Dask never walks it."""
    unpacked: Order = pickle.loads(order)
    return unpacked


def run_jobs(order: Order, inputs: tuple[str, ...], may_replace: bool) -> Outcome:
    worker = distributed.get_worker()
    if order.version != _native.version:
        raise Error(f"{worker.address} has onepath {_native.version}, not {order.version}")
    share = _share_of(order, worker.state.nthreads)
    listener = _TaskListener(share)
    report = share.batch.run_some(inputs, may_replace, listener)
    return Outcome(worker.address, report, context().engine.take_warnings() + listener.warnings)


def end_batch(token: str) -> None:
    """Stops what is left of it."""
    if share := _shares.pop(token, None):
        share.is_ended.set()

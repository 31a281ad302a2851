"""Times a peer's work on a GPU."""

from collections.abc import Callable
from typing import Any

from numpy.typing import NDArray


def times_after_upload(
    way: Callable[[], Any], on_device: Any, on_host: NDArray[Any], runs: int
) -> list[float]:
    """As onepath's steps are timed: by events, and queued while the upload is still running."""
    import cupy
    import cupyx

    pinned = cupyx.empty_like_pinned(on_host)
    pinned[:] = on_host
    times = []
    for _ in range(runs):
        start, end = cupy.cuda.Event(), cupy.cuda.Event()
        on_device.data.copy_from_host_async(pinned.ctypes.data, pinned.nbytes)
        start.record()
        way()
        end.record()
        end.synchronize()
        times.append(cupy.cuda.get_elapsed_time(start, end))
    return times

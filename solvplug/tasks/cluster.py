"""The ordered map of `workers`, on a Dask cluster (docs/cluster.md)."""

import logging
import pickle
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from typing import Any

import solvplug
from solvplug.errors import SolvplugError, require_extra

_CHUNKS_PER_THREAD = 3  # so that a slow chunk at the head of the queue leaves no worker idle
_SECONDS_BETWEEN_COUNTS = 1  # workers come and go as a batch system starts and ends them

log = logging.getLogger(__name__)
_loaded = threading.local()  # a worker thread's last job, whose model it need not load again


def map_on_cluster(
    work: Callable[[Any], Any], chunks: Iterator[Any], address: str, jobs: int | None
) -> Iterator[Any]:
    """Dask runs a lost worker's chunks again, and each outcome is taken once, in order."""
    require_extra("cluster", "distributed")
    from distributed import Client, KilledWorker

    try:
        _check_address(address)
        client = Client(address, set_as_default=False)
    except (OSError, ValueError, NotImplementedError) as error:
        raise SolvplugError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    try:
        yield from _in_order(client, work, chunks, jobs)
    except KilledWorker:
        raise SolvplugError("several workers died on the same rows, perhaps for lack of memory") from None
    except (CancelledError, OSError) as error:
        raise SolvplugError(f"lost the Dask scheduler at {address}: {error}") from None
    finally:
        client.close()


def _check_address(address: str) -> None:
    """A Client that stops on one of these faults then hangs for a minute as Python exits."""
    from distributed import Security
    from distributed.comm import get_address_host_port

    get_address_host_port(address, strict=False)
    if address.startswith(("tls:", "wss:")) and not Security().get_connection_args("client")["ssl_context"]:
        raise ValueError("Dask's configuration names no TLS certificate")


def _in_order(
    client: Any, work: Callable[[Any], Any], chunks: Iterator[Any], jobs: int | None
) -> Iterator[Any]:
    # As bytes, because Dask would search every cell of every row for futures. The job goes with each
    # chunk, because data that is scattered once is lost with the workers that hold it.
    job, version = _pickled(work), solvplug.__version__
    pending: deque[Any] = deque()
    threads, counted = _count_threads(client), time.monotonic()
    if not threads:
        log.warning("Waiting for a worker to join the cluster.")
    for chunk in chunks:
        pending.append(client.submit(_run_chunk, version, job, pickle.dumps(chunk), pure=False))
        while len(pending) >= (jobs or _CHUNKS_PER_THREAD * max(threads, 1)):
            yield pending.popleft().result()
        if time.monotonic() - counted >= _SECONDS_BETWEEN_COUNTS:
            threads, counted = _count_threads(client), time.monotonic()
    while pending:
        yield pending.popleft().result()


def _pickled(work: Callable[[Any], Any]) -> bytes:
    try:
        return pickle.dumps(work)
    except TypeError as error:
        raise SolvplugError(f"a cluster needs the model by name or path, not loaded ({error})") from None


def _count_threads(client: Any) -> int:
    return sum(client.nthreads().values())


def _run_chunk(version: str, job: bytes, chunk: bytes) -> Any:
    if getattr(_loaded, "job", None) != job:
        if version != solvplug.__version__:
            raise SolvplugError(f"a worker has solvplug {solvplug.__version__}, and this is {version}")
        _loaded.work, _loaded.job = pickle.loads(job), job
    return _loaded.work(pickle.loads(chunk))

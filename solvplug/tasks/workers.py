"""An ordered map over chunks, on as many cores as are allowed and worth starting."""

import os
import pickle
import signal
import sys
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from queue import SimpleQueue
from threading import Thread
from typing import Any, TypeVar

from solvplug.errors import SolvplugError

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

CAN_FORK = sys.platform == "linux"
# A job that is done within this time starts no workers. Without fork, each must import everything again.
SECONDS_ALONE = 0.25 if CAN_FORK else 2.0
# With more processes than this, reading and writing for the others is a full job.
_MOST_JOBS_TO_TAKE_A_SHARE = 4
_CHUNKS_PER_WORKER = 3  # with two, a worker can run dry while this process is busy with its own share
_ENDING_SIGNALS = (signal.SIGINT, signal.SIGTERM)


def allowed_cores() -> int:
    """The cores of this process, within any Galaxy, Slurm or container limit."""
    limits = [len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1]
    limits += [
        int(v) for name in ("GALAXY_SLOTS", "SLURM_CPUS_PER_TASK") if (v := os.getenv(name, "")).isdecimal()
    ]
    with suppress(OSError, ValueError):
        quota, period = Path("/sys/fs/cgroup/cpu.max").read_text().split()
        limits.append(int(quota) // int(period))
    return max(1, min(limits))


def in_chunks(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    remaining = iter(items)
    while chunk := list(islice(remaining, size)):
        yield chunk


def map_chunks(
    work: Callable[[Item], Outcome],
    chunks: Iterable[Item],
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Generator[Outcome, None, None]:
    """Like `map`, in at most `jobs` processes, this one included. Each holds a few chunks at a time."""
    if jobs is not None and jobs < 1:
        raise SolvplugError(f"--jobs must be at least 1, not {jobs}")
    if scheduler is not None:
        from solvplug.tasks.cluster import map_on_cluster

        yield from map_on_cluster(work, iter(chunks), scheduler, jobs)
        return
    jobs, remaining, started = jobs or allowed_cores(), iter(chunks), time.monotonic()
    for chunk in remaining:
        yield work(chunk)
        if jobs > 1 and time.monotonic() - started >= SECONDS_ALONE:
            yield from _shared(work, remaining, jobs)


def _shared(work: Callable[[Item], Outcome], chunks: Iterator[Item], jobs: int) -> Iterator[Outcome]:
    """Workers are kept supplied, and this process takes a chunk only when they have enough."""
    ahead = deque(islice(chunks, (_CHUNKS_PER_WORKER - 1) * jobs))
    jobs = min(jobs, len(ahead))
    takes_a_share = jobs <= _MOST_JOBS_TO_TAKE_A_SHARE
    workers: list[_Worker] = []
    try:
        for _ in range(jobs - 1):
            workers.append(_Worker(work, workers))
        pending: deque[_Done | _Worker] = deque()
        most_pending = _CHUNKS_PER_WORKER * (len(workers) + takes_a_share)
        while ahead:
            while pending and (len(pending) >= most_pending or pending[0].is_ready()):
                yield pending.popleft().collect()
            chunk = ahead.popleft()
            ahead.extend(islice(chunks, 1))
            enough = 1 + len(ahead) // jobs  # fewer near the end, so that all finish together
            idlest = min(workers, key=pending.count, default=None)
            if idlest and (pending.count(idlest) < enough or not takes_a_share):
                idlest.begin(chunk)
                pending.append(idlest)
                workers.sort(key=lambda worker: worker is idlest)  # last, so that ties go round
            else:
                pending.append(_Done(work(chunk)))
        while pending:
            yield pending.popleft().collect()
    finally:
        for worker in workers:
            worker.stop()


class _Done:
    """The outcome of a chunk that this process took."""

    def __init__(self, outcome: Any) -> None:
        self._outcome = outcome

    def is_ready(self) -> bool:
        return True

    def collect(self) -> Any:
        return self._outcome


class _Worker:
    """A process with a pipe of its own: unlike a pool's shared queue, it closes when either end dies."""

    def __init__(self, work: Callable[[Any], Any], earlier: "list[_Worker]") -> None:
        import multiprocessing

        context: Any = multiprocessing.get_context("fork" if CAN_FORK else "spawn")
        self.pipe, far_end = context.Pipe()
        inherited = [self.pipe, *(worker.pipe for worker in earlier)] if CAN_FORK else []
        self._process = context.Process(target=_serve, args=(work, far_end, inherited), daemon=True)
        with _signals_held():
            self._process.start()
        far_end.close()

    def begin(self, chunk: Any) -> None:
        try:
            self.pipe.send(chunk)
        except OSError:
            raise self._death() from None

    def is_ready(self) -> bool:
        return self.pipe.poll()

    def collect(self) -> Any:
        try:
            outcome, error = self.pipe.recv()
        except (EOFError, OSError):
            raise self._death() from None
        if error:
            raise error
        return outcome

    def stop(self) -> None:
        self._process.kill()
        self._process.join()
        self.pipe.close()

    def _death(self) -> SolvplugError:
        self._process.join(1)
        return SolvplugError(
            f"a worker process died (exit code {self._process.exitcode}), perhaps for lack of memory:"
            " try a smaller --jobs"
        )


@contextmanager
def _signals_held() -> Iterator[None]:
    """Python ignores an exception raised in its hooks around a fork, so a signal there would be lost."""
    if not CAN_FORK:
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, _ENDING_SIGNALS)
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _serve(work: Callable[[Any], Any], pipe: Any, inherited: list[Any]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, which ends its workers
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    if CAN_FORK:
        signal.pthread_sigmask(signal.SIG_UNBLOCK, _ENDING_SIGNALS)
    for other in inherited:
        other.close()
    # Threads mind the pipe, so that neither process waits for the other to finish a chunk.
    chunks: SimpleQueue[bytes] = SimpleQueue()
    replies: SimpleQueue[bytes] = SimpleQueue()
    Thread(target=_carry, args=(pipe.recv_bytes, chunks.put), daemon=True).start()
    Thread(target=_carry, args=(replies.get, pipe.send_bytes), daemon=True).start()
    while True:
        try:
            reply: tuple[Any, Exception | None] = work(pickle.loads(chunks.get())), None
        except Exception as error:
            reply = None, error
        replies.put(pickle.dumps(reply))


def _carry(take: Callable[[], bytes], give: Callable[[bytes], None]) -> None:
    try:
        while True:
            give(take())
    finally:
        os._exit(1)  # the parent is gone

"""Where a long job runs: on this machine's cores, or on a Dask cluster. Results do not differ."""

import ctypes
import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from functools import lru_cache, partial
from itertools import islice
from typing import Any, TypeVar

from sparring.support.errors import SparringError
from sparring.support.extras import needing
from sparring.support.parallel import in_order, worker_count
from sparring.support.process import collect_garbage_seldom

Item = TypeVar("Item")
Result = TypeVar("Result")
_BATCH, _LAST_BATCHES = 8, 4
_CONNECT_SECONDS = 10
_NICENESS = 10


class Workers:
    """Threads, until `use_processes` is called. Close it after use."""

    def __init__(self, count: int | None, scheduler: str | None = None) -> None:
        self.count, self.is_cluster = worker_count(count), scheduler is not None
        self.share_memory = not self.is_cluster
        self._width, self._cleaning = self.count, ExitStack()
        self._failures: tuple[type[Exception], ...] = (BrokenExecutor,)
        self._executor: Executor = ThreadPoolExecutor(self.count)
        self._cleaning.callback(self._executor.shutdown, wait=False, cancel_futures=True)
        if scheduler is not None:
            self._join(scheduler)

    def use_processes(self) -> None:
        """Each takes a second to start, which only a long job repays."""
        if self.share_memory and self.count > 1:
            pool = self._cleaning.enter_context(processes(self.count))
            self._executor, self.share_memory = pool, False

    def map(self, function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        """In order, and a little ahead of the reader. Other processes get copies of `function`."""
        if self.count == 1 and self.share_memory:  # a thread would be a second core
            yield from map(function, items)
            return
        job, size = (function, 1) if self.share_memory else (pickle.dumps(function), _BATCH)
        batches = _tapering(items, size, self._width)
        try:
            for results in in_order(self._executor, partial(_run, job), batches, 2 * self._width):
                yield from results
        except self._failures as error:
            raise SparringError(
                f"the workers stopped before the job was done ({type(error).__name__})"
            ) from error

    def close(self) -> None:
        self._cleaning.close()

    def _join(self, scheduler: str) -> None:
        with needing("cluster"):
            import distributed
        try:
            client = distributed.Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)
            self._cleaning.callback(client.close)
            client.wait_for_workers(1, timeout=_CONNECT_SECONDS)
        except (OSError, ValueError, RuntimeError) as error:
            self.close()
            raise SparringError(
                f"no Dask scheduler with a worker answers at {scheduler} ({error})"
            ) from error
        self._executor, self._width = (
            client.get_executor(pure=False),
            max(sum(client.nthreads().values()), 1),
        )
        self._failures = (
            distributed.KilledWorker,
            distributed.CancelledError,
            distributed.comm.CommClosedError,
        )


@contextmanager
def processes(count: int, *, yielding: bool = False) -> Iterator[Executor]:
    """They end with the block. If `yielding`, they run only when other programs let them."""
    from multiprocessing import Pipe

    from loky import ProcessPoolExecutor

    with ExitStack() as stack:
        lifeline, _ = map(stack.enter_context, Pipe(duplex=False))
        pool = ProcessPoolExecutor(count, initializer=_serve, initargs=(lifeline, yielding))
        stack.callback(pool.shutdown, kill_workers=True)
        yield pool


def _serve(lifeline: Any, yielding: bool) -> None:
    """A worker leaves Ctrl-C to its parent, and ends when the parent does, however that ends."""

    def watch() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv_bytes()  # nothing is ever sent, so this waits for the far end to close
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    collect_garbage_seldom()
    if yielding and sys.platform == "win32":
        kernel = ctypes.windll.kernel32
        kernel.SetPriorityClass(ctypes.c_void_p(-1), subprocess.IDLE_PRIORITY_CLASS)  # this process
    elif yielding:
        os.nice(_NICENESS)
    threading.Thread(target=watch, daemon=True).start()


def _tapering(items: Iterable[Item], largest: int, workers: int) -> Iterator[list[Item]]:
    """Batches that shrink toward the end, so that no worker is left with much to do alone."""
    stream, ahead, share = iter(items), list[Item](), _LAST_BATCHES * workers
    while ahead := ahead + list(islice(stream, largest * share - len(ahead))):
        size = max(len(ahead) // share, 1)
        yield ahead[:size]
        ahead = ahead[size:]


@lru_cache(maxsize=16)
def _function(packed: bytes, thread: int) -> Any:
    """It comes from the job's own process, and never from a file. Each thread has its own copy."""
    return pickle.loads(packed)


def _run(job: Callable[[Any], Any] | bytes, batch: list[Any]) -> list[Any]:
    function = _function(job, threading.get_ident()) if isinstance(job, bytes) else job
    return list(map(function, batch))

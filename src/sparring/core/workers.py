"""Where a long job runs: on this machine's cores, or on a Dask cluster. Results do not differ."""

import pickle
import signal
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor
from contextlib import ExitStack
from functools import lru_cache, partial
from itertools import chain, islice
from typing import Any, TypeVar

from sparring.core.errors import SparringError
from sparring.core.extras import needing
from sparring.core.parallel import in_order, ordered_map, worker_count

Item = TypeVar("Item")
Result = TypeVar("Result")
_BATCH = 8
_CONNECT_SECONDS = 10


class Workers:
    """Threads, until `use_processes` is called. Close it after use."""

    def __init__(self, count: int | None, scheduler: str | None = None) -> None:
        self.count, self.is_cluster = worker_count(count), scheduler is not None
        self._executor: Executor | None = None
        self._width, self._cleaning = self.count, ExitStack()
        self._failures: tuple[type[Exception], ...] = (BrokenExecutor,)
        if scheduler is not None:
            self._join(scheduler)

    @property
    def share_memory(self) -> bool:
        return self._executor is None

    def use_processes(self) -> None:
        """They take a second or two to start, which only a long job repays."""
        if self._executor is None and self.count > 1:
            from loky import ProcessPoolExecutor

            # The parent alone hears Ctrl-C, and stops them.
            pool = ProcessPoolExecutor(
                self.count, initializer=signal.signal, initargs=(signal.SIGINT, signal.SIG_IGN)
            )
            self._cleaning.callback(pool.shutdown, kill_workers=True)
            self._executor = pool

    def map(self, function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        """In order, and a little ahead of the reader. Other processes get copies of `function`."""
        if self._executor is None:
            yield from ordered_map(function, items, self.count)
            return
        stream = iter(items)
        batches = iter(lambda: list(islice(stream, _BATCH)), [])
        try:
            yield from chain.from_iterable(
                in_order(
                    self._executor,
                    partial(_run_batch, pickle.dumps(function)),
                    batches,
                    4 * self._width,
                )
            )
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


@lru_cache(maxsize=16)
def _function(packed: bytes, thread: int) -> Any:
    """It comes from the job's own process, and never from a file. Each thread has its own copy."""
    return pickle.loads(packed)


def _run_batch(packed: bytes, batch: list[Any]) -> list[Any]:
    return list(map(_function(packed, threading.get_ident()), batch))

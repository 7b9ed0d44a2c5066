"""Where a long job runs: on this machine's cores, or on a Dask cluster. Results do not differ."""

import itertools
import os
import pickle
import signal
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor
from contextlib import ExitStack, suppress
from functools import lru_cache, partial
from itertools import chain, islice
from typing import Any, NamedTuple, TypeVar

from sparring.support.errors import SparringError
from sparring.support.extras import needing
from sparring.support.parallel import in_order, ordered_map, with_own_share, worker_count
from sparring.support.process import collect_garbage_seldom

Item = TypeVar("Item")
Result = TypeVar("Result")
_BATCH, _LAST_BATCHES = 8, 4
_CONNECT_SECONDS = 10
_names = itertools.count()
_held: dict[int, Callable[[Any], Any]] = {}
"""In a worker, the function that it was last sent."""


class _Order(NamedTuple):
    name: int
    function: bytes | None
    batch: list[Any]


class _Reply(NamedTuple):
    worker: int | None
    results: list[Any]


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
        """Each takes a second to start, which only a long job repays. This one works as well."""
        if self._executor is None and self.count > 1:
            from multiprocessing import Pipe

            from loky import ProcessPoolExecutor

            lifeline, _ = map(self._cleaning.enter_context, Pipe(duplex=False))
            self._width = self.count - 1
            pool = ProcessPoolExecutor(self._width, initializer=_serve, initargs=(lifeline,))
            self._cleaning.callback(pool.shutdown, kill_workers=True)
            self._executor = pool

    def map(self, function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        """In order, and a little ahead of the reader. Other processes get copies of `function`."""
        if self._executor is None:
            yield from ordered_map(function, items, self.count)
            return
        if self.is_cluster:
            stream, remote = iter(items), partial(_run_batch, pickle.dumps(function))
            batches = iter(lambda: list(islice(stream, _BATCH)), [])
            results = in_order(self._executor, remote, batches, 4 * self._width)
        else:
            results = self._share_out(self._executor, function, _tapering(items, self.count))
        try:
            yield from chain.from_iterable(results)
        except self._failures as error:
            raise SparringError(
                f"the workers stopped before the job was done ({type(error).__name__})"
            ) from error

    def _share_out(
        self, pool: Executor, function: Callable[[Item], Result], batches: Iterator[list[Item]]
    ) -> Iterator[list[Result]]:
        """The function may hold a whole ghost, so it is sent only until every worker has it."""
        name, packed, holders = next(_names), pickle.dumps(function), set[int]()

        def run_here(order: _Order) -> _Reply:
            return _Reply(None, list(map(function, order.batch)))

        orders = (_Order(name, None if len(holders) >= self._width else packed, b) for b in batches)
        for reply in with_own_share(pool, _obey, run_here, orders, self._width):
            if isinstance(reply, _Order):  # the pool has replaced a worker
                holders.clear()
                reply = run_here(reply)
            if reply.worker is not None:
                holders.add(reply.worker)
            yield reply.results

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


def _serve(lifeline: Any) -> None:
    """A worker leaves Ctrl-C to its parent, and ends when the parent does, however that ends."""

    def watch() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv_bytes()  # nothing is ever sent, so this waits for the far end to close
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    collect_garbage_seldom()
    threading.Thread(target=watch, daemon=True).start()


def _tapering(items: Iterable[Item], workers: int) -> Iterator[list[Item]]:
    """Batches that shrink toward the end, so that no worker is left with much to do alone."""
    stream, ahead, share = iter(items), list[Item](), _LAST_BATCHES * workers
    while ahead := ahead + list(islice(stream, _BATCH * share - len(ahead))):
        size = max(len(ahead) // share, 1)
        yield ahead[:size]
        ahead = ahead[size:]


def _obey(order: _Order) -> _Reply | _Order:
    """A worker that lacks the function gives the order back."""
    if order.name not in _held:
        if order.function is None:
            return order
        _held.clear()
        _held[order.name] = pickle.loads(order.function)
    return _Reply(os.getpid(), list(map(_held[order.name], order.batch)))


@lru_cache(maxsize=16)
def _function(packed: bytes, thread: int) -> Any:
    """It comes from the job's own process, and never from a file. Each thread has its own copy."""
    return pickle.loads(packed)


def _run_batch(packed: bytes, batch: list[Any]) -> list[Any]:
    return list(map(_function(packed, threading.get_ident()), batch))

"""Work on every core. Threads are enough, as compiled code and unpacking let others run."""

import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from typing import TypeVar

from sparring.support.errors import SparringError

Item = TypeVar("Item")
Result = TypeVar("Result")


def worker_count(asked: int | None) -> int:
    if asked is None:
        usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else None
        return usable or os.cpu_count() or 1
    if asked < 1:
        raise SparringError(f"workers must be 1 or more, not {asked}")
    return asked


def ordered_map(
    function: Callable[[Item], Result], items: Iterable[Item], workers: int
) -> Iterator[Result]:
    """Like `map`. It runs only a little ahead of its reader, so results never pile up."""
    if workers == 1:
        yield from map(function, items)
        return
    pool = ThreadPoolExecutor(workers)
    try:
        yield from in_order(pool, function, items, 2 * workers)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def in_order(
    executor: Executor, function: Callable[[Item], Result], items: Iterable[Item], ahead: int
) -> Iterator[Result]:
    running: deque[Future[Result]] = deque()
    for item in items:
        with _uninterrupted():
            running.append(executor.submit(function, item))
        if len(running) > ahead:
            yield running.popleft().result()
    while running:
        yield running.popleft().result()


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Ctrl-C waits for the end, or a pool could be left holding its own lock.

    A process that starts meanwhile inherits the mask, so it never hears Ctrl-C while loading.
    """
    heard: list[int] = []
    with ExitStack() as undo:
        is_main = threading.current_thread() is threading.main_thread()
        if is_main and (handler := signal.getsignal(signal.SIGINT)) is not None:
            signal.signal(signal.SIGINT, lambda number, _: heard.append(number))
            undo.callback(signal.signal, signal.SIGINT, handler)
        if hasattr(signal, "pthread_sigmask"):
            mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
            undo.callback(signal.pthread_sigmask, signal.SIG_SETMASK, mask)
        yield
    if heard:
        signal.raise_signal(signal.SIGINT)

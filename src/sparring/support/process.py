"""Settings for a process that is Sparring's own: the command, or a worker. Never a caller's."""

import gc
import os
import signal
import sys
import threading
import time
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from types import FrameType

INTERRUPTED = 130
_RETRY_SECONDS = 0.05
_IMPORT_SECONDS = 10
_STOPS = [s for s in signal.Signals if s.name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")]
_cleanups: "list[weakref.finalize[[], object]]" = []


def collect_garbage_seldom() -> None:
    """Importing and compiling make a million lasting objects, which Python would scan often."""
    gc.set_threshold(1_000_000, 30, 30)


def clean_up_after(owner: object, clean: Callable[[], object]) -> None:
    """When `owner` is dropped or the process ends, even if by a signal."""
    _cleanups[:] = [each for each in _cleanups if each.alive] + [weakref.finalize(owner, clean)]


@contextmanager
def ending_on_signals() -> Iterator[None]:
    """Ctrl-C, SIGTERM or a hang-up unwinds the block, so that it can save, and ends the process.

    Whatever the block then raises is a result of the interruption, and is not shown.
    """
    # A background job ignores Ctrl-C, and `nohup` a hang-up.
    stops = [stop for stop in _STOPS if signal.getsignal(stop) is not signal.SIG_IGN]
    heard, report = list[tuple[int, float]](), sys.unraisablehook

    def interrupt(number: int, frame: FrameType | None) -> None:
        heard.append((number, time.monotonic()))
        if _is_importing(frame) and heard[-1][1] < heard[0][1] + _IMPORT_SECONDS:
            _send_soon(number)  # a half-imported module can swallow it, or keep a lock for good
            return
        if number != signal.SIGINT:  # a closing terminal and its shell each send one
            signal.signal(number, signal.SIG_IGN)
        raise KeyboardInterrupt

    def recover(lost: "sys.UnraisableHookArgs") -> None:
        """Python drops what is raised in a finalizer, or in a callback from C."""
        if lost.exc_type is KeyboardInterrupt and heard:
            signal.signal(heard[-1][0], interrupt)
            _send_soon(heard[-1][0])
        else:
            report(lost)

    for stop in stops:
        signal.signal(stop, interrupt)
    sys.unraisablehook = recover
    try:
        yield
    except BaseException as error:
        is_handled = isinstance(error, SystemExit) and error.code != INTERRUPTED
        if not heard or is_handled:
            raise
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        for clean in _cleanups:
            clean()
        for stream in (sys.stdout, sys.stderr):
            with suppress(OSError, ValueError):
                stream.flush()
        os._exit(INTERRUPTED)  # a normal exit would wait for threads that may be compiling
    finally:
        for stop in stops:
            signal.signal(stop, signal.SIG_DFL)


def _is_importing(frame: FrameType | None) -> bool:
    while frame is not None and frame.f_code.co_filename != "<frozen importlib._bootstrap>":
        frame = frame.f_back
    return frame is not None


def _send_soon(number: int) -> None:
    def send() -> None:
        if sys.platform == "win32":
            signal.raise_signal(number)
        else:  # only a signal to the main thread itself wakes it from a wait
            signal.pthread_kill(threading.main_thread().ident or 0, number)

    timer = threading.Timer(_RETRY_SECONDS, send)
    timer.daemon = True
    timer.start()

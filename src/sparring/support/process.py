"""Settings for a process that is Sparring's own: the command, or a worker. Never a caller's."""

import gc
import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from types import FrameType

INTERRUPTED = 130
_RETRY_SECONDS = 0.05
_IMPORT_SECONDS = 10


def collect_garbage_seldom() -> None:
    """Importing and compiling make a million lasting objects, which Python would scan often."""
    gc.set_threshold(200_000, 30, 30)


@contextmanager
def ending_on_ctrl_c() -> Iterator[None]:
    """Ctrl-C unwinds the block, so that it can save and clean up, and then ends the process.

    Whatever the block then raises is a result of the interruption, and is not shown.
    """
    if signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield  # a background job ignores it
        return
    heard, report = list[float](), sys.unraisablehook

    def interrupt(_: int, frame: FrameType | None) -> None:
        heard.append(time.monotonic())
        if not _is_importing(frame) or heard[-1] > heard[0] + _IMPORT_SECONDS:
            raise KeyboardInterrupt
        _interrupt_soon()  # a half-imported module can swallow it, or keep a lock for good

    def recover(lost: "sys.UnraisableHookArgs") -> None:
        """Python drops what is raised in a finalizer, or in a callback from C."""
        _interrupt_soon() if lost.exc_type is KeyboardInterrupt else report(lost)

    signal.signal(signal.SIGINT, interrupt)
    sys.unraisablehook = recover
    try:
        yield
    except BaseException as error:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        is_handled = isinstance(error, SystemExit) and error.code != INTERRUPTED
        if not heard or is_handled:
            raise
        for stream in (sys.stdout, sys.stderr):
            with suppress(OSError, ValueError):
                stream.flush()
        os._exit(INTERRUPTED)  # a normal exit would wait for threads that may be compiling
    finally:
        signal.signal(signal.SIGINT, signal.SIG_DFL)


def _is_importing(frame: FrameType | None) -> bool:
    while frame is not None and frame.f_code.co_filename != "<frozen importlib._bootstrap>":
        frame = frame.f_back
    return frame is not None


def _interrupt_soon() -> None:
    def send() -> None:
        if sys.platform == "win32":
            signal.raise_signal(signal.SIGINT)
        else:  # only a signal to the main thread itself wakes it from a wait
            signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)

    timer = threading.Timer(_RETRY_SECONDS, send)
    timer.daemon = True
    timer.start()

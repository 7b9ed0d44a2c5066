"""A process for long work. It can be held at any point, and its memory is freed when it ends."""

import _thread
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from typing import IO, Any, TypeVar

from sparring.app.signals import Gate
from sparring.support.errors import SparringError
from sparring.support.listener import Listener
from sparring.support.process import collect_garbage_seldom

Result = TypeVar("Result")
_NICENESS = 5
_SECONDS_TO_END = 2


class Worker:
    """With a gate, it yields to other programs, is held while that is shut, and ends with the app.

    With none it runs a game, which does none of these.
    """

    def __init__(self, gate: Gate | None) -> None:
        flags = 0
        if sys.platform == "win32":
            flags = subprocess.CREATE_NO_WINDOW | (subprocess.IDLE_PRIORITY_CLASS if gate else 0)
        self._gate, self._lock = gate, threading.Lock()
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, str(_NICENESS) if gate else "game"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={"OPENBLAS_NUM_THREADS": "1", **os.environ},
            creationflags=flags,
        )
        if gate:
            gate.follow(self._send)

    def call(self, function: Callable[..., Result], *arguments: Any, listener: Listener) -> Result:
        """`function` is a module's own, and takes a `listener` too."""
        assert self._process.stdout is not None
        self._send(pickle.dumps((function, arguments)))  # unpacking imports, which may be held
        while True:
            try:
                kind, *content = pickle.load(self._process.stdout)  # from our own process
            except (EOFError, OSError, ValueError, pickle.UnpicklingError):
                raise SparringError("the work stopped before it was done") from None
            if kind == "result":
                result: Result = content[0]
                return result
            if kind == "error":
                raise SparringError(*content)
            getattr(listener, kind)(*content)

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def close(self) -> None:
        """Work that is under way is dropped. Any thread may call this."""
        assert self._process.stdin is not None
        assert self._process.stdout is not None
        if self._gate:
            self._gate.unfollow(self._send)
        with suppress(OSError):
            self._process.stdin.close()
        try:
            self._process.wait(_SECONDS_TO_END)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()
        self._process.stdout.close()

    def _send(self, message: object) -> None:
        assert self._process.stdin is not None
        with self._lock:
            _write(self._process.stdin, message)


def _write(pipe: IO[bytes], message: object) -> None:
    with suppress(OSError, ValueError):  # the far end has gone, which its reader will notice
        pipe.write(pickle.dumps(message))
        pipe.flush()


class _Relay(Listener):
    def __init__(self, pipe: IO[bytes]) -> None:
        self._pipe = pipe

    def progress(self, task: str, done: int, total: int) -> None:
        _write(self._pipe, ("progress", task, done, total))

    def note(self, message: str) -> None:
        _write(self._pipe, ("note", message))

    def warn(self, message: str) -> None:
        _write(self._pipe, ("warn", message))


def _serve(is_game: bool) -> None:
    # Libraries print, and on Windows some hang as they load if a thread is reading standard input.
    orders, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    for stream in (0, 1):
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)
    calls: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
    may_run, must_end = threading.Event(), threading.Event()

    def hold(*_: object) -> None:
        """A signal's handler runs between any two steps, so work need not look at the gate."""
        may_run.wait()
        if must_end.is_set():
            must_end.clear()  # or a second signal would cut the work's cleaning up short
            sys.exit()

    def obey() -> None:
        with suppress(EOFError, OSError, pickle.UnpicklingError):
            while True:
                order = pickle.load(orders)
                if isinstance(order, bytes):
                    calls.put(order)
                elif order:
                    may_run.set()
                else:
                    may_run.clear()
                    _thread.interrupt_main()
        calls.put(None)
        if not is_game:
            must_end.set()
            may_run.set()
            _thread.interrupt_main()
            time.sleep(_SECONDS_TO_END)
            os._exit(1)

    if not is_game:
        signal.signal(signal.SIGINT, hold)
        if sys.platform != "win32":
            os.nice(int(sys.argv[1]))
    collect_garbage_seldom()
    threading.Thread(target=obey, daemon=True).start()
    while call := calls.get():
        try:
            function, arguments = pickle.loads(call)
            _write(replies, ("result", function(*arguments, listener=_Relay(replies))))
        except Exception as error:
            _write(replies, ("error", explained(error)))


def explained(error: Exception) -> str:
    """For the user. A bug's traceback goes to standard error."""
    if isinstance(error, SparringError):
        return str(error)
    if sys.stderr:
        traceback.print_exception(error)
    return f"Sparring failed ({type(error).__name__}: {error})"


if __name__ == "__main__":
    with suppress(SystemExit, KeyboardInterrupt):
        _serve(sys.argv[1] == "game")
    os._exit(0)  # a normal exit would wait for the pipe that another thread is reading

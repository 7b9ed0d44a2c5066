"""Shows what long work says: as a bar on a terminal, and as a line now and then in a log."""

import logging
import sys
import time
import warnings
from typing import TYPE_CHECKING, Self

from sparring.cli.output import say
from sparring.support.listener import Listener
from sparring.support.text import printable

if TYPE_CHECKING:
    from rich.progress import Progress

_SECONDS_BEFORE_BAR = 0.3
_SECONDS_BETWEEN_LINES = 3.0
_LOG = logging.getLogger("sparring")


class _Saying(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage())


class Console(Listener):
    def __init__(self, bar: bool = True) -> None:
        self._has_bar = bar and sys.stderr.isatty()
        self._bar: Progress | None = None
        self._last_shown = time.monotonic()
        self._handler = _Saying()

    def __enter__(self) -> Self:
        _LOG.setLevel(logging.INFO)
        _LOG.addHandler(self._handler)
        # Calls that take no listener warn in Python's way, which would show a line of source.
        self._show_warning = warnings.showwarning
        warnings.showwarning = lambda message, *_, **__: self.warn(str(message))
        return self

    def __exit__(self, *_: object) -> None:
        _LOG.removeHandler(self._handler)
        warnings.showwarning = self._show_warning
        self._clear()

    def note(self, message: str) -> None:
        self._clear()
        say(printable(message))

    def warn(self, message: str) -> None:
        self.note(f"warning: {message}")

    def progress(self, task: str, done: int, total: int) -> None:
        waited = time.monotonic() - self._last_shown
        if done == total:
            self._clear()
        elif self._has_bar and waited > _SECONDS_BEFORE_BAR:
            bar = self._bar or self._start_bar(task, total)
            bar.update(bar.task_ids[0], completed=done)
        elif waited > _SECONDS_BETWEEN_LINES:
            self._last_shown += waited
            say(f"{task}: {done / total:.0%}")

    def _start_bar(self, task: str, total: int) -> "Progress":
        from rich import console, progress

        self._bar = progress.Progress(
            console=console.Console(stderr=True), transient=True, redirect_stdout=False
        )
        self._bar.add_task(task, total=total)
        self._bar.start()
        return self._bar

    def _clear(self) -> None:
        if self._bar is not None:
            self._bar.stop()
            self._bar = None

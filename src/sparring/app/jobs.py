"""Work that the user asked for, done one job at a time while no game is being played."""

import itertools
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from sparring.app.signals import Changes, Gate
from sparring.app.worker import Worker, explained
from sparring.support.listener import Listener

_numbers = itertools.count(1)


@dataclass(eq=False)
class Job(Listener):
    title: str
    subject: str
    """What it is about, such as a ghost's file."""
    function: Callable[..., Any]
    arguments: tuple[Any, ...]
    then: Callable[[Any], None] | None = None
    """Hears the result, or None if the job failed or was cancelled. Not if the app closed."""
    is_game: bool = False
    is_asked_for: bool = True
    number: int = field(default_factory=lambda: next(_numbers))
    task: str = "Waiting"
    share: float | None = None
    notes: list[str] = field(default_factory=list)
    error: str | None = None
    changes: Changes = field(default_factory=Changes)

    def progress(self, task: str, done: int, total: int) -> None:
        self.task, self.share = task, done / total if total else None
        self.changes.announce()

    def note(self, message: str) -> None:
        self.notes.append(message)
        self.changes.announce()

    warn = note


class Jobs:
    def __init__(self, gate: Gate, changes: Changes) -> None:
        self._gate, self._changes = gate, changes
        self._lock = threading.RLock()
        self.all: list[Job] = []
        """Those that wait or run, and those that failed and have not been dismissed."""
        self._running: tuple[Job, Worker] | None = None
        self._is_busy = self._is_closed = False

    def about(self, subject: str) -> list[Job]:
        return [job for job in self.all if job.subject == subject]

    def start(self, job: Job) -> None:
        """Asking twice for the same thing starts it once. It replaces a failure of that thing."""
        with self._lock:
            same = [other for other in self.about(job.subject) if other.function is job.function]
            if self._is_closed or any(other.error is None for other in same):
                return
            job.changes, self.all = self._changes, [*(j for j in self.all if j not in same), job]
            if job.is_game:
                threading.Thread(target=self._play, args=(job,), daemon=True).start()
            elif not self._is_busy:
                self._is_busy = True
                threading.Thread(target=self._work, daemon=True).start()
        self._changes.announce()

    def cancel(self, number: int) -> None:
        """It also dismisses a failure."""
        with self._lock:
            job = next((job for job in self.all if job.number == number), None)
            if job is None or (job.is_game and job.error is None):
                return
            self.all = [other for other in self.all if other is not job]
            running, is_ended, job.error = self._running, job.error is not None, "cancelled"
        if running and running[0] is job:
            running[1].close()
        if job.then and not is_ended:
            job.then(None)
        self._changes.announce()

    def close(self) -> None:
        with self._lock:
            self._is_closed, self.all, running = True, [], self._running
        if running:
            running[1].close()

    def _work(self) -> None:
        worker = None
        while True:
            with self._lock:
                job = next((j for j in self.all if j.error is None and not j.is_game), None)
                if job is None:
                    self._is_busy, self._running = False, None
                    break
                worker = worker or Worker(self._gate)
                self._running = job, worker
            self._run(job, worker)
            if job.error is not None or not worker.is_alive:
                worker.close()
                worker = None
        if worker:
            worker.close()

    def _play(self, job: Job) -> None:
        self._gate.set_playing(job, True)
        try:
            self._run(job, worker := Worker(None))
            worker.close()
        finally:
            self._gate.set_playing(job, False)
            self._changes.announce()

    def _run(self, job: Job, worker: Worker) -> None:
        job.progress("Starting", 0, 0)
        result = error = None
        try:
            result = worker.call(job.function, *job.arguments, listener=job)
        except Exception as failure:
            error = explained(failure)
        if job.then and job in self.all:
            try:
                job.then(result)
            except Exception as failure:
                error = error or explained(failure)
        with self._lock:
            job.error = job.error or error
            self.all = [other for other in self.all if other is not job or job.error]
        self._changes.announce()

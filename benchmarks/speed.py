"""Reading on one core, in CPU time, beside a peer in the same run. Linux only."""

import os
import statistics
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import peppi_py

import sparring
from benchmarks.data import Bench
from benchmarks.report import Report

_REPEATS = 5
_PEPPI_PANICS = ("3.3.", "3.4.", "3.5.", "3.6.")


@contextmanager
def _one_core() -> Iterator[None]:
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def _median_seconds(*jobs: Callable[[], object]) -> list[float]:
    """The jobs take turns, so that a slow spell of the machine falls on both."""

    def timed(job: Callable[[], object]) -> float:
        start = time.process_time()
        job()
        return time.process_time() - start

    with _one_core():
        rounds = [[timed(job) for job in jobs] for _ in range(_REPEATS)]
    return [statistics.median(times) for times in zip(*rounds, strict=True)]


def reading(bench: Bench, report: Report) -> None:
    frames = {
        recording.file: len(recording)
        for recording in sparring.recordings(bench.replays)
        if not recording.version.startswith(_PEPPI_PANICS)
    }

    def read_each(read: Callable[[str], object]) -> Callable[[], object]:
        return lambda: sum(read(path) is not None for path in frames)

    ours, theirs = _median_seconds(read_each(sparring.read), read_each(peppi_py.read_slippi))
    total = sum(frames.values())
    report.table(
        f"Reading {len(frames)} unpacked replays, {total:,} frames",
        ["Reader", "Million frames a second"],
        [["Sparring", f"{total / ours / 1e6:.2f}"], ["peppi-py", f"{total / theirs / 1e6:.2f}"]],
    )
    report.target("Reading, against peppi-py", theirs / ours, ">=", 7, 10, "{:.1f}x")


def one_characters_games(bench: Bench) -> list[Path]:
    """A ghost has one character, and no one person has enough games: take Falco on port 1."""
    return [
        Path(recording.file)
        for recording in sparring.recordings(bench.replays)
        if any((f.port, f.character) == (1, "falco") for f in recording.fighters)
    ]

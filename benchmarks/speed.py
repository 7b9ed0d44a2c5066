"""Reading and learning on one core, as ratios to a peer in the same run. Linux only."""

import os
import statistics
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import peppi_py

import sparring
from benchmarks.commands import CURRENT, first_release, run_command
from benchmarks.data import Bench
from benchmarks.report import Report

_REPEATS = 5
_LEARNED_REPLAYS = 100
_PEPPI_PANICS = ("3.3.", "3.4.", "3.5.", "3.6.")


@contextmanager
def _one_core() -> Iterator[None]:
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def _median_seconds(*jobs: Callable[[], object], repeats: int = _REPEATS) -> list[float]:
    """The jobs take turns, so that a slow spell of the machine falls on both."""

    def timed(job: Callable[[], object]) -> float:
        start = time.perf_counter()
        job()
        return time.perf_counter() - start

    with _one_core():
        rounds = [[timed(job) for job in jobs] for _ in range(repeats)]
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


def learning(bench: Bench, report: Report) -> None:
    """The first release learned only a Melee player's moves, so that is what is compared."""
    games = one_characters_games(bench)[:_LEARNED_REPLAYS]
    release, output = first_release(bench), bench.folder / "speed.ghost"

    def learn(source: Path, *options: str) -> Callable[[], object]:
        return lambda: run_command(
            source, "learn", *games, "--player", "p1", "-o", output, *options
        )

    jobs = learn(release), learn(CURRENT, "--play", "none"), learn(CURRENT)
    for job in jobs:  # warms the caches
        job()
    assert len(sparring.load_ghost(output).games) == _LEARNED_REPLAYS
    seconds = _median_seconds(*jobs, repeats=3)
    names = "The first release: moves", "`--play none`: moves", "By default: moves and a policy"
    report.table(
        f"Learning {len(games)} unpacked replays on one core, as a whole command",
        ["Job", "Seconds"],
        [[name, f"{taken:.2f}"] for name, taken in zip(names, seconds, strict=True)],
    )
    speed = seconds[0] / seconds[1]
    report.target("Learning moves, against the first release", speed, ">=", 1, None, "{:.1f}x")

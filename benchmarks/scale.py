"""Learning 1,000 replays on one worker and on two, and then adding one more."""

import shutil
import time

import numpy as np

import sparring
from benchmarks.data import Bench
from benchmarks.report import Report
from benchmarks.size import reseeded
from benchmarks.speed import one_characters_games

_REPLAYS = 1000


class _Starter(sparring.Listener):
    """Notes when the first replay is read, by which time the workers have started."""

    started = 0.0

    def progress(self, task: str, done: int, total: int) -> None:
        if done and not self.started:
            self.started = time.perf_counter()


def run(bench: Bench, report: Report) -> None:
    games, folder = one_characters_games(bench), bench.folder / "copies" / "thousand"
    ghost, extra = bench.folder / "thousand.ghost", bench.folder / "one_more.slp"
    folder.mkdir(parents=True, exist_ok=True)
    extra.write_bytes(reseeded(games[0], _REPLAYS))

    def seconds(paths: object, **options: object) -> tuple[float, float]:
        """With start-up, and without."""
        start, starter = time.perf_counter(), _Starter()
        learned = sparring.learn(
            paths, "p1", character="falco", play="none", listener=starter, **options
        )
        sparring.save(learned, ghost, force=True)
        assert len(learned.games) == _REPLAYS + ("into" in options)
        return time.perf_counter() - start, time.perf_counter() - starter.started

    try:
        for number in range(_REPLAYS):
            (folder / f"{number}.slp").write_bytes(reseeded(games[number % len(games)], number))
        turns = [
            (seconds(folder, workers=1), seconds(folder, workers=2), seconds(extra, into=ghost))
            for _ in range(3)
        ]
    finally:
        shutil.rmtree(folder)
    one, two, added = np.median(turns, axis=0)
    whole, started = one / two
    name = f"Two workers, against one ({one[0]:.1f} s; {whole:.2f}x with their start-up)"
    report.target(name, started, ">=", 1.7, None, "{:.2f}x")
    share = added[0] / one[0]
    report.target("Adding a game, of learning them all", share, "<=", 0.1, None, "{:.1%}")

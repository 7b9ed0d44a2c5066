"""What a ghost costs: the time to learn it, its speed in play, and its file."""

import time

import sparring
from benchmarks.alpha.pool import record_pool
from benchmarks.data import Bench
from benchmarks.report import Report
from sparring.agents.contender import make_contender
from sparring.agents.series import play_series
from sparring.support.files import MEGABYTE


def run(bench: Bench, report: Report) -> None:
    record_pool(pool := bench.folder / "alpha" / "pool")
    matches, ghosts = sorted(pool.iterdir()), {}
    sparring.learn(matches[0], "p1", character="kite", workers=1)  # loads the compiled code
    for name, paths in (("three", matches[:6:2]), ("many", matches)):
        start = time.process_time()
        ghost = ghosts[name] = sparring.learn(paths, "p1", character="kite", workers=1)
        share = (time.process_time() - start) / 60 / ghost.minutes
        title = f"Learning {len(ghost.games)} matches, as a share of the time played"
        report.target(title, share, "<=", 0.1, 1 / 30, "{:.1%}")
    sparring.save(ghosts["many"], path := bench.folder / "many.ghost")
    title = f"The file of {len(ghosts['many'].games)} matches, in MB"
    report.target(title, path.stat().st_size / MEGABYTE, "<=", 2, 1, "{:.2f}")
    sides = [make_contender(ghost) for ghost in ghosts.values()]
    start = time.process_time()
    frames = sum(map(len, play_series(*sides, 6, 0)))
    speed = frames / 60 / (time.process_time() - start)
    report.target("Ghost against ghost, over real time", speed, ">=", 150, 500, "{:.0f}x")

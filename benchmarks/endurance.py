"""Ten times the input, and ten million frames of play. Linux only."""

import resource
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from itertools import count
from multiprocessing import get_context
from pathlib import Path

import numpy as np

import sparring
from benchmarks.alpha.pool import record_pool
from benchmarks.data import Bench, on_all_cores
from benchmarks.report import Report
from benchmarks.rival.adaptation import ghost_of
from sparring.agents.contender import AgentOptions, make_contender
from sparring.agents.live_learner import LiveLearner
from sparring.agents.series import new_match

_FRAMES = 10_000_000
_JOBS: dict[str, Callable[[list[Path], Path], object]] = {
    "learn": lambda files, _: sparring.learn(files, "p1", workers=1),
    "scout": lambda files, _: sparring.scout(files, "p1", base="none", workers=1),
    "profile": lambda files, folder: sparring.draft(files, folder / "grown.toml"),
}


def _peak() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000


def _cost(job: str, files: list[Path], folder: Path) -> tuple[float, float]:
    _JOBS[job](files[:2], folder)  # loads the compiled code
    start = time.process_time()
    _JOBS[job](files, folder)
    return time.process_time() - start, _peak()


def growth(bench: Bench, report: Report) -> None:
    record_pool(pool := bench.folder / "alpha" / "pool")
    mirrored = [path for path in sorted(pool.iterdir()) if path.stem.endswith("-0")]
    files = [p for p in mirrored if sparring.read(p).fighter(1).character == "kite"][:30]
    frames = [sum(map(len, sparring.recordings(some))) for some in (files[::10], files)]
    for job in _JOBS:
        with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as fresh:
            few, many = (
                np.array(fresh.submit(_cost, job, some, bench.folder).result())
                for some in (files[::10], files)
            )
        for measure, ratio in zip(("time", "peak memory"), many / few, strict=True):
            name = f"`{job}` on {frames[1] / frames[0]:.1f} times the frames: {measure}"
            report.target(name, ratio, "<=", 1.2 * frames[1] / frames[0], None, "{:.1f}x")


def _long_series(persona: str, frames: int) -> tuple[float, int]:
    """Memory gained after the first tenth, and the longest time for which both pads were still."""
    ghost = ghost_of(persona, 0)
    sides = (
        make_contender(ghost, AgentOptions(counter=0.5)),
        make_contender("rival", AgentOptions(difficulty="even")),
    )
    played, early, longest = 0, 0.0, 0
    for seed in count():
        match = new_match(*sides, seed, [LiveLearner(ghost, persona, 1)] * (seed % 10 == 0))
        own, other = match.play().fighters
        for fighter in (own, other):
            assert 0 <= fighter.columns["health"].min() <= fighter.columns["health"].max() <= 1100
        pads = (own.inputs["pad"] << 8 | other.inputs["pad"])[own.columns["phase"] == 1]
        longest = max(longest, np.diff(np.flatnonzero(np.diff(pads, prepend=-1, append=-1))).max())
        played += len(own.present)
        early = early or _peak() * (played > frames // 10)
        if played >= frames:
            break
    return _peak() - early, longest


def soak(bench: Bench, report: Report) -> None:
    gains, stills = zip(
        *on_all_cores(_long_series, ("rushdown", "zoner"), [_FRAMES // 2] * 2), strict=True
    )
    report.target(f"Memory gained in {_FRAMES:,} frames", max(gains), "<=", 20, None, "{:.0f} MB")
    report.target("Longest with both pads still", max(stills) / 60, "<=", 10, None, "{:.1f} s")

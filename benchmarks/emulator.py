"""The emulator with a ghost at the pad, beside the bare emulator."""

import time
from pathlib import Path

import numpy as np

import sparring
from benchmarks.data import Bench
from benchmarks.report import Report
from sparring.bridges.emulator.console import Console

_CARTRIDGE = Path(__file__).parents[1] / "cartridge"
_ROM, _GAME = _CARTRIDGE / "pocket_spar.gba", _CARTRIDGE / "pocket_spar.toml"
_FRAMES = 6000


def _bare() -> None:
    with Console(_ROM) as console:
        for _ in range(_FRAMES):
            console.core.step()


def run(bench: Bench, report: Report) -> None:
    log = bench.folder / "cartridge.txt"
    sparring.emulate(_ROM, _GAME, "rival", frames=_FRAMES, log=log)
    ghost = sparring.learn(log, "p1", game=_GAME, base="none")
    times = []
    for _ in range(5):
        for job in (_bare, lambda: sparring.emulate(_ROM, _GAME, ghost, frames=_FRAMES)):
            start = time.perf_counter()
            job()
            times.append(time.perf_counter() - start)
    bare, bridged = np.median(np.reshape(times, (-1, 2)), axis=0)
    report.target(
        f"With a ghost playing, of the bare {_FRAMES / bare:,.0f} frames a second",
        bare / bridged,
        ">=",
        0.7,
        None,
        "{:.0%}",
    )

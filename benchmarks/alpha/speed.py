"""The rules in a compiled loop."""

import time

import numpy as np

import sparring
from benchmarks.data import Bench
from benchmarks.report import Report
from sparring.agents.contender import make_contender
from sparring.agents.study import match_of
from sparring.alpha import rules
from sparring.alpha.tables import load_tables
from sparring.support.compiled import compiled

_TURNS = 5


@compiled
def _replay(match: np.ndarray, fighters: np.ndarray, tables: tuple, pads: np.ndarray) -> None:
    for row in range(len(pads)):
        rules.tick(match, fighters, *tables, pads[row, 0], pads[row, 1])


def rules_speed() -> float:
    """Frames a second, on the inputs of a match between two personas."""
    recording = match_of(make_contender("persona:rushdown"), 0)
    pads = np.column_stack([fighter.inputs["pad"][1:] for fighter in recording.fighters]).astype(
        np.int64
    )
    game, speeds = sparring.AlphaFighter(*(fighter.character for fighter in recording.fighters)), []
    for _ in range(_TURNS):
        game.start()
        start = time.perf_counter()
        _replay(game.match, game.fighters, tuple(load_tables()), pads)
        speeds.append(len(pads) / (time.perf_counter() - start))
        assert game.winner == recording.winner
    return float(np.median(speeds))


def run(bench: Bench, report: Report) -> None:
    report.target("Rules, million frames a second", rules_speed() / 1e6, ">=", 1, None, "{:.1f}")

"""What `--counter 0.5` gains a ghost, and whether it is still its owner's."""

from pathlib import Path

import numpy as np

from benchmarks.alpha.classifier import SCOUT, Classifier
from benchmarks.alpha.pool import PERSONAS, record_pool
from benchmarks.data import Bench, on_all_cores
from benchmarks.report import Report, in_percent
from benchmarks.rival.adaptation import ghost_of, wins
from sparring.agents.contender import AgentOptions, make_contender
from sparring.agents.series import play_series
from sparring.analysis.play_stats import stats_of

_SEEDS, _SCREENING_MATCHES = 4, 12


def _trial(persona: str, pool: Path) -> list[tuple[float, ...]]:
    """For each seed: wins at 0, wins at 0.5 in matches 11 to 20, and how those are classed."""
    ghost, classifier = ghost_of(persona, 0), Classifier(pool)
    plain = make_contender(ghost)
    fair = [
        name
        for name in PERSONAS
        if 0.25 <= np.mean(wins(plain, name, _SCREENING_MATCHES, 500)) <= 0.6
    ]
    unused = set(np.flatnonzero(ghost.cases.move_counts == 0))
    results = []
    for seed in range(_SEEDS * bool(fair)):
        opponent = fair[seed % len(fair)]
        series = play_series(
            make_contender(ghost, AgentOptions(counter=0.5)),
            make_contender(f"persona:{opponent}"),
            20,
            seed,
        )
        late = [stats_of(SCOUT, recording, 1) for recording in list(series)[10:]]
        strays = sum(c.moves[move] for c in late for move in unused) / sum(
            c.moves.total() for c in late
        )
        is_owner = [classifier.owner(stats) == persona for stats in late]
        results.append(
            (
                np.mean(wins(plain, opponent, 10, seed)),
                np.mean([c.sums["wins"] == 1 for c in late]),
                np.mean(is_owner),
                strays,
            )
        )
    return results


def run(bench: Bench, report: Report) -> None:
    record_pool(pool := bench.folder / "alpha" / "pool")
    trials = on_all_cores(_trial, PERSONAS, [pool] * len(PERSONAS))
    plain, countering, is_owner, strays = np.array([row for trial in trials for row in trial]).T
    report.table(
        f"Ghosts that counter, {len(plain)} series",
        [
            "Wins at 0",
            "Wins at 0.5",
            "Gain",
            "Classed as the owner",
            "Moves that the owner never made",
        ],
        [
            [
                *map(in_percent, (plain, countering, countering - plain, is_owner)),
                f"{strays.mean():.2%}",
            ]
        ],
    )
    report.target("Gain at counter 0.5", (countering - plain).mean(), ">=", 0.15, None, "{:.0%}")
    report.target("Still classed as its owner", is_owner.mean(), ">=", 0.8, None, "{:.0%}")

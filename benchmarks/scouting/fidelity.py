"""How much better a ghost knows its owner with more minutes of their play."""

import numpy as np

import sparring
from benchmarks.data import TEST_GAMES, Bench
from benchmarks.report import Point, Report, mean_of

_GAME_COUNTS = (1, 2, 3, 5, 7)


def run(bench: Bench, report: Report) -> None:
    sets = [s for s in bench.sets if len(s.games) >= max(_GAME_COUNTS) + TEST_GAMES]
    lines = {"Default ghost": [], "Its base alone": [], "Classic ghost": []}
    for count in _GAME_COUNTS:
        ghosts = [
            sparring.learn(s.games[:count], s.player, base=bench.bases[s.other_fold]) for s in sets
        ]
        results = [
            sparring.evaluate(ghost, s.games[-TEST_GAMES:])
            for ghost, s in zip(ghosts, sets, strict=True)
        ]
        scores = np.array(
            [(r.top1, r.baselines["base"].top1, r.baselines["classic"].top1) for r in results]
        )
        for line, column in zip(lines.values(), scores.T, strict=True):
            line.append(Point(np.mean([ghost.minutes for ghost in ghosts]), *mean_of(100 * column)))
    title = f"Fidelity to {len(sets)} Melee players"
    report.chart("fidelity.svg", title, "Minutes of play learned", "Next move named (%)", lines)
    report.table(
        title,
        ["Minutes", *lines],
        [
            [f"{row[0].x:.0f}", *(f"{p.y:.1f}%" for p in row)]
            for row in zip(*lines.values(), strict=True)
        ],
    )

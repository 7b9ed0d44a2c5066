"""No one repeated move beats everything, and no combo is endless."""

from itertools import product

import numpy as np

from benchmarks.alpha.pool import PERSONAS
from benchmarks.data import Bench, on_all_cores
from benchmarks.report import Report
from benchmarks.rival.tricks import TRICKS, Trickster
from sparring.agents.contender import Contender, make_contender
from sparring.agents.series import play_series
from sparring.alpha.hits import LONGEST_COMBO
from sparring.alpha.roster import CHARACTERS

_MOVES = [*(trick[0] for trick in TRICKS if len(trick) == 1), "anti_air"]
_MATCHES = 4


def _play(move: str, character: str) -> tuple[list[float], int]:
    """Its share of wins against each persona and each other move, and the longest combo."""
    spammer = Contender(Trickster([move]), move, character)
    opponents = [make_contender(f"persona:{name}") for name in PERSONAS]
    opponents += [
        Contender(Trickster([other]), other, character) for other in _MOVES if other != move
    ]
    series = [list(play_series(spammer, opponent, _MATCHES, 0)) for opponent in opponents]
    longest = max(
        f.columns["combo"].max() for matches in series for m in matches for f in m.fighters
    )
    return [np.mean([match.winner == 1 for match in matches]) for matches in series], longest


def run(bench: Bench, report: Report) -> None:
    entries = list(product(_MOVES, CHARACTERS))
    results = on_all_cores(_play, *zip(*entries, strict=True))
    losses = [sum(share < 0.5 for share in shares) for shares, _ in results]
    report.table(
        f"One move, repeated, in {_MATCHES} matches against each of {len(results[0][0])} opponents",
        [
            "Move",
            "Character",
            "Won against personas",
            "Won against other moves",
            "Opponents that beat it",
        ],
        [
            [
                *entry,
                f"{np.mean(shares[: len(PERSONAS)]):.0%}",
                f"{np.mean(shares[len(PERSONAS) :]):.0%}",
                str(lost),
            ]
            for entry, (shares, _), lost in zip(entries, results, losses, strict=True)
        ],
    )
    report.target("Opponents that beat the best repeated move", min(losses), ">=", 1, None, "{}")
    report.target(
        "Longest combo", max(longest for _, longest in results), "<=", LONGEST_COMBO, None, "{}"
    )

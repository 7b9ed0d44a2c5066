"""Does `--counter 0.5` beat a bot that repeats one move, and how far does it move a ghost?"""

from collections import Counter
from itertools import product

import numpy as np

from benchmarks.alpha.pool import PERSONAS
from benchmarks.data import Bench
from benchmarks.report import Report
from benchmarks.rival.adaptation import ghost_of
from benchmarks.rival.tricks import Trickster
from sparring.agents.contender import AgentOptions, Contender, make_contender
from sparring.agents.series import play_series
from sparring.situations.observer import Observer

_MOVES = ("low_strong", "projectile", "throw")
_MATCHES = 6


def _series(side: Contender, move: str, observer: Observer) -> tuple[float, np.ndarray]:
    """The share of rounds won, and the square roots of each move's share."""
    rounds, uses = Counter[int](), np.zeros(len(observer.profile.choices))
    for match in play_series(side, Contender(Trickster([move]), move, "anvil"), _MATCHES, 0):
        rounds.update({fighter.port: fighter.columns["wins"][-1] for fighter in match.fighters})
        uses += np.bincount(observer.decision_rows(match, 1)[1], minlength=len(uses))
    return rounds[1] / rounds.total(), np.sqrt(uses / uses.sum())


def run(bench: Bench, report: Report) -> None:
    found = {move: [] for move in _MOVES}
    ghosts = {persona: ghost_of(persona, 0) for persona in PERSONAS[::2]}
    for (persona, ghost), move in product(ghosts.items(), _MOVES):
        observer = Observer(ghost.profile)
        _, owners = _series(make_contender(f"persona:{persona}"), move, observer)
        sides = (make_contender(ghost, AgentOptions(counter=counter)) for counter in (0, 0.5))
        wins, mixes = zip(*(_series(side, move, observer) for side in sides), strict=True)
        plain, countering = (np.sqrt(max(1 - mix @ owners, 0)) for mix in mixes)
        found[move].append((*wins, countering - plain))
    rows = []
    for move, results in found.items():
        plain, countering, rise = np.array(results).T
        rows.append([
            move, f"{plain.mean():.0%}", f"{countering.mean():.0%} ({countering.min():.0%})",
            f"{rise.mean():.2f} ({rise.max():.2f})",
        ])  # fmt: skip
        report.target(f"Rounds won against {move}", countering.mean(), ">=", 0.5, None, "{:.0%}")
        report.target(f"Rise in distance against {move}", rise.mean(), "<=", 0.08, None, "{:.2f}")
    header = ["Bot", "Rounds won at 0", "At 0.5 (the worst)", "Rise in distance (the worst)"]
    report.table(f"{len(ghosts)} ghosts against bots that repeat one move", header, rows)

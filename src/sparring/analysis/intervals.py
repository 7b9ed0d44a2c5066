"""How sure a rate is, when decisions within one game are alike."""

from collections.abc import Sequence
from math import sqrt
from statistics import NormalDist

Z95 = NormalDist().inv_cdf(0.975)


def wilson(count: float, chances: float, clustering: float = 1) -> tuple[float, float]:
    """A 95% interval. `clustering` is how many decisions are worth one independent one."""
    rate, worth = count / chances, chances / clustering
    pull = Z95**2 / worth
    reach = Z95 * sqrt(rate * (1 - rate) / worth + pull / worth / 4)
    return max((rate + pull / 2 - reach) / (1 + pull), 0), min(
        (rate + pull / 2 + reach) / (1 + pull), 1
    )


def clustering_of(games: Sequence[tuple[int, int]]) -> float:
    """From each game's count and chances: how much more its rates vary than coin tosses would."""
    count, chances = map(sum, zip(*games, strict=True))
    rate = count / chances
    if len(games) < 2 or rate in (0, 1):
        return 1
    scatter = sum((k - rate * n) ** 2 / n for k, n in games) / (rate * (1 - rate))
    return max(scatter / (len(games) - 1), 1)

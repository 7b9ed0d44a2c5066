"""A search for the cheese that does best against the rival, by successive halving.

python -m benchmarks.rival.search SEED [CANDIDATES]
"""

import random
import sys
from collections.abc import Iterable
from itertools import islice
from statistics import fmean

from benchmarks.rival.cheese import Cheese, Recipe, mutated, random_recipe
from benchmarks.rival.series import outcomes
from sparring.agents.contender import make_contender
from sparring.alpha.roster import CHARACTERS

_RUNGS = 2, 4, 8, 16
"""How many matches a candidate has played at each cut. A third of them go on from it."""
_PARENTS = 4


class Trial:
    """One cheese against a rival that learns it from scratch."""

    def __init__(self, recipe: Recipe, draw: random.Random) -> None:
        self.recipe, self.rival, self.played = recipe, draw.choice(CHARACTERS), []
        sides = make_contender(f"rival@{self.rival}"), make_contender(Cheese(recipe))
        self._series = outcomes(*sides, draw.getrandbits(53))

    def play_to(self, matches: int) -> None:
        self.played += islice(self._series, matches - len(self.played))

    @property
    def margin(self) -> float:
        """The rival's, in the later half, as a trick that works only once is no cheese."""
        return fmean(outcome.margin for outcome in self.played[len(self.played) // 2 :])


def halve(recipes: Iterable[Recipe], draw: random.Random) -> list[Trial]:
    """Every trial, those that went furthest and did best first."""
    trials = alive = [Trial(recipe, draw) for recipe in dict.fromkeys(recipes)]
    for matches in _RUNGS:
        for trial in alive:
            trial.play_to(matches)
        alive = sorted(alive, key=lambda trial: trial.margin)[: max(len(alive) // 3, 2)]
    return sorted(trials, key=lambda trial: (-len(trial.played), trial.margin))


def search(seed: int, candidates: int) -> list[Trial]:
    """Random recipes, and then half as many changes to the best of them."""
    draw = random.Random(seed)
    first = halve([random_recipe(draw) for _ in range(candidates)], draw)[:_PARENTS]
    changes = [mutated(first[n % _PARENTS].recipe, draw) for n in range(candidates // 2)]
    return sorted(first + halve(changes, draw)[:_PARENTS], key=lambda trial: trial.margin)


if __name__ == "__main__":
    for found in search(int(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 64):
        record = "".join("W" if outcome.has_won else "." for outcome in found.played)
        print(f"{record:16} {found.margin:+.2f} rival@{found.rival} {tuple(found.recipe)}")

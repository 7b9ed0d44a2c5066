"""The matrix of production sets, and reinforcement with a discount."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import TypeAlias

from sparring.core.random import Random

Index: TypeAlias = tuple[str, str]


@dataclass(frozen=True)
class MatrixOfSets:
    sets: Mapping[Index, Mapping[str, int]] = field(default_factory=dict)
    """What is not here has its initial points."""

    def points(self, index: Index, initial: Mapping[str, int]) -> dict[str, int]:
        learned = self.sets.get(index, {})
        return {name: learned.get(name, points) for name, points in initial.items()}

    def produce(self, index: Index, initial: Mapping[str, int], random: Random) -> str:
        """One of `initial`'s names, exactly in proportion to its points."""
        points = self.points(index, initial)
        return list(points)[random.choose(list(points.values()))]

    def adjusted(
        self, index: Index, initial: Mapping[str, int], name: str, amount: int, ceiling: int
    ) -> "MatrixOfSets":
        """Nothing stays above `ceiling`, so that no lead is too long to overturn."""
        points = self.points(index, initial)
        points[name] = max(1, min(points[name] + amount, max(ceiling, initial[name])))
        return MatrixOfSets({**self.sets, index: points})


def discounted(amount: int, percent: int) -> Iterator[int]:
    """For the newest entry of a log, and then each older one, until nothing is left."""
    while amount:
        yield amount
        # Floor division would leave -1 for ever.
        amount = abs(amount) * percent // 100 * (1 if amount > 0 else -1)

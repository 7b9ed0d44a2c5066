"""The seeded generator: SplitMix64, whose whole state is one integer that C can copy."""

import operator

_MASK = 2**64 - 1


class Random:
    """The same seed gives the same draws on every machine. Save `state` to roll back."""

    def __init__(self, seed: int) -> None:
        self.state = operator.index(seed) & _MASK

    def next(self) -> int:
        """The next 64 random bits."""
        self.state = bits = (self.state + 0x9E3779B97F4A7C15) & _MASK
        bits = ((bits ^ bits >> 30) * 0xBF58476D1CE4E5B9) & _MASK
        bits = ((bits ^ bits >> 27) * 0x94D049BB133111EB) & _MASK
        return bits ^ bits >> 31

    def choose(self, weights: list[int]) -> int:
        """An index, drawn in proportion to whole-number weights that are not all zero."""
        draw = self.next() % sum(weights)
        index = 0
        while draw >= weights[index]:
            draw -= weights[index]
            index += 1
        return index

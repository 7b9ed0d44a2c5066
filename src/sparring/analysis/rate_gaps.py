"""Squared gaps between the rates of two sets of play, with the noise of sampling taken out."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from sparring.support.compiled import Flags, Floats

_DRAWS = 400


class Rates(NamedTuple):
    """Of one set of play: a row for each of its parts, and a column for each rate."""

    above: Floats
    below: Floats

    def moments(self) -> tuple[Floats, Floats]:
        """Each rate and its square: from all the parts, and then without each in turn.

        The square comes from products of different parts alone, so no noise is squared with it.
        """
        above, below, above_squared, below_squared = (
            each.sum(axis=0) - np.vstack([0 * each[0], each])
            for each in (self.above, self.below, self.above**2, self.below**2)
        )
        pairs = below**2 - below_squared
        pairs[pairs <= 1e-9 * (1 + below**2)] = np.nan
        return above / np.where(below > 0, below, np.nan), (above**2 - above_squared) / pairs


@dataclass(frozen=True, eq=False)
class Gaps:
    first: Rates
    second: Rates

    @cached_property
    def chances(self) -> Floats:
        """This and `rates` have a row for each set."""
        return np.array([side.below.sum(axis=0) for side in (self.first, self.second)])

    @cached_property
    def rates(self) -> Floats:
        uses = np.array([side.above.sum(axis=0) for side in (self.first, self.second)])
        return np.asarray(uses / np.maximum(self.chances, 1e-9))

    @cached_property
    def is_known(self) -> Flags:
        """Whether a rate has two parts to go on in each set."""
        return np.asarray(np.isfinite(self._jackknife[0]))

    @cached_property
    def squares(self) -> Floats:
        """The first row is the estimate, which is 0 on average for one player, however few the
        parts. The other rows scatter about it as other samples of the same play would."""
        estimate, *_ = rows = np.where(self.is_known, self._jackknife, 0)
        squares = np.tile(estimate, (1 + _DRAWS, 1))
        random = np.random.default_rng(0)
        for side in np.split(np.where(np.isnan(rows), estimate, rows)[1:], [len(self.first.above)]):
            pulls = (side - side.mean(axis=0)) * np.sqrt(1 - 1 / len(side))
            squares[1:] += random.standard_normal((_DRAWS, len(side))) @ pulls
        return squares

    def beyond(self, noise: Floats) -> Floats:
        """`squares`, less at least this much. For a rare event, the parts may agree by luck."""
        taken = (self.rates[0] - self.rates[1]) ** 2 - self.squares[0]
        return np.asarray(self.squares - np.maximum(noise - taken, 0) * self.is_known)

    def sureness(self, noise: Floats) -> Floats:
        """Each gap in standard errors, of which `noise` is the least variance."""
        plain = (self.rates[0] - self.rates[1]) ** 2
        variance = np.maximum(plain - self.beyond(noise)[0], 1e-12)
        return np.asarray(np.sqrt(plain / variance) * self.is_known)

    @cached_property
    def _jackknife(self) -> Floats:
        (a, a_squared), (b, b_squared) = self.first.moments(), self.second.moments()
        without_first = a_squared + b_squared[0] - 2 * a * b[0]
        without_second = a_squared[0] + b_squared[1:] - 2 * a[0] * b[1:]
        return np.vstack([without_first, without_second])

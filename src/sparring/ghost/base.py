"""The base: what players of a game do in each situation."""

from dataclasses import dataclass, field

import numpy as np

from sparring.core.compiled import Ints
from sparring.core.profile import Profile
from sparring.ghost.bands import Bands, find_rows
from sparring.ghost.fixed_point import BIT
from sparring.ghost.network import Network

_FLOOR = 15 * BIT
"""No move scores further below the likeliest, so that habits can raise one the base never saw."""


@dataclass(frozen=True, eq=False)
class Base:
    """A small integer network that was trained on many fighters' decisions."""

    profile: Profile = field(repr=False)
    games: tuple[str, ...] = field(repr=False)
    """The fingerprints of the games that it was trained on, in order."""
    decisions: int
    bands: Bands = field(repr=False)
    network: Network = field(repr=False)

    def scores(self, situations: Ints) -> Ints:
        scores = self.network.scores(find_rows(self.bands, situations))
        floored: Ints = np.maximum(scores, scores.max(axis=1, keepdims=True) - _FLOOR)
        return floored

    def same_as(self, other: "Base") -> bool:
        mine, theirs = (
            [*base.bands, *(part for layer in base.network.layers for part in layer)]
            for base in (self, other)
        )
        return (
            (self.profile, self.games, len(mine)) == (other.profile, other.games, len(theirs))
        ) and all(map(np.array_equal, mine, theirs))

"""The base: what players of a game do in each situation."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, TypeAlias

import numpy as np

from sparring.ghost.network.bands import Bands, find_rows
from sparring.ghost.network.fixed_point import BIT
from sparring.ghost.network.layers import Layer, Network, Room, run_layers
from sparring.ghost.policy.model import Policy
from sparring.profiles.profile import Profile
from sparring.support.compiled import Ints, compiled
from sparring.support.searching import largest

PlayModel: TypeAlias = Literal["policy", "none"]
"""Whether a ghost learns to hold the pad. One that does not plays its moves by their recipes."""
_FLOOR = 15 * BIT
"""No move scores further below the likeliest, so that habits can raise one the base never saw."""


@dataclass(frozen=True, eq=False)
class Predictor:
    """A small integer network that scores each move as the next one."""

    profile: Profile
    bands: Bands
    network: Network

    def scores(self, situations: Ints) -> Ints:
        layers = self.network.layers
        scores = np.empty((len(situations), len(layers[-1].bias)), np.int32)
        fill_scores(layers, find_rows(self.bands, situations), Room.of(layers, len(scores)), scores)
        return scores

    def arrays(self) -> list[Ints]:
        return [*self.bands, *(part for layer in self.network.layers for part in layer)]


@dataclass(frozen=True, eq=False)
class Base:
    """What was learned from many fighters' play."""

    profile: Profile = field(repr=False)
    games: tuple[str, ...] = field(repr=False)
    """The fingerprints of the games that it was trained on, in order."""
    decisions: int
    predictor: Predictor = field(repr=False)
    policy: Policy | None = field(default=None, repr=False)
    minutes: Mapping[str, int] = field(default_factory=dict, repr=False)
    """How much play of each character its policy learned, where the games name characters."""
    retired: Mapping[str, Ints] = field(default_factory=dict, repr=False)
    """An older file's arrays of a play model that is gone. They are only saved again."""

    @property
    def play(self) -> PlayModel:
        """The best that it can give a ghost."""
        return "policy" if self.policy else "none"

    @property
    def is_outdated(self) -> bool:
        """Whether all that it learned of the pad is in a play model that is gone."""
        return bool(self.retired) and not self.policy

    def only_for(self, play: PlayModel) -> "Base":
        """Without what a ghost need not carry."""
        if self.is_outdated:
            return self
        return replace(self, policy=self.policy if play == "policy" else None, retired={})

    def scores(self, situations: Ints) -> Ints:
        return self.predictor.scores(situations)

    def same_as(self, other: "Base") -> bool:
        """In all that both have."""
        return (self.profile.same_as(other.profile) and self.games == other.games) and all(
            len(a.arrays()) == len(b.arrays()) and all(map(np.array_equal, a.arrays(), b.arrays()))
            for a, b in ((self.predictor, other.predictor), (self.policy, other.policy))
            if a and b
        )


@compiled
def fill_scores(layers: tuple[Layer, ...], rows: Ints, room: Room, scores: Ints) -> None:
    run_layers(layers, rows, room)
    for row in range(len(scores)):
        floor = largest(room.values[row, : scores.shape[1]]) - _FLOOR
        for choice in range(scores.shape[1]):
            scores[row, choice] = max(room.values[row, choice], floor)

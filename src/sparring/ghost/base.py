"""The base: what players of a game do in each situation."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, TypeAlias

import numpy as np

from sparring.ghost.network.bands import Bands, find_rows
from sparring.ghost.network.fixed_point import BIT
from sparring.ghost.network.layers import Layer, Network, Room, run_layers
from sparring.ghost.policy.model import Policy
from sparring.ghost.v1.takes import Takes
from sparring.profiles.profile import Profile, Question, Topic
from sparring.support.compiled import Ints, compiled
from sparring.support.searching import largest

PlayModel: TypeAlias = Literal["policy", "intents", "none"]
"""How a ghost learns to hold the pad: as now, as in the first release, or not at all."""
_FLOOR = 15 * BIT
"""No move scores further below the likeliest, so that habits can raise one the base never saw."""


@dataclass(frozen=True, eq=False)
class Predictor:
    """A small integer network that answers one question."""

    question: Question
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
    predictors: Mapping[Topic, Predictor] = field(repr=False)
    """Of moves and, if its games had inputs, of when and what."""
    takes: Takes | None = field(default=None, repr=False)
    """For the intents that a ghost's owner has not shown yet."""
    policy: Policy | None = field(default=None, repr=False)
    minutes: Mapping[str, int] = field(default_factory=dict, repr=False)
    """How much play of each character its policy learned, where the games name characters."""

    @property
    def play(self) -> PlayModel:
        """The best that it can give a ghost."""
        return "policy" if self.policy else "intents" if self.takes else "none"

    def offers(self, play: PlayModel) -> bool:
        return bool({"policy": self.policy, "intents": self.takes, "none": True}[play])

    def only_for(self, play: PlayModel) -> "Base":
        """Without the other play model, which a ghost need not carry."""
        return replace(
            self,
            predictors=self.predictors
            if play == "intents"
            else {"moves": self.predictors["moves"]},
            takes=self.takes if play == "intents" else None,
            policy=self.policy if play == "policy" else None,
        )

    def scores(self, situations: Ints) -> Ints:
        return self.predictors["moves"].scores(situations)

    def same_as(self, other: "Base") -> bool:
        """In all that both have."""
        pairs = [(p, other.predictors.get(topic)) for topic, p in self.predictors.items()]
        return (self.profile.same_as(other.profile) and self.games == other.games) and all(
            len(a.arrays()) == len(b.arrays()) and all(map(np.array_equal, a.arrays(), b.arrays()))
            for a, b in (*pairs, (self.policy, other.policy))
            if a and b
        )


@compiled
def fill_scores(layers: tuple[Layer, ...], rows: Ints, room: Room, scores: Ints) -> None:
    run_layers(layers, rows, room)
    for row in range(len(scores)):
        floor = largest(room.values[row, : scores.shape[1]]) - _FLOOR
        for choice in range(scores.shape[1]):
            scores[row, choice] = max(room.values[row, choice], floor)

"""The case-based ghost of Thunputtarakul and Kotrajaras, sections 2.3.5, 2.4 and 3."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from sparring.game.decisions import Decisions
from sparring.ghost.moves.tally import Tally
from sparring.profiles.profile import Profile
from sparring.support.compiled import Ints, compiled

_FREQUENCY_VOTES = 4
"""When a case is scored, the player's move frequencies count for this many of its decisions."""
_VOTE = 2**16


def classic_layout(profile: Profile) -> Ints:
    """A row of feature, divisor and bits for each field, from the lowest up."""
    rows = [
        (feature, profile.resolution if profile.features[feature].unit == "amount" else 1, bits)
        for feature, bits in profile.classic
    ]
    return np.array(rows, np.int64)


@compiled
def situation_id(layout: Ints, situation: Ints) -> int:
    """The paper's 32-bit situation. A value is held to its field's range, and missing is 0."""
    packed = shift = 0
    for feature, divisor, bits in layout:
        packed |= min(max(situation[feature] // divisor, 0), (1 << bits) - 1) << shift
        shift += bits
    return packed


@compiled
def _fill_ids(layout: Ints, situations: Ints, ids: Ints) -> None:
    for row in range(len(ids)):
        ids[row] = situation_id(layout, situations[row])


def situation_ids(profile: Profile, situations: Ints) -> Ints:
    ids = np.empty(len(situations), np.int64)
    _fill_ids(classic_layout(profile), situations, ids)
    return ids


def count_cases(profile: Profile, decisions: Decisions) -> Tally:
    ids = situation_ids(profile, decisions.situations)
    return Tally.of(ids * len(profile.choices) + decisions.moves)


@dataclass(frozen=True, eq=False)
class Cases:
    """How often each move followed each situation."""

    profile: Profile
    tally: Tally
    """By `situation * choices + move`."""

    @classmethod
    def from_table(cls, profile: Profile, table: Mapping[int, Mapping[int, int]]) -> Self:
        rows = [
            (situation * len(profile.choices) + move, ratio)
            for situation, ratios in table.items()
            for move, ratio in ratios.items()
        ]
        columns = np.array(rows, np.int64).reshape(-1, 2)
        return cls(profile, Tally.of(columns[:, 0], columns[:, 1:].copy()))

    def table(self) -> dict[int, dict[int, int]]:
        table: dict[int, dict[int, int]] = {}
        ratios = self.tally.counts[:, 0].tolist()
        for key, ratio in zip(self.tally.keys.tolist(), ratios, strict=True):
            situation, move = divmod(key, len(self.profile.choices))
            table.setdefault(situation, {})[move] = ratio
        return table

    def __len__(self) -> int:
        return len(np.unique(self.tally.keys // len(self.profile.choices)))

    @cached_property
    def move_counts(self) -> Ints:
        choices = len(self.profile.choices)
        sums = np.bincount(self.tally.keys % choices, self.tally.counts[:, 0], choices)
        return sums.astype(np.int64)

    def ratios(self, situations: Ints) -> Ints:
        """What the ghost draws from. A row of zeros has no case, and the ghost carries on."""
        choices = len(self.profile.choices)
        keys = situation_ids(self.profile, situations)[:, None] * choices + np.arange(choices)
        return self.tally.look_up(keys.ravel()).reshape(-1, choices)

    def frequencies(self) -> Ints:
        """Weights for the player's moves whatever the situation, with half a use added to each."""
        return 2 * self.move_counts + 1

    def weights(self, situations: Ints) -> Ints:
        """The ratios, softened by the frequencies: one unseen move would cost infinite bits."""
        frequencies = self.frequencies()
        votes = np.maximum(_FREQUENCY_VOTES * _VOTE * frequencies // frequencies.sum(), 1)
        weights: Ints = self.ratios(situations) * _VOTE + votes
        return weights

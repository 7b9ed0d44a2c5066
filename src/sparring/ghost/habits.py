"""Habits: how one player differs from the base.

A cell is one combination of all the habits' features. A ghost stores, per cell, how often each
move was made and how often the base alone expected it. Those sums are exact in any order. The
factors that it plays by are derived from them, one context after another.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from sparring.core.compiled import Ints, compiled
from sparring.core.decisions import Decisions
from sparring.core.profile import Profile
from sparring.ghost.base import Base
from sparring.ghost.fixed_point import score_of, weigh
from sparring.ghost.tally import Tally, sum_by_group

USE = 2**16
"""One use of a move, in expected counts."""
MAX_DECISIONS = 2**36
_SHARE = 2**24
_CHANCE_USES = 2 * USE
_SURPRISE = 3
_LEAST_EXPECTED = USE // 32


def cells_of(profile: Profile, situations: Ints) -> Ints:
    """A digit per feature: 0 if it is missing or has no label, else its value plus 1."""
    cells = np.zeros(len(situations), np.int64)
    for feature in profile.habit_features:
        values, count = situations[:, feature], len(profile.features[feature].labels)
        cells = cells * (count + 1) + np.where((values >= 0) & (values < count), values + 1, 0)
    return cells


def context_keys(profile: Profile, context: Sequence[int], cells: Ints) -> Ints:
    """The cells' digits for the features in `context`, as one number."""
    keys = np.zeros(len(cells), np.int64)
    stride = profile.cell_count
    for feature in profile.habit_features:
        radix = len(profile.features[feature].labels) + 1
        stride //= radix
        if feature in context:
            keys = keys * radix + cells // stride % radix
    return keys


@dataclass(frozen=True, eq=False)
class Habits:
    base: Base
    observed: Tally
    """By `cell * choices + move`."""
    expected: Tally
    """By cell, with a column per move."""

    @classmethod
    def empty(cls, base: Base) -> Self:
        return cls(base, Tally.empty(), Tally.empty(len(base.profile.choices)))

    @classmethod
    def of(cls, base: Base, decisions: Decisions) -> Self:
        cells = cells_of(base.profile, decisions.situations)
        observed = Tally.of(cells * len(base.profile.choices) + decisions.moves)
        return cls(base, observed, Tally.of(cells, _expect_once(base.scores(decisions.situations))))

    def scores(self, situations: Ints) -> Ints:
        profile = self.base.profile
        cells = cells_of(profile, situations)
        scores = self.base.scores(situations).astype(np.int64)
        for context, factors in zip(profile.habits, self._factors, strict=True):
            scores += factors.look_up(context_keys(profile, context, cells))
        return scores

    def observed_by_group(self, groups: Ints, group_count: int) -> Ints:
        """The uses of each move, given the group of each of `expected`'s cells."""
        choices = len(self.base.profile.choices)
        cells, moves = np.divmod(self.observed.keys, choices)
        places = groups[np.searchsorted(self.expected.keys, cells)] * choices + moves
        sums = sum_by_group(self.observed.counts, places, group_count * choices)
        return sums.reshape(group_count, choices)

    def check(self) -> None:
        cells, choices = self.base.profile.cell_count, len(self.base.profile.choices)
        self.observed.check(cells * choices, 1, 1, MAX_DECISIONS)
        self.expected.check(cells, choices, 0, MAX_DECISIONS * USE)
        if not np.array_equal(np.unique(self.observed.keys // choices), self.expected.keys):
            raise ValueError("its observed and expected counts are of different cells")

    @cached_property
    def _factors(self) -> tuple[Tally, ...]:
        """For each context, by its key, what to add to each move's score."""
        profile = self.base.profile
        cells = self.expected.keys
        places = np.searchsorted(cells, self.observed.keys // len(profile.choices))
        uses = sum_by_group(self.observed.counts, places, len(cells))[:, 0]
        scores = _scores_of(self.expected.counts)
        tables = []
        for context in profile.habits:
            keys, groups = np.unique(context_keys(profile, context, cells), return_inverse=True)
            observed = self.observed_by_group(groups, len(keys))
            factors = _fit_context(scores, uses, groups, observed, profile.habit_prior * USE)
            tables.append(Tally(keys, factors))
        return tuple(tables)


@compiled
def _expect_once(scores: Ints) -> Ints:
    expected = np.empty(scores.shape, np.int64)
    for row in range(len(scores)):
        total = weigh(scores[row], expected[row])
        share = (USE << 32) // total
        for move in range(scores.shape[1]):
            expected[row, move] = (expected[row, move] * share + (1 << 31)) >> 32
    return expected


@compiled
def _scores_of(expected: Ints) -> Ints:
    scores = np.empty(expected.shape, np.int32)
    for cell in range(len(expected)):
        for move in range(expected.shape[1]):
            scores[cell, move] = score_of(max(expected[cell, move], 1))
    return scores


@compiled
def _fit_context(scores: Ints, uses: Ints, groups: Ints, observed: Ints, prior: int) -> Ints:
    """Find one context's factors, and add them to the cells' scores for the next context."""
    choices = scores.shape[1]
    expected = np.zeros(observed.shape, np.int64)
    weights = np.empty(choices, np.int64)
    for cell in range(len(scores)):
        total = weigh(scores[cell], weights)
        for move in range(choices):
            share = weights[move] * _SHARE // total
            expected[groups[cell], move] += share * uses[cell] // (_SHARE // USE)
    factors = np.empty(observed.shape, np.int32)
    for group in range(len(observed)):
        for move in range(choices):
            factors[group, move] = _factor(
                observed[group, move] * USE, expected[group, move], prior
            )
    for cell in range(len(scores)):
        for move in range(choices):
            scores[cell, move] += factors[groups[cell], move]
    return factors


@compiled
def _factor(observed: int, expected: int, prior: int) -> int:
    factor = score_of(observed + prior) - score_of(expected + prior)
    if observed > _CHANCE_USES:
        # The prior would take hundreds of uses to raise a move that the base rules out.
        surprise = score_of(observed - _CHANCE_USES) - score_of(
            _SURPRISE * expected + _LEAST_EXPECTED
        )
        factor = max(factor, surprise)
    return factor

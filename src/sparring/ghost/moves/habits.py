"""Habits: how one player differs from the base.

A cell is one combination of all the habits' features. A ghost stores, per cell, how often each
move was made and how often the base alone expected it. Those sums are exact in any order. The
factors that it plays by are derived from them, one context after another.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from sparring.game.decisions import Decisions
from sparring.ghost.base import Predictor
from sparring.ghost.moves.tally import Tally, sum_by_group
from sparring.ghost.network.fixed_point import score_of, weigh
from sparring.profiles.profile import Profile
from sparring.support.compiled import Ints, compiled
from sparring.support.searching import rank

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


def context_strides(profile: Profile, context: Sequence[int]) -> list[int]:
    """What each digit of a cell is worth in a context's key, which leaves out the others."""
    strides, stride = [], 1
    for feature in reversed(profile.habit_features):
        strides.append(stride * (feature in context))
        stride *= len(profile.features[feature].labels) + 1 if feature in context else 1
    return strides[::-1]


def context_keys(profile: Profile, context: Sequence[int], cells: Ints) -> Ints:
    """The cells' digits for the features in `context`, as one number."""
    keys = np.zeros(len(cells), np.int64)
    places = context_strides(profile, profile.habit_features)
    for feature, place, stride in zip(
        profile.habit_features, places, context_strides(profile, context), strict=True
    ):
        if stride:
            keys += cells // place % (len(profile.features[feature].labels) + 1) * stride
    return keys


def prior_of(profile: Profile, context: Sequence[int]) -> int:
    if context or profile.overall_prior is None:
        return profile.habit_prior * USE
    return profile.overall_prior * USE // 100


class Factors(NamedTuple):
    """What habits add to each move's score, as flat tables."""

    features: Ints
    label_counts: Ints
    strides: Ints
    """A row for each context."""
    starts: Ints
    """Context `i` owns `starts[i]:starts[i + 1]` of the keys, which rise, and of the scores."""
    keys: Ints
    scores: Ints


@dataclass(frozen=True, eq=False)
class Habits:
    base: Predictor
    observed: Tally
    """By `cell * choices + move`."""
    expected: Tally
    """By cell, with a column per move."""

    @classmethod
    def empty(cls, base: Predictor) -> Self:
        return cls(base, Tally.empty(), Tally.empty(len(base.profile.choices)))

    @classmethod
    def of(cls, base: Predictor, decisions: Decisions) -> Self:
        cells = cells_of(base.profile, decisions.situations)
        observed = Tally.of(cells * len(base.profile.choices) + decisions.moves)
        scores = base.scores(decisions.situations)
        expected = np.empty(scores.shape, np.int64)
        _expect_once(scores, expected)
        return cls(base, observed, Tally.of(cells, expected))

    def scores(self, situations: Ints) -> Ints:
        scores = self.base.scores(situations)
        add_factors(self.factors, situations, scores)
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
    def factors(self) -> Factors:
        profile = self.base.profile
        cells = self.expected.keys
        places = np.searchsorted(cells, self.observed.keys // len(profile.choices))
        uses = sum_by_group(self.observed.counts, places, len(cells))[:, 0]
        scores = np.empty(self.expected.counts.shape, np.int32)
        _take_scores(self.expected.counts, scores)
        tables = []
        for context in profile.habits:
            keys, groups = np.unique(context_keys(profile, context, cells), return_inverse=True)
            observed = self.observed_by_group(groups, len(keys))
            factors = _fit_context(scores, uses, groups, observed, prior_of(profile, context))
            tables.append(Tally(keys, factors))
        features = profile.habit_features
        strides = [context_strides(profile, context) for context in profile.habits]
        return Factors(
            np.array(features, np.int64),
            np.array([len(profile.features[feature].labels) for feature in features], np.int64),
            np.array(strides, np.int64).reshape(len(tables), len(features)),
            np.cumsum([0, *(len(table.keys) for table in tables)], dtype=np.int64),
            *(np.concatenate(column) for column in zip(*tables, strict=True)),
        )


@compiled
def add_factors(factors: Factors, situations: Ints, scores: Ints) -> None:
    for row in range(len(situations)):
        for context in range(len(factors.strides)):
            key = 0
            for index, feature in enumerate(factors.features):
                value = situations[row, feature]
                if 0 <= value < factors.label_counts[index]:
                    key += (value + 1) * factors.strides[context, index]
            start, end = factors.starts[context], factors.starts[context + 1]
            place = start + rank(factors.keys[start:end], key)
            if place < end and factors.keys[place] == key:
                for choice in range(scores.shape[1]):
                    scores[row, choice] += factors.scores[place, choice]


@compiled
def _expect_once(scores: Ints, expected: Ints) -> None:
    for row in range(len(scores)):
        total = weigh(scores[row], expected[row])
        share = (USE << 32) // total
        for move in range(scores.shape[1]):
            expected[row, move] = (expected[row, move] * share + (1 << 31)) >> 32


@compiled
def _take_scores(expected: Ints, scores: Ints) -> None:
    for cell in range(len(expected)):
        for move in range(expected.shape[1]):
            scores[cell, move] = score_of(max(expected[cell, move], 1))


def _fit_context(scores: Ints, uses: Ints, groups: Ints, observed: Ints, prior: int) -> Ints:
    """Find one context's factors, and add them to the cells' scores for the next context."""
    expected, factors = np.zeros(observed.shape, np.int64), np.empty(observed.shape, np.int32)
    _expect(scores, uses, groups, np.empty(scores.shape[1], np.int64), expected)
    _find_factors(observed, expected, prior, factors)
    scores += factors[groups]
    return factors


@compiled
def _expect(scores: Ints, uses: Ints, groups: Ints, weights: Ints, expected: Ints) -> None:
    for cell in range(len(scores)):
        total = weigh(scores[cell], weights)
        for move in range(len(weights)):
            share = weights[move] * _SHARE // total
            expected[groups[cell], move] += share * uses[cell] // (_SHARE // USE)


@compiled
def _find_factors(observed: Ints, expected: Ints, prior: int, factors: Ints) -> None:
    for group in range(len(observed)):
        for move in range(observed.shape[1]):
            factors[group, move] = _factor(
                observed[group, move] * USE, expected[group, move], prior
            )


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

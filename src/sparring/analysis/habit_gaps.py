"""Habits that one set of play has and another lacks.

A habit is a move that follows a cue often, and far more often than it follows any moment.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sparring.analysis.responses import CONDITIONS, Conditions, Responses, cue_names
from sparring.profiles.report_spec import ReportSpec
from sparring.support.compiled import Flags, Floats

_LEAST_RATE, _LEAST_LIFT, _FEWEST_USES = 0.25, 1.75, 4
_SURE = 3, 4
"""In standard errors, where a gap begins to count and where it counts in full. Many are tested."""
_DRIFT = 0.1
"""How far a person's rate on a cue strays from game to game, with the opponent and the stage."""
_USUAL_LOSS, _WHOLE_LOSS = 0.25, 0.65
"""The shares of a habit's rate that a change of opponent may take, and that leave it lost."""
_COST = 0.6
"""So losing a habit that is seen three times in four takes about a third of the score."""
_LASTING = slice(-len(CONDITIONS), None)


@dataclass(frozen=True)
class HabitGap:
    """How often each set of play makes a move on a cue."""

    cue: str
    move: str
    first: float
    second: float
    times: tuple[int, int]
    """How often the cue came up in each."""

    def __str__(self) -> str:
        return (
            f"{'more' if self.second > self.first else 'less'} {self.move} {self.cue}: "
            f"{self.second:.0%} of {self.times[1]} times, against {self.first:.0%}"
        )


class Factor(NamedTuple):
    """The score is multiplied by e to the minus `cost`."""

    cost: float
    variance: float


class CueRates:
    """Of one set of play, with a row for each cue and a column for each chosen move."""

    def __init__(self, parts: Sequence[Sequence[Responses]], conditions: Conditions) -> None:
        table = np.array([sum(_counts(each, conditions) for each in part) for part in parts])
        self._part_uses, self._part_cues = table[:, :-1, :-1], table[:, :-1, -1:]
        uses, self.cues = self._part_uses.sum(axis=0), self._part_cues.sum(axis=0)
        self.rates: Floats = uses / np.maximum(self.cues, 1)

        *ever, moments = table[:, -1].sum(axis=0)
        usual = np.tile(np.array(ever) / max(moments, 1), (len(uses), 1))
        # A condition may hold for much of the time, so it is set against the rest of the time.
        usual[_LASTING] = (ever - uses[_LASTING]) / np.maximum(moments - self.cues[_LASTING], 1)
        least = np.maximum(_LEAST_LIFT * usual, _LEAST_RATE)
        is_habit = (uses >= _FEWEST_USES) & (self.rates >= least)
        strength = is_habit * (uses - usual * self.cues) * self.rates
        stretches = [each for part in parts for each in part]
        self.is_habit: Flags = is_habit & ~_shadows(stretches, strength)

    def variance(self, likely: Floats) -> Floats:
        """A few parts may agree by luck, so coin tosses at `likely` rates and drift are a floor."""
        cues = np.maximum(self.cues, 1)
        scatter = ((self._part_uses - self.rates * self._part_cues) ** 2).sum(axis=0) / cues**2
        drift = _DRIFT**2 * (self._part_cues**2).sum(axis=0) / cues**2
        return np.asarray(np.maximum(scatter, likely * (1 - likely) / cues + drift))


def cue_rates(*sets: Sequence[Sequence[Responses]]) -> list[CueRates]:
    """Each set is a list of parts, and each part is some stretches of play."""
    conditions = Conditions([stretch for parts in sets for part in parts for stretch in part])
    return [CueRates(parts, conditions) for parts in sets]


def _counts(stretch: Responses, conditions: Conditions) -> Floats:
    """The last row is for any moment, and the last column counts the cues themselves."""
    holds = np.vstack([conditions.of(stretch), np.ones(len(stretch.samples))])
    answered = np.vstack([stretch.answered, holds @ stretch.samples])
    return np.column_stack([answered, np.append(stretch.cues, holds.sum(axis=1))])


def _shadows(stretches: Sequence[Responses], strength: Floats) -> Flags:
    """Cues that only come along with a stronger one, as an opponent's taunt does with a wake-up."""
    moves = np.concatenate([stretch.moves for stretch in stretches])
    packed = np.concatenate([stretch.after for stretch in stretches])
    is_shadow = np.zeros(strength.shape, bool)
    for move, strengths in enumerate(strength[: _LASTING.start].T):
        after = np.unpackbits(packed[moves == move], axis=1).astype(bool)
        is_explained = np.zeros(len(after), bool)
        for cue in np.argsort(-strengths, kind="stable")[: np.count_nonzero(strengths)]:
            is_shadow[cue, move] = is_explained[after[:, cue]].mean() > 0.5
            is_explained |= after[:, cue] & ~is_shadow[cue, move]
    return is_shadow


class HabitGaps:
    """A habit may show on a moment and on a condition, so each move counts once, at its worst."""

    def __init__(self, first: CueRates, second: CueRates) -> None:
        self._sides = a, b = first, second
        self._gaps, higher = abs(a.rates - b.rates), np.maximum(a.rates, b.rates)
        is_tested = np.where(a.rates >= b.rates, a.is_habit, b.is_habit) & (a.cues * b.cues > 0)
        self.is_known = bool(is_tested.any())
        # Not weighted, or a cue that one side met five times would borrow the other's certainty.
        likely = (a.rates + b.rates) / 2
        self._variances = a.variance(likely) + b.variance(likely)
        lost = self._gaps / np.maximum(higher, _LEAST_RATE)
        self._weights = is_tested * np.interp(lost, (_USUAL_LOSS, _WHOLE_LOSS), (0, _COST))
        self._sureness = self._gaps / np.sqrt(np.maximum(self._variances, 1e-9))
        self._costs = self._weights * self._gaps * np.interp(self._sureness, _SURE, (0, 1))

    @property
    def factor(self) -> Factor:
        worst = _best_cues(self._costs)
        variance = self._weights[worst] ** 2 @ self._variances[worst]
        return Factor(float(self._costs[worst].sum()), float(variance))

    def named(self, spec: ReportSpec) -> list[HabitGap]:
        """The costliest first."""
        (a, b), names = self._sides, cue_names(spec)
        return [
            HabitGap(
                names[cue],
                spec.name_of(spec.profile.choices[move]),
                float(a.rates[cue, move]),
                float(b.rates[cue, move]),
                (int(a.cues[cue, 0]), int(b.cues[cue, 0])),
            )
            for cue, move in zip(*_best_cues(self._costs), strict=True)
        ]

    def distinctive(self) -> list[tuple[int, int]]:
        """The cues and moves of the first's habits that the second is surest to lack."""
        a, b = self._sides
        sureness = self._sureness * (self._weights > 0) * (a.rates > b.rates)
        return list(zip(*_best_cues(sureness), strict=True))


def _best_cues(values: Floats) -> tuple[list[int], list[int]]:
    """Each move's highest cell, if it is above 0, with the highest of all first."""
    best = values.max(axis=0)
    moves = np.argsort(-best, kind="stable")[: np.count_nonzero(best > 0)]
    return values.argmax(axis=0)[moves].tolist(), moves.tolist()

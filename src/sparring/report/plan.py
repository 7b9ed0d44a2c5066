"""The game plan: the leaks to fix and the reads to punish, by the damage and lives at stake."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from sparring.analysis.habits import Habit, askable, expectation
from sparring.analysis.options import OptionTable, worth_of
from sparring.analysis.situations import Situation
from sparring.support.compiled import Floats, Ints

ITEMS = 3
_FEWEST_USES, _FEWEST_LOSSES = 6, 5
_SURE, _LIKELY = 1.64, 1.0
"""Standard errors by which an option must cost more than the others: any option, and a habit."""
_LEAST_LEAK, _LEAST_READ = 0.1, 0.25
_USUAL = 0.9
"""A mistake is a leak from this share of the typical rate."""
_LEAST_STAKE = 0.03
"""Of a life, each game."""
_CAUTION = 10
"""A mean over few moments is pulled toward the usual by this many."""


class Item(NamedTuple):
    habit: Habit
    stake: float
    """Damage a game, with a life counted as `life_value`."""


def life_value(table: OptionTable) -> float:
    """A life that is lost early or late had, on average, half of its damage still to take."""
    percents = np.concatenate([game.own.deaths.percents for game in table.games])
    if table.games[0].own.lives_left is None or not len(percents):
        return 0
    taken = sum(float(game.opponent.openings.damages.sum()) for game in table.games)
    return taken / len(percents) / 2


class Planner:
    def __init__(self, table: OptionTable, habits: Sequence[Habit]) -> None:
        self._table, self._habits = table, habits
        expected, worth = expectation(table)
        self._life, self._usual = life_value(table), expected * (worth > 0)
        values = table.moments.damages[:, :2] + self._life * table.moments.lives
        self._losses: Floats = values[:, 1]
        self._costs: Floats = values[:, 1] - values[:, 0]
        self._is_punished = table.moments.punishers >= 0

    def plan(self) -> tuple[list[Item], list[Item]]:
        """Each item is about another situation."""
        taken: set[tuple[int, int]] = set()
        least = _LEAST_STAKE * self._life
        leaks = self._best((leak for leak in self._leaks() if leak.stake >= least), taken)
        return leaks, self._best(map(self._read, self._habits), taken)

    def _best(self, items: Iterable[Item], taken: set[tuple[int, int]]) -> list[Item]:
        best, options = list[Item](), set[int]()
        for item in sorted(items, key=lambda item: -item.stake):
            situation = self._table.keys[item.habit.row][:2]
            is_new = situation not in taken and item.habit.column not in options
            if item.stake > 0 and is_new and len(best) < ITEMS:
                taken.add(situation)
                options.add(item.habit.column)
                best.append(item)
        return best

    def _leaks(self) -> Iterable[Item]:
        """Of the habits, the mistakes, and the options of key situations."""
        table, habits = self._table, {habit[:2]: habit for habit in self._habits}
        is_common = table.used >= np.maximum(
            _FEWEST_USES, _LEAST_LEAK * table.chances[:, np.newaxis]
        )
        for row, column in np.argwhere(is_common & askable(table)).tolist():
            situation, habit = table.situation(row), habits.get((row, column))
            is_mistake = table.options[column] in situation.mistakes
            is_listed = table.keys[row].condition < 0 and (situation.is_key or is_mistake)
            if is_listed or (habit and not _is_execution(situation)):
                stake = self._leak(row, column, is_mistake, habit is not None)
                yield Item(habit or Habit(row, column), stake / len(table.games))

    def _leak(self, row: int, column: int, is_mistake: bool, is_habit: bool) -> float:
        """What the option costs beyond the player's others there, or 0 if that is in doubt.

        They must also take it more than other players do, or make a mistake about as often.
        """
        table, (moments, others) = self._table, self._table.uses(row, column)
        damage, lives = table.toll(moments, 1)
        lost, losses = damage + self._life * lives, self._losses[moments]
        if (losses > 0).sum() < _FEWEST_LOSSES:
            return 0
        gap, error = self._gap(moments, others)
        # Moments that share a punish count it once.
        stake = min(gap * len(moments) * lost / losses.sum(), lost)
        stake *= len(moments) / (len(moments) + _CAUTION)
        excess = self._excess(row, column)
        if is_mistake:
            rate = len(moments) / table.chances[row]
            is_usual = rate >= _USUAL * self._usual[row, column]
            return float(max(stake, excess / rate * lost / 2)) if is_usual else 0
        is_costly = self._costs[moments].mean() > 0 and gap >= error * (
            _LIKELY if is_habit else _SURE
        )
        return float(stake) if is_costly and excess > 0 else 0

    def _excess(self, row: int, column: int) -> float:
        """By how much the option's rate is above what is expected, less one standard error."""
        rate, chances = (
            self._table.used[row, column] / self._table.chances[row],
            self._table.chances[row],
        )
        return float(rate - self._usual[row, column] - np.sqrt(rate * (1 - rate) / chances))

    def _gap(self, moments: Ints, others: Ints) -> tuple[float, float]:
        """How much more the first moments cost in like spots, and its standard error."""
        spots, weights = self._table.moments.spots, self._table.alike(moments, others)
        if (worth := worth_of(weights)) < _FEWEST_USES or 2 * weights.sum() < len(moments):
            return 0, np.inf
        ours = self._costs[moments[np.isin(spots[moments], spots[others])]]
        theirs = self._costs[others]
        pooled = np.concatenate([ours, theirs[weights > 0]]).var()
        error = np.sqrt(max(ours.var(), pooled) / len(ours) + pooled / worth)
        return float(ours.mean() - np.average(theirs, weights=weights)), float(error)

    def _read(self, habit: Habit) -> Item:
        """What an opponent gains by expecting it: a punish for each use beyond the usual.

        In a key situation they are placed to punish. Elsewhere they seldom are.
        """
        table, situation = self._table, self._table.situation(habit.row)
        moments, chances = table.uses(*habit[:2])[0], table.chances_in(habit.row)[0]
        if _is_execution(situation) or len(moments) < _LEAST_READ * len(chances):
            return Item(habit, 0)
        usual = self._losses[self._is_punished].mean() if self._is_punished.any() else 1
        punished = chances[self._is_punished[chances]]
        damage, lives = table.toll(punished, 1)
        punish = (damage + self._life * lives + _CAUTION * usual) / (len(punished) + _CAUTION)
        exposure = (self._is_punished[moments].sum() + 0.5) / (len(moments) + _CAUTION)
        exposure = (
            max(exposure, 0.5 if situation.is_defence else 0.25)
            if situation.is_key
            else exposure / 2
        )
        uses = len(chances) * self._excess(*habit[:2])
        return Item(habit, float(uses * exposure * punish) / len(table.games))


def _is_execution(situation: Situation) -> bool:
    """Such as the height of a jump, which gives an opponent nothing to cover."""
    return situation.kind == "technique" and not situation.is_key

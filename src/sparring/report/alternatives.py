"""What an option costs against the others in its situation, and what has beaten it.

A use is valued by what it gained over what its spot was worth, so that options are compared in
like spots. The player's own games are few, and other players' count beside them.
"""

from collections import defaultdict
from collections.abc import Collection
from math import inf, sqrt
from typing import NamedTuple

from sparring.analysis.options import OptionTable
from sparring.analysis.phrases import UNKNOWN
from sparring.analysis.tally import Blows
from sparring.analysis.typical import Record

_COMMON = 0.08
"""An option is advised only if the player, or a typical one, takes it this often."""
_LEAST_ROOM = 0.03
_FEWEST_OWN, _FEWEST_PUNISHES = 5, 3
_MOST_BORROWED = 300
"""Others' uses of an option weigh as this many at most, as it may go otherwise for this player."""
_PRIOR_USES = 10
_ANSWERS = 3


class Gap(NamedTuple):
    """How much more one option gains than another each time, with its standard error."""

    size: float = 0
    error: float = inf

    def at_least(self, errors: float) -> float:
        return self.size - errors * self.error

    def pooled(self, other: "Gap") -> "Gap":
        weights = self.error**-2, other.error**-2
        if not (total := sum(weights)):
            return Gap()
        return Gap((self.size * weights[0] + other.size * weights[1]) / total, total**-0.5)


class Alternative(NamedTuple):
    name: str
    own: Gap
    gap: Gap
    """In anyone's games, the player's included."""


def own_record(table: OptionTable, row: int, name: str) -> Record | None:
    column = table.columns.get(name)
    has_any = column is not None and table.used[row, column]
    return Record.of(table.sums(row, column)) if has_any else None


def gap_between(worse: Record | None, better: Record | None, scatter: float, most: float) -> Gap:
    """A few uses may be alike by chance, so `scatter`, the situation's variance, is a floor."""
    if not worse or not better or min(worse.uses, better.uses) < _FEWEST_OWN:
        return Gap()
    variance = sum(
        (each.uses * each.variance + _PRIOR_USES * scatter)
        / (each.uses + _PRIOR_USES)
        / min(each.uses, most)
        for each in (worse, better)
    )
    return Gap(better.gain - worse.gain, sqrt(variance) or inf)


def alternative(table: OptionTable, row: int, column: int, name: str) -> Alternative:
    option, scatter = table.options[column], Record.of(table.sums(row)).variance
    own = gap_between(own_record(table, row, option), own_record(table, row, name), scatter, inf)
    theirs = (table.record_of_others(row, each) for each in (option, name))
    borrowed = gap_between(next(theirs), next(theirs), scatter, _MOST_BORROWED)
    return Alternative(name, own, own.pooled(borrowed))


def typical_rates(table: OptionTable, row: int) -> dict[str, float]:
    """Where other characters stand in, only of the options that this one is seen to have."""
    found = table.norms[row]
    rates = found[0].rates if found else {}
    is_same = found and found[1] == "character"
    return {name: rate for name, rate in rates.items() if is_same or name in table.columns}


def alternatives(table: OptionTable, row: int, column: int) -> list[Alternative]:
    """The common options that the player has room to take more, those with most to gain first.

    One that they already take as often as others do would not go as well in its other spots.
    """
    situation, usual = table.situation(row), typical_rates(table, row)
    rates = dict(zip(table.options, (table.used[row] / table.chances[row]).tolist(), strict=True))
    room = {name: rate - rates.get(name, 0) for name, rate in usual.items() if rate >= _COMMON}
    if (found := table.norms[row]) is None or found[1] != "character":
        room |= {
            name: max(rate / 4, room.get(name, 0))
            for name, rate in rates.items()
            if rate >= _COMMON
        }
    barred = situation.forced | situation.mistakes | {table.options[column]}
    names = sorted(name for name in room.keys() - barred if room[name] > _LEAST_ROOM)
    choices = [alternative(table, row, column, name) for name in names]
    return sorted(
        choices,
        key=lambda each: (-room[each.name] * max(each.gap.at_least(1), 0), -room[each.name]),
    )


def exposure(table: OptionTable, row: int, column: int) -> float:
    """How often it is punished: for this player, or as for others until their own uses tell."""
    own, theirs = table.sums(row, column), table.record_of_others(row, table.options[column])
    usual = theirs.punished / theirs.uses if theirs else 0
    return float((own.punished + _PRIOR_USES * usual) / (own.uses + _PRIOR_USES))


def answers(
    table: OptionTable, row: int, column: int, faced: Collection[str]
) -> list[tuple[str, list[str], int]]:
    """The moves whose punishes of it did most in anyone's games, whose they are, and how often.

    Those of the `faced` characters come alone, if there are any.
    """
    theirs = table.record_of_others(row, table.options[column])
    blows = [*table.punishers(row, column), *map(Blows._make, theirs.answers if theirs else ())]
    blows = sorted((each for each in blows if each.move != UNKNOWN), key=lambda each: -each.damage)
    for among in ([each for each in blows if each.character in faced], blows):
        by_move = defaultdict[str, list[Blows]](list)
        for each in among:
            by_move[each.move].append(each)
        ranked = sorted(by_move.items(), key=lambda item: -sum(each.damage for each in item[1]))
        found = [
            (move, list(dict.fromkeys(each.character for each in its)), times)
            for move, its in ranked
            if (times := sum(each.times for each in its)) >= _FEWEST_PUNISHES
        ]
        if found:
            return found[:_ANSWERS]
    return []

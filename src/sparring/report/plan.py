"""The game plan: the leaks to fix and the reads to punish, by the damage and lives at stake."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from sparring.analysis.habits import Habit, askable, expectation
from sparring.analysis.options import OptionTable
from sparring.analysis.significance import (
    FALSE_DISCOVERIES,
    Counts,
    Finding,
    find_habits,
    still_held,
)
from sparring.analysis.situations import LOSING_A_LIFE
from sparring.report import alternatives as weigh
from sparring.report.alternatives import Alternative
from sparring.support.compiled import Flags, Floats, Ints

_ITEMS, _EARLY_ITEMS, _ENOUGH_GAMES = 3, 2, 20
Kind = Literal["costly", "mistake", "always", "never", "death", "read"]
_LEAST_ODDS_RATIO, _FALSE_READS = 1.4, 0.25
_GAMBLE = 4
_MARKED_ODDS = 2
"""A choice drifts with the opponent, so only a marked taste for one is a lasting leak."""
_SURE = 1.65
"""Standard errors by which a leak must cost more than its alternative: 95%, one-sided."""
_LEAST_LEAK, _LEAST_READ, _LEAST_READ_ASIDE, _LEAST_EXPOSURE = 0.15, 0.27, 0.4, 0.2
_ALWAYS, _SELDOM, _STAPLE = 0.9, 0.15, 0.25
"""A rate that is always; the part of the typical that is never; a rate too common to go without."""
_NEVER_BY_CHANCE = 0.03
_NOMINAL = 0.05
"""Where no cost is shown, a use is ranked as costing this much of the usual punish."""
_ASIDE = 0.3
"""The weight of a spot that is no key situation, and so is harder to notice and to practise."""
_LEAST_ASIDE = 0.15
"""Of the usual punish, which a leak in such a spot must cost each game."""
_MOST_SHARED, _MORE_PUNISHED = 0.3, 1.25


class _Proof(NamedTuple):
    """How much evidence an item needs."""

    false_discoveries: float
    of_leak: float
    of_read: float
    """The parts of their effects that must be left at the low end of their intervals."""
    fewest_uses: int
    """Of a read."""


_BEYOND_CHANCE, _EARLY = _Proof(FALSE_DISCOVERIES, 0.4, 0.25, 12), _Proof(0.5, 0.05, 0.05, 5)


class Item(NamedTuple):
    habit: Habit
    kind: Kind
    stake: float
    """Damage a game, by which items are ranked."""
    instead: Alternative | None = None
    cost: float | None = None
    """Damage a game against `instead`, if that is beyond chance."""


class Plan(NamedTuple):
    leaks: list[Item]
    reads: list[Item]
    early_leaks: list[Item]
    early_reads: list[Item]
    """These rest on less evidence. A few games have them where they have no sure item."""
    others: list[Habit]
    """The habits that are about other moments than any of these."""


class Planner:
    """`life` is a life's worth in damage, and `faced` has the characters to give answers for."""

    def __init__(
        self, table: OptionTable, habits: Sequence[Habit], life: float, faced: Collection[str] = ()
    ) -> None:
        self._table, self._habits, self._life, self._faced = table, habits, life, faced
        self._routines = {habit[:2]: habit for habit in habits}
        losses = table.moments.damages[:, 1] + life * table.moments.lives[:, 1]
        is_punished = table.moments.punishers >= 0
        self._punish = max(float(losses[is_punished].mean()), 1) if is_punished.any() else 1
        self._told: list[Ints] = []

    def plan(self) -> Plan:
        """No two of its parts are about the same moments."""
        table = self._table
        if not table.keys:
            return Plan([], [], [], [], [])
        leaks = self._best([*self._leaks(_BEYOND_CHANCE), *self._nevers()])
        reads = self._best(self._reads(_BEYOND_CHANCE))
        is_early = table.game_count < _ENOUGH_GAMES
        early_leaks = self._early(self._leaks(_EARLY)) if is_early and not leaks else []
        early_reads = self._early(self._reads(_EARLY)) if is_early and not reads else []
        others = [habit for habit in self._habits if self._is_news(habit)]
        return Plan(leaks, reads, early_leaks, early_reads, others)

    def _early(self, items: Iterable[Item]) -> list[Item]:
        """Under a condition, such as a range of damage, so few uses are mostly chance."""
        keys = self._table.keys
        return self._best((i for i in items if keys[i.habit.row].condition < 0), _EARLY_ITEMS)

    def _leaks(self, proof: _Proof) -> Iterator[Item]:
        return filter(None, map(self._leak, self._marked(proof)))

    def _reads(self, proof: _Proof) -> Iterator[Item]:
        """A read holds by its own rate, so it matters less that it be surely above the typical."""
        rows = range(len(self._table.keys))
        is_key = np.array([self._table.situation(row).is_key for row in rows])[:, np.newaxis]
        main, rest = self._asked
        likely = *self._overused(main & is_key, 1), *self._overused(rest & is_key, _FALSE_READS)
        for found in (*self._marked(proof), *likely):
            if found.uses >= proof.fewest_uses and _is_precise(found, proof.of_read):
                yield from filter(None, [self._read(found)])

    def _marked(self, proof: _Proof) -> list[Finding]:
        found = (f for asked in self._asked for f in self._overused(asked, proof.false_discoveries))
        return [each for each in found if _is_precise(each, proof.of_leak)]

    @cached_property
    def _asked(self) -> tuple[Flags, Flags]:
        """The few main situations are tested apart, so that the many others do not drown them."""
        table = self._table
        is_teachable = np.array([table.known.is_teachable(key) for key in table.keys])
        asked = askable(table) & is_teachable[:, np.newaxis]
        is_main = np.array([self._is_main(row) for row in range(len(table.keys))])[:, np.newaxis]
        return asked & is_main, asked & ~is_main

    def _is_main(self, row: int) -> bool:
        situation = self._table.situation(row)
        is_whole = self._table.keys[row].condition < 0
        return is_whole and (situation.is_key or situation.kind == "technique")

    def _has_staples(self, row: int) -> bool:
        """Whether every player of the character has the same options, whoever they face."""
        norm, situation = self._table.norms[row], self._table.situation(row)
        is_general = situation.is_defence and not situation.is_judged_by_cause
        return bool(norm and norm[1] == "character" and is_general and self._is_main(row))

    def _overused(self, asked: Flags, false_discoveries: float) -> list[Finding]:
        """Options taken more than is typical, beyond chance, and in the latest games too."""
        table, (rates, worth) = self._table, self._expected
        found = find_habits(
            table.counts(rates),
            worth,
            asked,
            least_odds_ratio=_LEAST_ODDS_RATIO,
            false_discoveries=false_discoveries,
        )
        return still_held(found, self._recent)

    @cached_property
    def _expected(self) -> tuple[Floats, Floats]:
        return expectation(self._table)

    @cached_property
    def _recent(self) -> Counts:
        return self._table.recent_counts(self._expected[0])

    def _leak(self, found: Finding) -> Item | None:
        table, (row, column) = self._table, found[:2]
        habit = self._routines.get((row, column), Habit(row, column))
        situation, rate = table.situation(row), found.uses / found.chances
        extra = _excess(found) * found.chances / table.game_count
        if situation.title == LOSING_A_LIFE:
            return Item(habit, "death", extra * self._life, None, extra * self._life)
        is_mistake = table.options[column] in situation.mistakes
        is_always = rate >= _ALWAYS and found.typical < 0.5 and self._has_staples(row)
        kind: Kind = "mistake" if is_mistake else "always" if is_always else "costly"
        least = 0 if kind == "costly" else _NOMINAL * self._punish
        choices = weigh.alternatives(table, row, column)
        is_marked = rate * (1 - found.typical) >= _MARKED_ODDS * found.typical * (1 - rate)
        is_judged = is_mistake or (
            rate >= _LEAST_LEAK
            and is_marked
            and self._loses(*habit[:2])
            and self._is_a_spot(*habit[:2])
        )
        if is_judged and (best := next(filter(_is_proven, choices), None)):
            each = max(best.gap.at_least(1), least) * (1 if is_mistake else self._focus(row))
            item = Item(habit, kind, extra * each, best, extra * best.gap.size)
            return (
                item
                if least or situation.is_key or item.stake >= _LEAST_ASIDE * self._punish
                else None
            )
        # With no cost shown, the usual option must at least not look worse.
        doubt = -1 if is_mistake or situation.is_execution else 0
        if (
            least
            and choices
            and choices[0].gap.size >= doubt * min(choices[0].gap.error, self._punish)
        ):
            return Item(habit, kind, extra * least, choices[0])
        return None

    def _loses(self, row: int, column: int) -> bool:
        """An attack is often chosen because it will land, so anything else looks poor beside it.

        An option is blamed only if it fails by its situation's own measure too.
        """
        own, whole = self._table.sums(row, column), self._table.sums(row)
        situation = self._table.situation(row)
        if not situation.is_defence:
            won = [(s.kills if situation.success == "kills" else s.lands) for s in (own, whole)]
            return bool(won[0] / own.uses < won[1] / whole.uses and own.lands < own.uses / 2)
        lost, gained = own.taken + self._life * own.deaths, own.dealt + self._life * own.kills
        is_exposed = own.punished + own.deaths >= _LEAST_LEAK * own.uses
        return bool(not situation.is_execution and is_exposed and lost > gained)

    def _is_a_spot(self, row: int, column: int) -> bool:
        """Outside key situations, an option that is punished no more than elsewhere is no news."""
        table, own = self._table, self._table.sums(row, column)
        anywhere = table.moments.punishers[table.column_of == column] >= 0
        usual = anywhere.sum() / max(len(anywhere), 1)
        return bool(table.situation(row).is_key or own.punished > _MORE_PUNISHED * usual * own.uses)

    def _nevers(self) -> Iterator[Item]:
        rows = filter(self._has_staples, range(len(self._table.keys)))
        return (item for row in rows for item in self._nevers_in(row))

    def _nevers_in(self, row: int) -> Iterator[Item]:
        """The character's staples that the player goes without."""
        table, situation = self._table, self._table.situation(row)
        apart, chances = situation.forced | situation.mistakes, float(table.chances[row])
        used = table.used[row] * np.array([name not in apart for name in table.options])
        for name, rate in weigh.typical_rates(table, row).items():
            own = weigh.own_record(table, row, name)
            uses = own.uses if own else 0
            if name in apart or rate < _STAPLE or uses > _SELDOM * rate * chances or not used.any():
                continue
            missing = weigh.alternative(table, row, int(used.argmax()), name)
            # Players differ, so it must be unlikely even at half of the typical rate.
            is_sure = (1 - rate / 2) ** (chances - 2 * uses) < _NEVER_BY_CHANCE
            if is_sure and missing.gap.at_least(-0.5) > 0:
                extra = (rate * chances - uses) / table.game_count
                stake = extra * max(missing.gap.at_least(1), _NOMINAL * self._punish)
                cost = extra * missing.gap.size if _is_proven(missing) else None
                yield Item(Habit(row, int(used.argmax())), "never", stake, missing, cost)

    def _focus(self, row: int) -> float:
        return 1 if self._table.situation(row).is_key else _ASIDE

    def _read(self, found: Finding) -> Item | None:
        """What an opponent gains by expecting it: a punish for each use beyond the usual."""
        table, (row, column) = self._table, found[:2]
        situation, own = table.situation(row), table.sums(row, column)
        exposure = weigh.exposure(table, row, column)
        least = _LEAST_READ if situation.is_key else _LEAST_READ_ASIDE
        # A gamble that others seldom take, such as a reversal, is worth baiting at a lower rate.
        if situation.is_key and found.low > _GAMBLE * found.typical and exposure > _LEAST_READ:
            least = _LEAST_LEAK
        if (
            situation.is_execution
            or not situation.is_defence
            or found.uses < least * found.chances
            or exposure < _LEAST_EXPOSURE
            or own.lands > exposure * own.uses * (2 if situation.is_key else 1)
            or not self._is_a_spot(row, column)
            or not weigh.answers(table, row, column, self._faced)
        ):
            return None
        extra = (found.low - found.typical) * found.chances / table.game_count
        habit = self._routines.get((row, column), Habit(row, column))
        return Item(habit, "read", extra * exposure * self._punish * self._focus(row) ** 3)

    def _best(self, items: Iterable[Item], most: int = _ITEMS) -> list[Item]:
        """Each is about another situation and another option."""
        best, keys = list[Item](), self._table.keys
        for item in sorted(items, key=lambda item: -item.stake):
            row, column = item.habit[:2]
            is_told = any(
                keys[other.habit.row][:2] == keys[row][:2] or other.habit.column == column
                for other in best
            )
            if len(best) < most and item.stake > 0 and not is_told and self._is_news(item.habit):
                best.append(item)
        return best

    def _is_news(self, habit: Habit) -> bool:
        """If it is, its moments count as told from now on. One instant may be several moments."""
        table, moments = self._table, self._table.uses(*habit[:2])[0]
        instants = np.unique(table.game_of[moments] << 32 | table.moments.rows[moments])
        is_news = len(instants) > 0 and not any(
            np.isin(instants, told).sum() > _MOST_SHARED * min(len(told), len(instants))
            for told in self._told
        )
        self._told += [instants] * is_news
        return is_news


def _excess(found: Finding) -> float:
    return found.uses / found.chances - found.typical


def _is_precise(found: Finding, part: float) -> bool:
    """What only just passes a test fades later, so a part must hold at its interval's low end."""
    return found.low - found.typical >= part * _excess(found)


def _is_proven(choice: Alternative) -> bool:
    """It is surely better, and the player's own games do not speak against it."""
    return choice.gap.at_least(_SURE) > 0 and choice.own.size >= 0

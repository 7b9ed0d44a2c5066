"""Is the player improving? The plan's items and the main rates, over time."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from itertools import groupby
from math import ceil, hypot, inf, sqrt
from typing import Literal, NamedTuple

import numpy as np

from sparring.analysis.dossier import Dossier
from sparring.analysis.intervals import Z95, wilson
from sparring.analysis.ledger import Totals
from sparring.analysis.phrases import SELF_DESTRUCT
from sparring.analysis.situations import LOSING_A_LIFE, Key, capitalised
from sparring.report.examples import Facts
from sparring.support.compiled import Floats, Ints
from sparring.support.dates import LONGEST_BREAK

Period = Literal["session", "week"]
_MOST_PERIODS, _FEWEST_WEEKS, _PARTS, _FEWEST_GAMES = 26, 4, 6, 3
_SURE = 2.58
"""Standard errors for a verdict. At 95%, one of a page's dozen would often be chance."""


class Estimate(NamedTuple):
    value: float
    low: float
    high: float
    error: float
    chances: float


class Rate(NamedTuple):
    """Each array has an entry for every counted game."""

    name: str
    kind: Literal["leak", "read", "rate"]
    more_is_better: bool
    amounts: Floats
    chances: Floats
    squares: Floats | None = None
    """Of each chance's amount. A share has none, as its amounts are 0 or 1."""

    def within(self, games: Ints) -> Estimate | None:
        """The interval is widened by as much as the games differ beyond chance."""
        amounts, chances = self.amounts[games], self.chances[games]
        if not (total := chances.sum()):
            return None
        value, played = amounts.sum() / total, chances > 0
        if self.squares is None:
            variance = (amounts.sum() + 1) * (total - amounts.sum() + 1) / (total + 2) ** 2
        else:
            variance = max(self.squares[games].sum() / total - value**2, value**2 / total, 1e-9)
        scatter = ((amounts - value * chances)[played] ** 2 / chances[played]).sum() / variance
        clustering = max(scatter / max(played.sum() - 1, 1), 1)
        error = sqrt(variance * clustering / total)
        reach = max(value - Z95 * error, 0), value + Z95 * error
        low, high = wilson(amounts.sum(), total, clustering) if self.squares is None else reach
        return Estimate(float(value), float(low), float(high), error, float(total))

    def change(self, before: Ints, after: Ints) -> Facts:
        first, second = self.within(before), self.within(after)
        rise = second.value - first.value if first and second else 0
        error = self._error_of_gap(first, second) if first and second else inf
        trend = "better" if (rise > 0) == self.more_is_better else "worse"
        return {
            "name": self.name,
            "kind": self.kind,
            "is_share": self.squares is None,
            "trend": trend if abs(rise) > _SURE * error else "unclear",
            "before": _point(first),
            "after": _point(second),
        }

    def _error_of_gap(self, first: Estimate, second: Estimate) -> float:
        """A share near 0 or 1 in a few chances only seems sure, so the two are pooled as well."""
        error = hypot(first.error, second.error)
        if self.squares is not None:
            return error
        share = np.average([first.value, second.value], weights=[first.chances, second.chances])
        return max(error, sqrt(share * (1 - share) * (1 / first.chances + 1 / second.chances)))


def _point(estimate: Estimate | None) -> Facts | None:
    return estimate and dict(zip(("value", "low", "high"), estimate[:3], strict=True))


def progress(dossier: Dossier, plan: Facts, by: Period | None = None) -> Facts:
    """By default in weeks if there are several. A trend sets the later half against the earlier."""
    unit, periods = _periods(dossier, by)
    periods = periods[-_MOST_PERIODS:]
    shown = np.concatenate([games for _, games in periods])
    ends = np.cumsum([len(games) for _, games in periods])
    halves = np.split(shown, [ends[np.abs(ends - len(shown) / 2).argmin()]])
    return {
        "by": unit,
        "periods": [{"label": label, "games": len(games)} for label, games in periods],
        "rates": [
            rate.change(*halves) | {"points": [_point(rate.within(games)) for _, games in periods]}
            for rate in _rates(dossier, plan)
        ],
    }


def changes(dossier: Dossier, plan: Facts, first_later: int) -> dict[str, list[Facts]]:
    """From the games before a place to the rest.

    The plan must be that of all the games, or its items would seem to move by chance alone.
    """
    numbers = dossier.ledger.numbers
    halves = np.split(np.arange(len(numbers)), [numbers.searchsorted(first_later)])
    found = [rate.change(*halves) for rate in _rates(dossier, plan)]
    trends = "better", "worse", "unclear"
    return {trend: [each for each in found if each["trend"] == trend] for trend in trends}


def _periods(dossier: Dossier, by: Period | None) -> tuple[str, list[tuple[str, Ints]]]:
    """Each with its label and its games. One sitting, or games with no dates, are cut in parts."""
    ledger = dossier.ledger
    stamps = [ledger.games[number].time for number in ledger.numbers.tolist()]
    dated = [(at, datetime.fromisoformat(stamp)) for at, stamp in enumerate(stamps) if stamp]
    weeks = [time.date() - timedelta(time.weekday()) for _, time in dated]
    sessions = [time for _, time in dated]
    for at in range(1, len(dated)):
        if dated[at][1] - dated[at - 1][1] <= LONGEST_BREAK:
            sessions[at] = sessions[at - 1]
    unit = by or ("week" if len(set(weeks)) >= _FEWEST_WEEKS else "session")
    starts = weeks if unit == "week" else sessions
    if 2 * len(dated) > len(stamps) and (by or len(set(starts)) > 1):
        runs = groupby(zip(starts, dated, strict=True), key=lambda each: each[0])
        return unit, [
            (str(start)[:10], np.array([at for _, (at, _) in run])) for start, run in runs
        ]
    parts = np.array_split(np.arange(len(stamps)), min(ceil(len(stamps) / _FEWEST_GAMES), _PARTS))
    names = ("–".join(map(str, np.unique(ledger.numbers[part[[0, -1]]] + 1))) for part in parts)
    return "games", list(zip(names, parts, strict=True))


def _rates(dossier: Dossier, plan: Facts) -> list[Rate]:
    rates = [*_planned(dossier, plan), *_main_rates(dossier)]
    return [rate for rate in rates if rate.chances.any()]


def _planned(dossier: Dossier, plan: Facts) -> Iterator[Rate]:
    """The plan's items, and then every other mistake that the game's profile knows."""
    table, told = dossier.table, set()

    def share(row: int, options: Sequence[str]) -> tuple[Floats, Floats]:
        used = table.by_game(row)
        columns = [table.columns[name] for name in options if name in table.columns]
        return used[:, columns].sum(axis=1), used.sum(axis=1)

    rows = {table.words(row): row for row in range(len(table.keys))}
    kinds: tuple[Literal["leak", "read"], ...] = "leak", "read"
    for kind in kinds:
        for card in plan[f"{kind}s"]:
            is_missing = card["kind"] == "never"
            option = card["instead"]["name"] if is_missing else card["move"]
            told.add(name := f"{capitalised(card['situation'])}: {option}")
            yield Rate(name, kind, is_missing, *share(rows[card["situation"]], [option]))
    for number, situation in enumerate(table.known.all):
        for option in sorted(situation.mistakes):
            name = f"{capitalised(situation.words)}: {option}"
            is_listed = situation.title != LOSING_A_LIFE or option == SELF_DESTRUCT
            row = table.row_of.get(Key(number)) if table.known.is_teachable(Key(number)) else None
            if is_listed and name not in told and row is not None:
                yield Rate(name, "rate", False, *share(row, [option]))


def _main_rates(dossier: Dossier) -> Iterator[Rate]:
    ledger = dossier.ledger
    results = np.array([ledger.games[number].result for number in ledger.numbers.tolist()])
    own, theirs = ledger.own.totals, ledger.opponents.totals
    decided = np.isin(results, ("win", "loss")).astype(float)
    yield Rate("Games won", "rate", True, decided * (results == "win"), decided)
    exchanges = own.neutral_wins + theirs.neutral_wins
    yield Rate("Neutral wins", "rate", True, own.neutral_wins, exchanges)
    yield Rate("Damage an opening", "rate", True, *_damage(own))
    yield Rate("Damage taken an opening", "rate", False, *_damage(theirs))
    kills = np.minimum(theirs.deaths - theirs.self_destructs, own.openings)
    yield Rate("Openings that kill", "rate", True, kills, own.openings)


def _damage(totals: Totals) -> tuple[Floats, Floats, Floats]:
    return totals.damage, totals.openings, totals.damage_squared

"""How alike two sets of play are: 100 for one player's, and 0 for typical strangers'.

The score for style is scaled down for aim, for habits that differ and for lives thrown away, as a
ghost can match every overall rate and still have those faults. docs/likeness.md has the method.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from sparring.analysis.comparison import AIMED, Comparison, Play
from sparring.analysis.dossier import Dossier
from sparring.analysis.habits import expectation, habits_of
from sparring.analysis.notes import Scout
from sparring.analysis.options import OptionTable
from sparring.analysis.play_stats import ASPECTS, CONNECTS, THROWN_AWAY
from sparring.analysis.rate_gaps import Gaps
from sparring.analysis.typical import Typical
from sparring.support.compiled import Floats
from sparring.support.errors import SparringError

STYLE = {
    "moves": (0.25, 0.05),
    "strings": (0.2, 0.1),
    "choices": (0.3, 0.1),
    "pace": (0.1, 0.1),
    "spacing": (0.05, 0.1),
    "guarding": (0.05, 0.05),
    "combos": (0.05, 0.05),
}
"""Each aspect's weight, and the least distance that counts as a stranger's in it."""
_FURTHEST = 2
"""No one aspect counts as further than this many strangers."""
_AIM = {CONNECTS: (0.05, 0.08), AIMED: (0.1, 0.2)}
"""Squared relative gaps: what another opponent may make, and what then divides the score by e."""
_LEAST_AIM = 0.4
"""A gap in aim is relative to at least this, as a player who hardly aims has little to lose."""
_HABIT_COST, _STRONG_HABIT, _LOST = 0.26, 0.35, 0.6
"""A habit costs in full if it is this far above its expected rate, and if the squared gap that
drift cannot explain is this share of its size."""
_FEWEST_CHANCES, _NOTICED = 8, 0.02
_LIVES_DRIFT, _LIFE_COST = 0.1, 1.5
"""For the squared gap in lives thrown away a minute."""
_SURE, _SLIGHT, _DIFFERENCES = 3, 0.1, 5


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


@dataclass(frozen=True)
class Likeness:
    score: float
    low: float
    high: float
    """The ends of a 95% interval."""
    aspects: dict[str, float]
    differences: tuple[str, ...]
    """Of the second from the first: aim and lives, then habits, then the surest others."""
    stranger: str
    """Who set the 0."""
    habits: tuple[HabitGap, ...] = ()
    """Those that one has and the other lacks, the costliest first."""


def compare(
    scout: Scout, first: Sequence[Play], second: Sequence[Play], shipped: Typical | None = None
) -> Likeness:
    """Each set has its oldest game first. The habits are those that a report on it would name."""
    spec, tables, sides = scout.spec, [], []
    if not (first and second):
        raise SparringError("too little play to compare: each side needs a game with an opponent")
    for games in (first, second):
        dossier = Dossier(scout, "", None, [game.notes for game in games], shipped)
        tables.append(dossier.table)
        sides.append([games[number] for number in dossier.numbers])
    both = Comparison(scout, *sides)
    style, aspects = _style(both.distances, spec.stranger or _opponents(scout, sides), spec.drift)
    habit_cost, habits = _habits(both, tables, spec.drift)
    lives = both.rates(THROWN_AWAY)
    costs = {"aim": _aim(both.aim), "habits": habit_cost, "lives": _lives(lives)}
    kept = {name: np.exp(-cost) for name, cost in costs.items() if cost is not None}
    scores = 100 * style * np.prod(list(kept.values()), axis=0)
    score, (low, high) = float(scores[0]), np.quantile(scores, (0.025, 0.975)).tolist()
    faults = {**both.aim, THROWN_AWAY: lives}
    return Likeness(
        score,
        min(low, score),
        max(high, score),
        {name: 100 * float(shares[0]) for name, shares in (aspects | kept).items()},
        (*_in_words(faults), *map(str, habits[:_DIFFERENCES]), *_style_in_words(scout, both)),
        f"typical players of {spec.profile.name}"
        if spec.stranger
        else "their opponents in these recordings",
        tuple(habits),
    )


def _opponents(scout: Scout, sides: Sequence[Sequence[Play]]) -> dict[str, float]:
    """The further of the two sides' opponents counts, as one may have been playing the other."""
    a, b = (
        Comparison(scout, games, [game.opponent for game in games if game.opponent]).distances
        for games in sides
    )
    return {name: max(a[name][0], b[name][0]) for name in a if name in b}


def _style(
    distances: Mapping[str, Floats], stranger: Mapping[str, float], drift: float
) -> tuple[Floats, dict[str, Floats]]:
    """The share of the score that is left: in all, and by aspect."""

    def left(share: Floats) -> Floats:
        return np.asarray(np.clip((1 - share) / (1 - drift), 0, 1))

    names = [name for name in distances if stranger.get(name, 0) > 0]
    if not names:
        raise SparringError(
            "there is no scale for a likeness: these players and their opponents all play alike"
        )
    weights, least = np.array([STYLE[name] for name in names]).T
    theirs = np.array([stranger[name] for name in names])
    scales = np.maximum(theirs, least)
    shares = np.clip(np.column_stack([distances[name] for name in names]) / scales, -1, _FURTHEST)
    overall = shares @ weights / (theirs / scales @ weights)
    return left(overall), dict(zip(names, left(shares.T), strict=True))


def _aim(measures: Mapping[str, Gaps]) -> Floats | None:
    costs = []
    for name, gaps in measures.items():
        (drift, scale), rates = _AIM[name], gaps.rates[:, 0]
        usual = max(*rates, _LEAST_AIM) ** 2 if name == AIMED else max(rates.prod(), 1e-3)
        costs.append(np.maximum(gaps.squares[:, 0] / usual - drift, 0) / scale)
    return np.sum(costs, axis=0) if costs else None


def _lives(gaps: Gaps) -> Floats | None:
    if not gaps.is_known[0]:
        return None
    squares = gaps.beyond(_counting_noise(gaps))[:, 0]
    return np.asarray(_LIFE_COST * np.maximum(squares - _LIVES_DRIFT, 0))


def _counting_noise(gaps: Gaps, is_share: bool = False) -> Floats:
    rate = np.maximum(gaps.rates.mean(axis=0), 0)
    return np.asarray(rate * (1 - rate * is_share) * (1 / np.maximum(gaps.chances, 1)).sum(axis=0))


def _habits(
    both: Comparison, tables: Sequence[OptionTable], drift: float
) -> tuple[Floats | None, list[HabitGap]]:
    """What the habits of either set cost, where the other set has a different rate."""
    known, effects = tables[0].known, dict[int, float]()
    phrases = {known.book.text(p): p for p in np.unique(both.cells % known.book.size).tolist()}
    for table in tables:
        expected = expectation(table)[0]
        for row, column, _ in habits_of(table):
            cell = known.pack(table.keys[row]) * known.book.size + phrases[table.options[column]]
            effect = table.used[row, column] / table.chances[row] - expected[row, column]
            effects[cell] = max(effect, effects.get(cell, 0))
    cells = np.array(list(effects), np.int64)
    gaps = both.options(cells)
    is_tested = gaps.is_known & (gaps.chances.min(axis=0) >= _FEWEST_CHANCES)
    if not is_tested.any():
        return None, []
    sizes = np.array(list(effects.values()))
    strengths = is_tested * np.minimum(sizes / _STRONG_HABIT, 1) ** 2
    higher = gaps.rates.max(axis=0)
    squares = gaps.beyond(_counting_noise(gaps, True)) - drift * higher**2
    costs = _HABIT_COST * strengths * np.clip(squares / (_LOST * sizes * higher), 0, 1)
    named = []
    for at in np.argsort(-costs[0], kind="stable")[: np.count_nonzero(costs[0] >= _NOTICED)]:
        key, phrase = divmod(int(cells[at]), known.book.size)
        first, second = gaps.rates[:, at].tolist()
        times = gaps.chances[:, at].astype(int).tolist()
        words = known.words(known.unpack(key)), known.book.text(phrase)
        named.append(HabitGap(*words, first, second, (times[0], times[1])))
    # A person who drifts far also drops a few habits outright.
    return np.maximum(costs.sum(axis=1) - _HABIT_COST * drift**2 * strengths.sum(), 0), named


def _is_marked(gaps: Gaps, noise: Floats) -> Floats:
    """How sure each gap is, or 0 if it is slight or may be chance."""
    sureness, (before, after) = gaps.sureness(noise), gaps.rates
    return np.asarray(sureness * (sureness >= _SURE) * (abs(after - before) >= _SLIGHT * before))


def _in_words(rates: Mapping[str, Gaps]) -> Iterator[str]:
    for name, gaps in rates.items():
        (before, after), is_share = gaps.rates[:, 0], name.startswith("share") or "guarded" in name
        is_count = is_share or name == THROWN_AWAY
        if _is_marked(gaps, _counting_noise(gaps, is_share) * is_count)[0]:
            way, style = "higher" if after > before else "lower", ".1%" if is_share else ",.2f"
            yield f"{way} {name}: {after:{style}}, against {before:{style}}"


def _style_in_words(scout: Scout, both: Comparison) -> list[str]:
    spec, marks, found = scout.spec, _is_marked(both.moves, _counting_noise(both.moves, True)), []
    for move in np.argsort(-marks, kind="stable")[: min(np.count_nonzero(marks), _DIFFERENCES)]:
        (before, after), name = both.moves.rates[:, move], spec.name_of(spec.profile.choices[move])
        way = "more" if after > before else "less"
        found.append(f"{way} {name}: {after:.1%} of decisions, against {before:.1%}")
    return found + list(_in_words({n: both.rates(n) for rates in ASPECTS.values() for n in rates}))

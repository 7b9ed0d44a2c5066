"""How alike two sets of play are: 100 for one player's, and 0 for typical strangers'.

Each aspect is a weighted sum of squared gaps between rates, less what the scatter between each
set's own matches would give by itself. That is 0 on average for one player, however few matches.
The score of those aspects is then scaled down for habits that differ and for lives thrown away,
as a ghost can match every overall rate and still have both faults.
"""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import exp, log
from typing import NamedTuple

import numpy as np

from sparring.analysis.habit_gaps import Factor, HabitGap, HabitGaps, cue_rates
from sparring.analysis.intervals import Z95
from sparring.analysis.play_stats import ASPECTS, RATES, THROWN_AWAY, PlayStats, stats_of
from sparring.game.recording import Recording
from sparring.profiles.report_spec import ReportSpec
from sparring.situations.observer import Observer
from sparring.support.compiled import Floats
from sparring.support.errors import SparringError

WEIGHTS = {
    "moves": 0.3,
    "strings": 0.3,
    "pace": 0.1,
    "spacing": 0.1,
    "guarding": 0.1,
    "combos": 0.1,
}
FEWEST_PARTS = 4
_MOST_PARTS, _MOST_STRINGS = 24, 300
_FURTHEST = 3
"""No one aspect counts as further than this many strangers."""
_FEWEST_DECISIONS = 20
_DIFFERENCES = 5
_LIFE_COST = 2 * log(2)
"""The score halves for each extra life that is thrown away in two minutes."""
_LIVES_BY_CHANCE = 2.5
"""A gap of this many standard errors in them counts for nothing."""


@dataclass(frozen=True)
class Likeness:
    score: float
    low: float
    high: float
    """The ends of a 95% interval."""
    aspects: dict[str, float]
    differences: tuple[str, ...]
    """Of the second from the first: lives thrown away, then habits, then the surest others."""
    stranger: str
    """Who set the 0."""
    habits: tuple[HabitGap, ...] = ()
    """Those that one has and the other lacks, the costliest first."""


class _Table(NamedTuple):
    """A row for each part of a set, and a column for each rate."""

    above: Floats
    below: Floats

    def without(self, part: int) -> "_Table":
        return _Table(np.delete(self.above, part, 0), np.delete(self.below, part, 0))

    def rates(self) -> tuple[Floats, Floats]:
        """And the variance of each, which is unknown with nothing to go on."""
        total, count = self.below.sum(axis=0), len(self.below)
        with np.errstate(all="ignore"):
            rates = self.above.sum(axis=0) / total
            scatter = ((self.above - rates * self.below) ** 2).sum(axis=0)
            return rates, scatter / total**2 * count / (count - 1)


def parts_of(observer: Observer, recording: Recording, port: int, matches: int) -> list[PlayStats]:
    """A set of so few matches has them cut up, or there would be no scatter to measure."""
    count = -(-FEWEST_PARTS // matches)
    edges = [len(recording) * part // count for part in range(count + 1)]
    slices = [slice(start, end) for start, end in pairwise(edges) if end > start]
    return [stats_of(observer, recording.part(rows), port) for rows in slices]


class Comparison:
    def __init__(self, first: Sequence[PlayStats], second: Sequence[PlayStats]) -> None:
        for parts in (first, second):
            if len(parts) < 3 or PlayStats.total(parts).moves.total() < _FEWEST_DECISIONS:
                raise SparringError(
                    f"too little play to compare: each side needs {_FEWEST_DECISIONS} decisions"
                )
        both = PlayStats.total([*first, *second])
        self.columns: list[tuple[str, Hashable]] = [
            *(("moves", move) for move in sorted(both.moves)),
            *(("strings", pair) for pair, _ in _pairs(both).most_common(_MOST_STRINGS)),
            *((aspect, name) for aspect, names in ASPECTS.items() for name in names),
            ("lives", THROWN_AWAY),
        ]
        self._parts = [_gathered(parts) for parts in (first, second)]
        self.tables = [self._table(parts) for parts in self._parts]
        pooled = np.mean([table.rates()[0] for table in self.tables], axis=0)
        self._aspects = np.array([aspect for aspect, _ in self.columns])
        is_share = np.isin(self._aspects, ("moves", "strings", "guarding"))
        with np.errstate(all="ignore"):
            self._weights = 1 / np.where(is_share, pooled + 0.002, pooled**2)

    def _table(self, parts: Sequence[PlayStats]) -> _Table:
        rows = []
        for part in parts:
            counts: dict[str, Counter] = {"moves": part.moves, "strings": _pairs(part)}  # type: ignore[type-arg]
            totals = {aspect: counter.total() for aspect, counter in counts.items()}
            rows.append([
                (counts[aspect][key], totals[aspect]) if aspect in counts
                else tuple(part.sums[name] for name in RATES[str(key)])
                for aspect, key in self.columns
            ])  # fmt: skip
        return _Table(*np.array(rows, float).transpose(2, 0, 1))

    def habit_gaps(self) -> HabitGaps:
        return HabitGaps(*cue_rates(*([p.responses for p in parts] for parts in self._parts)))

    def distances(self, tables: Sequence[_Table] = ()) -> dict[str, float]:
        (a, a_variance), (b, b_variance) = (table.rates() for table in tables or self.tables)
        with np.errstate(all="ignore"):
            terms = self._weights * ((a - b) ** 2 - a_variance - b_variance)
        known = np.isfinite(terms)
        return {
            name: float(terms[known & (self._aspects == name)].sum())
            for name in WEIGHTS
            if known[self._aspects == name].any()
        }

    def likeness(self, spec: ReportSpec, stranger: Mapping[str, float], who: str) -> Likeness:
        def shares(tables: Sequence[_Table]) -> dict[str, float]:
            found = self.distances(tables).items()
            return {
                n: float(np.clip(d / stranger[n], -1, _FURTHEST))
                for n, d in found
                if stranger.get(n, 0) > 0
            }

        def score(tables: Sequence[_Table]) -> float:
            found = shares(tables)
            if not found:
                raise SparringError(
                    "there is no scale for a likeness: these players and their "
                    "opponents all play alike"
                )
            return 100 - 100 * float(
                np.average(list(found.values()), weights=[WEIGHTS[n] for n in found])
            )

        a, b = self.tables
        variance = 0.0
        for left_out in (  # the jackknife
            [score([a.without(part), b]) for part in range(len(a.above))],
            [score([a, b.without(part)]) for part in range(len(b.above))],
        ):
            variance += float(np.var(left_out)) * (len(left_out) - 1)
        habits = self.habit_gaps()
        found = {"habits": habits.factor if habits.is_known else None, "lives": _lives(a, b)}
        factors = {name: factor for name, factor in found.items() if factor}
        overall, reach = score(self.tables), Z95 * variance**0.5
        cost = sum(factor.cost for factor in factors.values())
        doubt = Z95 * sum(factor.variance for factor in factors.values()) ** 0.5
        middle, low, high = (
            np.clip([overall, min(overall, 100) - reach, max(overall, 0) + reach], 0, 100)
            * np.exp([-cost, -cost - doubt, -max(cost - doubt, 0)])
        ).tolist()
        aspects = {
            name: max(0, min(100 - 100 * share, 100)) for name, share in shares(self.tables).items()
        }
        aspects |= {name: 100 * exp(-factor.cost) for name, factor in factors.items()}
        named = habits.named(spec)
        differences = [*map(str, named[:_DIFFERENCES]), *self._differences(spec)]
        if aspects.get("lives", 100) < 100:
            before, after = (table.rates()[0][-1] for table in self.tables)
            differences.insert(
                0,
                f"{'more' if after > before else 'fewer'} lives thrown away: "
                f"{after:.2f} a minute, against {before:.2f}",
            )
        return Likeness(middle, low, high, aspects, tuple(differences), who, tuple(named))

    def _differences(self, spec: ReportSpec) -> tuple[str, ...]:
        (a, a_variance), (b, b_variance) = (table.rates() for table in self.tables)
        counts = [np.maximum(table.below.sum(axis=0), 1) for table in self.tables]
        with np.errstate(all="ignore"):
            # A few parts may agree by luck, so counting noise is a floor.
            floor = np.where(
                self._aspects == "moves", (a + b) / 2 * (1 / counts[0] + 1 / counts[1]), 0
            )
            sureness = np.nan_to_num(
                np.abs(a - b) / np.sqrt(np.maximum(a_variance + b_variance, floor))
            )
        found = []
        for column in np.argsort(-sureness, kind="stable"):
            aspect, key = self.columns[column]
            before, after = a[column], b[column]
            is_slight = sureness[column] < 3 or abs(after - before) < 0.1 * before
            if is_slight or aspect in ("strings", "lives"):
                continue
            way = "more" if after > before else "less"
            if isinstance(key, int):
                move = spec.name_of(spec.profile.choices[key])
                found.append(f"{way} {move}: {after:.1%} of decisions, against {before:.1%}")
            else:
                style = ".1%" if aspect == "guarding" else ",.1f"
                found.append(
                    f"{'higher' if after > before else 'lower'} {key}: "
                    f"{after:{style}}, against {before:{style}}"
                )
        return tuple(found[:_DIFFERENCES])


def compare(
    spec: ReportSpec,
    first: Sequence[PlayStats],
    second: Sequence[PlayStats],
    opponents: Sequence[Sequence[PlayStats]] = (),
) -> Likeness:
    """Where the profile has no scale, each side's `opponents` stand for strangers.

    The further of the two counts, as one side may have been playing the other.
    """
    if spec.stranger:
        return Comparison(first, second).likeness(
            spec, spec.stranger, f"typical players of {spec.profile.name}"
        )
    apart = [
        Comparison(own, theirs).distances()
        for own, theirs in zip((first, second), opponents, strict=True)
    ]
    stranger = {
        name: max(apart[0][name], apart[1][name]) for name in apart[0].keys() & apart[1].keys()
    }
    return Comparison(first, second).likeness(spec, stranger, "their opponents in these recordings")


def _gathered(parts: Sequence[PlayStats]) -> list[PlayStats]:
    """Into so few that the jackknife is quick."""
    return [PlayStats.total(parts[n::_MOST_PARTS]) for n in range(min(len(parts), _MOST_PARTS))]


def _lives(*tables: _Table) -> Factor | None:
    """None in a game without lives."""
    lost, minutes = np.array([(t.above[:, -1].sum(), t.below[:, -1].sum()) for t in tables]).T
    if not minutes.all():
        return None
    gap, variance = np.diff(lost / minutes)[0], lost.sum() / minutes.prod()  # as one Poisson rate
    cost = _LIFE_COST * max(gap**2 - _LIVES_BY_CHANCE**2 * variance, 0) ** 0.5
    return Factor(float(cost), float(_LIFE_COST**2 * variance * (cost > 0)))


def _pairs(stats: PlayStats) -> Counter[tuple[int, ...]]:
    pairs: Counter[tuple[int, ...]] = Counter()
    for string, count in stats.strings.items():
        pairs[string[1:]] += count
    return pairs

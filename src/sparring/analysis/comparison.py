"""Two sets of play side by side: the rates in which they may differ."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from sparring.analysis.notes import NOTE_TYPES, GameNotes, Scout
from sparring.analysis.play_stats import (
    ASPECTS,
    CONNECTS,
    QUARTERS,
    RATES,
    PlayStats,
    quarter_of,
    quarters_of,
)
from sparring.analysis.rate_gaps import Gaps, Rates
from sparring.game.recording import Recording
from sparring.support.compiled import Flags, Floats, Ints
from sparring.support.errors import SparringError

AIMED = "share of attacks that are aimed"
_MOST_PARTS, _MOST_COLUMNS = 24, 300
_FEWEST_DECISIONS, _FEWEST_CHANCES, _FEWEST_CONNECTS, _FEWEST_FACED = 20, 3, 10, 20
_RARE_MOVE, _RARE_OPTION = 0.002, 0.05
"""A squared gap is divided by the rate and this, so that a rare thing cannot outweigh the rest."""
_RANGE = 2
"""In standard deviations from where the opponent is when that attack connects."""
_POOLED_PLACE, _POOLED_SPREAD = 3, 10
"""An attack that seldom connects borrows this many connections from the others."""


class Play(NamedTuple):
    """One fighter's game."""

    notes: GameNotes
    quarters: list[PlayStats]
    opponent: "Play | None" = None
    """They stand in for a stranger, where the profile has no scale."""


PLAY_TYPES = (Play, PlayStats, *NOTE_TYPES)


def play_of(scout: Scout, recording: Recording, port: int) -> Play:
    def side(port: int) -> Play:
        notes, sides = scout.study_with_sides(recording, port)
        return Play(notes, quarters_of(scout, recording, sides))

    opponent = None if scout.spec.stranger else side(recording.opponent_of(port).port)
    return side(port)._replace(opponent=opponent)


class _Part(NamedTuple):
    stats: PlayStats
    cells: Ints
    """For each choice, in order: its packed situation, times the phrases, plus its option."""


class Comparison:
    """The scatter between a set's parts measures its noise. They are games, or quarters of few."""

    def __init__(self, scout: Scout, first: Sequence[Play], second: Sequence[Play]) -> None:
        self._known, self._phrases = scout.situations, scout.book.size
        self._sides = self._parts(first), self._parts(second)
        totals = [PlayStats.total(part.stats for part in side) for side in self._sides]
        if min(total.moves.total() for total in totals) < _FEWEST_DECISIONS:
            raise SparringError(
                f"too little play to compare: each side needs {_FEWEST_DECISIONS} decisions"
            )
        self._both, self._minutes = PlayStats.total(totals), [t.sums["minutes"] for t in totals]
        self.cells = np.unique(np.concatenate([p.cells for side in self._sides for p in side]))
        """Every option that was taken in every situation."""

    def _parts(self, games: Sequence[Play]) -> list[_Part]:
        parts = []
        for game in games:
            moments, choices = game.notes.own.moments, game.notes.own.choices
            keys = np.repeat(choices.keys.astype(np.int64), choices.counts)
            cells = keys * self._phrases + moments.options[choices.moments]
            if len(games) >= QUARTERS:
                parts.append(_Part(PlayStats.total(game.quarters), cells))
            else:
                at = quarter_of(moments.rows[choices.moments], game.notes.length)
                parts += [_Part(stats, cells[at == n]) for n, stats in enumerate(game.quarters)]
        groups = (parts[n::_MOST_PARTS] for n in range(min(len(parts), _MOST_PARTS)))
        return [
            _Part(PlayStats.total(stats), np.sort(np.concatenate(cells)))
            for stats, cells in (zip(*group, strict=True) for group in groups)
        ]

    def _gaps(self, counts: Callable[[_Part], object]) -> Gaps:
        """`counts` gives a part's uses and its chances, each with an entry for every rate."""
        tables = (np.array([counts(part) for part in side], float) for side in self._sides)
        return Gaps(*(Rates(table[:, 0], table[:, 1]) for table in tables))

    def _shares(self, counter: Callable[[PlayStats], Counter], keys: list[Hashable]) -> Gaps:  # type: ignore[type-arg]
        def counts(part: _Part) -> object:
            found = counter(part.stats)
            return [found[key] for key in keys], [found.total()] * len(keys)

        return self._gaps(counts)

    @cached_property
    def moves(self) -> Gaps:
        """With a column for each chosen move, up to the last that was used."""
        return self._shares(lambda stats: stats.moves, list(range(1 + max(self._both.moves))))

    def rates(self, *names: str) -> Gaps:
        sums = list(zip(*(RATES[name] for name in names), strict=True))
        return self._gaps(lambda part: [[part.stats.sums[s] for s in side] for side in sums])

    def options(self, cells: Ints) -> Gaps:
        starts = cells - cells % self._phrases
        spans = [[cells, cells + 1], [starts, starts + self._phrases]]
        return self._gaps(lambda part: np.diff(part.cells.searchsorted(spans), axis=1)[:, 0])

    @cached_property
    def aim(self) -> dict[str, Gaps]:
        """An attack's range is where the opponent stood when it connected, in either set.

        Some attacks would begin in range if they were made at random. The rest of those are aimed.
        """
        swings = np.concatenate(self._both.swings)
        hits, size = swings[swings[:, 1] > 0], int(swings[:, 0].max(initial=0)) + 1
        if len(hits) < _FEWEST_CONNECTS:
            return {}
        moves = hits[:, 0].astype(int)

        def by_move(values: Floats, pooled: int) -> Floats:
            sums = np.column_stack([np.bincount(moves, axis, size) for axis in values.T])
            counts = np.bincount(moves, minlength=size)[:, np.newaxis]
            return np.asarray((sums + pooled * values.mean(axis=0)) / (counts + pooled))

        places = by_move(hits[:, 2:], _POOLED_PLACE)
        spreads = by_move((hits[:, 2:] - places[moves]) ** 2, _POOLED_SPREAD) + 1e-9

        def in_range(moves: Ints, opponent: Floats) -> Flags:
            misses = ((opponent - places[moves]) ** 2 / spreads[moves]).sum(axis=-1)
            return np.asarray(misses <= _RANGE**2)

        def counts(part: _Part) -> object:
            own, anywhere = np.concatenate(part.stats.swings), np.concatenate(part.stats.places)
            used, uses = np.unique(own[:, 0].astype(int), return_counts=True)
            luck = uses @ in_range(used[:, np.newaxis], anywhere).sum(1) / max(len(anywhere), 1)
            return [in_range(own[:, 0].astype(int), own[:, 2:]).sum() - luck], [len(own) - luck]

        return {CONNECTS: self.rates(CONNECTS), AIMED: self._gaps(counts)}

    @cached_property
    def distances(self) -> dict[str, Floats]:
        """In each aspect of style that there is anything to go on for. See `Gaps.squares`."""
        pairs: list[Hashable] = [pair for pair, _ in _pairs(self._both).most_common(_MOST_COLUMNS)]
        gaps = {"moves": self.moves, "strings": self._shares(_pairs, pairs)}
        weights = {name: 1 / (each.rates.mean(axis=0) + _RARE_MOVE) for name, each in gaps.items()}
        gaps["choices"], weights["choices"] = self._choices()
        for name, rates in ASPECTS.items():
            gaps[name] = self.rates(*rates)
            usual = gaps[name].rates.mean(axis=0)
            weights[name] = 1 / (usual + _RARE_MOVE if name == "guarding" else usual**2 + 1e-9)
        # Rates at each height follow the share of time, and swing widely on a few attacks.
        weights["guarding"][1:] *= gaps["guarding"].chances.min(axis=0)[1:] >= _FEWEST_FACED
        return {n: each.squares @ weights[n] for n, each in gaps.items() if each.is_known.any()}

    def _choices(self) -> tuple[Gaps, Floats]:
        """A mean over the situations, in which a common one weighs somewhat more."""
        packed, places = np.unique(self.cells // self._phrases, return_inverse=True)
        is_plain = [self._known.unpack(key).condition < 0 for key in packed.tolist()]
        gaps = self.options(self.cells[np.array(is_plain, bool)[places]])
        is_seen = gaps.is_known & (gaps.chances.min(axis=0) >= _FEWEST_CHANCES)
        waits = np.array(self._minutes) @ (1 / np.maximum(gaps.chances, 1))
        weights, usual = is_seen / np.sqrt(waits), gaps.rates.mean(axis=0)
        return gaps, weights / (usual + _RARE_OPTION) / max(weights @ usual, 1e-9)


def _pairs(stats: PlayStats) -> Counter[tuple[int, ...]]:
    pairs: Counter[tuple[int, ...]] = Counter()
    for string, count in stats.strings.items():
        pairs[string[1:]] += count
    return pairs

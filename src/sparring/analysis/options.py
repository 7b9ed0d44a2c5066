"""How often a player took each option in each situation. Every rate in a report comes from here."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from sparring.analysis.choices import Moments
from sparring.analysis.notes import GameNotes
from sparring.analysis.significance import Counts
from sparring.analysis.situations import Key, Situation, Situations
from sparring.analysis.typical import ANYONE, FEWEST_PLAYERS, Norm, Typical
from sparring.support.compiled import Floats, Ints

_FEWEST_CHANCES = 5
"""A situation with a condition or a move in it is dropped below this."""
_FEWEST_OTHERS = 10
_PRIOR = 3
RARE = 0.01
Peers = Literal["character", "anyone", "opponents"]


class Baseline(NamedTuple):
    """What to expect of each option in each situation."""

    rates: Floats
    worth: Floats
    """The choices behind a situation's rates, or 0 if there are none."""


class OptionTable:
    """A row for each situation and a column for each option, over a player's games."""

    def __init__(
        self, known: Situations, games: Sequence[GameNotes], others: Sequence[Typical] = ()
    ) -> None:
        self.known, self.games, self._others = known, games, others
        sides = [game.own for game in games]
        self.character = sides[-1].character or ANYONE
        self.moments = Moments.joined([side.moments for side in sides])
        sizes = np.array([len(side.moments.rows) for side in sides])
        self.game_of = np.repeat(np.arange(len(games)), sizes)
        """Each moment's game."""
        phrases, self.column_of = np.unique(self.moments.options, return_inverse=True)
        self.options = [known.book.text(phrase) for phrase in phrases.tolist()]

        counts = np.concatenate([side.choices.counts for side in sides])
        packed, rows = np.unique(
            np.concatenate([side.choices.keys for side in sides]), return_inverse=True
        )
        keys = [known.unpack(key) for key in packed.tolist()]
        is_kept = np.bincount(rows, counts) >= _FEWEST_CHANCES
        is_kept |= np.array([self._is_plain(key) for key in keys], bool)
        self.keys = [key for key, kept in zip(keys, is_kept, strict=True) if kept]
        self.row_of = {key: row for row, key in enumerate(self.keys)}
        # Sixteen bits sort in linear time. The rows that were dropped go last.
        rows = np.where(is_kept, np.cumsum(is_kept) - 1, len(self.keys))[rows]
        rows = np.repeat(rows.astype(np.min_scalar_type(len(self.keys))), counts)
        order = np.argsort(rows, kind="stable")
        self._edges = np.searchsorted(rows[order], np.arange(len(self.keys) + 1))
        order, firsts = order[: self._edges[-1]], np.cumsum(sizes) - sizes
        moments = [side.choices.moments + first for side, first in zip(sides, firsts, strict=True)]
        self._rows, self._moments = rows[order].astype(int), np.concatenate(moments)[order]
        self._delays = np.concatenate([side.choices.delays for side in sides])[order]
        self._shape = len(self.keys), len(self.options)
        self._cells = self._rows * len(self.options) + self.column_of[self._moments]
        self.used = self._tally(self._cells)
        self.chances = self.used.sum(axis=1)

    def _is_plain(self, key: Key) -> bool:
        return key.condition < 0 and self.known.all[key.situation].kind != "move"

    def _tally(self, cells: Ints, weights: Floats | None = None) -> Floats:
        size = self._shape[0] * self._shape[1]
        return np.bincount(cells, weights, size).reshape(self._shape).astype(float)

    def situation(self, row: int) -> Situation:
        return self.known.all[self.keys[row].situation]

    def words(self, row: int) -> str:
        return self.known.words(self.keys[row])

    def parent(self, row: int) -> int:
        """The same situation with no condition."""
        return self.row_of[self.keys[row]._replace(condition=-1)]

    def chances_in(self, row: int) -> tuple[Ints, Ints]:
        """Every moment in a situation, in order, and the frames since its cue."""
        span = slice(self._edges[row], self._edges[row + 1])
        return self._moments[span], self._delays[span]

    def uses(self, row: int, column: int) -> tuple[Ints, Ints]:
        """The moments in which the option was taken, and those in which another was."""
        moments = self.chances_in(row)[0]
        is_taken = self.column_of[moments] == column
        return moments[is_taken], moments[~is_taken]

    def alike(self, moments: Ints, others: Ints) -> Floats:
        """A weight for each of `others`, so that together they are in the same spots as `moments`.

        A jump at high damage ends worse than a jab at low damage, whichever is the better choice.
        """
        spots = self.moments.spots
        ours, theirs = (
            np.bincount(spots[at], minlength=spots.max() + 1) for at in (moments, others)
        )
        return np.asarray(ours[spots[others]] / theirs[spots[others]])

    def toll(self, moments: Ints, side: int) -> tuple[float, int]:
        """The damage and lives that these moments won (side 0) or lost (1), each punish once."""
        endings = self.game_of[moments] << 32 | self.moments.endings[moments, side]
        distinct, groups = np.unique(endings, return_inverse=True)
        damages = np.zeros(len(distinct))
        np.maximum.at(damages, groups, self.moments.damages[moments, side])
        return float(damages.sum()), len(np.unique(groups[self.moments.lives[moments, side]]))

    def typical_rate(self, row: int, column: int) -> float | None:
        """None where other characters stand in, and have no such option."""
        found, rate = self.norms[row], float(self.typical.rates[row, column])
        return rate if found and (found[1] == "character" or rate >= RARE) else None

    def counts(self, expected_rates: Floats) -> Counts:
        return replace(self._counts, expected=expected_rates * self.chances[:, np.newaxis])

    def recent_counts(self, expected_rates: Floats) -> Counts:
        """Of the later half of the games."""
        used = self._tally(self._cells[self.game_of[self._moments] >= len(self.games) // 2])
        return replace(
            self._counts, used=used, expected=expected_rates * used.sum(1, keepdims=True)
        )

    @cached_property
    def _counts(self) -> Counts:
        """Choices are in order of situation and then game, so each such group is one stretch."""
        is_first = (
            np.diff(self._rows * len(self.games) + self.game_of[self._moments], prepend=-1) > 0
        )
        groups, width = np.cumsum(is_first) - 1, len(self.options)
        cells, uses = np.unique(groups * width + self.column_of[self._moments], return_counts=True)
        rows, chances = self._rows[is_first], np.bincount(groups)
        squares = uses**2 / chances[cells // width]
        games = np.bincount(rows, minlength=len(self.keys))[:, np.newaxis].astype(float)
        squares = self._tally(rows[cells // width] * width + cells % width, squares)
        return Counts(self.used, 0 * self.used, squares, games)

    @cached_property
    def clustering(self) -> Floats:
        return self._counts.clustering()

    @cached_property
    def otherwise(self) -> Baseline:
        """The player's own rates without the cue: in the same situation without its condition, or
        else in all their other actions at the same distances and heights."""
        rates, worth = self._other_actions()
        for row, key in enumerate(self.keys):
            if key.condition >= 0:
                rest = self.used[self.parent(row)] - self.used[row]
                rates[row], worth[row] = (rest + 0.5) / (rest.sum() + 1), rest.sum()
            elif self.situation(row).kind in ("technique", "range"):
                worth[row] = 0
        return Baseline(rates, worth * (worth >= _FEWEST_OTHERS))

    def _other_actions(self) -> Baseline:
        settings, rates = self.moments.settings, np.zeros(self._shape)
        chances, variance = np.zeros((2, len(self.keys)))
        their_settings = settings[self._moments]
        for setting in np.unique(settings[settings >= 0]).tolist():
            pool = np.bincount(self.column_of[settings == setting], minlength=len(self.options))
            inside = self._tally(self._cells[their_settings == setting])
            count, outside = inside.sum(axis=1), pool - inside
            rest = outside.sum(axis=1) + _PRIOR
            rates += (outside + _PRIOR * pool / pool.sum()) * (count / rest)[:, np.newaxis]
            chances += count
            variance += count**2 / rest
        # Waiting and being hit are no actions, so leaving them out of the expectation is cautious.
        rates /= np.maximum(chances, 1)[:, np.newaxis]
        return Baseline(rates, chances**2 / np.maximum(variance, 1e-9))

    @cached_property
    def norms(self) -> list[tuple[Norm, Peers] | None]:
        return [self._norm(row) for row in range(len(self.keys))]

    def _norm(self, row: int) -> tuple[Norm, Peers] | None:
        """Of the same character if there are enough such players, and else of any."""
        words, total = self.words(row), None
        kinds: tuple[tuple[str, Peers], ...] = ((self.character, "character"), (ANYONE, "anyone"))
        for character, peers in kinds:
            total = None
            for norm in filter(None, (each.norm(character, words) for each in self._others)):
                total = total.plus(norm) if total else norm
            if total and total.players >= FEWEST_PLAYERS and total.weight >= _FEWEST_OTHERS:
                return total, peers if character else "anyone"
        is_only_guide = self.keys[row].condition < 0 and not self.otherwise.worth[row]
        if total and is_only_guide and total.weight >= _FEWEST_OTHERS:
            return total, "opponents"
        return None

    @cached_property
    def typical(self) -> Baseline:
        rates, worth = np.zeros(self._shape), np.zeros(len(self.keys))
        columns = {name: column for column, name in enumerate(self.options)}
        for row, found in enumerate(self.norms):
            if found:
                worth[row] = found[0].weight
                for name in found[0].rates.keys() & columns.keys():
                    rates[row, columns[name]] = found[0].rates[name]
        return Baseline(rates, worth)


def worth_of(weights: Floats) -> float:
    """How many moments of equal weight would be as sure a guide as these."""
    return float(weights.sum() ** 2 / (weights**2).sum()) if weights.any() else 0

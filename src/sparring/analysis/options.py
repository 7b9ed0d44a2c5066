"""How often a player took each option in each situation. Every rate in a report comes from here."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, reduce
from typing import Literal, NamedTuple

import numpy as np

from sparring.analysis.choices import Moments
from sparring.analysis.notes import GameNotes
from sparring.analysis.significance import Counts
from sparring.analysis.situations import Key, Situation, Situations
from sparring.analysis.tally import Blows, Punishers, Sums, Tally, added
from sparring.analysis.typical import ANYONE, FEWEST_PLAYERS, Norm, Record, Typical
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
    """A row for each situation and a column for each option.

    The counts are of `tallies`, and by default of `games`. Single moments are known only of
    `games`, which are then the latest.
    """

    def __init__(
        self,
        known: Situations,
        games: Sequence[GameNotes],
        others: Sequence[Typical] = (),
        tallies: Sequence[Tally] = (),
    ) -> None:
        self.known, self.games, self._others, book = known, games, others, known.book
        self.character = games[-1].own.character or ANYONE
        self._tallies = tallies or [Tally.of(book, [(g.own, g.opponent.character) for g in games])]
        self.game_count = sum(tally.games for tally in self._tallies)
        self.moments = Moments.joined([game.own.moments for game in games])
        sizes = np.array([len(game.own.moments.rows) for game in games])
        self.game_of = np.repeat(np.arange(len(games)), sizes)
        """Each moment's game."""
        cells, self._sums = added(self._tallies)
        self._phrases = np.union1d(cells % book.size, self.moments.options)
        self.options = [book.text(phrase) for phrase in self._phrases.tolist()]
        self.columns = {name: column for column, name in enumerate(self.options)}
        self.column_of = self._phrases.searchsorted(self.moments.options)

        packed, rows = np.unique(cells // book.size, return_inverse=True)
        keys = [known.unpack(key) for key in packed.tolist()]
        is_kept = np.bincount(rows, self._sums.uses) >= _FEWEST_CHANCES
        is_kept |= np.array([self._is_plain(key) for key in keys], bool)
        self.keys = [key for key, kept in zip(keys, is_kept, strict=True) if kept]
        self.row_of = {key: row for row, key in enumerate(self.keys)}
        self._packed, self._shape = packed[is_kept], (len(self.keys), len(self.options))
        places = np.full((len(packed), len(self.options)), -1)
        places[rows, self._phrases.searchsorted(cells % book.size)] = np.arange(len(cells))
        self._places = places[is_kept]
        self.used = self._spread(self._sums.uses)
        self.chances = self.used.sum(axis=1)

        choices, firsts = [game.own.choices for game in games], np.cumsum(sizes) - sizes
        # Sixteen bits sort in linear time. The rows that were dropped go last.
        rows = np.where(is_kept, np.cumsum(is_kept) - 1, len(self.keys))
        rows = rows[packed.searchsorted(np.concatenate([each.keys for each in choices]))]
        rows = rows.astype(np.min_scalar_type(len(self.keys)))
        rows = rows.repeat(np.concatenate([each.counts for each in choices]))
        order = np.argsort(rows, kind="stable")
        self._edges = np.searchsorted(rows[order], np.arange(len(self.keys) + 1))
        order = order[: self._edges[-1]]
        moments = [each.moments + first for each, first in zip(choices, firsts, strict=True)]
        self._moments = np.concatenate(moments)[order]
        self._delays = np.concatenate([each.delays for each in choices])[order]
        self._cells = rows[order].astype(int) * len(self.options) + self.column_of[self._moments]

    def _is_plain(self, key: Key) -> bool:
        return key.condition < 0 and self.known.all[key.situation].kind != "move"

    def _spread(self, values: Floats) -> Floats:
        """From the tallies' cells to the table's."""
        return np.asarray(np.append(values, 0)[self._places])

    def _tally(self, cells: Ints) -> Floats:
        size = self._shape[0] * self._shape[1]
        return np.bincount(cells, minlength=size).reshape(self._shape).astype(float)

    def situation(self, row: int) -> Situation:
        return self.known.all[self.keys[row].situation]

    def words(self, row: int) -> str:
        return self.known.words(self.keys[row])

    def parent(self, row: int) -> int:
        """The same situation with no condition."""
        return self.row_of[self.keys[row]._replace(condition=-1)]

    def sums(self, row: int, column: int | None = None) -> Sums:
        """Of one option, or of the whole situation."""
        places = self._places[row, slice(None) if column is None else slice(column, column + 1)]
        return Sums(*self._sum_table[places[places >= 0]].sum(axis=0).tolist())

    @cached_property
    def _sum_table(self) -> Floats:
        return np.column_stack(self._sums)

    def by_game(self, row: int) -> Floats:
        """A row for each game of the tallies, and a column for each option."""
        used, first = np.zeros((self.game_count, len(self.options))), 0
        for tally in self._tallies:
            phrases, games, uses = tally.uses_by_game(int(self._packed[row]))
            used[first + games, self._phrases.searchsorted(phrases)] = uses
            first += tally.games
        return used

    def punishers(self, row: int, column: int) -> list[Blows]:
        """A character and a move may come several times."""
        cell = self._packed[row] * self.known.book.size + self._phrases[column]
        return self._punishers.of(int(cell))

    @cached_property
    def _punishers(self) -> Punishers:
        return Punishers(self._tallies, self.known.book.words)

    def chances_in(self, row: int) -> tuple[Ints, Ints]:
        """Every moment in a situation, in order, and the frames since its cue."""
        span = slice(self._edges[row], self._edges[row + 1])
        return self._moments[span], self._delays[span]

    def uses(self, row: int, column: int) -> tuple[Ints, Ints]:
        """The moments in which the option was taken, and those in which another was."""
        moments = self.chances_in(row)[0]
        is_taken = self.column_of[moments] == column
        return moments[is_taken], moments[~is_taken]

    def typical_rate(self, row: int, column: int) -> float | None:
        """None where other characters stand in, and have no such option."""
        found, rate = self.norms[row], float(self.typical.rates[row, column])
        return rate if found and (found[1] == "character" or rate >= RARE) else None

    def record_of_others(self, row: int, option: str) -> Record | None:
        """How the option has gone for the players who are typical here."""
        found = self.norms[row]
        character = self.character if found and found[1] == "character" else ANYONE
        norms = filter(None, (each.norm(character, self.words(row)) for each in self._others))
        records = [Record(*norm.records[option]) for norm in norms if option in norm.records]
        return reduce(Record.plus, records) if records else None

    def counts(self, expected_rates: Floats) -> Counts:
        return replace(self._counts, expected=expected_rates * self.chances[:, np.newaxis])

    def recent_counts(self, expected_rates: Floats) -> Counts:
        """Of the later half of the games, as far as their moments are known."""
        first = len(self.games) - (self.game_count + 1) // 2
        used = self._tally(self._cells[self.game_of[self._moments] >= first])
        return replace(
            self._counts, used=used, expected=expected_rates * used.sum(1, keepdims=True)
        )

    @cached_property
    def _counts(self) -> Counts:
        games = self._spread(self._sums.shares).sum(axis=1, keepdims=True).round()
        return Counts(self.used, 0 * self.used, self._spread(self._sums.squares), games)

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
        for row, found in enumerate(self.norms):
            if found:
                worth[row] = found[0].weight
                for name in found[0].rates.keys() & self.columns.keys():
                    rates[row, self.columns[name]] = found[0].rates[name]
        return Baseline(rates, worth)

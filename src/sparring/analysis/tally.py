"""Some games' choices, added up. Tallies add up in turn, so old games need not be seen again."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from sparring.analysis.choices import Moments
from sparring.analysis.notes import Notes
from sparring.analysis.phrases import Phrasebook
from sparring.support.compiled import Floats, Ints


class Sums(NamedTuple):
    """Over the uses of an option in a situation. Each is a number, or has one for every cell."""

    uses: Any
    games: Any
    shares: Any
    """Each game's uses over its chances. A situation's come to the games in which it came up."""
    squares: Any
    """Each game's uses squared, over its chances."""
    gains: Any
    gains_squared: Any
    punished: Any
    lands: Any
    dealt: Any
    kills: Any
    taken: Any
    deaths: Any
    """These four count each punish once, however many uses led to it."""
    soon_dealt: Any
    soon_taken: Any


class Blows(NamedTuple):
    """The punishes of an option that one character began with one move."""

    character: str
    move: str
    times: int
    damage: float


class Tallied(NamedTuple):
    """How often each code came up. The codes rise."""

    codes: Ints
    counts: Ints

    @classmethod
    def of(cls, codes: Ints) -> "Tallied":
        distinct, counts = np.unique(codes, return_counts=True)
        return cls(_small(distinct), _small(counts))

    def between(self, low: int, high: int) -> slice:
        top = np.iinfo(self.codes.dtype).max  # in the codes' own type, or they would be copied
        bounds = np.array([min(low, top), min(high, top)], self.codes.dtype)
        return slice(*self.codes.searchsorted(bounds).tolist())


def _small(values: Ints) -> Ints:
    return values.astype(np.min_scalar_type(values.max(initial=0) + 1))


@dataclass(frozen=True, eq=False)
class Tally:
    """A cell is an option in a situation: the packed situation, times `phrases`, and the phrase."""

    phrases: int
    words: int
    games: int
    cells: Ints
    sums: Floats
    """A row for each of `Sums`."""
    by_game: Tallied
    """Codes of a cell's place and a game's."""
    characters: list[str]
    punishers: Tallied
    """Codes of a cell's place, the place of a character in `characters`, and a word."""
    tolls: Floats
    """For each of those, the damage of its punishes."""

    @classmethod
    def of(cls, book: Phrasebook, sides: Sequence[tuple[Notes, str | None]]) -> Self:
        """Each side comes with the character that it faced."""
        phrases, words = book.size, len(book.words)
        notes, count = [side for side, _ in sides], len(sides)
        its = Moments.joined([side.moments for side in notes])
        sizes = np.array([len(side.moments.rows) for side in notes])
        game_of, firsts = np.repeat(np.arange(count), sizes), np.cumsum(sizes) - sizes
        at = np.concatenate([s.choices.moments + n for s, n in zip(notes, firsts, strict=True)])
        chances = np.concatenate([side.choices.counts for side in notes])
        keys = np.concatenate([side.choices.keys for side in notes]).astype(np.int64)
        codes = np.repeat(keys, chances) * phrases + its.options[at]
        cells, places = np.unique(codes, return_inverse=True)
        pairs, pair_of = np.unique(places * count + game_of[at], return_inverse=True)
        shares, in_game = 1 / np.repeat(chances, chances), np.bincount(pair_of)

        def total(weights: Any = None, places: Ints = places) -> Floats:
            return np.asarray(np.bincount(places, weights, len(cells)), float)

        def toll(side: int) -> tuple[Floats, Floats]:
            has = ((its.damages[:, side] > 0) | its.lives[:, side])[at]
            moments, owners = at[has], places[has]
            endings = game_of[moments] << 32 | its.endings[moments, side]
            order = np.lexsort((endings, owners))
            moments, owners, endings = moments[order], owners[order], endings[order]
            starts = np.flatnonzero(np.diff(owners, prepend=-1) | np.diff(endings, prepend=-1))
            damages, lives = (
                total(np.maximum.reduceat(values[moments, side], starts), owners[starts])
                for values in (its.damages, its.lives)
            )
            return damages, lives

        gains, punishers = its.gains[at].astype(float), its.punishers[at]
        sums = Sums(
            total(),
            total(places=pairs // count),
            total(shares),
            total(shares * in_game[pair_of]),
            total(gains),
            total(gains**2),
            total(punishers >= 0),
            total(its.lands[at]),
            *toll(0),
            *toll(1),
            total(its.damages[at, 2]),
            total(its.damages[at, 3]),
        )
        characters, faced = np.unique([name or "" for _, name in sides], return_inverse=True)
        blows = (places * len(characters) + faced[game_of[at]]) * words + punishers
        is_punished = punishers >= 0
        blows, blow_of = np.unique(blows[is_punished], return_inverse=True)
        return cls(
            phrases,
            words,
            count,
            cells,
            np.array(sums, np.float32),
            Tallied(_small(pairs), _small(in_game)),
            characters.tolist(),
            Tallied(_small(blows), _small(np.bincount(blow_of))),
            np.bincount(blow_of, its.damages[at[is_punished], 1]).astype(np.float32),
        )

    def uses_by_game(self, key: int) -> tuple[Ints, Ints, Ints]:
        """In one situation: options' phrases, games, and the uses of the one in the other."""
        low, high = self.cells.searchsorted([key * self.phrases, (key + 1) * self.phrases]).tolist()
        span = self.by_game.between(low * self.games, high * self.games)
        places, games = np.divmod(self.by_game.codes[span].astype(int), self.games)
        return self.cells[places] % self.phrases, games, self.by_game.counts[span]


class Punishers:
    """The `Blows` of some tallies, in order of cell and then of tally."""

    def __init__(self, tallies: Sequence[Tally], words: Sequence[str]) -> None:
        self._words, self._characters, parts = words, list[str](), []
        for tally in tallies:
            places, blows = np.divmod(
                tally.punishers.codes, np.uint32(len(tally.characters) * tally.words)
            )
            blows = blows.astype(np.int32) + len(self._characters) * tally.words
            parts.append((tally.cells[places], blows, tally.punishers.counts, tally.tolls))
            self._characters += tally.characters
        cells, *self._columns = map(np.concatenate, zip(*parts, strict=True))
        self._order = np.argsort(cells, kind="stable")
        self._cells = cells[self._order]

    def of(self, cell: int) -> list[Blows]:
        """A character and a move may come several times."""
        at, width = (
            self._order[slice(*self._cells.searchsorted([cell, cell + 1]))],
            len(self._words),
        )
        return [
            Blows(self._characters[code // width], self._words[code % width], times, damage)
            for code, times, damage in zip(*(c[at].tolist() for c in self._columns), strict=True)
        ]


def added(tallies: Sequence[Tally]) -> tuple[Ints, Sums]:
    """Every cell, and its sums."""
    cells = np.unique(np.concatenate([tally.cells for tally in tallies]))
    sums = np.zeros((len(cells), len(Sums._fields)))
    for tally in tallies:
        sums[cells.searchsorted(tally.cells)] += tally.sums.T
    return cells, Sums(*sums.T)

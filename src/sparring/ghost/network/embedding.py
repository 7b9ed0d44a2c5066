"""How training sees a base's inputs: how neighbouring bands are tied, and what each is worth."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from sparring.ghost.network.bands import Bands
from sparring.support.compiled import Floats, Ints

_SMOOTHING = 8
_LEAST_WORTH = 0.01


@dataclass(frozen=True, eq=False)
class Inputs:
    unknown_rows: Ints
    worth: Floats
    """How much each input alone tells of the move, with 1 for the best."""
    input_of_row: Ints
    links: Ints
    """Pairs of a row and the row that it is learned as a step from, which comes earlier.

    A band's row is its neighbour's plus a step, outward from the median: a thermometer code. So
    close values behave alike, yet the finished network still adds one row per input.
    """

    @classmethod
    def of(cls, bands: Bands, is_code: Sequence[bool], rows: Ints, moves: Ints) -> Self:
        starts = bands.unknown_rows
        ends = [*starts[1:], bands.rows.max() + 1]
        links = []
        for column, code, start, end in zip(rows.T, is_code, starts, ends, strict=True):
            if not code and end - start > 1:
                median = int(np.median(column[column != start]))
                links += [(row, row - 1) for row in range(median + 1, end)]
                links += [(row, row + 1) for row in range(median - 1, start, -1)]
        return cls(
            unknown_rows=starts,
            worth=_worth(rows, moves),
            input_of_row=np.repeat(np.arange(len(starts)), np.subtract(ends, starts)),
            links=np.array(links, np.int32).reshape(-1, 2),
        )

    def with_flag(self) -> "Inputs":
        """And a last input of two rows, which is never missing."""
        return replace(
            self,
            worth=np.append(self.worth, np.float32(1)),
            input_of_row=np.append(self.input_of_row, [len(self.worth)] * 2),
        )


def _worth(rows: Ints, moves: Ints) -> Floats:
    """Mutual information with the move, leaving each decision out of its own estimate."""
    choices = int(moves.max()) + 1
    overall = _left_out(np.zeros_like(moves), moves, choices, np.array(1 / choices))
    gains = [np.log(_left_out(row, moves, choices, overall) / overall).mean() for row in rows.T]
    worth = np.maximum(gains, _LEAST_WORTH)
    return np.asarray(worth / worth.max(), np.float32)


def _left_out(groups: Ints, moves: Ints, choices: int, prior: Floats) -> Floats:
    pairs = groups * choices + moves
    alike, others = np.bincount(pairs)[pairs] - 1, np.bincount(groups)[groups] - 1
    return np.asarray((alike + _SMOOTHING * prior) / (others + _SMOOTHING))

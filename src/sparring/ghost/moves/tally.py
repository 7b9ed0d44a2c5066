"""Counts by key. They are whole numbers, so they come to the same in any order."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from sparring.support.compiled import Ints, compiled


class Tally(NamedTuple):
    keys: Ints
    """Rising, and all different."""
    counts: Ints
    """A row for each key."""

    @classmethod
    def of(cls, keys: Ints, counts: Ints | None = None) -> Self:
        """Sum the rows that share a key. With no rows, count the keys."""
        distinct, groups = np.unique(keys, return_inverse=True)
        rows = np.ones((len(keys), 1), np.int64) if counts is None else counts
        return cls(distinct.astype(np.int64), sum_by_group(rows, groups, len(distinct)))

    @classmethod
    def empty(cls, width: int = 1) -> Self:
        return cls(np.zeros(0, np.int64), np.zeros((0, width), np.int64))

    @classmethod
    def total(cls, tallies: Sequence["Tally"]) -> Self:
        keys = np.unique(np.concatenate([tally.keys for tally in tallies]))
        counts = np.zeros((len(keys), tallies[0].counts.shape[1]), np.int64)
        for tally in tallies:
            _add_by_group(tally.counts, np.searchsorted(keys, tally.keys), counts)
        return cls(keys, counts)

    def look_up(self, keys: Ints) -> Ints:
        """Each key's row, or zeros if it has none."""
        if not len(self.keys):
            return np.zeros((len(keys), self.counts.shape[1]), np.int64)
        places = np.minimum(np.searchsorted(self.keys, keys), len(self.keys) - 1)
        rows: Ints = self.counts[places] * (self.keys[places] == keys)[:, None]
        return rows

    def check(self, key_count: int, width: int, lowest: int, highest: int) -> None:
        if self.keys.ndim != 1 or self.counts.shape != (len(self.keys), width):
            raise ValueError("a table of counts has the wrong shape")
        if len(self.keys) and not (
            self.keys[0] >= 0
            and self.keys[-1] < key_count
            and (self.keys[:-1] < self.keys[1:]).all()
            and self.counts.min() >= lowest
            and self.counts.sum(dtype=np.float64) <= highest
        ):
            raise ValueError("a table of counts is out of order or out of range")


class RunningTally:
    """Adds many small tallies in linear time, holding about twice their total at most."""

    def __init__(self, start: Tally) -> None:
        self._parts = [start]
        self._pending = 0

    def add(self, tally: Tally) -> None:
        self._parts.append(tally)
        self._pending += len(tally.keys)
        if self._pending > max(len(self._parts[0].keys), 2**15):
            self.total()

    def total(self) -> Tally:
        self._parts, self._pending = [Tally.total(self._parts)], 0
        return self._parts[0]


def sum_by_group(rows: Ints, groups: Ints, group_count: int) -> Ints:
    sums = np.zeros((group_count, rows.shape[1]), np.int64)
    _add_by_group(rows, groups, sums)
    return sums


@compiled
def _add_by_group(rows: Ints, groups: Ints, sums: Ints) -> None:
    for row in range(len(rows)):
        group = np.uint64(groups[row])
        for column in range(rows.shape[1]):
            sums[group, column] += rows[row, column]

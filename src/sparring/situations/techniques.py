"""Finds techniques: sequences of moves, with limits on their timing."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from sparring.profiles.profile import MAX_MOVES
from sparring.profiles.report_spec import Step, Technique
from sparring.support.compiled import Ints, compiled

# The columns of a table of steps. After them, each move has one that is 1 if it fits.
_LONGEST, _IS_OPTIONAL, _IS_GAP, _REPEATS, _AT_START, _AT_END, _MOVES = range(7)


class Instances(NamedTuple):
    rows: Ints
    """On which the technique came up."""
    options: Ints
    """Indexes into the technique's."""
    firsts: Ints
    lasts: Ints
    """The first and the last run of the option's sequence."""


class Runs:
    """One fighter's match, cut wherever a move begins."""

    def __init__(
        self, starts: Sequence[int] | Ints, moves: Sequence[int] | Ints, situations: Ints
    ) -> None:
        self.edges = np.append(starts, len(situations)).astype(np.int64)
        self.moves = np.asarray(moves, np.int64)
        self._features = np.ascontiguousarray(situations.T)

    def joined(self, sequences: Sequence[tuple[int, tuple[Step, ...]]]) -> "Runs":
        """With one run in place of each sequence. Where several fit, the first listed wins."""
        runs = np.arange(len(self.moves))
        patterns = tuple(steps for _, steps in sequences)
        which, ends = self._fits(patterns, runs, 0 * runs, 0 * runs + self.edges[-1])
        moves, is_kept, free = self.moves.copy(), np.ones(len(runs), bool), 0
        found = np.flatnonzero(ends > runs)
        for run, end, at in np.column_stack([found, ends[found], which[found]]).tolist():
            if run >= free:
                moves[run], is_kept[run + 1 : end], free = sequences[at][0], False, end
        return Runs(self.edges[:-1][is_kept], moves[is_kept], self._features.T)

    def find(self, technique: Technique) -> Instances:
        if technique.when is None:
            runs, rows = np.arange(len(self.moves)), self.edges[:-1]
        else:
            holds = self._features[technique.when] > 0
            rows = (holds[1:] > holds[:-1]).nonzero()[0] + 1
            runs = self.edges.searchsorted(rows, "right") - 1
        stops = self.edges[-1:]
        if technique.during is not None:
            stops = np.append((self._features[technique.during] <= 0).nonzero()[0], stops)
        patterns = tuple(steps for _, steps in technique.options)
        which, ends = self._fits(patterns, runs, rows, stops[stops.searchsorted(rows)])
        kept = ends > runs if technique.when is None else which >= 0
        if technique.where is not None:
            kept &= self._features[technique.where, rows] > 0
        return Instances(rows[kept], which[kept], runs[kept], np.maximum(ends - 1, runs)[kept])

    def _fits(
        self, patterns: tuple[tuple[Step, ...], ...], runs: Ints, earliest: Ints, latest: Ints
    ) -> Ints:
        """From each run, the first pattern that fits and the run after its last; or else -1s.

        Nothing before the row `earliest` counts, and no gap reaches beyond the row `latest`.
        """
        steps, bounds = _table(patterns)
        found, trail = np.full((2, len(runs)), -1), np.empty((len(steps) + 1, 2), np.int64)
        asked = np.array([runs, earliest, latest], np.int64)
        _match(steps, bounds, self.edges, self.moves, self._features, asked, trail, found)
        return found


@lru_cache(maxsize=256)
def _table(patterns: tuple[tuple[Step, ...], ...]) -> tuple[Ints, Ints]:
    """A row for each step, and where each pattern's rows begin."""
    steps = [step for pattern in patterns for step in pattern]
    table = np.zeros((len(steps), _MOVES + MAX_MOVES + 1), np.int32)
    for row, step in zip(table, steps, strict=True):
        conditions = (-1 if at is None else at for at in (step.at_start, step.at_end))
        row[:_MOVES] = step.longest, step.is_optional, step.is_gap, step.repeats, *conditions
        row[[_MOVES + move for move in step.moves]] = 1
    return table, np.array([0, *accumulate(map(len, patterns))], np.int64)


@compiled
def _match(
    steps: Ints,
    bounds: Ints,
    edges: Ints,
    moves: Ints,
    features: Ints,
    asked: Ints,
    trail: Ints,
    found: Ints,
) -> None:
    """It backtracks. `trail` has the run at which each step begins, and the ways tried from it."""
    for at in range(asked.shape[1]):
        earliest, latest = asked[1, at], asked[2, at]
        for pattern in range(len(bounds) - 1):
            step = bounds[pattern]
            trail[step, 0], trail[step, 1] = asked[0, at], 0
            while bounds[pattern] <= step < bounds[pattern + 1]:
                run, tried, after = trail[step, 0], trail[step, 1], -1
                if steps[step, _IS_GAP]:
                    # A move that was already under way is no answer to what has just come up.
                    later = run + (edges[run] < earliest) + tried
                    limit = min(max(edges[run], earliest) + steps[step, _LONGEST], latest)
                    after = later if later < len(moves) and edges[later] <= limit else -1
                else:
                    end = run
                    while end < len(moves) and steps[step, _MOVES + moves[end]]:
                        start, last = max(edges[end], earliest), edges[end + 1] - 1
                        opening, closing = steps[step, _AT_START], steps[step, _AT_END]
                        if (
                            last - start >= steps[step, _LONGEST]
                            or (opening >= 0 and features[opening, start] <= 0)
                            or (closing >= 0 and features[closing, last] <= 0)
                        ):
                            break
                        end += 1
                        if not steps[step, _REPEATS]:
                            break
                    if tried < (end > run) + steps[step, _IS_OPTIONAL]:
                        after = run if tried else end
                if after < 0:
                    step -= 1
                else:
                    trail[step, 1] += 1
                    step += 1
                    trail[step, 0], trail[step, 1] = after, 0
            if step == bounds[pattern + 1]:
                found[0, at], found[1, at] = pattern, trail[step, 0]
                break

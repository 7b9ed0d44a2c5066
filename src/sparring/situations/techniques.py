"""Finds techniques: sequences of moves, with limits on their timing."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from sparring.profiles.report_spec import Step, Technique
from sparring.support.compiled import Ints


class Instance(NamedTuple):
    row: int
    """On which the technique came up."""
    option: str
    run: int
    """The last of the option's sequence."""


class Runs:
    """One fighter's match, cut wherever a move begins."""

    def __init__(self, starts: Sequence[int], moves: Sequence[int], situations: Ints) -> None:
        self.edges, self.moves = [*starts, len(situations)], list(moves)
        self._situations = situations

    def joined(self, sequences: Sequence[tuple[int, Sequence[Step]]]) -> "Runs":
        """With one run in place of each sequence. Where several fit, the first listed wins."""
        by_first_move = defaultdict(list)
        for whole, steps in sequences:
            for move in _first_moves(steps):
                by_first_move[move].append((whole, steps))
        starts, moves, run, last_row = [], [], 0, self.edges[-1]
        while run < len(self.moves):
            move, after = self.moves[run], run + 1
            for whole, steps in by_first_move.get(move, ()):
                if (end := self._match(steps, run, 0, last_row)) is not None and end > run:
                    move, after = whole, end
                    break
            starts.append(self.edges[run])
            moves.append(move)
            run = after
        return Runs(starts, moves, self._situations)

    def find(self, technique: Technique) -> Iterator[Instance]:
        if technique.when is None:
            firsts = frozenset().union(*(_first_moves(steps) for _, steps in technique.options))
            rows = [
                row for row, move in zip(self.edges, self.moves, strict=False) if move in firsts
            ]
        else:
            holds = self._situations[:, technique.when] > 0
            rows = (np.flatnonzero(holds[1:] & ~holds[:-1]) + 1).tolist()
        stops = np.array([self.edges[-1]])
        if technique.during is not None:
            stops = np.append(np.flatnonzero(self._situations[:, technique.during] <= 0), stops)
        for row, latest in zip(rows, stops[np.searchsorted(stops, rows)].tolist(), strict=True):
            run = bisect_right(self.edges, row) - 1
            for name, steps in technique.options:
                if (end := self._match(steps, run, row, latest)) is not None:
                    yield Instance(row, name, max(end - 1, run))
                    break

    def _match(self, steps: Sequence[Step], run: int, earliest: int, latest: int) -> int | None:
        """The run after the last one matched.

        Nothing before the row `earliest` counts, and no gap reaches beyond the row `latest`.
        """
        if not steps:
            return run
        step, rest = steps[0], steps[1:]
        if step.is_gap:
            # A move that was already under way is no answer to what has just come up.
            limit = min(max(self.edges[run], earliest) + step.longest, latest)
            for later in range(run + (self.edges[run] < earliest), len(self.moves)):
                if self.edges[later] > limit:
                    break
                if (end := self._match(rest, later, earliest, latest)) is not None:
                    return end
            return None
        after = run + self._fits(step, run, earliest)
        while step.repeats and after > run and self._fits(step, after, earliest):
            after += 1
        end = self._match(rest, after, earliest, latest) if after > run else None
        if end is None and step.is_optional:
            return self._match(rest, run, earliest, latest)
        return end

    def _fits(self, step: Step, run: int, earliest: int) -> bool:
        if run == len(self.moves) or self.moves[run] not in step.moves:
            return False
        start, last = max(self.edges[run], earliest), self.edges[run + 1] - 1
        return bool(
            last - start < step.longest
            and (step.at_start is None or self._situations[start, step.at_start] > 0)
            and (step.at_end is None or self._situations[last, step.at_end] > 0)
        )


def _first_moves(steps: Sequence[Step]) -> frozenset[int]:
    """Those that the sequence can begin with."""
    later = _first_moves(steps[1:]) if steps[0].is_optional and steps[1:] else frozenset()
    return steps[0].moves | later

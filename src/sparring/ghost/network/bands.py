"""Which row of a base's first layer each value of each feature adds."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sparring.game.program import LARGEST, MISSING
from sparring.support.compiled import Ints, compiled, inlined


class Bands(NamedTuple):
    """Input `i` reads feature `features[i]`, and owns `starts[i]:starts[i + 1]` of the others.

    Its value picks the last band whose `lowest` it reaches. The first band starts at MISSING.
    """

    features: Ints
    starts: Ints
    lowest: Ints
    rows: Ints

    @property
    def unknown_rows(self) -> Ints:
        """Each input's row for a value that is missing, or is a code that training hardly saw."""
        return self.rows[self.starts[:-1]]

    def check(self, feature_count: int, row_count: int) -> None:
        if any(array.ndim != 1 for array in self) or len(self.starts) != len(self.features) + 1:
            raise ValueError("its bands have the wrong shape")
        if not (
            self.starts[0] == 0
            and self.starts[-1] == len(self.lowest) == len(self.rows)
            and (self.starts[:-1] < self.starts[1:]).all()
            and ((self.features >= 0) & (self.features < feature_count)).all()
            and ((self.rows >= 0) & (self.rows < row_count)).all()
        ):
            raise ValueError("its bands point outside their tables")


def fit_bands(
    situations: Ints,
    features: Sequence[int],
    is_code: Sequence[bool],
    quantiles: int,
    rarest: int,
    tails: Sequence[float] = (),
) -> Bands:
    """Cut numbers at their quantiles, and give a row to each code seen `rarest` times.

    A number is also cut at each share in `tails` from either end.
    """
    starts = [0]
    lowest: list[int] = []
    rows: list[int] = []
    unknown = 0
    for feature, code in zip(features, is_code, strict=True):
        values, counts = np.unique(situations[:, feature], return_counts=True)
        known = (values != MISSING) & (values != LARGEST)
        values, counts = values[known], counts[known]
        bands = {MISSING: unknown}
        if code:
            for row, value in enumerate(values[counts >= rarest].tolist(), unknown + 1):
                bands[value], bands[value + 1] = row, unknown
        elif len(values):
            shares = np.array([*tails, *(1 - share for share in tails)])
            ends = values[np.searchsorted(np.cumsum(counts), shares * counts.sum())]
            cuts = {
                *_quantile_edges(values, counts, quantiles, rarest),
                *ends[ends > values[0]].tolist(),
            }
            edges = [MISSING + 1, *sorted(cuts)]
            bands.update({edge: row for row, edge in enumerate(edges, unknown + 1)})
        lowest += bands.keys()
        rows += bands.values()
        starts.append(len(rows))
        unknown = max(bands.values()) + 1
    return Bands(*(np.array(part, np.int32) for part in (features, starts, lowest, rows)))


def _quantile_edges(values: Ints, counts: Ints, quantiles: int, rarest: int) -> list[int]:
    # Capping the counts keeps one common value, such as a speed of 0, from using up the bands.
    share = counts.sum() / quantiles
    for _ in range(8):
        share = max(np.minimum(counts, share).sum() / quantiles, rarest)
    edges, filled = [], 0
    for value, count in zip(values.tolist(), counts.tolist(), strict=True):
        if filled >= share or (filled >= rarest and count >= share):
            edges.append(value)
            filled = 0
        filled += count
    return edges if filled >= rarest else edges[:-1]


def find_rows(bands: Bands, situations: Ints) -> Ints:
    """A row for each situation and input."""
    rows = np.empty((len(situations), len(bands.features)), np.int32)
    _find_rows(bands, situations, rows)
    return rows


@compiled
def _find_rows(bands: Bands, situations: Ints, rows: Ints) -> None:
    for situation in range(len(situations)):
        band_rows(bands, situations[situation], rows[situation])


@inlined
def band_rows(bands: Bands, situation: Ints, rows: Ints) -> None:
    for index in range(len(bands.features)):
        value = situation[bands.features[index]]
        band = np.uint32(bands.starts[index])
        span = np.uint32(bands.starts[index + 1] - band)
        while span > 1:  # a binary search with no branch to mispredict
            half = np.uint32(span >> 1)
            band = np.uint32(band + half * (bands.lowest[band + half] <= value))
            span = np.uint32(span - half)
        rows[index] = bands.rows[band]

"""A count over its chances, which adds up over games and knows how sure it is."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sparring.analysis.intervals import Z95

_STRETCH = 1800
"""Events close in time are alike, so the interval takes each half-minute as one sample."""


@dataclass(frozen=True, eq=False)
class Rate:
    stretches: NDArray[np.float64] = field(default_factory=lambda: np.zeros((0, 2)))
    """The count and the chances in each."""

    @classmethod
    def of(cls, rows: NDArray[np.intp], counts: ArrayLike, chances: ArrayLike = 1) -> "Rate":
        """From what was counted on each of a game's `rows`, and the chances there."""
        sums = [
            np.bincount(rows // _STRETCH, np.broadcast_to(each, rows.shape))
            for each in (counts, chances)
        ]
        return cls(np.transpose(sums))

    def __add__(self, other: "Rate") -> "Rate":
        return Rate(np.vstack([self.stretches, other.stretches]))

    def evenly_with(self, other: "Rate") -> "Rate":
        """The two together, weighed as if each had had half of the chances."""
        if not (self.chances and other.chances):
            return Rate()
        half = (self.chances + other.chances) / 2
        return Rate(np.vstack([each.stretches * half / each.chances for each in (self, other)]))

    @property
    def count(self) -> float:
        return float(self.stretches[:, 0].sum())

    @property
    def chances(self) -> float:
        return float(self.stretches[:, 1].sum())

    @property
    def value(self) -> float:
        return self.count / self.chances if self.chances else np.nan

    @property
    def margin(self) -> float:
        """Of the 95% interval of a ratio."""
        counts, chances = self.stretches[self.stretches[:, 1] > 0].T
        if len(counts) < 2:
            return np.nan
        spread = np.std(counts - self.value * chances, ddof=1)
        # With no event at all there is no spread, so it is never less than one event's worth.
        return float(Z95 * max(spread * np.sqrt(len(counts)), 1) / self.chances)

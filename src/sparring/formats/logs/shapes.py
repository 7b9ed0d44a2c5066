"""What a column is, from how its values behave. It serves where a name is not enough."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from sparring.formats.logs.sheet import Sheet
from sparring.support.compiled import Floats

MOST_LIVES = 10


def commonest(values: Floats) -> float:
    found, counts = np.unique(values[np.isfinite(values)], return_counts=True)
    return float(found[counts.argmax()]) if len(found) else 0


def values_in(sheet: Sheet, names: Iterable[str]) -> Floats:
    """Each number once, or none if any of the columns holds other things."""
    logged = [name for name in names if name]
    if not all(map(sheet.holds_numbers, logged)):
        return np.zeros(0)
    values = np.unique(np.concatenate([sheet.numbers(name) for name in logged]))
    return np.asarray(values[np.isfinite(values)])


class Shape(NamedTuple):
    """How the fighters' values in one group of columns behave."""

    distinct: int
    is_whole: bool
    rises: int
    falls: int
    change: float
    """The share of frames on which it changes."""
    drift: float
    """The share of changes that come straight after another of the same sign."""
    mode: float
    """The share of frames that have its commonest value."""
    starts_high: bool
    starts_low: bool
    starts_alike: bool
    largest: float

    @classmethod
    def of(cls, tracks: Sequence[Floats]) -> "Shape":
        known = [track[np.isfinite(track)] for track in tracks]
        values, firsts = np.concatenate(known), np.array([t[0] for t in known if len(t)])
        if not len(values):
            return cls(0, True, 0, 0, 0, 0, 1, False, False, True, 0)
        signs = np.concatenate([[0], *(np.sign(np.diff(track)) for track in known)])
        rises, falls = int((signs > 0).sum()), int((signs < 0).sum())
        counts = np.unique(values, return_counts=True)[1]
        return cls(
            distinct=len(counts),
            is_whole=not (values % 1).any(),
            rises=rises,
            falls=falls,
            change=(rises + falls) / len(values),
            drift=int((signs[1:] * signs[:-1] > 0).sum()) / max(rises + falls, 1),
            mode=counts.max() / len(values),
            starts_high=bool(firsts.max() == values.max()),
            starts_low=bool(firsts.min() == values.min()),
            starts_alike=bool(firsts.min() == firsts.max()),
            largest=float(values.max()),
        )

    @property
    def wears_down(self) -> bool:
        return self.falls > self.rises * 1.5 and self.change < 0.2 and self.starts_high

    @property
    def builds_up(self) -> bool:
        return self.rises > self.falls * 1.5 and self.change < 0.2 and self.starts_low

    @property
    def counts_lives(self) -> bool:
        return self.is_whole and self.largest <= MOST_LIVES and self.change < 0.01

    @property
    def wanders(self) -> bool:
        """It moves for frames on end, and as much one way as the other."""
        is_even = 4 * min(self.rises, self.falls) > max(self.rises, self.falls)
        return self.distinct > 8 and self.drift > 0.6 and is_even

    @property
    def only_rises(self) -> bool:
        """As a clock does."""
        return self.change > 0.5 and self.rises > 200 * self.falls


FITS: dict[str, Callable[[Shape], float]] = {
    "x": lambda s: (s.wanders and not s.starts_alike) * s.distinct,
    "y": lambda s: (s.wanders and s.starts_alike and s.mode > 0.3) * s.distinct,
    "health": lambda s: (s.wears_down and s.distinct > 2) * s.distinct,
    "state": lambda s: (
        s.is_whole and s.drift < 0.3 and s.change < 0.5 and 2 < s.distinct < (s.rises + s.falls) / 2
        and 3 * min(s.rises, s.falls) > max(s.rises, s.falls)
    ) * (s.rises + s.falls),
}  # fmt: skip
"""How well a shape suits each field, or 0 if it does not."""

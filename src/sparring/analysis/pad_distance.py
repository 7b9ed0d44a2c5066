"""How far apart two people's ways with the pad are."""

import numpy as np

from sparring.ghost.moves.tally import Tally
from sparring.ghost.pad_style import CONTROL_BITS, VALUE_BITS, Trait
from sparring.support.compiled import Ints

_WEIGHTS = {
    Trait.HOLD: 2,
    Trait.WHERE: 1,
    Trait.NEXT: 2,
    Trait.TRAVEL: 0.25,
    Trait.DWELL: 0.5,
    Trait.SPEED: 1,
    Trait.AIM: 0.25,
}
"""Buttons count for more, as a stick's travel changes with the controller."""
_FEWEST_EVENTS = 20
_LEAST_OVERLAP = 0.05


def pad_divergences(first: Tally, second: Tally) -> dict[Trait, float]:
    """In bits, for each trait that both show often enough.

    It is the Rényi divergence of order one half, which rests on the overlap of square-rooted
    counts. Small samples overlap less, so each overlap is taken as a share of what these same
    events give when they are dealt out at random.
    """
    keys = np.union1d(first.keys, second.keys)
    a, b = (tally.look_up(keys)[:, 0] for tally in (first, second))
    found, random = {}, np.random.default_rng(0)
    for trait in Trait:
        its = keys >> CONTROL_BITS + VALUE_BITS == trait
        both = a[its] + b[its]
        if min(a[its].sum(), b[its].sum()) >= _FEWEST_EVENTS:
            dealt = random.binomial(both, a[its].sum() / both.sum(), (8, len(both)))
            overlap, most = _overlap(a[its], b[its]), _overlap(dealt, both - dealt)
            found[trait] = float(
                -2 * np.log2(np.clip(overlap / max(most, 1e-9), _LEAST_OVERLAP, 1))
            )
    return found


def pad_distance(first: Tally, second: Tally) -> float | None:
    """The traits' weighted mean, or None with too little to go on."""
    found = pad_divergences(first, second)
    if Trait.HOLD not in found:
        return None
    return float(np.average(list(found.values()), weights=[_WEIGHTS[trait] for trait in found]))


def _overlap(a: Ints, b: Ints) -> float:
    totals = a.sum(axis=-1, dtype=float) * b.sum(axis=-1)
    return float(
        np.mean(np.sqrt(a.astype(float) * b).sum(axis=-1) / np.sqrt(np.maximum(totals, 1)))
    )

"""How a game's health shows a knock-out: it reaches 0, passes 0, or wraps round to 255."""

from collections.abc import Sequence

import numpy as np

from sparring.formats.logs.shapes import commonest
from sparring.support.compiled import Flags, Floats

_WRAPS = (256, 65536)
_TRADE_FRAMES = 15
"""For this long after a knock-out, blows that were under way may still land."""
NO_LIMIT = 2e9


def health_limits(bouts: Sequence[Floats]) -> tuple[float, float]:
    """The least and the most health in a fight. Each bout has a row of health for each fighter."""
    # A wrap from 0 looks like a new round, so the empty frames between rounds are closed up.
    bouts = [bout[:, np.isfinite(bout).any(axis=0)] for bout in bouts]
    health = np.concatenate([bout[np.isfinite(bout)] for bout in bouts])
    full = NO_LIMIT
    for wrap in reversed(_WRAPS):
        is_near = health > wrap * 7 / 8
        jumps = (((b[:, 1:] > wrap * 7 / 8) & (b[:, :-1] < wrap / 4)).any() for b in bouts)
        is_rare = health.max() < wrap and is_near.mean() < 0.2 and commonest(health) != wrap - 1
        if is_rare and any(jumps) and not any(_is_refill(bout, wrap) for bout in bouts):
            full = float(health[~is_near].max())
    zeros = [each for bout in bouts for each in _fights_at_zero(unwrapped(bout, full))]
    smallest = 1 if health.max() > 1 and not (health % 1).any() else 1e-6
    return 0.0 if 2 * sum(zeros) > len(zeros) else float(smallest), full


def _is_refill(bout: Floats, wrap: int) -> bool:
    """In a game whose full health is about 255, everyone has it at once."""
    return bool((bout[:, :1] > wrap * 7 / 8).all())


def _fights_at_zero(bout: Floats) -> list[bool]:
    """For each time that a blow leaves a fighter at just 0, whether more blows land after it."""
    is_zero, found = (bout == 0) & ~(bout == 0).all(axis=0), []
    is_blow = (np.diff(bout, prepend=np.nan) < 0).any(axis=0) & ~(bout == 0).all(axis=0)
    for own in is_zero:
        for start, stop in np.flatnonzero(np.diff(own, prepend=False, append=False)).reshape(-1, 2):
            found += [bool(is_blow[start + _TRADE_FRAMES : stop + 1].any())] * int(is_blow[start])
    return found


def unwrapped(health: Floats, full: float) -> Floats:
    """Below 0 wherever a blow has wrapped it round. Other values above `full` are junk."""
    wrap = np.where(health < _WRAPS[0], *_WRAPS)
    is_high, columns = (health > full) & (health < wrap), np.arange(health.shape[-1])
    earlier = np.take_along_axis(health, np.maximum.accumulate(columns * ~is_high, -1), -1)
    return np.where(is_high & (earlier - (health - wrap) <= full * 3 / 4), health - wrap, health)


def last_blows(health: Floats, least: float) -> Flags:
    """The frames on which a blow knocks out one fighter, while another is left standing."""
    is_out = health < least
    falls = is_out[:, 1:] & (health[:, :-1] >= least)
    return np.append(False, falls.any(axis=0) & (health[:, 1:] >= least).any(axis=0))

"""How well a fighter's attacks were aimed, and what came of them."""

import numpy as np

from benchmarks.melee.rate import Rate
from benchmarks.melee.side import (
    DAMAGED,
    DEAD,
    FREE_ON_THE_GROUND,
    HELD,
    SHIELD_STUN,
    SHIELDING,
    TUMBLING,
    Flags,
    Rows,
    Side,
    count_within,
    entries,
    first_from,
)

AFAR = 50
_AIMED_FRAMES, _REACH, _MARTHS_REACH, _MORE_UP_OR_DOWN = 15, 25, 35, 5
_NORMALS, _GRABS, _CATCHES = (*range(44, 48), *range(50, 70)), (212, 214), (213, 215)
_SHINES, _BACK_AIR = (360, 365), 67
_FORWARD = (*range(44, 48), *range(50, 56), *range(57, 63), 66, *_GRABS)
"""The others, but for the back air, strike on both sides."""
_IN_CONTROL = (*range(14, 25), *range(39, 42), *range(45, 65), 212)
_ESCAPE_FRAMES = 45
"""These two are slippi-js's."""
_SHIELD_WEAR = 0.5
"""More than holding a shield costs it in a frame."""


def aim(own: Side, other: Side) -> dict[str, Rate]:
    starts, ends = _attacks(own, other)
    states = own.state[starts]
    rows = np.minimum(starts[:, None] + np.arange(_AIMED_FRAMES), own.length - 1)
    across, up = (other.x - own.x)[rows], (other.y - own.y)[rows]
    reach = _MARTHS_REACH if own.fighter.character == "marth" else _REACH
    way = (np.isin(states, _FORWARD) * 1 - (states == _BACK_AIR)) * own.facing[starts]
    is_aimed = (np.abs(across) <= reach) & (np.abs(up) <= reach + _MORE_UP_OR_DOWN)
    is_aimed &= across * way[:, None] >= 0
    is_grab = np.isin(states, _GRABS)
    catches = own.doing(_CATCHES)[np.minimum(ends, own.length - 1)]
    touches = count_within((other.harm > 0) | _blocks(other), starts, ends) > 0
    return {
        "in_range": Rate.of(starts, is_aimed.any(axis=1)),
        "from_afar": Rate.of(starts, (np.hypot(across, up) > AFAR).all(axis=1)),
        "connects": Rate.of(starts, np.where(is_grab, catches, touches)),
        "grabs": Rate.of(starts[is_grab], catches[is_grab]),
    }


def shields(own: Side, other: Side) -> Rate:
    """Of the attacks that reach a fighter who is free on the ground, by their first touch."""
    starts, ends = _attacks(other, own)
    blocks = _blocks(own)
    touches = first_from(np.flatnonzero((own.harm > 0) | blocks), starts, own.length)
    touches = touches[touches < ends]
    touches = touches[own.doing(FREE_ON_THE_GROUND, SHIELDING)[touches - 1]]
    return Rate.of(touches, blocks[touches])


def damage_an_opening(victim: Side) -> Rate:
    """An opening lasts until the victim dies, or has been back in control for 45 frames."""
    is_stunned = victim.doing(DAMAGED, TUMBLING, HELD)
    stuns = entries(is_stunned)
    frees = first_from(entries(~is_stunned), stuns, victim.length)
    escapes = first_from(np.flatnonzero(victim.doing(_IN_CONTROL)), frees, victim.length)
    ends = np.minimum(escapes + _ESCAPE_FRAMES, first_from(victim.begins(DEAD), stuns, 2**30))
    opens = stuns[stuns > np.r_[-1, ends[:-1]][: len(stuns)]]
    totals = np.r_[0, np.cumsum(victim.harm * is_stunned)]
    return Rate.of(opens, np.diff(totals[np.r_[opens, victim.length]]))


def _attacks(own: Side, other: Side) -> tuple[Rows, Rows]:
    """The first row of each, and the row after its last."""
    is_shining = own.doing(_SHINES) & (own.fighter.character in ("fox", "falco"))
    states = np.where(is_shining, _SHINES[0], own.state)  # a shine may land
    restarts = own.doing(_NORMALS) & (own.change("state_frame") < 0)
    changes = np.flatnonzero((np.diff(states, prepend=states[:1]) != 0) | restarts)
    is_attack = own.doing(_NORMALS, _GRABS) | is_shining & ~own.off_stage
    starts = changes[(is_attack & other.in_play)[changes]]
    return starts, first_from(changes, starts + 1, own.length)


def _blocks(side: Side) -> Flags:
    is_hit = (side.change("state") != 0) | (side.change("shield") < -_SHIELD_WEAR)
    return side.doing(SHIELD_STUN) & is_hit

"""Measures of the pad itself, so they hold too for a ghost who is only shown a game."""

from collections.abc import Callable, Mapping

import numpy as np

from benchmarks.melee.attacks import AFAR
from benchmarks.melee.rate import Rate
from benchmarks.melee.side import FREE_ON_THE_GROUND, Rows, Side, entries
from sparring.profiles.loader import load_profile

LAGS = range(3, 37, 3)
"""The frames after a roll begins at which its follower's stick is read."""
_TOO_SOON, _IN_TIME = range(1, 13), range(22, 34)
_ROLLS_FORWARD, _ROLLS_BACK = (188, 196, 200, 233), (189, 197, 201, 234)
_FEWEST_ROLLS = 100
_SMASH_ACROSS, _SMASH_UP = 0.79, 0.66
_TECH_WINDOW, _TECH_LOCKOUT = 20, 40


def hands(own: Side, other: Side) -> dict[str, Rate]:
    """Nothing, if the recording lacks the fighter's pad."""
    controller = load_profile("melee").controller
    pads = controller.pads_of(own.fighter)
    if pads is None:
        return {}
    presses = {name: entries(pads & bit != 0) for name, bit in controller.bits.items()}
    return {
        "far_presses": _far_presses(own, other, presses),
        "tech_presses": _tech_presses(own, np.union1d(presses["l"], presses["r"])),
        **_following(own, other),
    }


def reaction_frames(rate_of: Callable[[str], Rate]) -> float:
    """When the stick has gone half of its way after a roll. NaN if too few rolls show it."""
    late = rate_of("follows_late")
    if late.chances < _FEWEST_ROLLS or not late.value > late.margin:
        return np.nan
    leans = np.array([0, *(rate_of(f"follows_at_{lag}").value for lag in LAGS)])
    half = leans.max() / 2
    last = np.flatnonzero(leans[: leans.argmax()] < half)[-1]
    return float(LAGS.step * (last + (half - leans[last]) / (leans[last + 1] - leans[last])))


def _far_presses(own: Side, other: Side, presses: Mapping[str, Rows]) -> Rate:
    """Of A, Z and the C-stick, while free on the ground."""
    inputs = own.fighter.inputs
    smashes = np.abs(inputs["c_stick_x"]) > _SMASH_ACROSS
    smashes |= np.abs(inputs["c_stick_y"]) > _SMASH_UP
    rows = np.unique(np.r_[presses["a"], presses["z"], entries(smashes)])
    rows = rows[(own.doing(FREE_ON_THE_GROUND) & other.in_play)[rows - 1]]
    return Rate.of(rows, own.distance_to(other)[rows - 1] > AFAR)


def _tech_presses(own: Side, presses: Rows) -> Rate:
    """The landings that the game's rule would tech: by the last press, unless it was locked out."""
    presses = np.r_[-2 * _TECH_LOCKOUT, -_TECH_LOCKOUT, presses]
    landings = own.tumble_landings
    last = np.searchsorted(presses, landings, "right") - 1
    is_in_time = landings - presses[last] < _TECH_WINDOW
    return Rate.of(landings, is_in_time & (presses[last] - presses[last - 1] >= _TECH_LOCKOUT))


def _following(own: Side, other: Side) -> dict[str, Rate]:
    """How far the stick has moved in the direction of the opponent's roll since it began.

    Rolls away and rolls toward are kept apart and then weigh the same, so that a chase which was
    already under way counts for nothing. Shields would show no reaction: people raise them as often
    just before an attack begins as after it.
    """
    rolls = other.begins(_ROLLS_FORWARD, _ROLLS_BACK)
    rolls = rolls[own.in_play[rolls] & (rolls + LAGS.stop <= own.length)]
    ways = other.facing[rolls] * np.where(other.doing(_ROLLS_BACK)[rolls], -1, 1)
    sticks = own.fighter.inputs["stick_x"][rolls[:, None] + np.arange(LAGS.stop)]
    leans = ways[:, None] * (sticks - sticks[:, :1])
    is_away = ways * (other.x - own.x)[rolls] > 0
    spans = {"early": _TOO_SOON, "late": _IN_TIME, **{f"at_{lag}": [lag] for lag in LAGS}}
    return {
        f"follows_{name}/{way}": Rate.of(rolls[chosen], leans[chosen][:, lags].mean(axis=1))
        for name, lags in spans.items()
        for way, chosen in (("away", is_away), ("toward", ~is_away))
    }

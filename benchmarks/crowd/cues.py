"""What a stranger may have a habit about."""

import random
from collections.abc import Callable

from sparring.alpha.personas import Seen
from sparring.alpha.state import Action, Contact, Phase

Cue = Callable[[Seen, Seen], bool]
"""Of the fighter and the opponent."""


def states(first: Action, last: Action | None = None) -> range:
    return range(first, (last or first) + 1)


ATTACKS = states(Action.HIGH_WEAK, Action.LOW_STRONG)
_CROUCHES = states(Action.CROUCH, Action.GUARD_LOW)
_FIGHT, _HIT, _BLOCKED = Phase.FIGHT.value, Contact.HIT.value, Contact.BLOCKED.value


def gap(own: Seen, other: Seen) -> int:
    return abs(own["x"] - other["x"])


def round_starts(own: Seen, _: Seen) -> bool:
    return own["phase"] == _FIGHT or own["phase_frame"] > 70


def _own(first: Action, last: Action | None = None) -> Cue:
    wanted = states(first, last)
    return lambda own, _: own["state"] in wanted


def _theirs(first: Action, last: Action | None = None, near: int = 0, far: int = 8000) -> Cue:
    wanted = states(first, last)
    return lambda own, other: other["state"] in wanted and near <= gap(own, other) <= far


def _misses(fighter: Seen) -> bool:
    return fighter["state"] in ATTACKS and not fighter["contact"] and fighter["state_frame"] > 12


def is_shot_within(reach: int, own: Seen, other: Seen) -> bool:
    return other["projectiles"] > 0 and abs(other["projectile_x"] - own["x"]) < reach


def moments(lot: random.Random) -> list[Cue]:
    """Those that one stranger answers, each as it comes."""
    reach = lot.randint(2200, 3600)
    jumps = lot.choice(((Action.JUMP_FORWARD,), (Action.JUMP_UP, Action.JUMP_BACK)))
    odds: dict[Cue, float] = {
        round_starts: 0.35,
        _own(Action.BLOCK_HIGH, Action.BLOCK_LOW): 0.3,
        _own(Action.HIT_HEAD, Action.HIT_LEGS): 0.2,
        _own(lot.choice((Action.DOWN, Action.WAKE_UP)), Action.WAKE_UP): 0.45,
        _own(Action.LANDING): 0.08,
        _own(Action.THROWING): 0.05,
        lambda own, _: own["contact"] == _HIT and own["state"] in ATTACKS: 0.2,
        lambda own, _: own["contact"] == _BLOCKED and own["state"] in ATTACKS: 0.2,
        lambda own, _: _misses(own): 0.06,
        _theirs(*jumps, far=reach): 0.45,
        _theirs(Action.PROJECTILE, near=lot.randint(0, 2200)): 0.3,
        lambda own, other: is_shot_within(reach, own, other): 0.15,
        _theirs(Action.DASH_FORWARD, far=reach): 0.08,
        _theirs(Action.DASH_BACK): 0.04,
        _theirs(Action.LAUNCHED, Action.WAKE_UP): 0.25,
        _theirs(Action.WAKE_UP): 0.1,
        _theirs(Action.HARD_LANDING, far=reach): 0.1,
        _theirs(Action.DIZZY): 0.2,
        lambda own, other: (
            _misses(other) and other["busy_for"] > 18 and gap(own, other) < 2300
        ): 0.2,
    }
    return [cue for cue, chance in odds.items() if lot.random() < chance]


def moods(lot: random.Random) -> list[Cue]:
    """States of affairs in which one stranger plays differently, for as long as they last."""
    wall, health, lead = lot.randint(2300, 3200), lot.randint(200, 500), lot.randint(100, 350)
    odds: dict[Cue, float] = {
        lambda own, other: own["x"] * own["facing"] < -wall and gap(own, other) < wall: 0.3,
        lambda own, other: other["x"] * own["facing"] > wall: 0.1,
        lambda own, _: own["health"] < health: 0.2,
        lambda _, other: other["health"] < health: 0.1,
        lambda own, other: own["health"] - other["health"] > lead: 0.2,
        lambda own, other: other["health"] - own["health"] > lead: 0.1,
        lambda own, other: other["state"] in _CROUCHES and gap(own, other) < 1500: 0.05,
    }
    return [cue for cue, chance in odds.items() if lot.random() < chance]

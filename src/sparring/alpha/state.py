"""The whole state of a match, and the names of its values. Lengths are in millimetres.

Saved matches hold these numbers, so a new action or phase goes at the end.
"""

from enum import IntEnum
from typing import Any, TypeAlias

import numpy as np

from sparring.game.agent import FIRST_BUTTON

Record: TypeAlias = Any
"""A row of a structured array, whose fields are read as attributes."""

TICKS_A_SECOND = 60
WEAK, STRONG, GRAB = FIRST_BUTTON, 2 * FIRST_BUTTON, 4 * FIRST_BUTTON
BUTTONS = WEAK | STRONG | GRAB
WALL = 4000
ROUNDS_TO_WIN = 2


class Action(IntEnum):
    STAND = 0
    WALK_FORWARD = 1
    WALK_BACK = 2
    CROUCH = 3
    GUARD_HIGH = 4
    GUARD_LOW = 5  # up to here, a fighter is free to act
    BLOCK_HIGH = 6
    BLOCK_LOW = 7  # and up to here, to guard
    DASH_FORWARD = 8
    DASH_BACK = 9
    JUMP_START = 10
    JUMP_UP = 11
    JUMP_FORWARD = 12
    JUMP_BACK = 13
    LANDING = 14
    HIGH_WEAK = 15  # each strong attack follows its weak one
    HIGH_STRONG = 16
    MEDIUM_WEAK = 17
    MEDIUM_STRONG = 18
    LOW_WEAK = 19
    LOW_STRONG = 20
    JUMP_WEAK = 21
    JUMP_STRONG = 22
    THROW = 23
    PROJECTILE = 24
    ANTI_AIR = 25
    HARD_LANDING = 26
    THROWING = 27
    THROW_BREAK = 28
    HIT_HEAD = 29
    HIT_BODY = 30
    HIT_LEGS = 31
    DIZZY = 32
    THROWN = 33  # from here on, nothing can hit a fighter
    LAUNCHED = 34
    DOWN = 35
    WAKE_UP = 36
    READY = 37
    VICTORY = 38


class Phase(IntEnum):
    READY = 0
    FIGHT = 1
    ROUND_OVER = 2
    MATCH_OVER = 3


class Contact(IntEnum):
    NONE = 0
    HIT = 1
    BLOCKED = 2


class Guard(IntEnum):
    """Which guard stops an attack."""

    EITHER = 0
    HIGH = 1
    LOW = 2


def record_type(*names: str) -> np.dtype[Any]:
    return np.dtype((np.record, [(name, "<i8") for name in names]))


SEEN = (
    "state", "x", "y", "facing", "health", "character",
    "state_frame",
    "busy_for",  # ticks left of the action, hit-stop aside: 0 when free, and 99 in the air
    "contact",  # what the attack under way has done
    "hitstop",
    "dizziness",
    "combo",  # hits taken without a chance to act
    "damage",  # taken on this frame
    "impact", "impact_by", "impact_x", "impact_y",  # a Contact taken on this frame, and its Action
    "projectiles", "projectile_x", "projectile_y", "projectile_facing",
    "wins",
)  # fmt: skip
"""What agents, recordings and the screen get of each fighter."""
FIGHTER = record_type(
    *SEEN,
    "speed_x", "speed_y",
    "slide",  # pushback still to travel
    "stun",
    "throw_proof",
    "pad",
    "sticks",  # the last 15 frames' sticks, four bits each, the newest lowest
    "queued", "queued_for",  # the input buffer: an Action, and the ticks that it has left
)  # fmt: skip
MATCH_SEEN = ("round", "clock", "phase", "phase_frame")
MATCH = record_type("round_number", *MATCH_SEEN[1:], "tick", "training")
"""A record's `round` is NumPy's method."""

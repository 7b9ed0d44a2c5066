"""Facing and states for a game that does not give them. Neither looks at a later frame."""

from dataclasses import replace

import numpy as np

from sparring.game.agent import DOWN, FIRST_BUTTON, LEFT, RIGHT
from sparring.game.layout import FIRST_MOTION, MOTIONS, Motion
from sparring.game.recording import Fighter
from sparring.profiles.profile import Vitality, vitality_among
from sparring.support.compiled import Flags, Floats, Ints, compiled

_STAND, _FORWARD, _BACK, _CROUCH, _JUMP_UP, _JUMP_FORWARD, _JUMP_BACK, _HURT = range(len(MOTIONS))
_PRESS = len(MOTIONS)
_STRIDE, _BLOW = 3, 14
"""Frames: that a walk may pause between pixels, and that a press or a hit is taken to last."""


class Tracker:
    """One fighter's. It may be given a match at once, or a frame at a time."""

    def __init__(
        self, motion: Motion | None, vitality: Vitality | None = None, step: int = 1
    ) -> None:
        """`step` is how many frames a row stands for."""
        self._motion, self._vitality, self._step = motion, vitality, step
        self._facing = 1
        self._memory = np.array([_STAND, 0, np.nan, np.nan, 0])

    def complete(self, own: Fighter, other: Fighter) -> Fighter:
        columns, motion = dict(own.columns), self._motion
        if "facing" not in columns and "x" in columns:
            ways = np.append(
                self._facing,
                np.sign(np.nan_to_num(other.columns["x"] - columns["x"].astype(float))),
            )
            latest = np.maximum.accumulate(np.where(ways != 0, np.arange(len(ways)), 0))
            columns["facing"] = ways[latest][1:].astype(np.int32)
            self._facing = columns["facing"][-1]
        if motion:
            nothing = np.zeros(len(own.present))
            height = np.abs(columns.get("y", nothing + motion.ground) - motion.ground)
            facts = [columns.get(name, nothing) for name in ("x", "facing", "crouching")]
            vitality = vitality_among(columns, self._vitality)
            health = columns.get(vitality.field, nothing) * (-1 if vitality.rises else 1)
            states = columns.get("state", nothing).astype(np.int32)
            is_vague = np.isin(states, motion.states) & own.present
            pads = own.inputs.get("pad", nothing).astype(np.int64)
            _name_motions(
                np.array([*facts, health, height > motion.tolerance], float),
                pads,
                is_vague,
                motion.presses,
                motion.tolerance,
                self._step,
                self._memory,
                states,
            )
            columns["state"] = states
        return replace(own, columns=columns)


@compiled
def _name_motions(
    facts: Floats,
    pads: Ints,
    is_vague: Flags,
    presses: bool,
    tolerance: float,
    step: int,
    memory: Floats,
    states: Ints,
) -> None:
    doing, left, last_x, last_health, last_pad = (
        int(memory[0]),
        int(memory[1]),
        memory[2],
        memory[3],
        int(memory[4]),
    )
    for row in range(len(states)):
        x, facing, crouching, health, is_aloft = facts[:, row]
        pad, pressed = pads[row], (pads[row] & ~last_pad) // FIRST_BUTTON
        held = int(pad & RIGHT != 0) - int(pad & LEFT != 0)
        ahead = (held if held else (x - last_x) * (abs(x - last_x) > tolerance)) * facing
        left -= step
        if health < last_health:
            doing, left = _HURT, _BLOW
        elif doing >= _HURT and left > 0:
            pass
        elif presses and pressed:
            doing, left = _PRESS + int(np.log2(pressed & -pressed)), _BLOW
        elif is_aloft:
            if not _JUMP_UP <= doing <= _JUMP_BACK:
                doing = _JUMP_FORWARD if ahead > 0 else _JUMP_BACK if ahead < 0 else _JUMP_UP
        elif crouching or pad & DOWN:
            doing = _CROUCH
        elif ahead > 0 or ahead < 0:
            doing, left = _FORWARD if ahead > 0 else _BACK, 1 if held else _STRIDE
        elif doing > _BACK or left <= 0:
            doing = _STAND
        if is_vague[row]:
            # Falling after a hit or an attack is no new jump.
            is_falling = _JUMP_UP <= doing <= _JUMP_BACK and left > _STRIDE
            states[row] = FIRST_MOTION + (_STAND if is_falling else doing)
        elif is_aloft:
            left = 10 * _BLOW
        if not is_aloft and doing < _HURT:
            left = min(left, _STRIDE)
        last_x, last_health, last_pad = x, health, pad
    memory[0], memory[1], memory[2], memory[3], memory[4] = (
        doing,
        left,
        last_x,
        last_health,
        last_pad,
    )

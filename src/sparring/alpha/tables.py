"""The characters as the flat tables that the compiled rules read."""

from functools import cache
from typing import NamedTuple

import numpy as np

from sparring.alpha.body import CAPSULES, JOINTS, Point, animate
from sparring.alpha.roster import CHARACTERS, Attack, load_character
from sparring.alpha.state import Action, Guard, Record, record_type
from sparring.support.compiled import Ints, inlined

_COPIED = (
    "startup", "active", "radius", "damage", "hit_stun", "block_stun", "hitstop", "push", "chip",
    "knocks_down", "leap", "invulnerable", "furthest",
)  # fmt: skip
MOVE = record_type(*_COPIED, "joint", "guard", "cancels", "frames", "loops", "speed", "first_pose")
_TRAITS = ("health", "width", "jump_drift", "projectile_speed", "projectile_height")


class Tables(NamedTuple):
    traits: Record
    """By character."""
    moves: Record
    """By character and action."""
    poses: Ints
    """By pose, joint and axis."""
    capsules: Ints
    """By character and capsule: two joints, a radius and a `Part`."""


@cache
def load_tables() -> Tables:
    characters = [load_character(name) for name in CHARACTERS]
    moves = np.zeros((len(characters), len(Action)), MOVE)
    poses: list[list[Point]] = []
    for row, character in zip(moves, characters, strict=True):
        for move, action in zip(row, Action, strict=True):
            attack = character.attacks.get(action.name.lower())
            animation = attack.animation() if attack else character.animations[action.name.lower()]
            move.frames, move.loops, move.speed = animation.frames, animation.loops, animation.speed
            move.first_pose = len(poses)
            keys = {frame: character.poses[name] for frame, name in animation.keys.items()}
            poses += animate(character.body, keys, animation.frames)
            if attack:
                _describe_attack(move, attack)
    traits = [tuple(getattr(character, name) for name in _TRAITS) for character in characters]
    capsules = [
        [(JOINTS.index(a), JOINTS.index(b), c.body.radii[part], part) for a, b, part in CAPSULES]
        for c in characters
    ]
    return Tables(
        np.array(traits, record_type(*_TRAITS)),
        moves,
        np.array(poses, np.int64),
        np.array(capsules, np.int64),
    )


def _describe_attack(move: Record, attack: Attack) -> None:
    for name in _COPIED:
        move[name] = getattr(attack, name)
    move.joint = JOINTS.index(attack.joint)
    move.guard = Guard[attack.guard.upper()]
    move.cancels = sum(1 << Action[name.upper()] for name in attack.cancels)


@inlined
def pose_of(move: Record, frame: int) -> int:
    shown = frame % move.frames if move.loops else min(frame, move.frames - 1)
    return int(move.first_pose + shown)


@inlined
def is_active(move: Record, frame: int) -> bool:
    return bool(move.startup <= frame < move.startup + move.active)

"""Where a frame's bodies and attacks are in the world, for whoever draws them."""

from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

import numpy as np

from sparring.alpha.body import STRIKING_SPHERES, Part
from sparring.alpha.hits import sphere_centre
from sparring.alpha.state import Action
from sparring.alpha.tables import is_active, load_tables, pose_of
from sparring.support.compiled import Ints

_TO_THE_SKIN = 230


class Volume(NamedTuple):
    """A capsule, or a sphere if its ends are one point."""

    start: Ints
    end: Ints
    radius: int
    attacks: bool


def joints(fighter: Mapping[str, int]) -> Ints:
    """A row of x, y and z for each of `body.JOINTS`."""
    tables = load_tables()
    move = tables.moves[fighter["character"], fighter["state"]]
    pose = tables.poses[pose_of(move, fighter["state_frame"])]
    placed: Ints = pose * (fighter["facing"], 1, 1) + (fighter["x"], fighter["y"], 0)
    return placed


def volumes(fighter: Mapping[str, int]) -> list[Volume]:
    """What can be hit on this frame, and what hits."""
    tables, points = load_tables(), joints(fighter)
    moves, frame = tables.moves[fighter["character"]], fighter["state_frame"]
    move = moves[fighter["state"]]
    found = []
    if fighter["state"] < Action.THROWN and frame >= move.invulnerable:
        found += [
            Volume(points[start], points[end], radius, attacks=False)
            for start, end, radius, part in tables.capsules[fighter["character"]].tolist()
            if part != Part.ARM or move.active
        ]
    if is_active(move, frame):
        for sphere in range(STRIKING_SPHERES):
            centre = np.array(sphere_centre(points[None], 0, int(move.joint), sphere))
            found.append(Volume(centre, centre, int(move.radius), attacks=True))
    if fighter["projectiles"]:
        centre = np.array([fighter["projectile_x"], fighter["projectile_y"], 0])
        found.append(Volume(centre, centre, int(moves[Action.PROJECTILE].radius), attacks=True))
    return found


@cache
def reaches(character: int) -> dict[str, int]:
    """About how far apart two fighters can stand for each attack on the ground to touch."""
    tables, found = load_tables(), {}
    for action in (*range(Action.HIGH_WEAK, Action.JUMP_WEAK), Action.THROW):
        move = tables.moves[character, action]
        limb = tables.poses[move.first_pose + move.startup, move.joint, 0]
        reach = limb + move.radius + move.speed * move.startup + _TO_THE_SKIN
        found[Action(action).name.lower()] = int(min(reach, move.furthest))
    return found

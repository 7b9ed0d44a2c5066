"""Where a frame's bodies and attacks are in the world, for whoever draws them."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from sparring.alpha.body import Part
from sparring.alpha.state import Action
from sparring.alpha.tables import is_active, load_tables, pose_of
from sparring.core.compiled import Ints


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
        found.append(Volume(points[move.joint], points[move.joint], int(move.radius), attacks=True))
    if fighter["projectiles"]:
        centre = np.array([fighter["projectile_x"], fighter["projectile_y"], 0])
        found.append(Volume(centre, centre, int(moves[Action.PROJECTILE].radius), attacks=True))
    return found

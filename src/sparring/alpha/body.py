"""A jointed body, and how a keyframe poses it. All of it is whole numbers.

x is the way that the fighter faces, y is up, and z points away from the camera.
"""

from collections.abc import Mapping, Sequence
from enum import IntEnum
from itertools import pairwise
from math import isqrt
from typing import TypeAlias

from sparring.game.program import Frozen

Point: TypeAlias = tuple[int, int, int]
JOINTS = (
    "pelvis", "chest", "head",
    "lead_shoulder", "lead_elbow", "lead_hand", "rear_shoulder", "rear_elbow", "rear_hand",
    "lead_hip", "lead_knee", "lead_foot", "rear_hip", "rear_knee", "rear_foot",
)  # fmt: skip
STRIKING_SPHERES = 4
"""They run back from an attack's joint, half a bone apart, so that it also hits at close range."""
_MODEL_LEG, _MODEL_ARM = 88, 58
"""Keyframes are in centimetres, for a body with these limbs."""


class Part(IntEnum):
    HEAD = 0
    TORSO = 1
    ARM = 2
    LEG = 3


CAPSULES = (
    ("head", "head", Part.HEAD),
    ("pelvis", "chest", Part.TORSO),
    *(
        (f"{side}_{start}", f"{side}_{end}", part)
        for side in ("lead", "rear")
        for start, end, part in (
            ("shoulder", "elbow", Part.ARM),
            ("elbow", "hand", Part.ARM),
            ("hip", "knee", Part.LEG),
            ("knee", "foot", Part.LEG),
        )
    ),
)


class Body(Frozen):
    """Bones' lengths, half-widths and each `Part`'s radius."""

    spine: int
    neck: int
    arm_bone: int
    leg_bone: int
    shoulders: int
    hips: int
    radii: tuple[int, int, int, int]


class Pose(Frozen):
    pelvis: tuple[int, int]
    spine: tuple[int, int]
    """The direction from pelvis to chest."""
    neck: tuple[int, int]
    twist: int
    """How far the lead shoulder is turned forward, in percent."""
    lead_hand: Point
    """Where the hand reaches for, from the chest. A limb that cannot reach is straight."""
    rear_hand: Point
    lead_foot: Point
    """Where the foot reaches for, from the fighter's place."""
    rear_foot: Point

    def numbers(self) -> list[int]:
        limbs = (*self.lead_hand, *self.rear_hand, *self.lead_foot, *self.rear_foot)
        return [*self.pelvis, *self.spine, *self.neck, self.twist, *limbs]


def animate(body: Body, keys: Mapping[int, Pose], frames: int) -> list[list[Point]]:
    """Each joint's place on each frame, easing from one keyframe to the next."""
    times = sorted(keys)
    blends = []
    for start, end in pairwise(times):
        pairs = list(zip(keys[start].numbers(), keys[end].numbers(), strict=True))
        span = end - start
        for step in range(span):
            eased = 1000 * step * step * (3 * span - 2 * step) // span**3
            blends.append([10 * a + (b - a) * eased // 100 for a, b in pairs])
    blends += [[10 * number for number in keys[times[-1]].numbers()]] * (frames - len(blends))
    return [_joints(body, numbers) for numbers in blends[:frames]]


def _joints(body: Body, numbers: Sequence[int]) -> list[Point]:
    def target(at: int, limb: int, model: int) -> Point:
        return _times((numbers[at], numbers[at + 1], numbers[at + 2]), limb, 10 * model)

    leg, arm = 2 * body.leg_bone, 2 * body.arm_bone
    pelvis = _times((numbers[0], numbers[1], 0), leg, 10 * _MODEL_LEG)
    chest = _plus(pelvis, _with_length((numbers[2], numbers[3], 0), body.spine))
    joints = [pelvis, chest, _plus(chest, _with_length((numbers[4], numbers[5], 0), body.neck))]
    across = (numbers[6], 0, isqrt(max(1000**2 - numbers[6] ** 2, 0)))
    for side, at in ((1, 7), (-1, 10)):
        shoulder = _plus(chest, _times(across, side * body.shoulders, 1000))
        hand = _plus(chest, target(at, arm, _MODEL_ARM))
        joints += _limb(shoulder, hand, body.arm_bone, -1, side)
    for side, at in ((1, 13), (-1, 16)):
        hip = _plus(pelvis, _times(across, side * body.hips, 1000))
        joints += _limb(hip, target(at, leg, _MODEL_LEG), body.leg_bone, 1, side)
    return joints


def _limb(root: Point, target: Point, bone: int, bend: int, side: int) -> list[Point]:
    """Two equal bones. Knees bend one way and elbows the other, and both a little outward."""
    reach = _plus(target, _times(root, -1, 1))
    span = min(_length(reach), 2 * bone)
    reach = _with_length(reach, span)
    outward = (-bend * reach[1], bend * reach[0], side * span // 4)
    bulge = _with_length(outward, isqrt(bone**2 - span**2 // 4))
    return [root, _plus(_plus(root, _times(reach, 1, 2)), bulge), _plus(root, reach)]


def _plus(a: Point, b: Point) -> Point:
    return a[0] + b[0], a[1] + b[1], a[2] + b[2]


def _times(point: Point, over: int, under: int) -> Point:
    return point[0] * over // under, point[1] * over // under, point[2] * over // under


def _length(point: Point) -> int:
    return isqrt(point[0] ** 2 + point[1] ** 2 + point[2] ** 2)


def _with_length(point: Point, length: int) -> Point:
    return _times(point, length, max(_length(point), 1))

"""What each character wears over the rules' bones.

A piece runs up z from its joint, with x to the front. Lengths are in metres.
"""

from typing import NamedTuple

from sparring.alpha.body import Body
from sparring.view.draw.meshes import INK, WHITE, Colour, Mesh, colour


class Palette(NamedTuple):
    skin: Colour
    hair: Colour
    top: Colour
    trousers: Colour
    trim: Colour
    energy: Colour


def _palette(codes: str) -> Palette:
    return Palette(*map(colour, codes.split()))


GHOST = _palette("d6f6ff 7fd4f5 9fe6ff 62a8e0 ffffff a5f3ff")
PALETTES = {
    "kite": (
        _palette("f2c29b 2b2140 1fb5b0 f4efe2 ffcf3f 6ff0ff"),
        _palette("c98d62 f1ead8 8c55e0 2c2a4a ff7fb0 e0a0ff"),
    ),
    "anvil": (
        _palette("b9794f e8e2d8 c9402e 3b3f5c f0a030 ffa03c"),
        _palette("ecb48c a0451f 3f8f45 4a3a30 e8e0c8 c8f060"),
    ),
}
"""The second is for the right side of a match between two of the same."""
_IRON = colour("6d7388")


def dress(character: str, body: Body, palette: Palette) -> dict[str, Mesh]:
    head, torso, arm, leg = (radius / 1000 for radius in body.radii)
    spine, arm_bone, leg_bone = body.spine / 1000, body.arm_bone / 1000, body.leg_bone / 1000
    broad = (0.8, 1.12, 1)
    pieces = {
        "torso": Mesh()
        .capsule(spine * 0.62, (torso * 0.8, torso * 1.06), palette.top, (0, 0, spine * 0.2), broad)
        .ball((0, 0, 0), torso * 0.92, palette.trousers, (0.85, 1.1, 0.85))
        .band(spine * 0.08, spine * 0.26, torso * 0.95, palette.trim, broad)
        .capsule(body.neck / 1500, (head * 0.48, head * 0.42), palette.skin, (0, 0, spine)),
        "head": _face(head, palette),
        "upper_arm": Mesh().capsule(arm_bone, (arm * 1.15, arm * 0.85), palette.skin),
        "forearm": Mesh().capsule(arm_bone, (arm * 0.9, arm * 0.7), palette.skin),
        "thigh": Mesh().capsule(leg_bone, (leg * 1.25, leg * 1.08), palette.trousers),
        "shin": Mesh()
        .capsule(leg_bone * 0.5, (leg * 1.05, leg * 1.1), palette.trousers)
        .capsule(leg_bone * 0.4, (leg * 0.72, leg * 0.55), palette.top, (0, 0, leg_bone * 0.6)),
        "foot": Mesh().ball((leg * 0.75, 0, -0.015), leg, palette.top, (1.7, 0.8, 0.58)),
    }
    if character == "anvil":
        pieces["upper_arm"].ball((0, 0, 0.01), arm * 1.5, _IRON)
        pieces["forearm"].band(arm_bone * 0.35, arm_bone * 0.85, arm * 1.15, _IRON)
        pieces["forearm"].ball((0, 0, arm_bone), arm * 1.2, palette.trim)
        pieces["head"].ball((head * 0.42, 0, -head * 0.72), head * 0.78, palette.hair, (1, 1.05, 1))
        pieces["head"].ball((-head * 0.35, 0, head * 1.1), head * 0.36, palette.hair)
    else:
        pieces["upper_arm"].capsule(arm_bone * 0.3, (arm * 1.35, arm * 1.3), palette.top)
        pieces["forearm"].band(arm_bone * 0.5, arm_bone * 0.88, arm * 0.92, WHITE)
        pieces["forearm"].ball((0, 0, arm_bone), arm * 1.25, palette.trim)
        pieces["head"].ball((-head * 0.2, 0, head * 0.26), head * 1.03, palette.hair)
        pieces["head"].band(head * 0.3, head * 0.62, head * 1.08, palette.trim, (1.08, 1, 1))
    return pieces


def _face(radius: float, palette: Palette) -> Mesh:
    mesh = Mesh().ball((0, 0, 0), radius, palette.skin, (1, 0.94, 1.08))
    for side in (-1, 1):
        eye = radius * 0.8, side * radius * 0.42, radius * 0.04
        mesh.ball(eye, radius * 0.15, INK, (0.8, 0.8, 1.25))
        brow = radius * 0.8, side * radius * 0.4, radius * 0.3
        mesh.ball(brow, radius * 0.12, palette.hair, (1.2, 2, 0.7))
    return mesh.ball((radius * 0.96, 0, -radius * 0.16), radius * 0.13, palette.skin)

"""One fighter in the picture, posed by the joints that the rules test hits against."""

from collections.abc import Mapping
from math import cos, sin

import numpy as np
from panda3d import core as p3d
from panda3d.core import Vec3

from sparring.alpha.body import JOINTS
from sparring.alpha.roster import Attack, load_character
from sparring.alpha.shapes import joints
from sparring.alpha.state import Action
from sparring.support.compiled import Floats
from sparring.view.draw.costumes import Palette, dress
from sparring.view.draw.meshes import WHITE, Mesh, colour, faded, sprite
from sparring.view.draw.stage import SHADOW, SUNLIGHT

WARNINGS = {
    "either": colour("fff3c0"),
    "high": colour("ff5a3c"),
    "low": colour("3cc8ff"),
    "throw": colour("d070ff"),
}
"""The glow of a wind-up says what will stop it."""
_LIMBS = (
    ("upper_arm", "shoulder", "elbow"),
    ("forearm", "elbow", "hand"),
    ("thigh", "hip", "knee"),
    ("shin", "knee", "foot"),
)
_SIDES = ("lead", "rear")
_OUTLINE = 0.011
_EASING = 0.55
_RIBBON_LINKS, _RIBBON_LINK = 5, 0.085
_TRAIL = 6


def in_metres(points: Floats) -> Floats:
    """From the rules' axes and units to the picture's."""
    return np.asarray(points)[..., [0, 2, 1]] / 1000


class Figure:
    def __init__(self, world: p3d.NodePath, character: str, palette: Palette) -> None:
        self.palette, self._character = palette, load_character(character)
        self.root = world.attach_new_node(character)
        self._body = body = self.root.attach_new_node("body")
        pieces = dress(character, self._character.body, palette)
        self._parts = {name: pieces.pop(name).attach(body, _OUTLINE) for name in ("torso", "head")}
        for side in _SIDES:
            self._parts |= {
                f"{side}_{n}": mesh.attach(body, _OUTLINE) for n, mesh in pieces.items()
            }
        link = Mesh().capsule(_RIBBON_LINK, (0.022, 0.022), palette.trim, scale=(1, 0.5, 1))
        self._ribbon = [
            link.attach(body, _OUTLINE / 2) for _ in range(_RIBBON_LINKS * (character == "kite"))
        ]
        self._knots = [Vec3() for _ in self._ribbon]
        _cast_shadow(body, self.root)
        flare = Mesh().glow((0, 0, 0), 1, WHITE).glow((0, 0, 0), 0.6, WHITE)
        self._flare = sprite(flare, self.root)
        self._trail = [sprite(flare, self.root) for _ in range(_TRAIL)]
        for glow in (self._flare, *self._trail):
            glow.set_depth_test(False)
        star = Mesh().ball((0, 0, 0), 0.04, colour("ffe85a"))
        self._stars = [star.attach(self.root, _OUTLINE) for _ in range(4)]
        self._eased: Floats | None = None
        self._tip = Vec3()

    def pose(self, fighter: Mapping[str, int], time: int, exact: bool) -> None:
        """Unless `exact`, one action eases into the next. An attack that is out is always exact."""
        attack = self._character.attacks.get(Action(fighter["state"]).name.lower())
        place = in_metres(np.array([fighter["x"], fighter["y"], 0.0]))
        shape = in_metres(joints(fighter).astype(float)) - place
        is_out = attack and fighter["state_frame"] >= attack.startup
        if self._eased is not None and not (exact or is_out or fighter["hitstop"]):
            shape = self._eased + _EASING * (shape - self._eased)
        self._eased = shape
        if fighter["hitstop"] and not attack and not exact:
            place[0] += 0.004 * fighter["hitstop"] * (-1) ** fighter["hitstop"]
        at = dict(zip(JOINTS, (Vec3(*point) for point in (shape + place).tolist()), strict=True))
        self._pose_body(at, fighter["facing"], time)
        self._show_attack(attack, fighter, at)
        is_stung = fighter["hitstop"] > 3 and fighter["combo"]
        self._body.set_color_scale((1, 0.62, 0.55, 1) if is_stung else WHITE)
        for number, star in enumerate(self._stars):
            turn = time / 9 + number * np.pi / 2
            star.set_pos(at["head"] + Vec3(0.25 * cos(turn), 0.25 * sin(turn), 0.24))
            _show(star, fighter["state"] == Action.DIZZY)

    def _pose_body(self, at: Mapping[str, Vec3], facing: int, time: int) -> None:
        def ahead(up: Vec3) -> Vec3:
            return Vec3(up.z, 0, -up.x) * facing

        spine, neck = at["chest"] - at["pelvis"], at["head"] - at["chest"]
        across = at["lead_shoulder"] - at["rear_shoulder"]
        _aim(self._parts["torso"], at["pelvis"], spine, across.cross(spine) * facing)
        gaze = ahead(neck).normalized() + Vec3(0, -0.45, 0)
        _aim(self._parts["head"], at["head"], neck, gaze)
        for side in _SIDES:
            for piece, start, end in _LIMBS:
                bone = at[f"{side}_{end}"] - at[f"{side}_{start}"]
                _aim(self._parts[f"{side}_{piece}"], at[f"{side}_{start}"], bone, ahead(bone))
            foot = at[f"{side}_foot"]
            up = Vec3(0, 0, 1) if foot.z < 0.11 else at[f"{side}_knee"] - foot
            _aim(self._parts[f"{side}_foot"], foot, up, ahead(up))
        knot = at["head"] - gaze.normalized() * 0.13 + neck.normalized() * 0.055
        for number, link in enumerate(self._ribbon):
            wind = Vec3(-0.02 * facing, 0, 0.012 * sin(time / 5 - number) - 0.012)
            way = (self._knots[number] + wind - knot).normalized()
            _aim(link, knot, way, ahead(way))
            self._knots[number] = knot = knot + way * _RIBBON_LINK

    def _show_attack(
        self, attack: Attack | None, fighter: Mapping[str, int], at: Mapping[str, Vec3]
    ) -> None:
        frame = fighter["state_frame"]
        is_winding = attack is not None and frame < attack.startup
        is_out = attack is not None and 0 <= frame - attack.startup < attack.active
        _show(self._flare, is_winding)
        for blur in self._trail:
            _show(blur, is_out)
        if attack is None:
            return
        shade = WARNINGS["throw" if fighter["state"] == Action.THROW else attack.guard]
        tip, size = at[attack.joint], 0.1 + attack.damage / 600
        self._flare.set_pos(tip)
        self._flare.set_scale(size * (0.6 + 0.7 * frame / attack.startup))
        self._flare.set_color_scale(faded(shade, 0.85))
        if frame < attack.startup - 1:
            self._tip = tip
        sweep = self._tip - tip
        sweep *= min(0.7 / max(sweep.length(), 0.01), 1)
        for number, blur in enumerate(self._trail):
            blur.set_pos(tip + sweep * (number / _TRAIL))
            blur.set_scale(size * (0.9 - 0.1 * number))
            blur.set_color_scale(faded(shade, 0.4 - 0.055 * number))


def _show(node: p3d.NodePath, wanted: bool) -> None:
    (node.show if wanted else node.hide)()


def _aim(node: p3d.NodePath, at: Vec3, up: Vec3, front: Vec3) -> None:
    turn = p3d.Quat()
    p3d.heads_up(turn, up.cross(front) + Vec3(0, 1e-9, 0), up)
    node.set_pos_quat(at, turn)


def _cast_shadow(body: p3d.NodePath, parent: p3d.NodePath) -> None:
    """The same body, pressed flat onto the deck along the light."""
    shadow = parent.attach_new_node("shadow")
    x, y, z = SUNLIGHT
    shadow.set_mat(p3d.Mat4(1, 0, 0, 0, 0, 1, 0, 0, -x / z, -y / z, 1e-3, 0, 0, 0, 0, 1))
    shadow.set_color(SHADOW, 1)
    shadow.set_color_scale_off(1)
    shadow.set_light_off(1)
    shadow.set_bin("background", 2)
    shadow.set_depth_write(False)
    shadow.set_depth_test(False)
    body.instance_to(shadow)

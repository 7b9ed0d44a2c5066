"""The world in the picture: the stage, two figures, their projectiles, and the camera."""

from collections.abc import Mapping, Sequence
from math import radians, sin, tan

import numpy as np
from panda3d import core as p3d
from panda3d.core import Vec3

from sparring.alpha.shapes import volumes
from sparring.game.frame import Frame
from sparring.view.cues import Cue
from sparring.view.draw.costumes import GHOST, PALETTES
from sparring.view.draw.display import FIELD_OF_VIEW, Display
from sparring.view.draw.figure import Figure, in_metres
from sparring.view.draw.meshes import WHITE, Mesh, colour, faded, sprite
from sparring.view.draw.sparks import Sparks
from sparring.view.draw.stage import build_stage
from sparring.view.footage import Look

_NEAREST, _MARGIN = 6.0, 1.25
_SHAKES = {"hit": 0.015, "heavy": 0.05, "fall": 0.03, "gong": 0.07}
_STRIKES, _IS_STRUCK = colour("ff2030", 0.6), colour("20ff90", 0.3)


class Arena:
    def __init__(self, display: Display) -> None:
        self.shows_volumes = False
        self.aside = 0.0
        """How far the fighters are moved right in the picture, to make room for a menu."""
        self._world, self._camera = display.world, display.camera
        build_stage(self._world)
        self._sparks = Sparks(self._world)
        self._figures: list[Figure] = []
        self._shots: list[p3d.NodePath] = []
        self._cast: list[tuple[str, bool]] = []
        self._volumes = self._world.attach_new_node("volumes")
        self._focus = Vec3(0, -_NEAREST - 1, 0)
        self._shake, self._time = 0.0, 0

    def cast(self, looks: Sequence[Look]) -> None:
        cast = [(look.character, look.is_ghost) for look in looks]
        if cast == self._cast:
            return
        for figure in self._figures:
            figure.root.remove_node()
        self._cast, self._figures, self._shots = cast, [], []
        for side, (character, is_ghost) in enumerate(cast):
            is_twin = side == 1 and cast[0] == cast[1]
            palette = GHOST if is_ghost and not is_twin else PALETTES[character][is_twin]
            self._figures.append(Figure(self._world, character, palette))
            centre = (0, 0, 0)
            ball = Mesh().glow(centre, 0.5, faded(palette.energy, 0.9))
            ball.disc(centre, 0.17, WHITE, palette.energy).glow(centre, 0.24, WHITE)
            self._shots.append(sprite(ball, self._figures[-1].root))
            self._shots[-1].set_depth_test(False)

    def show(self, frame: Frame, cues: Sequence[Cue] = ()) -> None:
        """Move on by one tick."""
        self._time += 1
        fighters = list(frame.fighters.values())
        for figure, shot, fighter in zip(self._figures, self._shots, fighters, strict=True):
            figure.pose(fighter, self._time, self.shows_volumes)
            shot.hide()
            if fighter["projectiles"]:
                shot.show()
                shot.set_pos(fighter["projectile_x"] / 1000, -0.05, fighter["projectile_y"] / 1000)
                shot.set_scale(1 + 0.1 * sin(self._time))
                self._sparks.ember(shot.get_pos(), 0.22, figure.palette.energy)
        for cue in cues:
            self._sparks.add(cue)
            self._shake = max(self._shake, _SHAKES.get(cue.name, 0))
        self._sparks.tick()
        self._frame_both(*fighters)
        self._show_volumes(fighters)

    def show_stage(self) -> None:
        """With nobody on it."""
        self.cast(())
        self._sparks.tick()
        self._frame_both(*[{"x": 0, "y": 0}] * 2)

    def cut_to(self, frame: Frame) -> None:
        """Show a frame that does not follow the last, once all that eases has settled."""
        for _ in range(24):
            self.show(frame)

    def _frame_both(self, first: Mapping[str, int], second: Mapping[str, int]) -> None:
        spread = tan(radians(FIELD_OF_VIEW / 2))
        half = abs(first["x"] - second["x"]) / 2000 + _MARGIN
        height = max(first["y"], second["y"]) / 1000
        distance = max(_NEAREST + 1.5 * height, half / spread / (1 - self.aside))
        middle = (first["x"] + second["x"]) / 2000 - self.aside * distance * spread
        self._focus += (Vec3(middle, -distance, 0.33 * height) - self._focus) * 0.14
        self._shake *= -0.8 if self._shake > 0 else -1
        x, y, z = self._focus + Vec3(0, 0, self._shake)
        self._camera.set_pos(x, y, z + 1.1 - 0.075 * y)
        self._camera.look_at(x, 0, z + 0.72 - 0.065 * y)

    def _show_volumes(self, fighters: Sequence[Mapping[str, int]]) -> None:
        self._volumes.get_children().detach()
        if not self.shows_volumes:
            return
        for start, end, radius, attacks in (v for fighter in fighters for v in volumes(fighter)):
            a, b = (Vec3(*point) for point in in_metres(np.array([start, end], float)).tolist())
            shade, radii = _STRIKES if attacks else _IS_STRUCK, (radius / 1000, radius / 1000)
            node = sprite(Mesh().capsule((b - a).length(), radii, shade), self._volumes)
            node.set_depth_test(False)
            node.set_bin("fixed", int(attacks))
            node.set_pos(a)
            if a != b:
                node.look_at(b)
                node.set_p(node, -90)

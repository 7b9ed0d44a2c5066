"""Sparks, dust and petals. Their randomness is their own, and never touches a match."""

from dataclasses import dataclass
from math import atan2, cos, degrees, sin, tau
from random import Random

from panda3d import core as p3d
from panda3d.core import Vec3

from sparring.view.cues import Cue
from sparring.view.draw.meshes import WHITE, Colour, Mesh, colour, faded, sprite

# The colour, how many fly out, and how fast.
_BURSTS = {
    "hit": (colour("ffe070"), 9, 0.055),
    "heavy": (colour("ffa23c"), 16, 0.085),
    "block": (colour("8fd8ff"), 7, 0.04),
}
_DUST = {"dash": 4, "land": 4, "jump": 3, "rise": 6, "fall": 10}


@dataclass
class _Particle:
    node: p3d.NodePath
    speed: Vec3
    shade: Colour
    life: int
    drag: float
    growth: float
    age: int = 0


class Sparks:
    def __init__(self, world: p3d.NodePath) -> None:
        self._root, self._random = world.attach_new_node("sparks"), Random(0)
        self._root.set_depth_test(False)
        shelf, centre = p3d.NodePath("shelf"), (0, 0, 0)
        self._puff = sprite(Mesh().glow(centre, 1, WHITE).glow(centre, 0.7, WHITE), shelf)
        shard = [(1, 0, 0), (0.3, 0, 0.13), (-1, 0, 0), (0.3, 0, -0.13)]
        self._shard = sprite(Mesh().fan(shard, WHITE), shelf)
        self._flying: list[_Particle] = []

    def add(self, cue: Cue) -> None:
        at, random = Vec3(cue.x / 1000, -0.1, cue.y / 1000), self._random
        if cue.name in _BURSTS:
            shade, count, speed = _BURSTS[cue.name]
            self._emit(self._puff, at, 5 * speed, Vec3(), shade, 10, growth=1.07)
            self._emit(self._puff, at, 3.5 * speed, Vec3(), WHITE, 7)
            for number in range(count):
                turn = (number + random.random()) * tau / count
                way = Vec3(cos(turn), 0, sin(turn)) * speed * random.uniform(0.7, 1.6)
                tint = WHITE if number % 3 == 0 else shade
                self._emit(self._shard, at + way * 2, 2.6 * speed, way, tint, 14, growth=0.94)
        for _ in range(_DUST.get(cue.name, 0)):
            way = Vec3(random.uniform(-0.05, 0.05), 0, random.uniform(0.003, 0.018))
            self._emit(self._puff, at + way * 5, 0.12, way, colour("f5d9b8", 0.5), 24, growth=1.035)

    def ember(self, at: Vec3, size: float, shade: Colour) -> None:
        drift = Vec3(0, 0, self._random.uniform(-0.015, 0.025))
        self._emit(self._puff, at + drift * 4, size, drift, faded(shade, 0.7), 12, growth=0.9)

    def tick(self) -> None:
        random = self._random
        if random.random() < 0.05:
            at = Vec3(random.uniform(-5, 8), random.uniform(0.6, 2.5), 4)
            fall = Vec3(random.uniform(-0.014, -0.006), 0, -0.011)
            self._emit(self._puff, at, 0.035, fall, colour("ffd0e0"), 330, drag=1)
        for particle in self._flying:
            node = particle.node
            particle.age += 1
            particle.speed *= particle.drag
            node.set_pos(node.get_pos() + particle.speed)
            node.set_scale(node.get_sx() * particle.growth)
            node.set_color_scale(faded(particle.shade, 1 - (particle.age / particle.life) ** 2))
            if particle.age >= particle.life:
                node.remove_node()
        self._flying = [particle for particle in self._flying if particle.age < particle.life]

    def _emit(
        self,
        shape: p3d.NodePath,
        at: Vec3,
        size: float,
        speed: Vec3,
        shade: Colour,
        life: int,
        drag: float = 0.88,
        growth: float = 1,
    ) -> None:
        node = shape.copy_to(self._root)
        node.set_pos_hpr_scale(at, Vec3(0, 0, -degrees(atan2(speed.z, speed.x))), Vec3(size))
        node.set_color_scale(shade)
        self._flying.append(_Particle(node, speed, shade, life, drag, growth))

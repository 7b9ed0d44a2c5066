"""The stage: a wooden deck before a mountain shrine, at dusk. Lengths are in metres."""

from itertools import pairwise
from random import Random

from panda3d import core as p3d

from sparring.alpha.state import WALL
from sparring.view.draw.meshes import Colour, Mesh, colour, mixed, sprite

SUNLIGHT = (0.45, 0.62, -1.0)
"""The way that the light which casts shadows travels."""
SHADOW = colour("4a2c33")
_EDGE = WALL / 1000
_BACK = 2.7
_SKY = (
    (-12, "ffd08a"),
    (2.5, "ffb570"),
    (7, "f0707a"),
    (13, "8f4a94"),
    (22, "392a6b"),
    (45, "1c1740"),
)
_RANGES = ((66, 4.6, "c9638a"), (52, 2.9, "8d4683"), (38, 1.3, "583272"))
_VERMILION, _TIMBER, _STONE = colour("d8402f"), colour("4d3456"), colour("8d86a3")


def build_stage(world: p3d.NodePath) -> None:
    _light(world)
    random = Random(7)
    # Each is drawn whole before the next, and shadows come between the deck and the rest.
    sky, deck = sprite(_sky(random), world), sprite(_deck(random), world)
    sky.set_bin("background", 0)
    sky.set_depth_test(False)
    deck.set_bin("background", 1)
    deck.set_attrib(p3d.DepthTestAttrib.make(p3d.RenderAttrib.M_always))
    deck.set_depth_write(True)
    props, glows = Mesh(), Mesh()
    _railing(props)
    gate = _gate().attach(world)
    gate.set_pos(0, 12, -0.9)
    gate.set_color_scale(1, 0.9, 0.95, 1)
    for side in (-1, 1):
        _drum_tower(props, side * (_EDGE + 1))
        for x, y in ((3.1, _BACK + 0.5), (6.4, _BACK + 0.5)):
            _lantern(props, glows, side * x, y)
        for x, y, height in ((6.2, 8, 2.3), (9.5, 9, 3), (13, 12, 2.6)):
            _cherry_tree(props, random, side * x + random.uniform(-0.5, 0.5), y, height)
    props.attach(world)
    sprite(glows, world)


def _light(world: p3d.NodePath) -> None:
    ambient = p3d.AmbientLight("")
    ambient.color = (0.52, 0.47, 0.60, 1)
    lights = [ambient]
    for way, shade in (
        (SUNLIGHT, (0.72, 0.64, 0.50, 1)),
        ((-0.8, -0.3, -0.2), (0.55, 0.28, 0.22, 1)),
    ):
        lights.append(p3d.DirectionalLight(""))
        lights[-1].color, lights[-1].direction = shade, p3d.Vec3(way).normalized()
    for light in lights:
        world.set_light(world.attach_new_node(light))


def _strip(mesh: Mesh, y: float, low: tuple[float, Colour], high: tuple[float, Colour]) -> None:
    corners = [(-70, y, low[0]), (70, y, low[0]), (70, y, high[0]), (-70, y, high[0])]
    mesh.fan(corners, [low[1], low[1], high[1], high[1]])


def _sky(random: Random) -> Mesh:
    mesh = Mesh()
    for (low, below), (high, above) in pairwise(_SKY):
        _strip(mesh, 80, (low, colour(below)), (high, colour(above)))
    for _ in range(70):
        star = random.uniform(-50, 50), 79, random.uniform(13, 30)
        mesh.glow(star, random.uniform(0.1, 0.2), colour("ffffff", 0.9))
    mesh.glow((0, 78, 6), 17, colour("ffe2a8", 0.75)).disc((0, 78, 6), 5.2, colour("fff1c9"))
    for _ in range(12):
        x, z, half = random.uniform(-42, 42), random.uniform(6, 15), random.uniform(4, 9)
        cloud = [
            (x, 75, z),
            (x - half, 75, z),
            (x, 75, z - 0.3),
            (x + half, 75, z),
            (x, 75, z + 0.55),
        ]
        mesh.fan([*cloud, cloud[1]], [colour("ffd9c4", 0.65), *[colour("ffb9b0", 0.1)] * 5])
    for y, height, code in _RANGES:
        ridge = [
            (
                x + random.uniform(-1, 1),
                height * (random.uniform(0, 1) + min(abs(x) / 22, 1.1)) - 0.6,
            )
            for x in range(-72, 73, 4)
        ]
        top, mist = colour(code), mixed(colour(code), colour("ffb48f"), 0.5)
        for (left, a), (right, b) in pairwise(ridge):
            corners = [(left, y, -7), (right, y, -7), (right, y, b), (left, y, a)]
            mesh.fan(corners, [mist, mist, top, top])
    return mesh


def _deck(random: Random) -> Mesh:
    mesh = Mesh()

    def board(
        left: float, right: float, near: float, far: float, shade: Colour, z: float = 0.012
    ) -> None:
        """The software renderer always tests depth, so each layer has a height of its own."""
        corners = [(left, near, z), (right, near, z), (right, far, z), (left, far, z)]
        dusk = colour("4b2d47")
        shades = [mixed(shade, dusk, min(abs(x) / 16 + abs(y) / 9, 0.8)) for x, y, _ in corners]
        mesh.fan(corners, shades)

    board(-14, 14, -9, _BACK, colour("5a3431"), -0.05)
    for column in range(-28, 28):
        joints = [-9, -4 + random.random(), random.uniform(-2, -1), random.uniform(1, 2), _BACK]
        for near, far in pairwise(joints):
            wood = mixed(colour("c98a55"), colour("ad6f48"), random.random())
            board(column / 2 + 0.008, column / 2 + 0.492, near + 0.02, far, wood, 0)
    paint = colour("fff0d0", 0.55)
    for x in (-_EDGE, _EDGE):
        board(x - 0.04, x + 0.04, -1.3, 1.3, paint)
    for y in (-1.3, 1.3):
        board(-_EDGE, _EDGE, y - 0.04, y + 0.04, paint)
    board(-0.02, 0.02, -1.3, 1.3, paint)
    return mesh


def _railing(mesh: Mesh) -> None:
    for side in (-1, 1):
        for height in (0.28, 0.62):
            mesh.box((side * 8, _BACK, height), (12, 0.07, 0.07), _VERMILION)
        for post in range(2, 15):
            mesh.box((side * post, _BACK, 0.36), (0.11, 0.11, 0.72), _VERMILION)
            mesh.ball((side * post, _BACK, 0.77), 0.07, colour("e8b64c"))
    mesh.box((0, _BACK + 0.1, 0.03), (28, 0.25, 0.1), colour("a8645a"))


def _gate() -> Mesh:
    mesh = Mesh()
    for x in (-2, 2):
        mesh.lathe([(-4, 0.2), (3.5, 0.15)], _VERMILION, (x, 8, 0))
        mesh.lathe([(-4, 0.25), (-0.6, 0.24), (-0.58, 0.1)], _TIMBER, (x, 8, 0))
    mesh.box((0, 8, 2.85), (5.1, 0.16, 0.2), _VERMILION).box((0, 8, 3.15), (0.3, 0.2, 0.5), _TIMBER)
    mesh.box((0, 8, 3.45), (5.5, 0.3, 0.2), _VERMILION)
    for left, right in pairwise([step * 0.4 for step in range(-8, 9)]):
        a, b = (3.52 + 0.012 * abs(x) ** 3 for x in (left, right))
        mesh.fan(
            [(left, 7.8, 3.52), (right, 7.8, 3.52), (right, 7.8, b + 0.2), (left, 7.8, a + 0.2)],
            _TIMBER,
        )
    return mesh


def _drum_tower(mesh: Mesh, x: float) -> None:
    """The corner that a fighter is backed against."""
    mesh.box((x, 0.3, 0.14), (1, 1.6, 0.28), _STONE)
    barrel = [(0.28, 0.36), (0.55, 0.45), (0.85, 0.48), (1.15, 0.45), (1.4, 0.37)]
    mesh.lathe(barrel, colour("8e2f2a"), (x, 0.2, 0), sides=20)
    for low in (0.28, 1.3):
        skin = [
            (low, 0.38),
            (low + 0.02, 0.42),
            (low + 0.14, 0.42),
            (low + 0.16, 0.38),
            (low + 0.16, 0),
        ]
        mesh.lathe(skin, colour("f3dfb8"), (x, 0.2, 0), sides=20)
    mesh.lathe([(0, 0.035), (3.3, 0.03)], _TIMBER, (x, 1, 0), sides=6)
    mesh.box((x * 1.06, 1, 2.4), (0.5, 0.02, 1.6), colour("2f5d9e" if x < 0 else "c23a3a"))
    mesh.disc((x * 1.06, 0.98, 2.75), 0.17, colour("f6e7c8"))


def _lantern(mesh: Mesh, glows: Mesh, x: float, y: float) -> None:
    mesh.lathe([(0, 0.3), (0.25, 0.14), (1, 0.12), (1.1, 0.32)], _STONE, (x, y, 0), sides=4)
    mesh.lathe([(1.42, 0.46), (1.55, 0.2), (1.75, 0)], _STONE, (x, y, 0), sides=4)
    front = y - 0.2
    pane = [
        (x - 0.15, front, 1.1),
        (x + 0.15, front, 1.1),
        (x + 0.15, front, 1.42),
        (x - 0.15, front, 1.42),
    ]
    glows.fan(pane, colour("ffeeb0")).glow((x, y - 0.4, 1.26), 0.75, colour("ffc860", 0.5))


def _cherry_tree(mesh: Mesh, random: Random, x: float, y: float, height: float) -> None:
    mesh.lathe([(-3, 0.34), (0.5, 0.2), (height + 0.4, 0.1)], _TIMBER, (x, y, 0), sides=7)
    for _ in range(16):
        across, deep = random.uniform(-1.6, 1.6), random.uniform(-0.8, 0.8)
        at = x + across, y + deep, height + random.uniform(-0.3, 0.8) - 0.3 * abs(across)
        size = random.uniform(0.45, 0.8)
        rings = [
            (-0.55 * size, 0),
            (-0.35 * size, 0.8 * size),
            (0.05, size),
            (0.45 * size, 0.65 * size),
            (0.6 * size, 0),
        ]
        mesh.lathe(rings, mixed(colour("ffb3cf"), colour("f078a8"), random.random()), at, sides=9)

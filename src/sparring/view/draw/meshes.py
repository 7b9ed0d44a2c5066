"""Shapes with a colour at each corner. In the picture, x is right, y is away and z is up."""

from collections.abc import Sequence
from typing import Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from panda3d import core as p3d

from sparring.support.compiled import Floats

Colour: TypeAlias = tuple[float, float, float, float]
Place: TypeAlias = tuple[float, float, float]
_ORIGIN, _WHOLE = (0.0, 0.0, 0.0), (1.0, 1.0, 1.0)


def colour(code: str, alpha: float = 1) -> Colour:
    red, green, blue = (part / 255 for part in bytes.fromhex(code))
    return red, green, blue, alpha


def faded(shade: Colour, alpha: float) -> Colour:
    return shade[0], shade[1], shade[2], shade[3] * alpha


def mixed(a: Colour, b: Colour, share: float) -> Colour:
    red, green, blue, alpha = (x + (y - x) * share for x, y in zip(a, b, strict=True))
    return red, green, blue, alpha


WHITE, INK = colour("ffffff"), colour("171022")


class Mesh:
    def __init__(self) -> None:
        self._corners: list[Floats] = []
        """Rows of place, normal and colour."""
        self._triangles: list[Sequence[int]] = []
        self._count = 0

    def fan(self, points: ArrayLike, shades: Colour | Sequence[Colour]) -> Self:
        """A flat shape, anticlockwise, all of which can be seen from its first corner."""
        places = np.array(points, float)
        normal = np.cross(places[1] - places[0], places[2] - places[0])
        triangles = [(0, corner, corner + 1) for corner in range(1, len(places) - 1)]
        return self._add(places, np.broadcast_to(normal, places.shape), shades, triangles)

    def disc(self, at: Place, radius: float, inner: Colour, outer: Colour | None = None) -> Self:
        """It faces the camera."""
        turn = np.linspace(0, 2 * np.pi, 33)
        rim = np.stack([np.cos(turn), 0 * turn, np.sin(turn)], 1) * radius + at
        return self.fan([at, *rim], [inner, *[outer or inner] * len(rim)])

    def glow(self, at: Place, radius: float, shade: Colour) -> Self:
        return self.disc(at, radius, shade, faded(shade, 0))

    def box(self, at: Place, size: Place, shade: Colour) -> Self:
        for axis in range(3):
            normal, u, v = np.roll(np.diag(size) / 2, -axis, 0)
            for side in (1, -1):
                corners = [u + v, v - u, -u - v, u - v][::side]
                self.fan(np.array(corners) + side * normal + at, shade)
        return self

    def lathe(
        self,
        rings: Sequence[tuple[float, float]],
        shade: Colour,
        at: Place = _ORIGIN,
        scale: Place = _WHOLE,
        sides: int = 14,
    ) -> Self:
        """A smooth shape turned about z, from rings of rising height and their radii."""
        height, radius = np.array(rings).T[:, :, np.newaxis]
        turn = (np.arange(sides) + 0.5) * 2 * np.pi / sides
        cos, sin, ones = np.cos(turn), np.sin(turn), np.ones(sides)
        rise, flare = np.gradient(height, axis=0), np.gradient(radius, axis=0)
        places = np.stack([radius * cos, radius * sin, height * ones], -1).reshape(-1, 3)
        normals = np.stack([rise * cos, rise * sin, -flare * ones], -1).reshape(-1, 3)
        triangles = []
        for here in range(len(places) - sides):
            beside = here - here % sides + (here + 1) % sides
            triangles += [(here, beside, beside + sides), (here, beside + sides, here + sides)]
        return self._add(places * scale + at, normals / scale, shade, triangles)

    def capsule(
        self,
        length: float,
        radii: tuple[float, float],
        shade: Colour,
        at: Place = _ORIGIN,
        scale: Place = _WHOLE,
    ) -> Self:
        """Up from `at`, with a radius at each end."""
        quarter = np.linspace(0, np.pi / 2, 5)
        below = zip(-radii[0] * np.cos(quarter), radii[0] * np.sin(quarter), strict=True)
        above = zip(length + radii[1] * np.sin(quarter), radii[1] * np.cos(quarter), strict=True)
        return self.lathe([*below, *above], shade, at, scale)

    def ball(self, at: Place, radius: float, shade: Colour, scale: Place = _WHOLE) -> Self:
        return self.capsule(0, (radius, radius), shade, at, scale)

    def band(
        self, low: float, high: float, radius: float, shade: Colour, scale: Place = _WHOLE
    ) -> Self:
        edge = (high - low) / 5
        rings = [(low, radius * 0.7), (low + edge, radius), (high - edge, radius)]
        return self.lathe([*rings, (high, radius * 0.7)], shade, scale=scale)

    def attach(self, parent: p3d.NodePath, outline: float = 0) -> p3d.NodePath:
        """An outline is a larger copy in ink, of which only the far side is drawn."""
        corners = np.concatenate(self._corners).astype(np.float32)
        triangles = np.array(self._triangles, np.uint32)
        if outline:
            hull = corners.copy()
            hull[:, :3] += outline * hull[:, 3:6]
            hull[:, 6:] = INK
            triangles = np.concatenate([triangles, triangles[:, ::-1] + len(corners)])
            corners = np.concatenate([corners, hull])
        return parent.attach_new_node(_node(corners, triangles))

    def _add(
        self,
        places: Floats,
        normals: Floats,
        shades: Colour | Sequence[Colour],
        triangles: Sequence[Sequence[int]],
    ) -> Self:
        normals = normals / np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-12)
        painted = np.broadcast_to(np.array(shades), (len(places), 4))
        self._corners.append(np.hstack([places, normals, painted]))
        self._triangles += (np.array(triangles) + self._count).tolist()
        self._count += len(places)
        return self


def _node(corners: Floats, triangles: ArrayLike) -> p3d.GeomNode:
    geom, layout = p3d.Geom, p3d.GeomVertexArrayFormat()
    layout.add_column("vertex", 3, geom.NT_float32, geom.C_point)
    layout.add_column("normal", 3, geom.NT_float32, geom.C_normal)
    layout.add_column("color", 4, geom.NT_float32, geom.C_color)
    data = p3d.GeomVertexData("", p3d.GeomVertexFormat.register_format(layout), geom.UH_static)
    data.modify_array_handle(0).copy_data_from(corners)
    primitive = p3d.GeomTriangles(geom.UH_static)
    primitive.set_index_type(geom.NT_uint32)
    primitive.modify_vertices().modify_handle().copy_data_from(triangles)
    shape, node = geom(data), p3d.GeomNode("")
    shape.add_primitive(primitive)
    node.add_geom(shape, p3d.RenderState.make(p3d.ColorAttrib.make_vertex()))
    return node


def sprite(mesh: Mesh, parent: p3d.NodePath) -> p3d.NodePath:
    """Unlit and see-through."""
    node = mesh.attach(parent)
    node.set_light_off()
    node.set_transparency(True)
    node.set_depth_write(False)
    return node

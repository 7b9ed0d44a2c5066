"""A frame of Alpha Fighter as an array of pixels, drawn with NumPy alone, so it needs no screen."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from sparring.alpha.shapes import joints, volumes
from sparring.alpha.state import WALL
from sparring.alpha.tables import load_tables
from sparring.game.frame import Frame
from sparring.support.compiled import Ints

Pixels = NDArray[np.uint8]
WIDTH, HEIGHT = 480, 272
_SCALE = WIDTH / (2 * WALL + 1200)
"""Pixels to a millimetre."""
_FLOOR_ROW, _MARGIN, _BAR = 248, 12, 200
_SKY, _FLOOR, _EMPTY, _STRIKE = (24, 26, 40), (66, 70, 92), (52, 54, 72), (255, 226, 96)
_FIGHTERS = (86, 180, 233), (230, 120, 60)


def sketch(frame: Frame, full_health: Sequence[int]) -> Pixels:
    """Both fighters from the side, what they strike with, and their health and rounds won."""
    pixels = np.empty((HEIGHT, WIDTH, 3), np.uint8)
    pixels[:_FLOOR_ROW], pixels[_FLOOR_ROW:] = _SKY, _FLOOR
    for side, fighter in enumerate(frame.fighters.values()):
        points, colour = joints(fighter), _FIGHTERS[side]
        for start, end, radius, _ in load_tables().capsules[fighter["character"]].tolist():
            _capsule(pixels, points[start], points[end], radius, colour)
        corner = pixels[_MARGIN:, :: -1 if side else 1][:, _MARGIN:]
        corner[:8, :_BAR] = _EMPTY
        corner[:8, : _BAR * max(fighter["health"], 0) // full_health[side]] = colour
        for win in range(fighter["wins"]):
            corner[12:18, 10 * win : 10 * win + 6] = colour
    for volume in (v for fighter in frame.fighters.values() for v in volumes(fighter) if v.attacks):
        _capsule(pixels, volume.start, volume.end, volume.radius, _STRIKE)
    return pixels


def _capsule(pixels: Pixels, start: Ints, end: Ints, radius: int, colour: Sequence[int]) -> None:
    a, b = (np.array([_FLOOR_ROW - p[1] * _SCALE, WIDTH / 2 + p[0] * _SCALE]) for p in (start, end))
    reach = radius * _SCALE
    low = np.clip(np.minimum(a, b) - reach, 0, (HEIGHT, WIDTH)).astype(int)
    high = np.clip(np.maximum(a, b) + reach + 1, 0, (HEIGHT, WIDTH)).astype(int)
    box = slice(low[0], high[0]), slice(low[1], high[1])
    offsets = np.moveaxis(np.mgrid[box], 0, -1) - a
    along = np.clip(offsets @ (b - a) / max((b - a) @ (b - a), 1e-9), 0, 1)
    pixels[box][np.linalg.norm(offsets - along[..., None] * (b - a), axis=-1) <= reach] = colour

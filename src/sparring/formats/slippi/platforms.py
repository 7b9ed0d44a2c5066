"""The side platforms of Fountain, which move, and of Stadium, which go while it is transformed.

Replays record both from version 3.18. A platform that is gone is level with the ground.
"""

from collections.abc import Callable

import numpy as np

from sparring.formats.slippi.events import FOUNTAIN, STADIUM, EventIndex
from sparring.support.compiled import Floats, Ints

_STADIUM_HEIGHT = 25.0
_FIRST_HEIGHTS = {
    "fountain_of_dreams": (FOUNTAIN, [22.125, 16.125]),
    "pokemon_stadium": (STADIUM, [_STADIUM_HEIGHT] * 2),
}
_SCALE, _THICKNESS = 0.75, 1.125
"""From Fountain's own units to the height at which fighters stand."""
_RECEDING, _RISING, _UNTRANSFORMED = 4, 5, 5


def first_heights(stage: str, size_of: Callable[[int], int]) -> list[float]:
    """The right platform's and the left's, or none if no change to them would be recorded."""
    event, heights = _FIRST_HEIGHTS.get(stage, (0, []))
    return list(heights) if size_of(event) else []


def platform_changes(data: Ints, offsets: Ints) -> list[tuple[Ints, Floats]]:
    """For the right platform and the left: the frames on which these move it, and how high."""
    events = data.take(offsets[:, None] + np.arange(10), mode="clip")
    frames = events[:, 1:5].copy().view(">i4")[:, 0].astype(np.int64)
    is_fountain, phase, layout = events[:, 0] == FOUNTAIN, events[:, 6], events[:, 8]
    with np.errstate(all="ignore"):  # Stadium's bytes, or damaged ones, can be any float
        moved = events[:, 6:].copy().view(">f4")[:, 0] * np.float32(_SCALE) + np.float32(_THICKNESS)
    is_back = (phase == _RISING) & (layout == _UNTRANSFORMED)
    heights = np.where(is_fountain, moved, is_back * np.float32(_STADIUM_HEIGHT))
    transforms = (phase == _RECEDING) | (phase == _RISING)
    sides = (np.where(is_fountain, events[:, 5] == side, transforms) for side in (0, 1))
    return [(frames[chosen], heights[chosen]) for chosen in sides]


def heights_by_row(data: Ints, index: EventIndex, first: list[float]) -> list[Floats]:
    """A column for each of `first`."""
    columns, count = [], index.frames.shape[1]
    changes = platform_changes(data, index.platforms) if first else []
    for start, (frames, heights) in zip(first, changes, strict=True):
        rows = frames - index.first_frame
        latest, fits = np.zeros(count, np.intp), (rows >= 0) & (rows < count)
        np.maximum.at(latest, rows[fits], np.flatnonzero(fits) + 1)  # a rollback repeats rows
        columns.append(np.append(np.float32(start), heights)[np.maximum.accumulate(latest)])
    return columns

"""A controller as a few choices among classes, which a policy makes one after another.

Stored policies and their samples rest on this numbering, so it must not change.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import groupby
from math import copysign, prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sparring.game.agent import FIRST_BUTTON, turned
from sparring.game.controller import Axis, Controller
from sparring.support.compiled import Ints

_BUTTONS_A_HEAD = 7
_TOLERANCE = 1e-4
"""A replay's 32-bit float may fall just short of a cut that the game counts as reached."""


@dataclass(frozen=True)
class Head:
    """Either some bits of the digital input, or the bands of one or two axes."""

    name: str
    lowest_bit: int = 1
    bit_count: int = 0
    axes: tuple[Axis, ...] = ()

    @property
    def size(self) -> int:
        return prod(self.shape) if self.axes else 1 << self.bit_count

    @property
    def rest(self) -> int:
        """The class of a controller that nobody touches."""
        return int(self.classes(np.zeros(1, int), {a.name: np.zeros(1) for a in self.axes})[0])

    @property
    def bits(self) -> Ints:
        """The digital input of each class."""
        return np.arange(self.size) * self.lowest_bit * (not self.axes)

    @property
    def mirrored(self) -> Ints:
        """Each class, with left and right exchanged."""
        if not self.axes:
            return np.array([turned(bits, -1) // self.lowest_bit for bits in self.bits])
        across = tuple(at for at, axis in enumerate(self.axes) if axis.is_horizontal)
        return np.flip(np.arange(self.size).reshape(self.shape), across).ravel()

    def classes(self, pads: Ints, inputs: Mapping[str, NDArray[Any]]) -> Ints:
        if not self.axes:
            return pads // self.lowest_bit % self.size
        bands = [band_of(axis, inputs[axis.name]) for axis in self.axes]
        return np.asarray(np.ravel_multi_index(bands, self.shape))

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(len(axis.cuts) + 1 for axis in self.axes)


def edges_of(axis: Axis) -> list[float]:
    return [cut - copysign(_TOLERANCE, cut) for cut in axis.cuts]


def band_of(axis: Axis, values: NDArray[Any]) -> Ints:
    return np.asarray(np.searchsorted(edges_of(axis), np.nan_to_num(values)))


def heads_of(controller: Controller) -> tuple[Head, ...]:
    """The buttons, the axes in their order, and last a digital stick."""
    count = len(controller.buttons)
    heads = [
        Head("buttons" + "_more" * at, FIRST_BUTTON << first, min(count - first, _BUTTONS_A_HEAD))
        for at, first in enumerate(range(0, count, _BUTTONS_A_HEAD))
    ]
    for name, axes in groupby(controller.axes, _stick_of):
        heads.append(Head(name, axes=tuple(axes)))
    return (*heads, *[Head("direction", 1, 4)] * controller.digital_stick)


def _stick_of(axis: Axis) -> str:
    return axis.name[:-2] if axis.name.endswith(("_x", "_y")) else f"{axis.name}_axis"

"""A base's network in whole numbers: rows to add, then dense layers, then a score per move."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from sparring.ghost.network.fixed_point import BIT
from sparring.support.compiled import Floats, Ints, compiled

# Within these limits no sum of a hostile file's weights overflows 32 bits.
MAX_WIDTH = 512
MAX_LAYERS = 8
MAX_ACTIVATION = 2**14 - 1
MAX_BIAS = 2**29
_SCALE_BITS = 24
_ONE = 256
"""An activation of 1.0."""


class Layer(NamedTuple):
    """A unit's output is `(bias + its weighted inputs) * scale >> 24`."""

    weights: Ints
    """int8, with a row per input."""
    bias: Ints
    scale: Ints


@dataclass(frozen=True, eq=False)
class Network:
    layers: tuple[Layer, ...]

    def check(self, outputs: int) -> None:
        if not 2 <= len(self.layers) <= MAX_LAYERS:
            raise ValueError("its network has too few or too many layers")
        width = None
        for weights, bias, scale in self.layers:
            if (
                weights.ndim != 2
                or not bias.shape == scale.shape == weights.shape[1:]
                or not 0 < len(bias) <= MAX_WIDTH
                or width not in (None, len(weights))
            ):
                raise ValueError("its network's layers do not fit together")
            if bias.min() < -MAX_BIAS or bias.max() > MAX_BIAS:
                raise ValueError("a bias of its network is out of range")
            width = len(bias)
        if width != outputs:
            raise ValueError("its network does not have an output for each move")


def quantise(layers: Sequence[tuple[Floats, Floats]]) -> Network:
    """Round each layer's weights and bias, whose last outputs are natural logarithms."""
    rounded = []
    for depth, (weights, bias) in enumerate(layers):
        input_one = _ONE if depth else 1
        output_one = BIT / np.log(2) if depth == len(layers) - 1 else _ONE
        step = np.maximum(np.abs(weights).max(axis=0), 1e-2).astype(np.float64) / 127
        scale = step / input_one * output_one * 2**_SCALE_BITS
        rounded.append(
            Layer(
                np.rint(weights / step).astype(np.int8),
                np.rint(bias * input_one / step).clip(-MAX_BIAS, MAX_BIAS).astype(np.int32),
                np.rint(scale).clip(max=2**31 - 1).astype(np.int32),
            )
        )
    return Network(tuple(rounded))


class Room(NamedTuple):
    """For `run_layers` to work in."""

    narrow_sums: Ints
    """A profile's 256 features at most cannot fill 16 bits."""
    sums: Ints
    active: Ints
    values: Ints
    """A row for each situation, which begins with the latest layer's outputs."""

    @classmethod
    def of(cls, layers: Sequence[Layer], situations: int) -> Self:
        widest = max(len(layer.bias) for layer in layers)
        return cls(
            np.empty(widest, np.int16),
            np.empty(widest, np.int32),
            np.empty(widest, np.uint32),
            np.empty((situations, widest), np.int32),
        )


@compiled
def run_layers(layers: tuple[Layer, ...], rows: Ints, room: Room) -> None:
    """Leave each move's score in `room.values`, given the first layer's rows for each situation."""
    _add_rows(layers[0], rows, room.narrow_sums, room.sums, room.values)
    for depth in range(1, len(layers)):
        _apply(layers[depth], room.active, room.sums, room.values)


@compiled
def _rescale(sums: Ints, scale: Ints, outputs: Ints) -> None:
    for unit in range(len(scale)):
        value = (np.int64(sums[unit]) * scale[unit]) >> _SCALE_BITS
        outputs[unit] = max(-MAX_ACTIVATION, min(value, MAX_ACTIVATION))


@compiled
def _add_rows(layer: Layer, rows: Ints, narrow_sums: Ints, sums: Ints, values: Ints) -> None:
    width = len(layer.bias)
    for situation in range(len(rows)):
        for unit in range(width):
            narrow_sums[unit] = 0
        for index in range(rows.shape[1]):
            row = np.uint32(rows[situation, index])
            for unit in range(width):
                narrow_sums[unit] += layer.weights[row, unit]
        for unit in range(width):
            sums[unit] = layer.bias[unit] + narrow_sums[unit]
        _rescale(sums, layer.scale, values[situation])


@compiled
def _apply(layer: Layer, active: Ints, sums: Ints, values: Ints) -> None:
    """Rectify the values, and weigh them."""
    width = len(layer.bias)
    for situation in range(len(values)):
        count = 0
        for index in range(len(layer.weights)):  # most are off, and a branch would guess badly
            active[count] = index
            count += values[situation, index] > 0
        for unit in range(width):
            sums[unit] = layer.bias[unit]
        for at in range(count):
            row = active[at]
            value = values[situation, row]
            for unit in range(width):
                sums[unit] += value * layer.weights[row, unit]
        _rescale(sums, layer.scale, values[situation])

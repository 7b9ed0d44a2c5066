"""A base's network while it has floating-point weights."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from sparring.ghost.network.descent import Descent, Layer, Rates, softmax, unchanged
from sparring.ghost.network.embedding import Inputs
from sparring.ghost.network.kernels import gather, scatter
from sparring.support.compiled import Floats, Ints

_GAIN_POWER = 0.3
"""An input that is worth little learns slowly, so that it is not the first to fit noise."""


@dataclass(frozen=True)
class Schedule:
    widths: tuple[int, ...]
    dropouts: tuple[float, ...]
    """For each hidden layer, the share of its outputs that a step leaves out."""
    rates: Rates
    epochs: int


class FloatNetwork:
    def __init__(
        self, inputs: Inputs, choices: int, schedule: Schedule, random: np.random.Generator
    ) -> None:
        self._inputs, self._schedule, self._random = inputs, schedule, random
        self._every_row = np.ones(len(inputs.input_of_row), bool)
        shapes = pairwise((len(inputs.input_of_row), *schedule.widths, choices))
        first = [
            Layer(
                random.normal(0, shape[0] ** -0.5 if depth else 0.03, shape).astype(np.float32),
                np.zeros(shape[1], np.float32),
            )
            for depth, shape in enumerate(shapes)
        ]
        gains = inputs.worth[inputs.input_of_row] ** np.float32(_GAIN_POWER)
        self._descent = Descent(unchanged(first), first, inputs.links, gains, schedule.rates)
        self.layers = self._descent.layers

    def _embedded(self, rows: Ints) -> Floats:
        table, bias = self.layers[0]
        return gather(table, rows, self._every_row) + bias

    def predict(self, rows: Ints) -> Floats:
        values = self._embedded(rows)
        for weights, bias in self.layers[1:]:
            values = np.maximum(values, 0) @ weights + bias
        return softmax(values)

    def step(self, rows: Ints, targets: Floats, shares: Floats, pace: float) -> None:
        """Lower the cross-entropy with `targets`, in which each situation has its share."""
        values = self._embedded(rows)
        passes = []
        for (weights, bias), dropout in zip(self.layers[1:], self._schedule.dropouts, strict=True):
            is_on = values > 0
            if dropout:
                is_on &= self._random.integers(256, size=values.shape, dtype=np.uint8) >= round(
                    256 * dropout
                )
            slope = is_on * np.float32(1 / (1 - dropout))
            hidden = values * slope
            passes.append((weights, hidden, slope))
            values = hidden @ weights + bias

        error = (softmax(values) - targets) * shares[:, None]
        gradients: list[Floats] = []
        for weights, hidden, slope in reversed(passes):
            gradients[:0] = hidden.T @ error, error.sum(axis=0)
            error = (error @ weights.T) * slope
        # The gains are left out of this gradient, as Adam would divide them out again.
        for_table = scatter(error, rows, self._every_row, self._inputs.links)
        self._descent.step([for_table, error.sum(axis=0), *gradients], pace)

"""A base's network while it has floating-point weights."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from sparring.ghost.network.embedding import Inputs
from sparring.ghost.network.kernels import accumulate, adamw, gather, scatter
from sparring.support.compiled import Floats, Ints

_GAIN_POWER = 0.3
"""An input that is worth little learns slowly, so that it is not the first to fit noise."""


@dataclass(frozen=True)
class Schedule:
    widths: tuple[int, ...]
    dropouts: tuple[float, ...]
    """For each hidden layer, the share of its outputs that a step leaves out."""
    row_decay: float
    decay: float
    rate: float
    epochs: int


class FloatNetwork:
    def __init__(
        self, inputs: Inputs, choices: int, schedule: Schedule, random: np.random.Generator
    ) -> None:
        self._inputs, self._schedule, self._random = inputs, schedule, random
        self._gains = inputs.worth[inputs.input_of_row] ** np.float32(_GAIN_POWER)
        shapes = list(pairwise((len(inputs.input_of_row), *schedule.widths, choices)))
        self._weights = [
            random.normal(0, shape[0] ** -0.5 if depth else 0.03, shape).astype(np.float32)
            for depth, shape in enumerate(shapes)
        ]
        self._biases = [np.zeros(width, np.float32) for _, width in shapes]
        self._moments = [
            np.zeros((2, part.size), np.float32) for part in (*self._weights, *self._biases)
        ]
        self._table = np.empty_like(self._weights[0])
        self._table_gradient = np.empty_like(self._table)
        self._steps_taken = 0
        accumulate(self._weights[0], self._gains, inputs.links, self._table)

    def layers(self) -> list[tuple[Floats, Floats]]:
        return list(zip([self._table, *self._weights[1:]], self._biases, strict=True))

    def predict(self, rows: Ints) -> Floats:
        values = gather(self._table, rows) + self._biases[0]
        for weights, bias in self.layers()[1:]:
            values = np.maximum(values, 0) @ weights + bias
        return _softmax(values)

    def step(self, rows: Ints, targets: Floats, shares: Floats, pace: float) -> None:
        """Lower the cross-entropy with `targets`, in which each situation has its share."""
        values = gather(self._table, rows) + self._biases[0]
        passes = []
        for (weights, bias), dropout in zip(
            self.layers()[1:], self._schedule.dropouts, strict=True
        ):
            is_on = values > 0
            if dropout:
                is_on &= self._random.integers(256, size=values.shape, dtype=np.uint8) >= round(
                    256 * dropout
                )
            slope = is_on * np.float32(1 / (1 - dropout))
            hidden = values * slope
            passes.append((weights, hidden, slope))
            values = hidden @ weights + bias

        error = (_softmax(values) - targets) * shares[:, None]
        for_weights: list[Floats] = []
        for_biases = [error.sum(axis=0)]
        for weights, hidden, slope in reversed(passes):
            for_weights.insert(0, hidden.T @ error)
            error = (error @ weights.T) * slope
            for_biases.insert(0, error.sum(axis=0))
        # The gains are left out of this gradient, as Adam would divide them out again.
        scatter(error, rows, self._inputs.links, self._table_gradient)
        self._update([self._table_gradient, *for_weights, *for_biases], pace)

    def _update(self, gradients: list[Floats], pace: float) -> None:
        schedule = self._schedule
        decays = [
            schedule.row_decay,
            *[schedule.decay] * len(schedule.widths),
            *[0.0] * len(self._biases),
        ]
        parts = (*self._weights, *self._biases)
        for part, gradient, moments, decay in zip(
            parts, gradients, self._moments, decays, strict=True
        ):
            adamw(
                part.ravel(),
                gradient.ravel(),
                moments,
                self._steps_taken,
                schedule.rate * pace,
                decay,
            )
        self._steps_taken += 1
        accumulate(self._weights[0], self._gains, self._inputs.links, self._table)


def _softmax(values: Floats) -> Floats:
    powers = np.exp(np.maximum(values - values.max(axis=1, keepdims=True), -30))
    probabilities: Floats = powers / powers.sum(axis=1, keepdims=True)
    return probabilities

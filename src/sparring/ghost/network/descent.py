"""Gradient descent for both networks: a table of rows to add, and then dense layers."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from sparring.ghost.network.kernels import accumulate, adamw
from sparring.support.compiled import Floats, Ints

Progress: TypeAlias = Callable[[int, int], None]
"""Hears how many steps are done, and of how many."""
_MOMENTUM, _MUON_PACE = np.float32(0.9), 0.22


class Layer(NamedTuple):
    weights: Floats
    """A row for each input."""
    bias: Floats


class Rates(NamedTuple):
    learning: float
    row_decay: float
    decay: float
    """Of the dense layers' weights."""


def paces(steps: int) -> list[float]:
    """The share of the learning rate at each step: a short climb, then a straight fall."""
    return [min(20 * (step + 1), steps - step) / steps for step in range(steps)]


class Descent:
    """It learns `changes` to the layers of `start`, so weight decay pulls toward those.

    The table's change is a thermometer code along `links`, with each row's pace in `gains`.
    With `muon`, the first dense layer takes Muon's steps, and otherwise AdamW's as the rest do.
    """

    def __init__(
        self,
        start: Sequence[Layer],
        changes: Sequence[Layer],
        links: Ints,
        gains: Floats,
        rates: Rates,
        muon: bool = False,
    ) -> None:
        self.layers = [Layer(*map(np.empty_like, layer)) for layer in start]
        self._start, self._changes, self._parts = (
            [part for layer in side for part in layer] for side in (start, changes, self.layers)
        )
        self._moments = [np.zeros((2, part.size), np.float32) for part in self._changes]
        self._links, self._gains, self._rates, self._muon = links, gains, rates, muon
        self._steps = 0
        self._add_changes()

    def step(self, gradients: Sequence[Floats], pace: float) -> None:
        """`gradients` has each layer's weights' and then its bias's."""
        rate = self._rates.learning * pace
        for at, (change, gradient) in enumerate(zip(self._changes, gradients, strict=True)):
            decay = 0 if change.ndim == 1 else self._rates.decay if at else self._rates.row_decay
            moments = self._moments[at]
            if self._muon and at == 2:
                _muon(change, gradient, moments[0].reshape(change.shape), rate, decay)
            else:
                adamw(change.ravel(), gradient.ravel(), moments, self._steps, rate, float(decay))
        self._steps += 1
        self._add_changes()

    def _add_changes(self) -> None:
        accumulate(self._changes[0], self._gains, self._links, self._parts[0])
        self._parts[0] += self._start[0]
        for at in range(1, len(self._parts)):
            np.add(self._start[at], self._changes[at], out=self._parts[at])


def _muon(weights: Floats, gradient: Floats, mean: Floats, rate: float, decay: float) -> None:
    """A step along the momentum with its singular values evened out, by Newton-Schulz rounds."""
    mean *= _MOMENTUM
    mean += gradient
    step = gradient + _MOMENTUM * mean
    step /= np.linalg.norm(step) + np.float32(1e-12)
    for _ in range(4):
        square = step.T @ step
        step = 3.4445 * step + step @ (2.0315 * square @ square - 4.775 * square)
    weights *= np.float32(1 - rate * decay)
    weights -= np.float32(rate * _MUON_PACE * len(step) ** 0.5) * step


def unchanged(layers: Sequence[Layer]) -> list[Layer]:
    return [Layer(*map(np.zeros_like, layer)) for layer in layers]


def softmax(logits: Floats) -> Floats:
    powers = np.exp(np.maximum(logits - logits.max(axis=1, keepdims=True), -30))
    return np.asarray(powers / powers.sum(axis=1, keepdims=True))

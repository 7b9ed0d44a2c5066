"""The steps of training that NumPy would do slowly."""

import numpy as np

from sparring.support.compiled import Floats, Ints, compiled

_MOMENTUM, _MEMORY = np.float32(0.9), np.float32(0.995)
_ONE, _EPSILON = np.float32(1), np.float32(1e-8)
_TINY = np.float32(1e-25)
"""Keeps an idle weight's averages from becoming denormal, which is a hundred times slower."""


def gather(table: Floats, rows: Ints) -> Floats:
    """The sum of each situation's rows."""
    sums = np.zeros((len(rows), table.shape[1]), np.float32)
    _add_rows(table, rows, sums)
    return sums


@compiled
def _add_rows(table: Floats, rows: Ints, sums: Floats) -> None:
    for situation in range(len(rows)):
        total = sums[situation]
        for index in range(rows.shape[1]):
            row = table[rows[situation, index]]
            for unit in range(len(total)):
                total[unit] += row[unit]


@compiled
def scatter(gradients: Floats, rows: Ints, links: Ints, table: Floats) -> None:
    """Fill `table` with the gradient of each row's step, given those of `gather`'s sums."""
    table[:] = 0
    for situation in range(len(rows)):
        gradient = gradients[situation]
        for index in range(rows.shape[1]):
            row = table[rows[situation, index]]
            for unit in range(len(row)):
                row[unit] += gradient[unit]
    for link in range(len(links) - 1, -1, -1):
        outer, inner = table[links[link, 0]], table[links[link, 1]]
        for unit in range(len(outer)):
            inner[unit] += outer[unit]


@compiled
def accumulate(steps: Floats, gains: Floats, links: Ints, table: Floats) -> None:
    """Fill `table` with the rows that `steps` stand for."""
    for index in range(len(steps)):
        row, step, gain = table[index], steps[index], gains[index]
        for unit in range(len(row)):
            row[unit] = step[unit] * gain
    for link in range(len(links)):
        outer, inner = table[links[link, 0]], table[links[link, 1]]
        for unit in range(len(outer)):
            outer[unit] += inner[unit]


@compiled
def adamw(
    weights: Floats, gradients: Floats, moments: Floats, step: int, rate: float, decay: float
) -> None:
    """One update of flat `weights`. `moments` has two rows of their length."""
    means, squares = moments[0], moments[1]
    unbias = np.float32(1 / (1 - _MEMORY ** (step + 1)))
    stride, kept = np.float32(rate), np.float32(1 - rate * decay)
    for index in range(len(weights)):
        gradient = gradients[index]
        mean = _MOMENTUM * means[index] + (_ONE - _MOMENTUM) * gradient + _TINY
        square = _MEMORY * squares[index] + (_ONE - _MEMORY) * gradient * gradient + _TINY
        means[index], squares[index] = mean, square
        change = stride * mean / (np.sqrt(square * unbias) + _EPSILON)
        weights[index] = weights[index] * kept - change

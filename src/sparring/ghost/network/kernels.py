"""The steps of training that NumPy would do slowly."""

import numpy as np

from sparring.support.compiled import Flags, Floats, Ints, compiled

_MOMENTUM, _MEMORY = np.float32(0.9), np.float32(0.995)
_ONE, _EPSILON = np.float32(1), np.float32(1e-8)
_TINY = np.float32(1e-25)
"""Keeps an idle weight's averages from becoming denormal, which is a hundred times slower."""


def gather(table: Floats, rows: Ints, is_used: Flags) -> Floats:
    """The sum of each situation's rows. Those that are not used count as zero."""
    sums = np.zeros((len(rows), table.shape[1]), np.float32)
    _add_rows(table, rows, is_used, np.empty(rows.shape[1] + 1, np.uint32), sums)
    return sums


@compiled
def _list_used(rows: Ints, is_used: Flags, used: Ints) -> int:
    count = 0
    for row in rows:
        used[count] = row
        count += is_used[row]
    return count


@compiled
def _add_rows(table: Floats, rows: Ints, is_used: Flags, used: Ints, sums: Floats) -> None:
    for situation in range(len(rows)):
        count, total = _list_used(rows[situation], is_used, used), sums[situation]
        for at in range(0, count - 3, 4):  # four at a time, to store the total less often
            a, b = table[used[at]], table[used[at + 1]]
            c, d = table[used[at + 2]], table[used[at + 3]]
            for unit in range(len(total)):
                total[unit] += (a[unit] + b[unit]) + (c[unit] + d[unit])
        for at in range(count - count % 4, count):
            a = table[used[at]]
            for unit in range(len(total)):
                total[unit] += a[unit]


def scatter(gradients: Floats, rows: Ints, is_used: Flags, links: Ints) -> Floats:
    """The gradient of each row's step, given those of `gather`'s sums."""
    table = np.zeros((len(is_used), gradients.shape[1]), np.float32)
    _add_to_rows(gradients, rows, is_used, links, np.empty(rows.shape[1] + 1, np.uint32), table)
    return table


@compiled
def _add_to_rows(
    gradients: Floats, rows: Ints, is_used: Flags, links: Ints, used: Ints, table: Floats
) -> None:
    for situation in range(len(rows)):
        gradient = gradients[situation]
        for at in range(_list_used(rows[situation], is_used, used)):
            target = table[used[at]]
            for unit in range(len(target)):
                target[unit] += gradient[unit]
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

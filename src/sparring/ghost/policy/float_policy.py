"""A policy network in floating point, as it is trained, and its rounding to integers."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sparring.ghost.network.fixed_point import BIT
from sparring.ghost.network.kernels import accumulate, adamw
from sparring.ghost.policy.model import (
    MAX_BIAS,
    SCALE_BITS,
    SUM_ONE,
    TOP_UNIT,
    UNIT_ONE,
    Column,
    Operation,
    Policy,
    lay_out,
)
from sparring.support.compiled import Flags, Floats, Ints, compiled
from sparring.support.errors import SparringError

_TOP = np.float32(TOP_UNIT / UNIT_ONE)


class Layer(NamedTuple):
    weights: Floats
    """A row for each input."""
    bias: Floats


def fresh_layers(operations: Ints, random: np.random.Generator) -> list[Layer]:
    """One for each operation that has weights. An embedding starts empty: its bias breaks ties."""
    layers = []
    for code, _, _, inputs, width, _, _ in _weighted(operations):
        spread = inputs**-0.5 * (code == Operation.DENSE)
        weights = random.normal(0, spread, (inputs, width))
        bias = random.normal(0, 0.1 * (code == Operation.EMBED), width)
        layers.append(Layer(weights.astype(np.float32), bias.astype(np.float32)))
    return layers


def quantise(operations: Ints, layers: Sequence[Layer]) -> tuple[Ints, Ints, Ints]:
    """The weights, biases and scales of a `Policy`."""
    parts = []
    for row, (weights, bias) in zip(_weighted(operations), layers, strict=True):
        input_one, output_one = _ones(row)
        step = np.maximum(np.abs(weights).max(axis=0), 1e-2).astype(np.float64) / 127
        whole = np.rint(weights / step).astype(np.int8)
        scale = np.rint(step / input_one * output_one * 2**SCALE_BITS)
        parts.append((
            (whole.T if row[Column.CODE] == Operation.DENSE else whole).ravel(),
            np.rint(bias * input_one / step).clip(-MAX_BIAS, MAX_BIAS).astype(np.int32),
            scale.clip(1, 2**31 - 1).astype(np.int32),
        ))  # fmt: skip
    table, biases, scales = (np.concatenate(part) for part in zip(*parts, strict=True))
    return table, biases, scales


def layers_of(policy: Policy, sizes: Sequence[int]) -> list[Layer]:
    """The other way round."""
    operations = policy.operations
    widths = int(operations[0, Column.WIDTH]), policy.case_width
    if not np.array_equal(operations, lay_out(policy.row_count, widths, sizes)):
        raise SparringError("this policy can play, but is of a shape that Sparring cannot train")
    layers = []
    for row in _weighted(operations):
        code, _, _, inputs, width, weights_at, units_at = row
        input_one, output_one = _ones(row)
        units, whole = slice(units_at, units_at + width), policy.weights[weights_at:]
        step = policy.scales[units] * (input_one / output_one / 2**SCALE_BITS)
        whole = whole[: inputs * width].reshape(
            (inputs, width), order="CF"[code == Operation.DENSE]
        )  # type: ignore[call-overload]
        weights = np.ascontiguousarray(whole * step, np.float32)
        layers.append(Layer(weights, (policy.biases[units] * step / input_one).astype(np.float32)))
    return layers


def _weighted(operations: Ints) -> list[list[int]]:
    return [row for row in operations.tolist() if row[Column.INPUTS]]


def _ones(row: Sequence[int]) -> tuple[float, float]:
    """1.0 in an operation's input and in its output."""
    is_dense = row[Column.CODE] == Operation.DENSE
    return UNIT_ONE if is_dense else 1, BIT / np.log(2) if row[Column.SLOT] == 2 else SUM_ONE


class FloatPolicy:
    """It learns a change to the layers that it starts from, so weight decay pulls toward those.

    The embedding's change is a thermometer code along `links`, with each row's pace in `gains`.
    `usual` has, for each row, the commonest row of the same input. Those are moved into the bias
    and stay at zero, which saves half the work.
    """

    def __init__(self, start: Sequence[Layer], links: Ints, gains: Floats, usual: Ints) -> None:
        table, bias = start[0]
        self._is_used = usual != np.arange(len(usual))
        folded = Layer(table - table[usual], bias + table[~self._is_used].sum(axis=0))
        self._start, self._links, self._gains = [folded, *start[1:]], links, gains * self._is_used
        self.layers = [Layer(weights.copy(), bias.copy()) for weights, bias in self._start]
        self._changes = [np.zeros_like(part) for layer in start for part in layer]
        self._moments = [np.zeros((2, part.size), np.float32) for part in self._changes]
        self._table_gradient = np.empty_like(table)
        self._steps = 0

    def hidden(self, rows: Ints) -> Floats:
        table, dense = self.layers[:2]
        units = np.clip(_gather(table.weights, rows, self._is_used) + table.bias, 0, _TOP)
        return np.asarray(units @ dense.weights + dense.bias)

    def gradients(self, rows: Ints, targets: Ints, shares: Floats, kept: Floats) -> list[Floats]:
        """Of the cross-entropy, in which each frame has its share. `kept` is a dropout mask."""
        table, dense = self.layers[:2]
        first, first_slope = _rectify(_gather(table.weights, rows, self._is_used), table.bias)
        first *= kept
        sums, passes = first @ dense.weights, []
        offset = dense.bias
        for head, output in enumerate(self.layers[2::2]):
            if head:
                condition = self.layers[1 + 2 * head]
                sums, offset = (
                    sums + condition.weights[targets[:, head - 1]],
                    offset + condition.bias,
                )
            units, slope = _rectify(sums, offset)
            error = _softmax(units @ output.weights + output.bias)
            error[np.arange(len(rows)), targets[:, head]] -= 1
            error *= shares[:, None]
            passes.append((units.T @ error, error.sum(axis=0), (error @ output.weights.T) * slope))

        found: list[Floats] = []
        back = np.zeros_like(sums)
        for head, (for_weights, for_bias, through) in reversed(list(enumerate(passes))):
            back += through
            found[:0] = for_weights, for_bias
            if head:
                for_rows = np.empty_like(self.layers[1 + 2 * head].weights)
                chosen, every = targets[:, head - 1 : head].copy(), np.ones(len(for_rows), bool)
                _scatter(back, chosen, every, self._links[:0], for_rows)
                found[:0] = for_rows, np.zeros_like(offset)
        error = (back @ dense.weights.T) * first_slope * kept
        _scatter(error, rows, self._is_used, self._links, self._table_gradient)
        return [self._table_gradient, error.sum(axis=0), first.T @ back, back.sum(axis=0), *found]

    def update(
        self, gradients: Sequence[Floats], rate: float, row_decay: float, decay: float
    ) -> None:
        starts, parts = (
            [p for layer in side for p in layer] for side in (self._start, self.layers)
        )
        for at, (change, gradient) in enumerate(zip(self._changes, gradients, strict=True)):
            pull = 0.0 if change.ndim == 1 else float(decay if at else row_decay)
            adamw(change.ravel(), gradient.ravel(), self._moments[at], self._steps, rate, pull)
            if at:
                np.add(starts[at], change, out=parts[at])
        accumulate(self._changes[0], self._gains, self._links, parts[0])
        parts[0] += starts[0]
        self._steps += 1


def _gather(table: Floats, rows: Ints, is_used: Flags) -> Floats:
    """The sum of each frame's rows, four at a time. The unused ones are zero."""
    sums = np.zeros((len(rows), table.shape[1]), np.float32)
    used, nothing = np.empty(rows.shape[1] + 4, np.uint32), int(np.argmin(is_used))
    _add_rows(table, rows, is_used, nothing, used, sums)
    return sums


@compiled
def _add_rows(
    table: Floats, rows: Ints, is_used: Flags, nothing: int, used: Ints, sums: Floats
) -> None:
    for frame in range(len(rows)):
        count, total = 0, sums[frame]
        for row in rows[frame]:
            used[count] = row
            count += is_used[row]
        for at in range(4):
            used[count + at] = nothing
        for at in range(0, count, 4):
            a, b, c, d = (
                table[used[at]],
                table[used[at + 1]],
                table[used[at + 2]],
                table[used[at + 3]],
            )
            for unit in range(len(total)):
                total[unit] += (a[unit] + b[unit]) + (c[unit] + d[unit])


def _scatter(gradients: Floats, rows: Ints, is_used: Flags, links: Ints, table: Floats) -> None:
    """Fill `table` with the gradient of each row's step, given those of the sums."""
    table.fill(0)
    _add_to_rows(gradients, rows, is_used, links, np.empty(rows.shape[1] + 1, np.uint32), table)


@compiled
def _add_to_rows(
    gradients: Floats, rows: Ints, is_used: Flags, links: Ints, used: Ints, table: Floats
) -> None:
    for frame in range(len(rows)):
        count, gradient = 0, gradients[frame]
        for row in rows[frame]:
            used[count] = row
            count += is_used[row]
        for at in range(count):
            target = table[used[at]]
            for unit in range(len(target)):
                target[unit] += gradient[unit]
    for link in range(len(links) - 1, -1, -1):
        outer, inner = table[links[link, 0]], table[links[link, 1]]
        for unit in range(len(outer)):
            inner[unit] += outer[unit]


def _rectify(sums: Floats, bias: Floats) -> tuple[Floats, Floats]:
    """The units, and their slopes."""
    units, slopes = np.empty_like(sums), np.empty_like(sums)
    _fill_units(sums, bias, units, slopes)
    return units, slopes


@compiled
def _fill_units(sums: Floats, bias: Floats, units: Floats, slopes: Floats) -> None:
    for row in range(len(sums)):
        for unit in range(len(bias)):
            value = sums[row, unit] + bias[unit]
            units[row, unit] = min(max(value, np.float32(0)), _TOP)
            slopes[row, unit] = (value > 0) & (value < _TOP)


def _softmax(logits: Floats) -> Floats:
    powers = np.exp(np.maximum(logits - logits.max(axis=1, keepdims=True), -30))
    return np.asarray(powers / powers.sum(axis=1, keepdims=True))

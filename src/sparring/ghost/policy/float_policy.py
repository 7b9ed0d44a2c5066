"""A policy network in floating point, as it is trained, and its rounding to integers."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from sparring.ghost.network.descent import Descent, Layer, Rates, softmax, unchanged
from sparring.ghost.network.fixed_point import BIT
from sparring.ghost.network.kernels import gather, scatter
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
from sparring.support.compiled import Floats, Ints, compiled
from sparring.support.errors import SparringError

_TOP = np.float32(TOP_UNIT / UNIT_ONE)


class Batch(NamedTuple):
    rows: Ints
    targets: Ints
    shares: Floats
    """Of the loss."""
    kept: Floats
    """A dropout mask."""
    seen_rows: Ints
    """The first frames may be blind ones that calibrate. These are their rows with all in view."""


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
    """`usual` has, for each row of the embedding, the commonest row of the same input.

    Those are moved into the bias and stay at zero, which saves half the work.
    """

    def __init__(
        self, start: Sequence[Layer], links: Ints, gains: Floats, usual: Ints, rates: Rates
    ) -> None:
        table, bias = start[0]
        self._links, self._is_used = links, usual != np.arange(len(usual))
        start = [Layer(table - table[usual], bias + table[~self._is_used].sum(axis=0)), *start[1:]]
        self.descent = Descent(start, unchanged(start), links, gains * self._is_used, rates, True)
        self.layers = self.descent.layers

    def hidden(self, rows: Ints) -> Floats:
        table, dense = self.layers[:2]
        units, _ = _rectify(gather(table.weights, rows, self._is_used), table.bias)
        return np.asarray(units @ dense.weights + dense.bias)

    def logits(self, rows: Ints, targets: Ints) -> list[Floats]:
        """Each head's, given that the earlier heads chose their targets."""
        return [logits for _, _, logits in self._heads(self.hidden(rows), targets)]

    def _heads(self, sums: Floats, targets: Ints) -> Iterator[tuple[Floats, Floats, Floats]]:
        """Each one's units, their slopes, and its logits."""
        offset: Floats = np.zeros(sums.shape[1], np.float32)
        for head, output in enumerate(self.layers[2::2]):
            if head:
                rows, bias = self.layers[1 + 2 * head]
                sums, offset = sums + rows[targets[:, head - 1]], offset + bias
            units, slopes = _rectify(sums, offset)
            yield units, slopes, units @ output.weights + output.bias

    def gradients(self, batch: Batch, guidance: float) -> list[Floats]:
        """Of the cross-entropy, in which each frame has its share.

        A frame that calibrates does not learn its target. It learns whatever makes the guided
        policy agree on average with the seeing one, so that guidance moves an input to the right
        moment without making it more common.
        """
        rows, targets, shares, kept, seen_rows = batch
        blind = len(seen_rows)
        seeing = self.logits(seen_rows, targets[:blind])
        table, dense = self.layers[:2]
        first, first_slope = _rectify(gather(table.weights, rows, self._is_used), table.bias)
        first *= kept
        sums, passes = first @ dense.weights + dense.bias, []
        for head, (units, slope, logits) in enumerate(self._heads(sums, targets)):
            error, seen = softmax(logits), seeing[head]
            error[np.arange(len(rows)), targets[:, head]] -= 1
            error[:blind] = softmax(seen) - softmax(seen + guidance * (seen - logits[:blind]))
            error *= shares[:, None]
            through = (error @ self.layers[2 + 2 * head].weights.T) * slope
            passes.append((units.T @ error, error.sum(axis=0), through))

        found: list[Floats] = []
        back = np.zeros_like(sums)
        for head, (for_weights, for_bias, through) in reversed(list(enumerate(passes))):
            back += through
            found[:0] = for_weights, for_bias
            if head:
                every = np.ones(len(self.layers[1 + 2 * head].weights), bool)
                chosen = targets[:, head - 1 : head].copy()
                found[:0] = scatter(back, chosen, every, self._links[:0]), np.zeros_like(dense.bias)
        error = (back @ dense.weights.T) * first_slope * kept
        for_table = scatter(error, rows, self._is_used, self._links)
        return [for_table, error.sum(axis=0), first.T @ back, back.sum(axis=0), *found]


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

"""A policy's operations, in integers. embedding/runtime/policy.c gives the same bits."""

import numpy as np

from sparring.ghost.network.fixed_point import BIT, LIKELIEST, POWERS
from sparring.ghost.policy.model import (
    MAX_WIDTH,
    SCALE_BITS,
    SLOTS,
    SUM_ONE,
    TOP_UNIT,
    UNIT_ONE,
    Operation,
    Policy,
)
from sparring.support.compiled import Ints, compiled, inlined
from sparring.support.searching import largest

LARGEST_SUM = 2**20
_STEP = SUM_ONE // UNIT_ONE


@inlined
def _rescaled(total: int, bias: int, scale: int) -> int:
    value = (np.int64(total) + bias) * scale >> SCALE_BITS
    return max(-LARGEST_SUM, min(int(value), LARGEST_SUM))


@compiled
def calculate(
    step: Ints, policy: Policy, rows: Ints, chosen: Ints, sums: Ints, units: Ints
) -> None:
    """Run one operation that is neither RECALL nor DRAW."""
    code, slot, head, inputs, width, weights_at, units_at = step
    weights, target = policy.weights[weights_at:], sums[slot, :width]
    biases, scales = policy.biases[units_at:], policy.scales[units_at:]
    if code == Operation.RECTIFY:
        for unit in range(len(target)):
            units[unit] = max(0, min((target[unit] + _STEP // 2) >> 4, TOP_UNIT))
    elif code == Operation.CONDITION:
        row = weights[chosen[head] * width :]
        for unit in range(len(target)):
            target[unit] += _rescaled(row[unit], biases[unit], scales[unit])
    else:
        if code == Operation.EMBED:
            _embed(weights, rows, target)
        else:
            _multiply(weights, units[:inputs], target)
        for unit in range(len(target)):
            target[unit] = _rescaled(target[unit], biases[unit], scales[unit])


@compiled
def _embed(weights: Ints, rows: Ints, sums: Ints) -> None:
    sums[:] = 0
    for row in rows:
        added = weights[row * len(sums) :]
        for unit in range(len(sums)):
            sums[unit] += added[unit]


@compiled
def _multiply(weights: Ints, units: Ints, sums: Ints) -> None:
    for output in range(len(sums)):
        row, total = weights[output * len(units) :], np.int32(0)
        for unit in range(len(units)):  # the casts keep it in 32 bits, where it vectorises well
            total = np.int32(total + np.int32(np.int32(row[unit]) * np.int32(units[unit])))
        sums[output] = total


@compiled
def run_to_recall(policy: Policy, rows: Ints, chosen: Ints, sums: Ints, units: Ints) -> int:
    """This leaves the units that cases are compared by, and gives RECALL's place."""
    at = 0
    while policy.operations[at, 0] != Operation.RECALL:
        calculate(policy.operations[at], policy, rows, chosen, sums, units)
        at += 1
    return at


def _room(heads: int) -> tuple[Ints, Ints, Ints]:
    """The `chosen`, `sums` and `units` of `calculate`."""
    sums = np.zeros((SLOTS, MAX_WIDTH), np.int32)
    return np.zeros(heads, np.int32), sums, np.zeros(MAX_WIDTH, np.uint8)


def case_units(policy: Policy, rows: Ints, width: int) -> Ints:
    """For each frame, the units by which RECALL finds it."""
    found = np.empty((len(rows), width), np.uint8)
    _find_units(policy, rows, *_room(1), found)
    return found


@compiled
def _find_units(
    policy: Policy, rows: Ints, chosen: Ints, sums: Ints, units: Ints, found: Ints
) -> None:
    for frame in range(len(rows)):
        run_to_recall(policy, rows[frame], chosen, sums, units)
        for unit in range(found.shape[1]):
            found[frame, unit] = units[unit]


def pad_bits(policy: Policy, rows: Ints, labels: Ints) -> float:
    """The cross-entropy of all these frames' pads, with no cases."""
    return _sum_bits(policy, rows, labels, *_room(labels.shape[1]))


@compiled
def _sum_bits(
    policy: Policy, rows: Ints, labels: Ints, chosen: Ints, sums: Ints, units: Ints
) -> float:
    total = 0.0
    for frame in range(len(rows)):
        for step in policy.operations:
            code, slot, head, _, width, _, _ = step
            if code == Operation.DRAW:
                label, logits = labels[frame, head], sums[slot, :width]
                chosen[head] = width - 1 if label & 1 else label >> 1
                top, odds = largest(logits), 0.0
                for logit in logits:
                    odds += POWERS[(top - logit) % BIT] >> min((top - logit) // BIT, 31)
                total += np.log2(odds / LIKELIEST) + (top - logits[chosen[head]]) / BIT
            elif code != Operation.RECALL:
                calculate(step, policy, rows[frame], chosen, sums, units)
    return total

"""Logarithms and probabilities in whole numbers, so that every machine agrees to the bit.

A score is a base-2 logarithm in units of 1/256 bit.
"""

import numpy as np

from sparring.support.compiled import Ints, compiled
from sparring.support.searching import largest

BIT = 256
LIKELIEST = 2**24
"""The weight of the move with the top score."""
POWERS = np.array([round(LIKELIEST * 2 ** (-step / BIT)) for step in range(BIT)], np.int64)
LOGARITHMS = np.rint(BIT * np.log2(1 + (np.arange(1024) + 0.5) / 1024)).astype(np.int64)


@compiled
def score_of(value: int) -> int:
    """The logarithm of a positive number."""
    whole = 0
    for shift in (32, 16, 8, 4, 2, 1):
        if value >> (whole + shift):
            whole += shift
    leading = value >> (whole - 10) if whole >= 10 else value << (10 - whole)
    return whole * BIT + int(LOGARITHMS[leading & 1023])


@compiled
def weigh(scores: Ints, weights: Ints) -> int:
    """Fill `weights` in proportion to 2 ** scores, with at least 1 each, and return their sum."""
    top = largest(scores)
    total = 0
    for move in range(len(scores)):
        below = min(top - scores[move], 24 * BIT)
        weights[move] = max(POWERS[below % BIT] >> (below // BIT), 1)
        total += weights[move]
    return total


def weights_of(scores: Ints) -> Ints:
    """`weigh` for each row."""
    weights = np.empty(scores.shape, np.int64)
    _weigh_rows(scores, weights)
    return weights


@compiled
def _weigh_rows(scores: Ints, weights: Ints) -> None:
    for row in range(len(scores)):
        weigh(scores[row], weights[row])

"""From a head's logits to its class. The last logit is "as before". policy.c is the mirror."""

import numpy as np

from sparring.ghost.network.fixed_point import BIT, POWERS
from sparring.support.compiled import Ints, compiled, inlined
from sparring.support.searching import largest

RANDOM = 0
"""The generator's place in the state."""
MASKED = 64 * BIT
"""A logit that is this far under another has no weight."""


@inlined
def next_random(state: Ints) -> int:
    """SplitMix64's next 62 high bits."""
    bits = np.uint64(state[RANDOM]) + np.uint64(0x9E3779B97F4A7C15)
    state[RANDOM] = np.int64(bits)
    bits = (bits ^ bits >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return np.int64((bits ^ bits >> np.uint64(31)) >> np.uint64(2))  # type: ignore[return-value]


@inlined
def _power(below: int) -> int:
    """The weight of a logit that is this far under the best."""
    return int(POWERS[below % BIT] >> min(below // BIT, 31))


@compiled
def guide(seen: Ints, blind: Ints, guidance: int, dead_zone: int) -> None:
    """Turn `blind` into the guided logits: `seen`, and more of what seeing adds to each change."""
    usual = seen[-1] - blind[-1]
    for choice in range(len(seen)):
        added = seen[choice] - blind[choice] - usual
        added = max(added - dead_zone, 0) + min(added + dead_zone, 0)
        blind[choice] = seen[choice] + (added * guidance >> 4)


@compiled
def draw(logits: Ints, sharpness: int, floor: int, odds: Ints, state: Ints) -> int:
    """First whether to change, exactly as the logits say, and then to what, more decisively."""
    size, top, best, changes = len(logits) - 1, largest(logits), largest(logits[:-1]), 0
    for choice in range(size):
        changes += _power(top - logits[choice])
    if not changes or next_random(state) % (changes + _power(top - logits[size])) >= changes:
        return size
    for choice in range(size):
        below = (best - logits[choice]) * (16 + sharpness) >> 4
        odds[choice] = _power(below) if below <= floor else 0
    return _by_odds(odds[:size], size, state)


@compiled
def keep_or_draw(proposed: int, seen: Ints, guided: Ints, odds: Ints, state: Ints) -> int:
    """Speculative sampling. A case stands in for a draw from `seen`, whose probabilities are p.

    Its class is kept with probability min(1, q / p), where q is by `guided`. Otherwise one is
    drawn from where q exceeds p. So cases are left only as often as guidance requires.
    It gives -1 if the class is ruled out, yet q exceeds p nowhere.
    """
    p_top, q_top, p_total, q_total = largest(seen), largest(guided), 0, 0
    for choice in range(len(seen)):
        p_total += _power(p_top - seen[choice])
        q_total += _power(q_top - guided[choice])
    # By the logits, as both weights may be 0 for a case that the policy has not been fitted to.
    fall = q_top - guided[proposed] - p_top + seen[proposed]
    q, p = p_total * _power(max(fall, 0)) >> 24, q_total * _power(max(-fall, 0)) >> 24
    if q >= p or next_random(state) % p < q:
        return proposed
    for choice in range(len(seen)):
        q, p = _power(q_top - guided[choice]) * p_total, _power(p_top - seen[choice]) * q_total
        odds[choice] = max(q - p, 0) >> 10
    return _by_odds(odds[: len(seen)], -1, state)


@compiled
def _by_odds(odds: Ints, otherwise: int, state: Ints) -> int:
    total = 0
    for each in odds:
        total += each
    if not total:
        return otherwise
    lot, choice = next_random(state) % total, 0
    while lot >= odds[choice]:
        lot, choice = lot - odds[choice], choice + 1
    return choice

"""One frame of a ghost's play: see, run the policy, follow a case or draw, and mirror the pad."""

from typing import NamedTuple

import numpy as np

from sparring.ghost.network.bands import band_rows
from sparring.ghost.network.fixed_point import BIT, POWERS
from sparring.ghost.policy.adaptation import LEAN_DIVISOR, Cue, Knob, handicap, keep_record, lean
from sparring.ghost.policy.cases import NO_CASE, CaseIndex, recall
from sparring.ghost.policy.frames import (
    ACTIVE,
    FIRST_FRAME,
    IMPATIENCE,
    SHARPNESS,
    SIDE,
    TRUST_CASES,
)
from sparring.ghost.policy.heads import HeadColumn, Heads
from sparring.ghost.policy.inference import calculate
from sparring.ghost.policy.model import Operation, Policy, Setting
from sparring.situations.registers import scaled
from sparring.situations.watcher import LAG, Watch, see
from sparring.support.compiled import Ints, compiled, inlined
from sparring.support.searching import largest

RANDOM, FOLLOWING, HELD = range(3)
"""The state. From HELD on is each head's class, as the game has it."""
MASKED = 64 * BIT
FIRST, REST = HeadColumn.FIRST.value, HeadColumn.REST.value


class Scratch(NamedTuple):
    rows: Ints
    chosen: Ints
    sums: Ints
    units: Ints
    gaps: Ints
    odds: Ints
    bonus: Ints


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
def _draw(logits: Ints, held: int, sharpness: int, floor: int, odds: Ints, state: Ints) -> int:
    """First whether to change, exactly as the network says, and then to what, more decisively."""
    size, top, best, changes = len(logits) - 1, largest(logits), -(2**30), 0
    for choice in range(size):
        if choice != held:
            best, changes = max(best, logits[choice]), changes + _power(top - logits[choice])
    if not changes or next_random(state) % (changes + _power(top - logits[size])) >= changes:
        return size
    total = 0
    for choice in range(size):
        below = (best - logits[choice]) * (16 + sharpness) >> 4
        total += _power(below) if choice != held and below <= floor else 0
        odds[choice] = total
    lot, choice = next_random(state) % total, 0
    while odds[choice] <= lot:
        choice += 1
    return choice


@compiled
def act(
    watch: Watch,
    policy: Policy,
    cases: CaseIndex,
    heads: Heads,
    cues: Ints,
    scratch: Scratch,
    state: Ints,
    adaptation: Ints,
    delay: int,
) -> int:
    """Take the frame that the watcher was shown, update HELD, and return the digital input."""
    counter, reaction, slips = handicap(adaptation)
    watch.counters[LAG] = delay + reaction
    see(watch)
    situation, held, table, rows = watch.situation, state[HELD:], heads.table, scratch.rows
    band_rows(policy.bands, situation, rows)
    if situation[ACTIVE] == FIRST_FRAME:
        for at in range(len(rows)):
            rows[at] = policy.bands.rows[policy.bands.starts[at]]
    if (counter or adaptation[Knob.EVEN.value]) and not adaptation[Knob.FROZEN.value]:
        field = cues[Cue.VITALITY.value]
        own = scaled(watch.fields[field], watch.factors[field])
        opponent = scaled(watch.fields[len(watch.factors) + field], watch.factors[field])
        keep_record(adaptation, policy, cues, rows, own, opponent)
    if situation[ACTIVE] <= 0:
        state[FOLLOWING] = NO_CASE
        for head in range(len(held)):
            held[head] = table[head, REST]
    elif not slips or next_random(state) % 100 >= slips:
        most = policy.settings[Setting.RADIUS.value] * counter // LEAN_DIVISOR
        lean(adaptation, policy, cues, rows, most, scratch.bonus)
        is_mirrored = situation[SIDE] == -1
        if is_mirrored:
            _mirror(heads, held)
        _choose(situation, policy, cases, heads, scratch, state)
        if is_mirrored:
            _mirror(heads, held)
    bits = 0
    for head in range(len(held)):
        bits |= heads.bits[table[head, FIRST] + held[head]]
        watch.fields[len(watch.factors) - len(held) + head] = held[head]
    return bits


@inlined
def _mirror(heads: Heads, held: Ints) -> None:
    for head in range(len(held)):
        held[head] = heads.mirrored[heads.table[head, FIRST] + held[head]]


@inlined
def _pressed(heads: Heads, head: int, before: int, now: int) -> int:
    """The buttons that go down as a head changes its class."""
    first = heads.table[head, FIRST]
    return int(heads.bits[first + now] & ~heads.bits[first + before])


@compiled
def _apply_masks(
    heads: Heads, situation: Ints, head: int, pressed: int, held: int, logits: Ints
) -> None:
    """Each mask that rules a class out lowers its logit, so masks that conflict still leave one."""
    for feature, pressing, masked_head, first in heads.masks:
        if masked_head == head and situation[feature] > 0 and (not pressing or pressing & pressed):
            for choice in range(len(logits)):
                if not heads.allowed[first + (choice if choice < len(logits) - 1 else held)]:
                    logits[choice] -= MASKED


@compiled
def _is_allowed(heads: Heads, situation: Ints, held: Ints, labels: Ints) -> bool:
    """Whether no mask rules out a case's input."""
    pressed = 0
    for head in range(len(held)):
        pressed |= _pressed(heads, head, held[head], labels[head] >> 1)
    for feature, pressing, head, first in heads.masks:
        is_on = situation[feature] > 0 and (not pressing or pressing & pressed)
        if is_on and not heads.allowed[first + (labels[head] >> 1)]:
            return False
    return True


@compiled
def _choose(
    situation: Ints, policy: Policy, cases: CaseIndex, heads: Heads, scratch: Scratch, state: Ints
) -> None:
    rows, chosen, sums, units, gaps, odds, bonus = scratch
    held, settings, pressed = state[HELD:], policy.settings, 0
    sharpness = settings[Setting.SHARPNESS.value] + max(0, min(situation[SHARPNESS], 64))
    impatience = max(0, min(situation[IMPATIENCE], 256))
    for step in policy.operations:
        code, slot, head, _, width, _, _ = step
        if code == Operation.RECALL:
            case, trust = NO_CASE, min(situation[TRUST_CASES], 64)
            if trust > 0 and not impatience:
                draw = next_random(state)
                case = recall(
                    cases, policy, rows, units[:width], state[FOLLOWING], trust, draw, bonus, gaps
                )
            if case != NO_CASE and _is_allowed(heads, situation, held, cases.labels[case]):
                state[FOLLOWING] = case
                for each in range(len(held)):
                    held[each] = cases.labels[case, each] >> 1
                return
            state[FOLLOWING] = NO_CASE
        elif code == Operation.DRAW:
            logits, floor = sums[slot, :width], settings[Setting.FLOOR.value]
            if head == len(held) - 1:  # the stick
                logits[-1] -= impatience * (BIT // 8)
            _apply_masks(heads, situation, head, pressed, held[head], logits)
            chosen[head] = _draw(logits, held[head], sharpness, floor, odds, state)
            if chosen[head] < width - 1:
                pressed |= _pressed(heads, head, held[head], chosen[head])
                held[head] = chosen[head]
        else:
            calculate(step, policy, rows, chosen, sums, units)

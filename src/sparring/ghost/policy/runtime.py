"""One frame of a ghost's play: see, run the policy, weigh a case or draw, and mirror the pad."""

from typing import NamedTuple

from sparring.ghost.network.bands import band_rows
from sparring.ghost.network.fixed_point import BIT
from sparring.ghost.policy.adaptation import LEAN_DIVISOR, Cue, Knob, handicap, keep_record, lean
from sparring.ghost.policy.cases import NO_CASE, CaseIndex, recall
from sparring.ghost.policy.drawing import MASKED, draw, guide, keep_or_draw, next_random
from sparring.ghost.policy.facts import Fact
from sparring.ghost.policy.frames import (
    ACTIVE,
    FIRST_FRAME,
    IMPATIENCE,
    SHARPNESS,
    SIDE,
    TRUST_CASES,
)
from sparring.ghost.policy.heads import HeadColumn, Heads
from sparring.ghost.policy.inference import calculate, run_to_recall
from sparring.ghost.policy.model import Column, Operation, Policy, Setting
from sparring.situations.registers import scaled
from sparring.situations.watcher import LAG, Watch, see
from sparring.support.compiled import Ints, compiled, inlined

FOLLOWING, HELD = 1, 2
"""The state, after the generator. From HELD on is each head's class, as the game has it."""
MOST_GUIDANCE = 64
FIRST, REST = HeadColumn.FIRST.value, HeadColumn.REST.value


class Pass(NamedTuple):
    """Room for one run of the network."""

    rows: Ints
    sums: Ints
    units: Ints


class Scratch(NamedTuple):
    seen: Pass
    blind: Pass
    chosen: Ints
    gaps: Ints
    odds: Ints
    bonus: Ints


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
    facts: Ints,
) -> int:
    """Take the frame that the watcher was shown, update HELD, and return the digital input."""
    counter, reaction, slips = handicap(adaptation)
    counter *= 1 - facts[Fact.NEVER_COUNTERS.value]
    watch.counters[LAG] = facts[Fact.DELAY.value] + reaction
    see(watch)
    situation, held, table, rows = watch.situation, state[HELD:], heads.table, scratch.seen.rows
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
        most = policy.settings[Setting.MARGIN.value] * counter // LEAN_DIVISOR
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
def _choose(
    situation: Ints, policy: Policy, cases: CaseIndex, heads: Heads, scratch: Scratch, state: Ints
) -> None:
    seen, blind, chosen, gaps, odds, bonus = scratch
    held, settings, steps = state[HELD:], policy.settings, policy.operations
    sharpness, trust = max(0, min(situation[SHARPNESS], 64)), min(situation[TRUST_CASES], 64)
    impatience = max(0, min(situation[IMPATIENCE], 256))
    at = run_to_recall(policy, seen.rows, chosen, seen.sums, seen.units)
    case, following, pressed = NO_CASE, state[FOLLOWING], 0
    if trust > 0 and not impatience:
        units, lot = seen.units[: steps[at, Column.WIDTH.value]], next_random(state)
        case = recall(cases, policy, seen.rows, units, following, trust, lot, bonus, gaps)
    # A motion that was broken off would give neither the case's move nor the policy's.
    is_in_motion = trust > 1 and following != NO_CASE and case == following + 1
    guidance = 0 if is_in_motion else min(settings[Setting.GUIDANCE.value], MOST_GUIDANCE)
    if guidance:
        for each in range(len(seen.rows)):
            blind.rows[each] = seen.rows[each]
        for each in policy.sights:
            blind.rows[each] = policy.bands.rows[policy.bands.starts[each]]
        run_to_recall(policy, blind.rows, chosen, blind.sums, blind.units)
    for step in steps[at + 1 :]:
        code, slot, head, _, width, _, _ = step
        if code != Operation.DRAW:
            calculate(step, policy, seen.rows, chosen, seen.sums, seen.units)
            if guidance:
                calculate(step, policy, blind.rows, chosen, blind.sums, blind.units)
            continue
        logits, guided, size = seen.sums[slot, :width], blind.sums[slot, :width], width - 1
        guide(logits, guided, guidance, settings[Setting.DEAD_ZONE.value])
        if head == len(held) - 1:  # the stick
            guided[size] -= impatience * (BIT // 8)
        _apply_masks(heads, situation, head, pressed, held[head], guided)
        logits[held[head]], guided[held[head]] = logits[size] - MASKED, guided[size] - MASKED
        choice = -1
        if case != NO_CASE:
            proposed = cases.labels[case, head] >> 1
            proposed = size if proposed == held[head] else proposed
            choice = keep_or_draw(proposed, logits, guided, odds, state)
            case = case if choice == proposed else NO_CASE
        if choice < 0:
            choice = draw(guided, sharpness, settings[Setting.FLOOR.value], odds, state)
        chosen[head] = choice
        if choice < size:
            pressed |= _pressed(heads, head, held[head], choice)
            held[head] = choice
    state[FOLLOWING] = case

"""Runs a profile's feature program over frames, in order, with a memory of fixed size."""

from typing import NamedTuple

import numpy as np

from sparring.game.program import (
    LARGEST,
    MISSING,
    OLDEST,
    REMEMBERING,
    SCANNED,
    Op,
    operand_registers,
)
from sparring.profiles.profile import PolicySpec, Profile
from sparring.situations.scanner import MoveTables, new_scanner, scan
from sparring.support.compiled import Ints, compiled, inlined

_LAST_A, _LAST_B = 0, 1
_SCANNED_COUNT = len(SCANNED)


class FeatureTables(NamedTuple):
    """A step is a row of operation, a, b and the register that it writes."""

    every_frame: Ints
    """The steps that remember, and those that feed them."""
    on_demand: Ints
    """The rest, which run only when a situation is wanted."""
    entries: Ints
    table_starts: Ints
    slots: Ints
    register_count: int


def feature_tables(profile: Profile | PolicySpec) -> FeatureTables:
    program = profile.program
    steps = [(*step, slot) for slot, step in enumerate(program.steps, program.first_register)]
    watched: set[int] = set()
    for op, a, b, slot in reversed(steps):
        if op in REMEMBERING or slot in watched:
            watched.update((slot, *operand_registers(op, a, b)))
    return FeatureTables(
        every_frame=np.array([s for s in steps if s[3] in watched], np.int32).reshape(-1, 4),
        on_demand=np.array([s for s in steps if s[3] not in watched], np.int32).reshape(-1, 4),
        entries=np.array([entry for table in program.tables for entry in table], np.int32),
        table_starts=np.cumsum([0, *map(len, program.tables)], dtype=np.int32),
        slots=np.array([feature.slot for feature in profile.features], np.int32),
        register_count=program.register_count,
    )


@inlined
def _calculate(op: int, a: int, b: int) -> int:
    if a == MISSING or b == MISSING:
        return MISSING
    if op == Op.ADD:
        result = a + b
    elif op == Op.SUBTRACT:
        result = a - b
    elif op == Op.MULTIPLY:
        result = a * b
    elif op == Op.MIN:
        result = min(a, b)
    elif op == Op.MAX:
        result = max(a, b)
    elif op == Op.LESS:
        result = int(a < b)
    elif op == Op.ABSOLUTE:
        result = abs(a)
    else:
        result = int(a > 0) - int(a < 0)
    return max(-LARGEST, min(result, LARGEST))


@compiled
def _run(steps: Ints, entries: Ints, table_starts: Ints, registers: Ints, memory: Ints) -> None:
    for step in range(len(steps)):
        op, slot = steps[step, 0], np.uint32(steps[step, 3])
        if op == Op.CONSTANT:
            registers[slot] = steps[step, 1]
            continue
        a = registers[np.uint32(steps[step, 1])]
        if op == Op.LOOK_UP or op == Op.BAND:
            start, end = table_starts[steps[step, 2]], table_starts[steps[step, 2] + 1]
            if op == Op.LOOK_UP:
                registers[slot] = entries[start + a] if 0 <= a < end - start else MISSING
            else:
                reached = 0
                for edge in range(start, end):
                    reached += a >= entries[edge]
                registers[slot] = MISSING if a == MISSING else reached
            continue
        b = registers[np.uint32(steps[step, 2])]
        if op < Op.CHANGE:
            registers[slot] = _calculate(op, a, b)
            continue
        if op >= Op.LATEST:
            if op == Op.TOTAL:
                so_far = 0 if registers[slot] == MISSING else registers[slot]
                registers[slot] = _calculate(Op.ADD, so_far, 0 if a == MISSING else a)
            elif op == Op.EITHER:
                registers[slot] = b if a == MISSING else a
            elif b > 0:
                registers[slot] = a
            elif op == Op.WHEN:
                registers[slot] = MISSING
            continue
        last_a, last_b = memory[slot, _LAST_A], memory[slot, _LAST_B]
        memory[slot, _LAST_A], memory[slot, _LAST_B] = a, b
        if op == Op.CHANGE:
            registers[slot] = _calculate(Op.SUBTRACT, a, last_a)
        elif op == Op.AGE:
            age = min(registers[slot] + 1, OLDEST) if a == last_a else 0
            registers[slot] = MISSING if a == MISSING else age
        elif b != last_b:
            registers[slot] = last_a


class Memory(NamedTuple):
    """All that is kept from one frame to the next."""

    registers: Ints
    earlier: Ints
    """Each step's operands a frame ago."""
    own: Ints
    opponent: Ints


def new_memory(features: FeatureTables, moves: MoveTables) -> Memory:
    return Memory(
        np.full(features.register_count, MISSING, np.int32),
        np.full((features.register_count, 2), MISSING, np.int32),
        new_scanner(moves),
        new_scanner(moves),
    )


@inlined
def advance(features: FeatureTables, moves: MoveTables, memory: Memory, given: int) -> None:
    """Take the frame that the caller has put in the first `given` registers."""
    registers, opposite = memory.registers, 1 + given // 2
    scan(memory.own, moves, registers[1], registers[2])
    scan(memory.opponent, moves, registers[opposite], registers[opposite + 1])
    for fact in range(_SCANNED_COUNT):
        registers[given + fact] = memory.own[fact]
        registers[given + _SCANNED_COUNT + fact] = memory.opponent[fact]
    _run(features.every_frame, features.entries, features.table_starts, registers, memory.earlier)


@inlined
def describe(features: FeatureTables, memory: Memory, situation: Ints) -> None:
    """Fill `situation` with the features as of the last frame taken."""
    registers = memory.registers
    _run(features.on_demand, features.entries, features.table_starts, registers, memory.earlier)
    for feature in range(len(features.slots)):
        situation[feature] = registers[features.slots[feature]]


def situations_at(features: FeatureTables, moves: MoveTables, view: Ints, rows: Ints) -> Ints:
    """The features as they stood at each of `rows`, which must not fall.

    `view` has a row for each register that the game fills, and a column for each frame.
    """
    situations = np.empty((len(rows), len(features.slots)), np.int32)
    _watch(features, moves, new_memory(features, moves), view, rows, situations)
    return situations


@compiled
def _watch(
    features: FeatureTables,
    moves: MoveTables,
    memory: Memory,
    view: Ints,
    rows: Ints,
    situations: Ints,
) -> None:
    registers, row = memory.registers, 0
    for wanted in range(len(rows)):
        while row <= rows[wanted]:
            for register in range(len(view)):
                registers[register] = view[register, row]
            advance(features, moves, memory, len(view))
            row += 1
        describe(features, memory, situations[wanted])

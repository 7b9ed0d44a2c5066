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
from sparring.situations.scanner import MoveTables, new_scanner, scan, scanned_by_row
from sparring.support.compiled import Ints, compiled, inlined

_LAST_A, _LAST_B = 0, 1
_BLOCK = 256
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


@inlined
def _tabled(op: int, a: int, entries: Ints, start: int, end: int) -> int:
    if op == Op.LOOK_UP:
        return entries[start + a] if 0 <= a < end - start else MISSING
    reached = 0
    for edge in range(start, end):
        reached += a >= entries[np.uint32(edge)]
    return MISSING if a == MISSING else reached


@inlined
def _recall(op: int, a: int, b: int, last: int, last_a: int, last_b: int) -> int:
    """The later operations. `last`, `last_a` and `last_b` are as of a frame ago."""
    if op == Op.CHANGE:
        return _calculate(Op.SUBTRACT, a, last_a)
    if op == Op.AGE:
        return MISSING if a == MISSING else min(last + 1, OLDEST) if a == last_a else 0
    if op == Op.BEFORE:
        return last if b == last_b else last_a
    if op == Op.TOTAL:
        return _calculate(Op.ADD, 0 if last == MISSING else last, 0 if a == MISSING else a)
    if op == Op.EITHER:
        return b if a == MISSING else a
    return a if b > 0 else MISSING if op == Op.WHEN else last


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
            registers[slot] = _tabled(op, a, entries, start, end)
            continue
        b = registers[np.uint32(steps[step, 2])]
        if op < Op.CHANGE:
            registers[slot] = _calculate(op, a, b)
            continue
        last_a, last_b = memory[slot, _LAST_A], memory[slot, _LAST_B]
        registers[slot] = _recall(op, a, b, registers[slot], last_a, last_b)
        if op < Op.LATEST:
            memory[slot, _LAST_A], memory[slot, _LAST_B] = a, b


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
    return np.ascontiguousarray(feature_columns(features, moves, view, rows).T)


def feature_columns(features: FeatureTables, moves: MoveTables, view: Ints, rows: Ints) -> Ints:
    """The same, with a row for each feature.

    Each step takes a block of frames at once, which is several times as fast as a frame at a time.
    """
    opposite = 1 + len(view) // 2
    scanned = [scanned_by_row(moves, view[at], view[at + 1]) for at in (1, opposite)]
    given, steps = (
        np.concatenate([view, *scanned]),
        np.concatenate([features.every_frame, features.on_demand]),
    )
    # Column 0 holds the frame before the block.
    block = np.full((features.register_count, 1 + _BLOCK), MISSING, np.int32)
    columns = np.empty((len(features.slots), len(rows)), np.int32)
    tables = features.entries, features.table_starts, features.slots
    _run_blocks(steps, *tables, given, np.asarray(rows, np.int32), block, columns)
    return columns


@compiled
def _run_blocks(
    steps: Ints,
    entries: Ints,
    table_starts: Ints,
    slots: Ints,
    given: Ints,
    rows: Ints,
    block: Ints,
    columns: Ints,
) -> None:
    done = 0
    for first in range(0, given.shape[1], _BLOCK):
        count = min(_BLOCK, given.shape[1] - first)
        for register in range(len(given)):
            for at in range(count):
                block[register, np.uint64(at + 1)] = given[register, np.uint64(first + at)]
        for step in range(len(steps)):
            op, a, b, out = steps[step, 0], steps[step, 1], steps[step, 2], block[steps[step, 3]]
            if op == Op.CONSTANT:
                for at in range(1, 1 + _BLOCK * (first == 0)):  # it stays for the later blocks
                    out[at] = a
            elif op == Op.LOOK_UP or op == Op.BAND:
                for at in range(1, 1 + _BLOCK):
                    out[at] = _tabled(
                        op, block[a, at], entries, table_starts[b], table_starts[b + 1]
                    )
            else:
                _run_column(op, block[a], block[b], out)
        end = done
        while end < len(rows) and rows[end] < first + count:
            end += 1
        for feature in range(len(slots)):
            values, column = block[slots[feature]], columns[feature]
            for wanted in range(np.uint64(done), np.uint64(end)):
                column[wanted] = values[np.uint64(rows[wanted] - first + 1)]
        done = end
        for register in range(len(block)):
            block[register, 0] = block[register, _BLOCK]


@inlined
def _run_column(op: int, a: Ints, b: Ints, out: Ints) -> None:
    """A loop whose operation is known as it is compiled takes several frames an instruction."""
    if op == Op.LESS:
        _calculate_all(Op.LESS, a, b, out)
    elif op == Op.MULTIPLY:
        _calculate_all(Op.MULTIPLY, a, b, out)
    elif op == Op.ADD:
        _calculate_all(Op.ADD, a, b, out)
    elif op == Op.SUBTRACT:
        _calculate_all(Op.SUBTRACT, a, b, out)
    elif op == Op.ABSOLUTE:
        _calculate_all(Op.ABSOLUTE, a, b, out)
    elif op < Op.CHANGE:
        _calculate_all(op, a, b, out)
    else:
        last = out[0]
        for at in range(_BLOCK):
            out[at + 1] = last = _recall(op, a[at + 1], b[at + 1], last, a[at], b[at])


@inlined
def _calculate_all(op: int, a: Ints, b: Ints, out: Ints) -> None:
    for at in range(1, 1 + _BLOCK):
        out[at] = _calculate(op, a[at], b[at])

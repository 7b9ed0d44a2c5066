"""Lets a ghost's features go on seeing the state numbers that they were learned with."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from sparring.game.program import LARGEST, MISSING, TABLED, Op, Program
from sparring.profiles.profile import PolicySpec, Profile

_LONGEST_RANGE = 4096
"""A longer range of states is a catch-all, whose numbers mean nothing one by one."""


def old_numbers(older: Profile, states: Sequence[tuple[int, int, int, int]]) -> dict[int, int]:
    """For each state that a patch has renumbered, its old number.

    A move's states are paired in order. A number that characters use differently is left alone.
    """
    before, after = _by_move(older.states), _by_move(states)
    found = defaultdict(set)
    for move, numbers in after.items():
        old = before.get(move, numbers)
        is_kept = set(old) <= set(numbers) or set(numbers) <= set(old)
        for at, state in enumerate(numbers):
            found[state].add(state if is_kept else old[min(at, len(old) - 1)])
    return {state: min(old) for state, old in found.items() if len(old) == 1 and state not in old}


def seeing_old_states(source: Profile | PolicySpec, old: Mapping[int, int]) -> dict[str, Any]:
    """Its program and features, with steps in front that give both fighters' old states."""
    if not old:
        return {}
    program, first = source.program, source.program.first_register
    shifts = {state + 1: 0 for state in old if state < LARGEST}
    shifts |= {state: max(MISSING + 1, min(was - state, LARGEST)) for state, was in old.items()}
    edges, offsets = [], [0]
    for state, shift in sorted(shifts.items()):
        if shift != offsets[-1]:
            edges.append(state)
            offsets.append(shift)
    steps: list[tuple[Op, int, int]] = []
    stand_ins, table = {}, len(program.tables)
    for register in (1, 1 + len(source.fields)):
        at = first + len(steps)
        steps += [
            (Op.BAND, register, table),
            (Op.LOOK_UP, at, table + 1),
            (Op.ADD, register, at + 1),
        ]
        stand_ins[register] = at + 2
    added = len(steps)

    def moved(register: int) -> int:
        return stand_ins.get(register, register + added * (register >= first))

    for op, a, b in program.steps:
        steps.append(
            (op, a, b) if op == Op.CONSTANT else (op, moved(a), b if op in TABLED else moved(b))
        )
    tables = (*program.tables, tuple(edges), tuple(offsets))
    return {
        "program": Program(first_register=first, steps=tuple(steps), tables=tables),
        "features": tuple(f.model_copy(update={"slot": moved(f.slot)}) for f in source.features),
    }


def _by_move(states: Sequence[tuple[int, int, int, int]]) -> dict[tuple[int, int], list[int]]:
    found: dict[tuple[int, int], list[int]] = {}
    for character, first, last, move in states:
        if last - first < _LONGEST_RANGE:
            found.setdefault((character, move), []).extend(range(first, last + 1))
    return found

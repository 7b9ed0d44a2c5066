"""Finds decisions in a fighter's states, one frame at a time.

This is section 2.3 of Thunputtarakul and Kotrajaras in one pass: short animations, deep scanning,
exception sets and change scanning. It never looks ahead. It reports a decision once it is certain,
with how long ago it began, so that learning and live play can share it.
"""

from typing import NamedTuple

import numpy as np

from sparring.game.program import MISSING
from sparring.profiles.profile import ANY_CHARACTER, Profile
from sparring.support.compiled import Ints, compiled, inlined

# A scanner's memory. The first three are the program's registers `move`, `decision`, `decisions`.
MOVE, DECISION, DECISIONS, _STATE, _CHARACTER, _LENGTH, _LEAD, _DECIDED, _SIZE = range(9)
_SPAN = DECISIONS + 1
"""In a whole recording's facts, the row after those three: what `scan` returned."""
_LONGEST = 2**29


class MoveTables(NamedTuple):
    states: Ints
    """Rows of character, first state, last state and move, in order."""
    short: Ints
    choice: Ints
    """Each move's index among the chosen moves, or -1."""
    becomes: Ints
    """1 where the row's shared frames may be the start of the column's move."""


def move_tables(profile: Profile) -> MoveTables:
    chosen = np.array([move.kind == "chosen" for move in profile.moves])
    becomes = np.zeros((len(chosen), len(chosen)), np.int8)
    for row, move in zip(becomes, profile.moves, strict=True):
        row[list(move.becomes)] = 1
    return MoveTables(
        states=np.array(profile.states, np.int32).reshape(-1, 4),
        short=np.array([move.short for move in profile.moves], np.int32),
        choice=np.where(chosen, np.cumsum(chosen) - 1, -1).astype(np.int32),
        becomes=becomes,
    )


def new_scanner(tables: MoveTables) -> Ints:
    scanner = np.zeros(_SIZE, np.int32)
    scanner[MOVE] = len(tables.short) - 1
    scanner[DECISION] = scanner[_STATE] = scanner[_CHARACTER] = MISSING
    return scanner


@compiled
def _find_move(states: Ints, character: int, state: int, other: int) -> int:
    """A character's own states come before those common to all."""
    for owner in (np.int64(character), np.int64(ANY_CHARACTER)):
        low, high = 0, len(states)
        while low < high:
            middle = (low + high) // 2
            row_owner = states[middle, 0]
            if row_owner < owner or (row_owner == owner and states[middle, 2] < state):
                low = middle + 1
            else:
                high = middle
        if low < len(states) and states[low, 0] == owner and states[low, 1] <= state:
            return int(states[low, 3])
    return other


@inlined
def scan(scanner: Ints, tables: MoveTables, state: int, character: int) -> int:
    """Take one frame. If that settles a decision, return how many frames it spans so far."""
    if state != scanner[_STATE] or character != scanner[_CHARACTER]:
        scanner[_STATE], scanner[_CHARACTER] = state, character
        old, new = scanner[MOVE], _find_move(tables.states, character, state, len(tables.short) - 1)
        if new != old:
            if not tables.becomes[old, new]:  # else the run goes on, under its true name
                was_short = scanner[_LENGTH] <= tables.short[old]
                lead = min(scanner[_LEAD] + scanner[_LENGTH], _LONGEST)
                scanner[_LEAD], scanner[_LENGTH] = lead if was_short else 0, 0
            scanner[MOVE], scanner[_DECIDED] = new, 0
    scanner[_LENGTH] = min(scanner[_LENGTH] + 1, _LONGEST)
    move, span = scanner[MOVE], 0
    if not scanner[_DECIDED] and scanner[_LENGTH] > tables.short[move] and tables.choice[move] >= 0:
        scanner[_DECIDED], scanner[DECISION] = 1, move
        scanner[DECISIONS] = (scanner[DECISIONS] + 1) % _LONGEST
        span = scanner[_LEAD] + scanner[_LENGTH]
    return span


def find_decisions(tables: MoveTables, states: Ints, characters: Ints) -> tuple[Ints, Ints]:
    """The row at which each decision began, and its index among the chosen moves."""
    facts = _scanned(tables, states, characters)
    rows = np.flatnonzero(facts[_SPAN]).astype(np.int32)
    return rows + 1 - facts[_SPAN, rows], tables.choice[facts[MOVE, rows]]


def moves_by_row(tables: MoveTables, states: Ints, characters: Ints) -> Ints:
    """The move that is showing on each row, as an index among all the moves."""
    return np.asarray(_scanned(tables, states, characters)[MOVE])


def scanned_by_row(tables: MoveTables, states: Ints, characters: Ints) -> Ints:
    """A row for each of the program's registers that the scanner fills."""
    return _scanned(tables, states, characters)[:_SPAN]


def _scanned(tables: MoveTables, states: Ints, characters: Ints) -> Ints:
    facts = np.empty((_SPAN + 1, len(states)), np.int32)
    _scan_all(new_scanner(tables), tables, states, characters, facts)
    return facts


@compiled
def _scan_all(
    scanner: Ints, tables: MoveTables, states: Ints, characters: Ints, facts: Ints
) -> None:
    for row in range(len(states)):
        facts[_SPAN, row] = scan(scanner, tables, states[row], characters[row])
        for fact in range(_SPAN):
            facts[fact, row] = scanner[fact]

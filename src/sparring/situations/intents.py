"""Reads a pad as intents: what its holder set out to do, and the inputs that they did it with.

An intent is a press, or a direction that is then held, with the short runs of the stick that lead
up to it. It is dated at its first input, and named by the move that it caused.
"""

from dataclasses import dataclass

import numpy as np

from sparring.game.agent import FIRST_BUTTON, STICK
from sparring.game.decisions import Decisions
from sparring.profiles.profile import FUMBLE, Profile
from sparring.situations.registers import direction_of, relative
from sparring.support.compiled import Flags, Ints, compiled

LONGEST_TAKE = 32
LONGEST_HOLD = 240
# A take's row: its label, its length, the buttons that its last frame presses and for how many
# frames, the stick that it began from, and then each frame's stick, relative to facing.
LABEL, LENGTH, BUTTONS, HOLD, FROM_STICK, STICKS = range(6)
TAKE_WIDTH = STICKS + LONGEST_TAKE
_LATEST_EFFECT = 20
"""A press may wait this many frames, in hit-stop and an input buffer, for its move to begin."""
_LATEST_STEERING = 2


@dataclass(frozen=True, eq=False)
class Intents:
    """One player's use of the pad in one match."""

    when: Decisions
    """Each frame on which an intent could have started, labelled 1 if one did."""
    what: Decisions
    takes: Ints
    """A row for each of `what`."""

    def within(self, wanted: Flags) -> "Intents":
        """Those of the frames that are flagged."""
        kept = np.flatnonzero(wanted[self.what.frames])
        waits = np.flatnonzero(wanted[self.when.frames])
        return Intents(self.when[waits], self.what[kept], self.takes[kept])


def find_intents(
    profile: Profile, situations: Ints, pads: Ints, present: Flags, facings: Ints, moves: Ints
) -> Intents:
    """Each argument has a row per frame, and the result's `frames` are those rows."""
    assert profile.play is not None
    labels = [
        profile.intents.index(move.name) if move.is_commanded else -1 for move in profile.moves
    ]
    kinds = [(label, move.is_pressed) for label, move in zip(labels, profile.moves, strict=True)]
    starts, takes = _segment(
        pads, facings, present & (situations[:, profile.play.active] > 0), profile.play.short
    )
    rows = np.flatnonzero(starts >= 0)
    firsts = np.flatnonzero(starts > 0)
    begun = _begun(profile, moves)
    _name(takes, firsts, begun, np.array(kinds, np.int32), profile.intents.index(FUMBLE))
    return Intents(
        Decisions(rows, situations[rows - 1], starts[rows]),
        Decisions(firsts, situations[firsts - 1], takes[:, LABEL].copy()),
        takes,
    )


def _begun(profile: Profile, moves: Ints) -> Ints:
    """The move that begins on each row, or -1. Shared frames take the name of what they become."""
    rows = np.flatnonzero(np.diff(moves, prepend=-1))
    runs = moves[rows].tolist()
    begun = np.full(len(moves), -1, np.int32)
    for row, move, following in zip(rows.tolist(), runs, [*runs[1:], -1], strict=True):
        begun[row] = following if following in profile.moves[move].becomes else move
    begun[1:][np.isin(moves[:-1], [n for n, m in enumerate(profile.moves) if m.becomes])] = -1
    return begun


def _segment(pads: Ints, facings: Ints, active: Flags, short: int) -> tuple[Ints, Ints]:
    """By row: 1 where an intent starts, 0 where one could have, and else -1. And the takes."""
    starts = np.full(len(pads), -1, np.int32)
    takes = np.zeros((len(pads), TAKE_WIDTH), np.int32)
    return starts, takes[: _cut(pads, facings, active, short, starts, takes)].copy()


@compiled
def _cut(pads: Ints, facings: Ints, active: Flags, short: int, starts: Ints, takes: Ints) -> int:
    count, row = 0, 1
    while row < len(pads):
        if not active[row - 1]:
            row += 1
        elif not _pressed(pads, row) and pads[row] & STICK == pads[row - 1] & STICK:
            starts[row] = 0
            row += 1
        else:
            last = _last_row(pads, row, short)
            starts[row] = 1
            _record(takes[count], pads, row, last, facings[row - 1])
            count, row = count + 1, last + 1
    return count


@compiled
def _pressed(pads: Ints, row: int) -> int:
    return int(pads[row] & ~pads[row - 1] & -FIRST_BUTTON)


@compiled
def _last_row(pads: Ints, first: int, short: int) -> int:
    """The press that ends an intent, or else the frame on which the stick proves to be held."""
    held = 0
    end = min(first + LONGEST_TAKE, len(pads))
    for row in range(first, end):
        held = held + 1 if pads[row] & STICK == pads[row - 1] & STICK else 1
        if _pressed(pads, row) or held > short:
            return row
    return end - 1


@compiled
def _record(take: Ints, pads: Ints, first: int, last: int, facing: int) -> None:
    take[LENGTH], take[BUTTONS] = last + 1 - first, _pressed(pads, last)
    take[FROM_STICK] = relative(pads[first - 1], facing) & STICK
    for row in range(first, last + 1):
        take[STICKS + row - first] = relative(pads[row], facing) & STICK
    for row in range(last, min(last + LONGEST_HOLD, len(pads))):
        if not pads[row] & take[BUTTONS]:
            break
        take[HOLD] += 1


@compiled
def _name(takes: Ints, firsts: Ints, begun: Ints, kinds: Ints, fumble: int) -> None:
    """`kinds` has each move's label, or -1, and whether it needs a button."""
    next_press = len(begun)
    for index in range(len(takes) - 1, -1, -1):
        take = takes[index]
        last, is_press = firsts[index] + take[LENGTH] - 1, take[BUTTONS] != 0
        if is_press:
            take[LABEL] = fumble
            first, end = last, min(last + _LATEST_EFFECT, next_press)
            next_press = last
        else:
            take[LABEL] = direction_of(take[STICKS + take[LENGTH] - 1])
            first, end = firsts[index], min(last + 1 + _LATEST_STEERING, len(begun))
            if index + 1 < len(takes):
                end = min(end, firsts[index + 1])
        for move in begun[first:end]:
            if move >= 0 and kinds[move, 0] >= 0 and kinds[move, 1] == is_press:
                take[LABEL] = kinds[move, 0]
                break

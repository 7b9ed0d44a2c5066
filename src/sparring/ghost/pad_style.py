"""How a person handles the pad: counts that tell people apart, whatever moves they choose.

Ghosts store these counts, so the keys and every constant here are part of the ghost format.
A key is a trait, a control (a button, or a stick or an axis) and a value.
"""

from collections.abc import Iterator
from enum import IntEnum

import numpy as np

from sparring.game.agent import STICK
from sparring.game.controller import Controller
from sparring.game.recording import Fighter, Recording
from sparring.ghost.moves.tally import Tally
from sparring.profiles.profile import Profile
from sparring.situations.registers import state_view
from sparring.situations.scanner import move_tables, moves_by_row
from sparring.support.compiled import Flags, Ints


class Trait(IntEnum):
    HOLD = 0
    """How long a button stays down."""
    WHERE = 1
    """The move in which it is pressed."""
    NEXT = 2
    """The button that is pressed after it, and how soon."""
    TRAVEL = 3
    """A stick's zone, and the zone that it goes to."""
    DWELL = 4
    """A stick's zone, and how long it stays there."""
    SPEED = 5
    """How far an analog stick moves in a frame, outward or inward."""
    AIM = 6
    """The first stick's zone as a button is pressed."""


VALUE_BITS, CONTROL_BITS = 16, 5
KEY_COUNT = 16 << CONTROL_BITS + VALUE_BITS
"""Every key is below this."""
_LENGTHS = np.array([2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 20, 28, 40, 60])
_GAPS = np.array([1, 2, 3, 4, 5, 6, 8, 11, 16, 24, 40])
_ZONES = np.array([-0.9, -0.6, -0.25, 0.25, 0.6, 0.9])
_SPEEDS = np.array([2, 4, 8, 16, 24, 32, 44, 56, 68, 80, 100, 130])
_POSITIONS = 80
_Events = tuple[Trait, int | Ints, Ints, Ints]
"""A trait, and for each time that it showed: the control, the value and the row."""


def count_pad_style(
    profile: Profile, recording: Recording, port: int, wanted: Flags | None = None
) -> Tally:
    """Empty if the recording has no pad. Each event belongs to the row on which it is complete,
    and depends on no later row, so the counts of a game's parts add up to those of the whole."""
    fighter = recording.fighter(port)
    pads = profile.pad.pads_of(fighter) if profile.pad else None
    if profile.pad is None or pads is None or len(pads) < 2:
        return Tally.empty()
    counted = fighter.present & (recording.frames >= profile.first_frame)
    if wanted is not None:
        counted = counted & wanted
    moves = moves_by_row(move_tables(profile), *state_view(profile, recording, port))
    sticks = list(_sticks(profile.pad, fighter, pads))
    aims = _zones(*sticks[0]) if sticks else 0 * pads
    events = [*_button_events(profile.pad, pads, moves, aims)]
    for number, (x, y) in enumerate(sticks):
        events += _stick_events(number, x, y, number > 0 or not profile.pad.digital_stick)
    keys = [
        ((trait << CONTROL_BITS | control) << VALUE_BITS | value.astype(np.int64))[counted[rows]]
        for trait, control, value, rows in events
    ]
    return Tally.of(np.concatenate(keys))


def _button_events(
    controller: Controller, pads: Ints, moves: Ints, aims: Ints
) -> Iterator[_Events]:
    bits = np.array([controller.bits[name] for name in controller.buttons])
    changes = np.diff((pads[:, np.newaxis] & bits != 0).astype(np.int8), axis=0, prepend=0)
    for button, column in enumerate(changes.T):
        downs, ups = np.flatnonzero(column > 0), np.flatnonzero(column < 0)
        yield Trait.HOLD, button, np.digitize(ups - downs[: len(ups)], _LENGTHS), ups
    rows, buttons = np.nonzero(changes > 0)
    yield Trait.WHERE, buttons, moves[np.maximum(rows - 1, 0)], rows
    yield Trait.AIM, buttons, aims[rows], rows
    yield Trait.NEXT, buttons[:-1], buttons[1:] << 4 | np.digitize(np.diff(rows), _GAPS), rows[1:]


def _sticks(controller: Controller, fighter: Fighter, pads: Ints) -> Iterator[tuple[Ints, Ints]]:
    """Each stick's place in whole steps, from the last that the controller lists.

    A lone axis has only a y.
    """
    if controller.digital_stick:
        left, right, up, down = ((pads & STICK) >> bit & 1 for bit in range(4))
        yield _POSITIONS * (right - left), _POSITIONS * (up - down)
    places = {
        axis.name: np.rint(np.nan_to_num(fighter.inputs[axis.name]).clip(-1, 1) * _POSITIONS)
        for axis in reversed(controller.axes)
    }
    for name in dict.fromkeys(name.removesuffix("_x").removesuffix("_y") for name in places):
        x, y = (
            places.get(f"{name}_x", 0 * pads),
            places.get(f"{name}_y", places.get(name, 0 * pads)),
        )
        yield x.astype(np.int64), y.astype(np.int64)


def _zones(x: Ints, y: Ints) -> Ints:
    """Seven bands each way, in three bits each."""
    return np.asarray(
        np.digitize(x / _POSITIONS, _ZONES) << 3 | np.digitize(y / _POSITIONS, _ZONES)
    )


def _stick_events(stick: int, x: Ints, y: Ints, is_analog: bool) -> Iterator[_Events]:
    zones = _zones(x, y)
    rows = np.flatnonzero(np.diff(zones)) + 1
    left = zones[rows - 1]
    yield Trait.TRAVEL, stick, left << 6 | zones[rows], rows
    yield Trait.DWELL, stick, left << 4 | np.digitize(np.diff(rows, prepend=0), _LENGTHS), rows
    if not is_analog:
        return
    steps, reach = np.abs(np.diff(x)) + np.abs(np.diff(y)), x * x + y * y
    moved = np.flatnonzero(steps) + 1
    speeds = np.digitize(steps[moved - 1], _SPEEDS)
    yield Trait.SPEED, stick, speeds << 2 | np.sign(reach[moved] - reach[moved - 1]) + 1, moved

"""Finds where a game keeps its fighters, from how each byte of RAM behaves in some trials.

Many bytes follow a fighter's place: their sprites, their boxes and the camera. The true one moves
most smoothly, and stays put while they attack. A game keeps the other fields near it.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sparring.bridges.emulator.ram_trials import EVERY, HELD, Trials
from sparring.support.compiled import Flags, Ints
from sparring.support.listener import Listener

_SHOWN = 4
_BIG_ENDIAN = ("Genesis", "FBNeo", "Scd", "32x")
_EIGHT_BITS = ("Nes", "GameBoy", "GbColor", "Sms", "GameGear", "PCEngine", "Atari2600")
_WAITS = (15,) * 8 + (40,) * 10
"""Frames to let pass, each time that the fighter turns out to be unable to walk yet."""
_EARLY = 4
"""Looks within which the opponent is taken to have done no harm."""


@dataclass(frozen=True)
class Candidate:
    field: str
    address: int
    width: int
    order: str
    values: tuple[int, ...]
    """Some that it took, in order."""
    other: int | None = None
    """Where the second fighter's is, if that was found."""


def search_ram(trials: Trials, listener: Listener) -> list[Candidate]:
    """The console must be in a fight. The likeliest of each field comes first."""
    key, buttons = trials.console.key, trials.buttons[-6:]
    has_begun = False
    for wait in _WAITS:
        idle, right, left = (trials.walk(way) for way in (None, "right", "left"))
        xs = _walkers(idle, right, left)
        if len(xs) and (has_begun or (right[1, xs] != right[0, xs]).any()):
            break
        has_begun = bool(len(xs))  # but late, so the fighter is only just coming free
        trials.wait(3 * EVERY if has_begun else wait)
    else:
        return []
    listener.progress("Searching", 1, 3)
    jumps = [trials.hold(key("up"), 6, 90), *(trials.hold(button, 3, 90) for button in buttons)]
    poses = [idle, right, trials.walk("down"), *jumps]
    xs = _steadiest(xs, right, left, [poses[2], *jumps[1:]])
    x, twin = int(xs[0]), _second_x(trials, idle, poses, int(xs[0]))
    found = {"x": (xs, right)}
    for jump in jumps:
        if len(ys := _jumpers(idle, right, jump)):
            found["y"] = _steadiest(ys, jump, idle, [poses[2]], x), jump
            break
    states = _states(poses, x)
    found["state"] = states, np.array([pose[2] for pose in poses])
    found["facing"] = (
        _nearest(_turners(idle, right, left, poses), x),
        np.array([right[-1], left[-1]]),
    )
    listener.progress("Searching", 2, 3)
    places = None if twin is None else (x, twin)
    fights = [trials.attack(1, places), trials.attack(0, places)]
    fights += [] if places else [trials.pace()]
    calm = [pose for pose in poses if pose is not right]  # walking may run into an attack
    is_quiet = np.all([(pose[:_EARLY] == idle[0]).all(axis=0) for pose in calm], axis=0)
    if len(states):
        moves = np.concatenate([pose[:_EARLY, states[0]] for pose in calm])
        for field, sign in (("health", -1), ("damage", 1)):
            gauges = [
                (_nearest(_gauges(f, sign, is_quiet, states[0], moves), x), f) for f in fights
            ]
            found[field] = min(gauges, key=lambda each: np.abs(each[0] - x).min(initial=2**31))
        if len(found["health"][0]) and len(found["damage"][0]):  # a game has one or the other
            del found[max(("health", "damage"), key=lambda field: abs(found[field][0][0] - x))]
    fall = trials.play(lambda _: [key("left")], 480, 16)
    found["lives"] = _nearest(_lives(fall, is_quiet), x) if "damage" in found else xs[:0], fall
    listener.progress("Searching", 3, 3)
    seen = np.concatenate([left, *poses, *fights])
    offset = twin - x if twin is not None else _offset_by_gauge(found, fights[1], is_quiet, seen, x)
    return [
        _candidate(trials, field, int(column), found[field][1], seen, offset)
        for field in ("x", "y", "health", "damage", "lives", "state", "facing")
        for column in (found[field][0][:_SHOWN] if field in found else ())
    ]


def _steps(looks: Ints) -> Ints:
    """From each look to the next, the short way round a byte."""
    return np.diff(looks, axis=0).view(np.int8).astype(np.int16)


def _nearest(columns: Ints, anchor: int) -> Ints:
    return columns[np.argsort(np.abs(columns - anchor), kind="stable")]


def _walkers(idle: Ints, right: Ints, left: Ints) -> Ints:
    """What goes with walking each way and, unlike a speed, stays there afterwards."""
    fits = (idle[: HELD + 1] == idle[0]).all(axis=0)
    for sign, walk in ((1, right), (-1, left)):
        steps = sign * _steps(walk)
        gone = steps[:HELD].sum(axis=0)
        fits &= (steps[:HELD] >= 0).all(axis=0) & ((steps[:HELD] > 0).sum(axis=0) >= 3)
        fits &= (steps[:HELD].max(axis=0) < 64) & (2 * steps[: HELD + 3].sum(axis=0) > gone)
    return np.flatnonzero(fits)


def _jumpers(idle: Ints, right: Ints, jump: Ints) -> Ints:
    """What soon sets off one way and slows as gravity pulls, and does not go with walking.

    The rest of the jump is not asked for, as the opponent may cut it short.
    """
    is_level = (idle[: HELD + 1] == idle[0]).all(axis=0) & (jump[:_EARLY] != idle[0]).any(axis=0)
    is_level &= 2 * (right[: HELD + 1] == idle[0]).sum(axis=0) > HELD
    found = []
    for column in np.flatnonzero(is_level):
        steps = np.trim_zeros(_steps(jump[:, column]), "f")
        steps = steps * np.sign(steps[0])
        rise = steps[: np.append(steps <= 0, True).argmax()]
        is_arc = len(rise) >= 3 and (steps[len(rise) :][:8] < 0).sum() >= 3
        slows = len(rise) >= 4 and rise[-1] < rise[1] and (np.diff(rise[1:]) <= 1).all()
        if (is_arc or slows) and rise.max() < 64:
            found.append(column)
    return np.array(found, int)


def _steadiest(columns: Ints, a: Ints, b: Ints, poses: Sequence[Ints], anchor: int = 0) -> Ints:
    """`a` and `b` are trials in which they move, and `poses` those in which they should not."""
    twitches = np.sum([(p[:_EARLY, columns] != p[0, columns]).any(axis=0) for p in poses], axis=0)
    jerks = sum(np.abs(np.diff(_steps(t[:, columns]), axis=0)).sum(axis=0) for t in (a, b))
    travel = sum(np.abs(_steps(trial[:, columns])).sum(axis=0) for trial in (a, b))
    return columns[np.lexsort((np.abs(columns - anchor), np.round(2 * jerks / travel), twitches))]


def _second_x(trials: Trials, idle: Ints, poses: Sequence[Ints], x: int) -> int | None:
    """None if the second pad moves nobody, as when the game plays that fighter."""
    if trials.console.pads < 2:
        return None
    right, left = trials.walk("right", 1), trials.walk("left", 1)
    columns = _walkers(idle, right, left)
    return int(_nearest(columns[columns != x], x)[0]) if (columns != x).any() else None


def _states(poses: Sequence[Ints], x: int) -> Ints:
    """What differs between the most moves, some frames after their buttons were let go."""
    shown = np.sort([pose[2] for pose in poses], axis=0)
    distinct = (np.diff(shown, axis=0) != 0).sum(axis=0) + 1
    columns = _nearest(
        np.flatnonzero((distinct >= 4) & (np.ptp(poses[0][2:HELD], axis=0) <= 16)), x
    )
    return columns[np.argsort(-distinct[columns], kind="stable")]


def _turners(idle: Ints, right: Ints, left: Ints, poses: Sequence[Ints]) -> Ints:
    """What has one value after walking right and another after walking left, and never a third."""
    fits = (right[-1] != left[-1]) & (idle == idle[0]).all(axis=0)
    fits &= (right[2:] == right[-1]).all(axis=0) & (left[2:] == left[-1]).all(axis=0)
    for pose in poses:
        fits &= ((pose == right[-1]) | (pose == left[-1])).all(axis=0)
    return np.flatnonzero(fits)


def _gauges(fight: Ints, sign: int, is_quiet: Flags, state: int, moves: Ints) -> Ints:
    """What moves one way, blow by blow, each time just as the fighter's state changes.

    If that is to one of their own `moves`, the blow was theirs, and this is the opponent's gauge.
    """
    changes = np.diff(fight[:, state]) != 0
    is_struck = changes | np.roll(changes, 1) | np.roll(changes, -1)
    is_struck &= ~np.isin(fight[1:, state], moves)
    found = []
    for column in np.flatnonzero(
        is_quiet[:-1] & (fight[:, :-1] != fight[0, :-1]).any(axis=0)
    ).tolist():
        values = _value(fight, column, 2 if _carries(fight, column, 256) else 1)
        steps = sign * np.diff(values)
        blows, refills = np.flatnonzero(steps > 0), np.flatnonzero(steps < 0)
        is_sound = (values[refills + 1] == values[0]).all() and (sign > 0 or values[0] >= 8)
        adds_up = (values[blows] != values[0]).any() and 2 <= len(blows) < len(steps) / 3
        if is_sound and adds_up and is_struck[blows].mean() > 0.7:
            found.append(column)
    uppers = {column + 1 for column in found if _carries(fight, column, 256)}
    return np.array([column for column in found if column not in uppers], np.intp)


def _lives(fall: Ints, is_quiet: Flags) -> Ints:
    """What counts down from a few, as the fighter keeps walking off the stage."""
    steps, columns = _steps(fall), np.flatnonzero(is_quiet & (fall[0] >= 2) & (fall[0] <= 9))
    firsts = (steps[:, column][steps[:, column] != 0][:2].tolist() for column in columns)
    return np.compress([first == [-1, -1] for first in firsts], columns)


def _offset_by_gauge(
    found: dict[str, tuple[Ints, Ints]], fight: Ints, is_quiet: Flags, seen: Ints, x: int
) -> int | None:
    """With no second pad: where the health and state of the one whom we hit lie as ours do."""
    for field, sign in (("health", -1), ("damage", 1)):
        if field in found and len(found[field][0]):
            gauge, state = int(found[field][0][0]), int(found["state"][0][0])
            alike = np.flatnonzero(
                is_quiet & (fight[0] == fight[0, gauge]) & np.ptp(fight, axis=0).astype(bool)
            )
            for offset in (_nearest(alike[alike != gauge], gauge)[:50] - gauge).tolist():
                if min(state, x) + offset >= 0 and max(state, x) + offset < fight.shape[1]:
                    only = np.arange(len(is_quiet)) == gauge + offset
                    moves = len(np.unique(seen[:, x + offset])) > 8
                    if moves and len(_gauges(fight, sign, only, state + offset, fight[:0, 0])):
                        return int(offset)
    return None


def _value(looks: Ints, column: int, width: int) -> Ints:
    low = looks[:, column].astype(int)
    return low if width == 1 else (low | looks[:, column + 1].astype(int) << 8).astype(np.int16)


def _carries(looks: Ints, column: int, largest: int) -> bool:
    """Whether the next byte changes, and only ever as this one wraps in a step of that size."""
    low, high = np.diff(_value(looks, column, 1)), _steps(looks[:, column + 1])
    is_carry = (np.abs(high) == 1) & (low * high < 0) & (np.abs(low + 256 * high) < largest)
    return bool(high.any() and is_carry[high != 0].mean() > 0.7)


def _candidate(
    trials: Trials, field: str, column: int, telling: Ints, seen: Ints, offset: int | None
) -> Candidate:
    """It is two bytes wide if it carries into the next. On a 16-bit console, a next byte that
    never changes is also taken as its upper half, which does no harm if it is not."""
    system, address = trials.console.system, int(trials.addresses[column])
    width = 1
    if column + 1 < seen.shape[1]:
        high = seen[:, column + 1]
        is_spare = system not in _EIGHT_BITS and address % 2 == 0 and np.isin(high, (0, 255)).all()
        if is_spare or (
            field not in ("state", "facing")
            and _carries(telling, column, 256 if field == "health" else 64)
        ):
            width = 2
    is_big = system in _BIG_ENDIAN
    swap = int(is_big and width == 1)  # these cores keep each pair of bytes swapped
    values = tuple(dict.fromkeys(_value(telling, column, width).tolist()))[:8]
    other = None if offset is None else (address + offset) ^ swap
    return Candidate(field, address ^ swap, width, "big" if is_big else "little", values, other)

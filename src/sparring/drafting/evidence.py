"""What the logs show of each group of states: how it begins, how it moves, and what comes of it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from sparring.drafting.geometry import World
from sparring.drafting.state_groups import Group
from sparring.game.agent import DOWN, FIRST_BUTTON, LEFT, RIGHT, UP
from sparring.game.program import MISSING
from sparring.game.recording import Fighter, Recording
from sparring.profiles.profile import MAX_BUTTONS, Vitality
from sparring.situations.causes import Causes
from sparring.support.compiled import Flags, Floats, Ints

_LEAD_IN = 40
"""The frames of input before a move that may be part of it."""
_PROMPT = 3
"""Frames within which a move follows the press that made it."""
_TILT = 0.5
"""From here on, an analog stick counts as held that way."""
_LONGEST_BLOW = 63
_METER_WORDS = ("health", "hp")
"""Of a second meter, as for guard, that blows wear down."""


@dataclass(frozen=True)
class Runs:
    """Showings of groups, with a row for each. Groups are named by index, and -1 is none."""

    group: Ints
    length: Ints
    before: Ints
    after: Ints
    foes: Ints
    """What the opponent was doing as it began."""
    is_mutual: Flags
    is_shot_at: Flags
    begins_hurt: Flags
    is_hurt: Flags
    """At any time from its first frame to the one after its last."""
    is_outside: Flags
    """Of the fight: at a round's very start, or after a knock-out."""
    loses_life: Flags
    appears: Flags
    """Far from where the fighter just was."""
    hurts: Flags
    shoots: Flags
    lands: Flags
    is_aloft: Flags
    takes_off: Flags
    is_grounded: Flags
    speed: Floats
    """In the way that the fighter faces."""
    distance: Floats
    """From the opponent, as it began."""
    climb: Floats
    """From just before it to its last frame."""
    leaps: Flags
    """Whether it sets a fighter rising who was not."""
    peak: Floats
    """How far above its start it gets."""
    has_pad: Flags
    pressed: Ints
    """The directions and buttons that went down just before it, relative to facing."""
    held: Ints
    """Those that were down for most of it."""
    inputs: Ints
    """Those on each frame up to its first."""

    def __len__(self) -> int:
        return len(self.group)

    def where(self, rows: Flags) -> Self:
        return type(self)(*(getattr(self, field.name)[rows] for field in fields(self)))


class Exposure(NamedTuple):
    """For each group: how many blows should have landed on a fighter in it, and how many did."""

    due: Floats
    taken: Floats


class _Frames(NamedTuple):
    """One fighter's, end to end."""

    group: Ints
    foes: Ints
    foes_age: Ints
    distance: Floats
    hurt: Flags


def states_of(fighter: Fighter) -> Ints:
    return np.where(fighter.present, fighter.columns["state"], MISSING).astype(np.int64)


def pads_of(fighter: Fighter) -> Ints:
    """With an analog stick as the four directions, and the other axes as two more buttons."""
    nothing = np.zeros(len(fighter.present))
    x, y = (fighter.inputs.get(axis, nothing) for axis in ("stick_x", "stick_y"))
    ways = (x < -_TILT) * LEFT | (x > _TILT) * RIGHT | (y > _TILT) * UP | (y < -_TILT) * DOWN
    second = np.hypot(*(fighter.inputs.get(axis, nothing) for axis in ("c_stick_x", "c_stick_y")))
    more = (second > _TILT) | 2 * (fighter.inputs.get("trigger", nothing) > _TILT)
    pads = fighter.inputs.get("pad", nothing).astype(np.int64)
    return np.asarray(pads | ways | more * (FIRST_BUTTON << MAX_BUTTONS))


def without_idle_pads(
    recordings: Sequence[Recording], groups: Sequence[Group], vitality: Vitality
) -> tuple[list[Recording], list[int]]:
    """Without the pads that do not cause their fighters' blows, and those fighters' ports."""
    causes = defaultdict(list)
    for recording in recordings:
        for own in recording.fighters:
            starts = np.flatnonzero(np.diff(_track(own, groups), prepend=-2))
            blows = np.flatnonzero(_harm(recording.opponent_of(own.port), vitality))
            rows = np.unique(starts[np.searchsorted(starts, blows, "right") - 1])
            is_direct = _shots(recording, own)[rows] == 0
            causes[own.port].append(Causes.of(recording, own.port, rows[is_direct]))
    idle = sorted(port for port, found in causes.items() if Causes.total(found).are_elsewhere)
    if len(idle) == len(causes):  # the states, and not the pads, may be what says little
        return list(recordings), []
    return [
        replace(
            r, fighters=tuple(replace(f, inputs={}) if f.port in idle else f for f in r.fighters)
        )
        for r in recordings
    ], idle


def _track(fighter: Fighter, groups: Sequence[Group]) -> Ints:
    index = {state: number for number, group in enumerate(groups) for state in group.states}
    states, places = np.unique(states_of(fighter), return_inverse=True)
    return np.array([index.get(state, -1) for state in states.tolist()])[places]


def gather_evidence(
    recordings: Sequence[Recording], groups: Sequence[Group], world: World, vitality: Vitality
) -> tuple[Runs, Exposure]:
    runs, frames = [], []
    for recording in recordings:
        tracks = {fighter: _track(fighter, groups) for fighter in recording.fighters}
        for own in recording.fighters:
            foe = recording.opponent_of(own.port)
            runs.append(_runs(recording, own, foe, tracks[own], tracks[foe], world, vitality))
            starts = np.diff(tracks[foe], prepend=-2) != 0
            ages = np.arange(len(starts)) - np.flatnonzero(starts)[starts.cumsum() - 1]
            apart = np.hypot(_x(own) - _x(foe), world.height_of(own) - world.height_of(foe))
            frames.append(
                _Frames(np.roll(tracks[own], 1), tracks[foe], ages, apart, _harm(own, vitality))
            )
    whole = Runs(*(np.concatenate([getattr(r, f.name) for r in runs]) for f in fields(Runs)))
    return whole, _exposure(_Frames(*map(np.concatenate, zip(*frames, strict=True))), len(groups))


def _exposure(frames: _Frames, count: int) -> Exposure:
    """A frame of a move is as dangerous as it has been to everyone who was within its reach."""
    reach = np.zeros(count + 1)
    for foes in np.unique(frames.foes[frames.hurt]):
        reach[foes] = np.quantile(frames.distance[frames.hurt & (frames.foes == foes)], 0.7)
    near = (frames.distance <= reach[frames.foes]) & (frames.foes >= 0) & (frames.group >= 0)
    blows = frames.foes[near] * (_LONGEST_BLOW + 1) + frames.foes_age[near].clip(0, _LONGEST_BLOW)
    hurt, group = frames.hurt[near], frames.group[near]
    danger = np.bincount(blows, hurt) / np.maximum(np.bincount(blows), 1)
    due, taken = (np.bincount(group, each, count).astype(float) for each in (danger[blows], hurt))
    return Exposure(due, taken)


def _x(fighter: Fighter) -> Floats:
    return np.asarray(np.nan_to_num(fighter.columns.get("x", 0 * fighter.present)), float)


def _runs(
    recording: Recording,
    own: Fighter,
    foe: Fighter,
    track: Ints,
    theirs: Ints,
    world: World,
    vitality: Vitality,
) -> Runs:
    start = np.flatnonzero(np.diff(track, prepend=-2))
    end, earlier = np.append(start[1:], len(track)), np.maximum(start - 1, 0)

    def count(flags: NDArray[Any], first: Ints, stop: Ints) -> Ints:
        sums = np.append(0, np.cumsum(flags))
        return np.asarray(sums[stop.clip(0, len(track))] - sums[first.clip(0, len(track))])

    x, height, aloft = _x(own), world.height_of(own), world.is_aloft(own)
    facing = own.columns.get("facing", np.where(_x(foe) >= x, 1, -1))[start]
    hurt, shots, foe_shots = _harm(own, vitality), _shots(recording, own), _shots(recording, foe)
    rise = np.diff(height, prepend=height[0])
    far = 2 * world.distances[len(world.distances) // 2] if world.distances else np.inf
    jumps = np.hypot(np.diff(x, prepend=x[0]), rise) > far / 2
    pads = pads_of(own)
    inputs = pads[(start[:, None] + np.arange(-_LEAD_IN, 1)).clip(0)]
    bits = [1 << at for at in range(int(pads.max()).bit_length())]
    bits = [bit for bit in bits if (pads & bit).any()]
    held = sum(
        (bit * (4 * count(pads & bit != 0, start, end) > 3 * (end - start)) for bit in bits),
        0 * start,
    )
    pressed = np.bitwise_or.reduce(inputs[:, -_PROMPT:] & ~inputs[:, -_PROMPT - 1 : -1], axis=1)
    before = np.where(start > 0, track[earlier], -1)
    is_shot = foe_shots[earlier] + shots[earlier] > 0
    return Runs(
        group=track[start],
        has_pad=np.full(len(start), pads.any()),
        peak=np.maximum.reduceat(height, start) - height[earlier],
        length=end - start,
        before=before,
        after=np.append(track[start[1:]], -1),
        foes=theirs[earlier],
        is_mutual=(theirs[start] == track[start]) & (track[start] != theirs[earlier]),
        is_shot_at=foe_shots[earlier] > 0,
        begins_hurt=count(hurt, earlier, start + 2) > 0,
        is_hurt=count(hurt, start, end + 1) > 0,
        is_outside=(before < 0)
        | _is_over(own, vitality)[earlier]
        | _is_over(foe, vitality)[earlier],
        loses_life=count(_falls(own, vitality.lives), start, np.minimum(start + 3, end)) > 0,
        appears=jumps[start] & (before >= 0),
        hurts=(count(_harm(foe, vitality), start, end) > 0) & ~is_shot,
        shoots=np.maximum.reduceat(shots, start) > shots[earlier],
        lands=aloft[earlier] & ~aloft[start],
        is_aloft=aloft[earlier] & aloft[start],
        takes_off=~aloft[earlier]
        & (np.maximum.reduceat(height * aloft, start) > height[earlier] + world.hop),
        is_grounded=2 * count(aloft, start, end) < end - start,
        speed=facing * (x[end - 1] - x[earlier]) / (end - start),
        distance=np.abs(_x(foe) - x)[earlier],
        climb=height[end - 1] - height[earlier],
        leaps=np.maximum.reduceat(rise, start) > np.maximum(1.5 * rise[earlier], world.tolerance),
        pressed=_turned(pressed, facing),
        held=_turned(held, facing),
        inputs=_turned(inputs, facing[:, None]),
    )


def _turned(pads: Ints, facing: Ints) -> Ints:
    is_sideways = np.isin(pads & (LEFT | RIGHT), (LEFT, RIGHT))
    return np.asarray(pads ^ (LEFT | RIGHT) * (is_sideways & (facing < 0)))


def _falls(fighter: Fighter, name: str | None, sign: int = 1) -> Flags:
    column = fighter.columns.get(name or "", np.zeros(len(fighter.present))).astype(float)
    is_there = fighter.present & np.roll(fighter.present, 1)
    return np.asarray((sign * np.diff(column, prepend=column[0]) < 0) & is_there)


def _harm(fighter: Fighter, vitality: Vitality) -> Flags:
    harm = _falls(fighter, vitality.field, -1 if vitality.rises else 1)
    for name in fighter.columns.keys() - {vitality.field}:
        if any(word in name.split("_") for word in _METER_WORDS):
            harm |= _falls(fighter, name)
    return harm


def _is_over(fighter: Fighter, vitality: Vitality) -> Flags:
    """Health that starts at 0 and falls says nothing of this."""
    health = fighter.columns.get(vitality.field, np.zeros(len(fighter.present)))
    return np.asarray((health <= 0) & (not (vitality.rises or vitality.lives) and health.max() > 0))


def _shots(recording: Recording, fighter: Fighter) -> Ints:
    items = recording.projectiles
    if items is not None and "owner" in items:
        return np.bincount(items["row"][items["owner"] == fighter.port], minlength=len(recording))
    return np.nan_to_num(fighter.columns.get("projectiles", np.zeros(len(recording)))).astype(
        np.int64
    )

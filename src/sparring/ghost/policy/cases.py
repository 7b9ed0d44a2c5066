"""An owner's recorded frames as cases. Two are near if the policy's last hidden layer says so."""

from typing import NamedTuple, Self

import numpy as np

from sparring.ghost.policy.adaptation import OPTIONS, Cue, Kind, band_of_input, cues_of, kinds_of
from sparring.ghost.policy.inference import case_units
from sparring.ghost.policy.model import Policy, Setting
from sparring.ghost.policy.sample import Sample
from sparring.profiles.profile import Profile
from sparring.support.compiled import Ints, compiled, inlined
from sparring.support.searching import rank

MOST_SEARCHED = 1024
"""Of the cases with one key, an even spread of this many is searched, so a frame's cost is flat."""
NO_CASE = -1
KEY_BITS, FRAME_BITS = 15, 18
SOON = 16
_FRAME_MASK = 2**FRAME_BITS - 1
_FAR = 2**30


class CaseIndex(NamedTuple):
    units: Ints
    """A row for each frame of the sample."""
    labels: Ints
    entries: Ints
    """For each frame, its key and then its number in the low 18 bits; rising."""
    upcoming: Ints
    """For each frame, the option that its owner was about to take."""

    @classmethod
    def of(cls, profile: Profile, policy: Policy, sample: Sample) -> Self:
        keys = np.zeros(len(sample.rows), np.int64)
        for column in policy.case_keys:
            keys = keys << KEY_BITS | sample.rows[:, column]
        units = case_units(policy, sample.rows, policy.case_width)
        entries = np.sort(keys << FRAME_BITS | np.arange(len(keys)))
        upcoming = np.empty(len(keys), np.uint8)
        _upcoming(policy, sample.rows, cues_of(profile)[Cue.MOVE], kinds_of(profile), upcoming)
        return cls(units, sample.labels, entries, upcoming)


@compiled
def _upcoming(policy: Policy, rows: Ints, move: int, kinds: Ints, found: Ints) -> None:
    """The first decisive move to begin soon, or else whatever is showing a little later."""
    next_option, later, begins = 0, 0, len(rows) + SOON
    for frame in range(len(rows) - 1, -1, -1):
        option = band_of_input(policy, rows[frame], move) % OPTIONS
        if option != later and kinds[later] == Kind.DECISIVE:
            next_option, begins = later, frame + 1
        showing = band_of_input(policy, rows[min(frame + SOON // 2, len(rows) - 1)], move) % OPTIONS
        found[frame], later = next_option if begins - frame <= SOON else showing, option


@inlined
def _gap(cases: CaseIndex, case: int, units: Ints, bonus: Ints) -> int:
    return int(_distance(cases.units[case], units) - bonus[cases.upcoming[case]])


@inlined
def _distance(a: Ints, b: Ints) -> int:
    total = np.int32(0)
    for unit in range(len(a)):
        total = np.int32(total + abs(np.int32(np.int32(a[unit]) - np.int32(b[unit]))))
    return int(total)


@compiled
def recall(
    cases: CaseIndex,
    policy: Policy,
    rows: Ints,
    units: Ints,
    following: int,
    trust: int,
    draw: int,
    bonus: Ints,
    gaps: Ints,
) -> int:
    """The case to follow now, given the one followed a frame ago. `trust` widens the margin.

    A case counts as nearer by its upcoming option's `bonus`. `gaps` is room to work in.
    """
    key, settings, entries = 0, policy.settings, cases.entries
    for column in policy.case_keys:
        key = key << KEY_BITS | rows[column]
    first = rank(entries, key << FRAME_BITS)
    count = rank(entries, (key << FRAME_BITS) + _FRAME_MASK) - first
    searched, nearest = min(count, MOST_SEARCHED), _FAR
    for at in range(searched):
        case = entries[first + at * count // searched] & _FRAME_MASK
        gaps[at] = _gap(cases, case, units, bonus)
        nearest = min(nearest, gaps[at])
    if NO_CASE < following < len(entries) - 1:
        gap = _gap(cases, following + 1, units, bonus)
        if (
            gap
            <= min(nearest, settings[Setting.RADIUS.value]) + trust * settings[Setting.MARGIN.value]
        ):
            return following + 1
    if nearest >= settings[Setting.RADIUS.value]:
        return NO_CASE
    near = 0
    for at in range(searched):
        gaps[near], near = at, near + (gaps[at] <= nearest + settings[Setting.SLACK.value])
    return int(entries[first + np.int64(gaps[draw % near]) * count // searched] & _FRAME_MASK)
